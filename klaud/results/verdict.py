"""Decides which changes are noted, which are measured again, and which are regressions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median, median_low

from klaud.config.results import Regression
from klaud.messages import Message, say
from klaud.results.comparison import Comparison, EvalRow, Level, Row
from klaud.results.limits import (
    FAILED_REQUESTS,
    MOST_MEASUREMENTS,
    Series,
    limits_for,
    series_of,
    signed,
)
from klaud.results.measurements import Metric
from klaud.results.sentences import amount, each_measurement, joined, percent

MOST_MESSAGES = 10
"""How many sentences of each kind are kept. The rows and remarks still hold every point."""
MANY_POINTS = 5
"""With this many points, their median is evidence that repeated, and one slow point is not."""


@dataclass(frozen=True)
class Change:
    """Something that the report points out."""

    level: Level
    severity: float
    message: Message
    suspect: bool = False
    """Whether it rests on too few measurements."""


@dataclass(frozen=True)
class Overall:
    """One metric over all the points that have a baseline for it."""

    metric: Metric
    limit: float
    series: Sequence[Series]

    @property
    def loss(self) -> float:
        """Return the median loss. Of a few points, more than half must be that much worse."""
        losses = list(map(self._loss_of, self.series))
        return median(losses) if len(losses) >= MANY_POINTS else median_low(losses)

    @property
    def is_past(self) -> bool:
        return self.loss >= self.limit

    @property
    def slow(self) -> list[Series]:
        return [one for one in self.series if self._loss_of(one) >= self.limit]

    @property
    def suspects(self) -> list[Row]:
        """The slow points that another measurement could clear, if there are too few to go by."""
        # Three of five points can be slow by chance, so only the slow ones count as repeats.
        few = self.is_past and len(self.slow) < MANY_POINTS
        return [one.row for one in self.slow if few and self._is_open(one)]

    def _loss_of(self, series: Series) -> float:
        return series.loss(min(series.values) if series.is_cleared else series.value)

    def _is_open(self, series: Series) -> bool:
        agreeing = sum(series.loss(value) >= self.limit for value in series.values)
        return len(series.row.samples) < MOST_MEASUREMENTS and (agreeing < 2 or series.is_erratic)


def overall(comparison: Comparison, regression: Regression) -> Iterator[Overall]:
    """Yield each metric that has an overall limit and a baseline at two points or more."""
    for metric in comparison.columns:
        limits = limits_for(metric, regression)
        rows = [row for row in comparison.rows if row.percent(metric.name) is not None]
        if limits.overall and len(rows) > 1:
            yield Overall(metric, limits.overall, [Series(row, metric, limits) for row in rows])


def judge(comparison: Comparison, regression: Regression) -> Comparison:
    """Sets the flags and the findings from the measurements that `comparison` holds."""
    full, many = comparison.full, len(comparison.rows) >= MANY_POINTS
    broad = [one for one in overall(comparison, regression) if one.is_past and full]
    settled = tuple(one.metric.name for one in broad if not one.suspects)
    in_doubt = {row.label for one in broad for row in one.suspects}
    changes, rows, evals = list(map(_overall_change, broad)), [], []

    def flag(change: Change) -> Level:
        changes.append(change)
        return change.level if full else "note"

    for row in comparison.rows:
        flags, suspect = dict[str, Level](), row.label in in_doubt
        for series in series_of(row, comparison.columns, regression):
            if change := _point_change(series, regression, tolerant=many and not settled):
                flags[series.metric.name] = flag(change)
                suspect |= change.suspect
        rows.append(row.but(flags=flags, remeasure=suspect and full and not settled))
    for score in comparison.evals:
        change = _eval_change(score, regression)
        evals.append(score.but(flag=flag(change) if change else None))
    changes += _unchecked(comparison, regression)

    failing = [one for one in changes if one.level == "fail" and full]
    failing.sort(key=lambda one: (one.suspect, -one.severity))
    noted = [one for one in changes if one.level != "fail" or not full]
    noted.sort(key=lambda one: -one.severity)
    return comparison.but(
        rows=tuple(rows),
        evals=tuple(evals),
        regressions=_messages(failing),
        notes=_messages(noted),
        unsettled=_messages([one for one in failing + noted if one.suspect and full]),
        regressed_overall=settled,
        confirmed=any(not one.suspect for one in failing),
    )


def _messages(changes: Sequence[Change]) -> tuple[Message, ...]:
    return tuple(change.message for change in changes[:MOST_MESSAGES])


def _overall_change(found: Overall) -> Change:
    message = say(
        "results.overall",
        metric=found.metric.title,
        change=signed(-found.loss if found.metric.better == "higher" else found.loss, "%"),
        count=len(found.series),
        limit=percent(found.limit),
    )
    # It comes before any single point's, unless it is itself in doubt.
    rank = 0 if found.suspects else 1e9
    return Change("fail", rank + found.loss / found.limit, message, bool(found.suspects))


def _point_change(series: Series, regression: Regression, tolerant: bool) -> Change | None:
    """Judges one metric at one point. If `tolerant`, a suspect is only noted."""
    value, limits, suspect = series.value, series.limits, series.is_suspect
    level: Level = "note"
    if suspect or series.is_confirmed:
        # Failed requests are never taken for noise.
        excused = suspect and tolerant and series.metric is not FAILED_REQUESTS
        level, message = "note" if excused else "fail", _worse(series)
    elif series.is_past(series.values[0]):
        message = say("results.outlier", point=series.row.label, metric=series.metric.title)
    elif limits.note and series.loss(value) >= limits.note:
        message = _worse(series)
    elif series.metric.better == "higher" and series.change(value) >= (regression.gain or math.inf):
        change = signed(series.change(value), "%")
        about: dict[str, str | Message] = {"point": series.row.label, "metric": series.metric.title}
        return Change("note", 1, say("results.too-good", change=change, **about))
    else:
        return None
    if len(series.values) > 1:
        message = joined([message, each_measurement(series)])
    return Change(level, series.severity, message, suspect)


def _worse(series: Series) -> Message:
    value, limits = series.value, series.limits
    about: dict[str, str | Message] = {"point": series.row.label, "metric": series.metric.title}
    if series.metric is FAILED_REQUESTS:
        limit = percent(limits.ceiling or 0)
        return say("results.failing", point=series.row.label, share=percent(value), limit=limit)
    if series.is_over_ceiling(value) and not series.is_slow(value):
        shown, ceiling = (amount(n, series.metric.unit) for n in (value, limits.ceiling or 0))
        return say("results.over-ceiling", value=shown, ceiling=ceiling, **about)
    change = signed(series.change(value), "%")
    if limits.fail:
        return say("results.slower", change=change, limit=percent(limits.fail), **about)
    return say("results.worse", change=change, **about)


def _eval_change(row: EvalRow, regression: Regression) -> Change | None:
    drop = -(row.points or 0)
    if drop <= 0:
        return None
    about = {"point": row.label, "task": row.task, "change": signed(-drop, " pp")}
    if row.margin is None:
        # With no way to tell chance from harm, the score is held to throughput's limit.
        severity = drop / (row.old or 1) / (regression.throughput.fail or math.inf)
        level: Level = "fail" if severity >= 1 or not row.new else "note"
        return Change(level, severity, say("results.eval-untested", **about))
    margin = row.margin * 100
    if drop <= margin:
        return None
    message = say("results.eval-worse", margin=f"{margin:.1f} pp", **about)
    return Change("fail", drop / (margin or drop), message)


def _unchecked(comparison: Comparison, regression: Regression) -> Iterator[Change]:
    """A note for each metric with a limit that a point's baseline lacks."""
    for metric in comparison.columns:
        lacking = [r for r in comparison.rows if r.old and metric.name in r.new.keys() - r.old]
        if lacking and limits_for(metric, regression).relative:
            counts = {"count": len(lacking), "total": len(comparison.rows)}
            yield Change("note", 0, say("results.not-judged", metric=metric.title, **counts))
