"""Chooses the points for confirming, control and probe runs, and judges what they measure.

Each run is first read into a `Comparison` of its own. The sweep's holds all that is remembered.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Literal

from klaud.config.results import Regression
from klaud.config.settings import Settings
from klaud.recipes.family import Family, Point
from klaud.results.comparison import Comparison, EvalRow, Purpose, Row
from klaud.results.groups import for_each_member
from klaud.results.limits import MOST_MEASUREMENTS, Series, eval_margin, limits_for, loss, series_of
from klaud.results.measurements import short
from klaud.results.verdict import MANY_POINTS, judge, overall

CONTROL_POINTS = 3
"""How many controlled points settle a doubt: the fewest whose median one outlier cannot move."""
MOST_EMPTY = 2
"""After this many controls with no usable result, another would only waste GPUs."""
CLEAR = 0.3
"""One measurement decides a probe within this share of the gap between a good and a bad image."""

ProbeResult = Literal["good", "bad", "again", "skip"]


def suspects(comparison: Comparison, family: Family) -> tuple[Point, ...]:
    """The points to measure again. There are none once a regression is established."""
    wanted = comparison.needs_confirming
    return _points((row.id for row in comparison.rows if row.remeasure and wanted), family)


def lost_points(comparison: Comparison, family: Family) -> tuple[Point, ...]:
    """The points for which the run uploaded no result. A lost eval is not among them."""
    return _points(comparison.missing, family)


def with_repeat(
    comparison: Comparison, run: Comparison, settings: Settings, purpose: Purpose = "confirm"
) -> Comparison:
    """Adds another run's measurements of the same image, and judges again."""
    if comparison.members:
        return for_each_member(comparison, run, lambda a, b: with_repeat(a, b, settings, purpose))
    rows = [
        row.but(repeats=(*row.repeats, again.samples[0].but(run=purpose)))
        if again and len(row.samples) < MOST_MEASUREMENTS
        else row
        for row, again in _paired(comparison, run)
    ]
    return judge(comparison.but(rows=tuple(rows)), settings.regression)


def needs_control(comparison: Comparison, settings: Settings) -> bool:
    """Whether running the old image could change the verdict, or give it a baseline."""
    if comparison.members:
        return any(needs_control(own, settings) for own in comparison.members.values())
    if comparison.empty_controls >= MOST_EMPTY:
        return False
    if comparison.evals and not comparison.rows:
        return comparison.full and comparison.is_blind and settings.baseline.source == "control"
    return bool(_in_doubt(comparison, settings, _cheapest_first(comparison.rows, ())))


def cluster_may_be_slower(comparison: Comparison, settings: Settings) -> bool:
    """Whether most points lost throughput together, and the old image has yet to run at them.

    Chance seldom does that, so measuring the new image again would only repeat the loss.
    """
    if comparison.members:
        return any(cluster_may_be_slower(own, settings) for own in comparison.members.values())
    # Until the loss is explained, a point that one control has excused still counts.
    every = overall(
        comparison if comparison.drift else _as_published(comparison), settings.regression
    )
    is_broad = any(found.is_past and found.metric.better == "higher" for found in every)
    return is_broad and bool(_for_overall(comparison, settings, comparison.rows))


def control_points(comparison: Comparison, family: Family, settings: Settings) -> tuple[Point, ...]:
    """The cheapest points that settle the doubt. With none in doubt, the cheapest few."""
    if doubted := [own for own in comparison.members.values() if needs_control(own, settings)]:
        return _points(
            (short(one.key) for own in doubted for one in control_points(own, family, settings)),
            family,
        )
    rows = _cheapest_first(comparison.rows, family.points)
    chosen = _in_doubt(comparison, settings, rows) or rows[:CONTROL_POINTS]
    cheapest = sorted(family.points, key=_cost)[:CONTROL_POINTS]
    return _points((row.id for row in chosen), family) or tuple(cheapest)


def with_control(comparison: Comparison, control: Comparison, settings: Settings) -> Comparison:
    """Judges again with the old image's numbers of today in place of the baseline's.

    If enough points show that the cluster has changed, the other baselines are scaled to match.
    """
    if comparison.members:
        return for_each_member(comparison, control, lambda a, b: with_control(a, b, settings))
    rows = [
        _controlled(row, old) if old and len(row.controls) < MOST_MEASUREMENTS else row
        for row, old in _paired(comparison, control)
    ]
    drift = _drift(comparison.but(rows=tuple(rows)), settings.regression)
    rows = [row if row.controls else _scaled(row, drift) for row in rows]
    scores = {(one.label, one.task): one for one in control.evals}
    evals = [
        _rescored(row, scores.get((row.label, row.task)), settings.regression)
        for row in comparison.evals
    ]
    now_compared = {row.label for row in rows if row.controls} | set(map(" ".join, scores))
    uncompared = [
        remark.but(points=tuple(one for one in remark.points if one not in now_compared))
        if remark.about_baseline
        else remark
        for remark in comparison.uncompared
    ]
    is_useful = any(old for _, old in _paired(comparison, control)) or evals != [*comparison.evals]
    replaced = comparison.but(
        rows=tuple(rows),
        evals=tuple(evals),
        uncompared=tuple(remark for remark in uncompared if remark.points),
        drift=drift,
        empty_controls=comparison.empty_controls + (not is_useful),
        dataset_assumed=comparison.dataset_assumed and not all(row.controls for row in rows),
    )
    return judge(replaced, settings.regression)


def probe_point(comparison: Comparison, family: Family, settings: Settings) -> Point | None:
    """The cheapest point that clearly shows an established regression. An eval has none."""
    shown = [one.row.id for one in _showing(comparison, settings.regression)]
    return min(_points(shown, family), key=_cost, default=None)


def judge_probe(
    comparison: Comparison, point: Point, runs: Sequence[Comparison], settings: Settings
) -> ProbeResult:
    """Whether another image's runs at `point` are nearer to the old image's or to the new one's."""
    at = short(point.key)
    shown = [one for one in _showing(comparison, settings.regression) if one.row.id == at]
    if not shown:
        return "skip"
    series = max(shown, key=lambda one: one.severity)
    values = series.values_of([row.samples[0] for run in runs for row in run.rows if row.id == at])
    if not values:
        return "skip"
    if not series.old or series.loss(series.value) <= 0 or series.is_over_ceiling(series.value):
        places = [float(series.is_over_ceiling(value)) for value in values]
    else:
        # 0 is the old image's number and 1 the new image's.
        places = [series.loss(value) / series.loss(series.value) for value in values]
    if len(runs) >= MOST_MEASUREMENTS:
        decided = True
    elif len(places) == 1:
        decided = places[0] <= CLEAR or abs(places[0] - 1) <= CLEAR
    else:
        decided = len({place > 0.5 for place in places}) == 1
    return "again" if not decided else "bad" if median(places) > 0.5 else "good"


def _paired(comparison: Comparison, run: Comparison) -> Iterator[tuple[Row, Row | None]]:
    by_label = {row.label: row for row in run.rows}
    return ((row, by_label.get(row.label)) for row in comparison.rows)


def _points(ids: Iterable[str], family: Family) -> tuple[Point, ...]:
    wanted = set(ids)
    return tuple(point for point in family.points if short(point.key) in wanted)


def _cost(point: Point) -> tuple[int, int]:
    """Orders points by nodes, then by concurrency, at which a benchmark sends more requests."""
    return point.nodes, point.concurrency


def _cheapest_first(rows: Sequence[Row], points: Sequence[Point]) -> list[Row]:
    costs = {short(point.key): _cost(point) for point in points}
    return sorted(rows, key=lambda row: costs.get(row.id, (0, 0)))


def _confirmed(comparison: Comparison, regression: Regression) -> list[Series]:
    every = (
        one for row in comparison.rows for one in series_of(row, comparison.columns, regression)
    )
    return [one for one in every if one.is_confirmed]


def _showing(comparison: Comparison, regression: Regression) -> list[Series]:
    """The series that show a regression. Of an overall one, those near the typical loss."""
    shown = _confirmed(comparison, regression)
    for found in overall(comparison, regression):
        if found.metric.name in comparison.regressed_overall:
            # A point far from the median was probably noisy, and would mislead every probe.
            off = [abs(one.loss(one.value) / found.loss - 1) for one in found.slow]
            near = max(0.25, min(off))
            shown += [one for one, by in zip(found.slow, off, strict=True) if by <= near]
    return shown


def _in_doubt(comparison: Comparison, settings: Settings, rows: Sequence[Row]) -> list[Row]:
    """Those of `rows`, which come cheapest first, that the next control should run."""
    source, regression = settings.baseline, settings.regression
    fresh = [row for row in rows if not row.controls]
    done = len(rows) - len(fresh)
    if not comparison.full:
        return []
    if source.source == "control" and not done:
        return fresh
    if comparison.regressed_overall or cluster_may_be_slower(comparison, settings):
        return _for_overall(comparison, settings, rows)
    if _was_barely_excused(comparison, regression) and (more := MANY_POINTS - done) > 0 and fresh:
        return [row for row in fresh if row.old][:more]
    if confirmed := _confirmed(comparison, regression):
        # One point that holds up is enough, so the others wait until the cheapest is excused.
        doubted = {one.row.label for one in confirmed if _rests_on_baseline(one)}
        proven = any(not _rests_on_baseline(one) for one in confirmed)
        return [] if proven else [row for row in rows if row.label in doubted][:1]
    stale = source.is_too_old(comparison.baseline_days)
    missing = source.source != "none" and not comparison.compared
    return fresh[: max(CONTROL_POINTS - done, 0)] if stale or missing else []


def _for_overall(comparison: Comparison, settings: Settings, rows: Sequence[Row]) -> list[Row]:
    """The points at which to run the old image next, when the whole sweep is slow.

    One slow point goes first, and two more follow if it does not explain the loss. Where controls
    are off and a maintainer asked for one, no second run can follow, so it takes all three.
    """
    every = overall(comparison, settings.regression)
    slow = {one.row.label for found in every for one in found.slow}
    fresh = [row for row in rows if row.old and not row.controls]
    fresh.sort(key=lambda row: row.label not in slow)
    done = sum(bool(row.controls) for row in rows)
    wanted = 1 if settings.experiments.control and not done else CONTROL_POINTS
    return fresh[: max(wanted - done, 0)]


def _as_published(comparison: Comparison) -> Comparison:
    return comparison.but(rows=tuple(row.but(old=row.baseline) for row in comparison.rows))


def _was_barely_excused(comparison: Comparison, regression: Regression) -> bool:
    """Whether scaling to a slower cluster left over half of an overall limit unexplained."""
    return any(
        found.metric.better == "higher"
        and comparison.drift.get(found.metric.name, 1) < 1
        and found.loss >= found.limit / 2
        for found in overall(comparison, regression)
    )


def _rests_on_baseline(series: Series) -> bool:
    """Whether fewer than two measurements of the old image, one of them today's, bear it out."""
    row = series.row
    if series.is_over_ceiling(series.value) or len(row.controls) >= MOST_MEASUREMENTS:
        return False
    olds = [*series.values_of(row.controls), row.published.get(series.metric.name)]
    agreeing = sum(series.is_slow(series.value, old) for old in olds if old)
    return not row.controls or agreeing < 2


def _controlled(row: Row, old: Row) -> Row:
    published = row.baseline
    controls = (*row.controls, old.samples[0].but(run="control"))
    today = {
        name: median(values)
        for name in row.new
        if (values := [one.metrics[name] for one in controls if name in one.metrics])
    }
    failed = median(one.failed_percent or 0 for one in controls)
    return row.but(
        controls=controls, published=published, old=published | today, old_failed_percent=failed
    )


def _drift(comparison: Comparison, regression: Regression) -> dict[str, float]:
    """Today's numbers as a multiple of the baseline's, where the difference is more than noise."""
    drift, is_shared = {}, _shares_the_loss(comparison, regression)
    for metric in comparison.columns:
        ratios = _control_ratios(comparison, metric.name)
        limit = limits_for(metric, regression).note or regression.throughput.note or 0
        is_enough = len(ratios) >= (1 if is_shared else CONTROL_POINTS)
        if is_enough and abs(median(ratios) - 1) * 100 >= limit / 2:
            drift[metric.name] = median(ratios)
    return drift


def _shares_the_loss(comparison: Comparison, regression: Regression) -> bool:
    """Whether the old image has lost what the whole sweep lost, in every metric that is judged.

    Chance can slow a control, but hardly by that very amount, so one point is then enough.
    """
    every = list(overall(_as_published(comparison), regression))
    return any(found.is_past for found in every) and all(
        (ratios := _control_ratios(comparison, found.metric.name))
        and abs(loss(found.metric, 1, median(ratios)) - found.loss) < found.limit / 2
        for found in every
    )


def _control_ratios(comparison: Comparison, name: str) -> list[float]:
    rows = [row for row in comparison.rows if row.controls and name in row.published]
    return [row.old[name] / row.published[name] for row in rows]


def _scaled(row: Row, drift: dict[str, float]) -> Row:
    old = {name: value * drift.get(name, 1) for name, value in row.baseline.items()}
    return row.but(old=old, published=row.baseline if drift else {})


def _rescored(row: EvalRow, old: EvalRow | None, regression: Regression) -> EvalRow:
    if not old:
        return row
    return row.but(old=old.new, margin=eval_margin(old.stderr, row.stderr, regression))
