"""Sets a run's results beside the baseline: what is missing, and what got worse."""

import re
from collections.abc import Sequence

from klaud.config.settings import Settings
from klaud.github.actions import Job
from klaud.images.reference import same_image
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.results.measurements import Baseline, Results, eval_key
from klaud.values import Value

LATENCIES = ("ttft", "tpot")


class Delta(Value):
    old: float | None
    new: float

    @property
    def percent(self) -> float | None:
        return (self.new / self.old - 1) * 100 if self.old else None


class Row(Value):
    label: str
    deltas: dict[str, Delta]


class Comparison(Value):
    rows: tuple[Row, ...] = ()
    evals: tuple[Row, ...] = ()
    gaps: tuple[Message, ...] = ()
    """Why these results prove nothing yet. Empty when every expected one is there."""
    regressions: tuple[Message, ...] = ()
    """Changes that end a full sweep `regressed`, worst first."""


def compare(
    points: Sequence[Point],
    image: str,
    results: Results,
    baseline: Baseline,
    jobs: Sequence[Job],
    settings: Settings,
    *,
    full: bool,
) -> Comparison:
    """`points` are the expected ones. A `full` sweep must also have its evals."""
    old = {one.key: one.metrics for one in baseline.measurements}
    new = {one.key: one for one in results.measurements}
    rows, gaps = [], []
    for point in points:
        found = new.get(point.key)
        if not found or not found.metrics:
            gaps.append(say("results.missing", point=point.label))
        elif not same_image(found.image or "", image):
            gaps.append(say("results.other-image", point=point.label, image=str(found.image)))
        else:
            before = old.get(point.key, {})
            deltas = {name: Delta(old=before.get(name), new=v) for name, v in found.metrics.items()}
            rows.append(Row(label=point.label, deltas=deltas))
    labels = {eval_key(point.identity): point.label for point in points}
    scored = {(one.key, one.task): one.score for one in baseline.scores}
    evals = [
        Row(
            label=labels[one.key],
            deltas={one.task: Delta(old=scored.get((one.key, one.task)), new=one.score)},
        )
        for one in results.scores
        if one.key in labels
    ]
    planned = max(sum(bool(re.search(settings.jobs.evals, j.name)) for j in jobs), bool(scored))
    if full and len(evals) < planned:
        gaps.append(say("results.missing-evals", found=len(evals), planned=int(planned)))
    return Comparison(
        rows=tuple(rows),
        evals=tuple(evals),
        gaps=tuple(gaps),
        regressions=_regressions(rows, settings),
    )


def _regressions(rows: Sequence[Row], settings: Settings) -> tuple[Message, ...]:
    found = []
    for row in rows:
        for name, delta in row.deltas.items():
            slower = name in LATENCIES
            worse = (delta.percent or 0) * (1 if slower else -1)
            limit = settings.regression.latency if slower else settings.regression.throughput
            if limit.fail and worse >= limit.fail:
                metric, change = say(f"results.{name}"), f"{delta.percent:+.1f}%"
                message = say("results.regression", point=row.label, metric=metric, change=change)
                found.append((worse, message))
    return tuple(message for _, message in sorted(found, key=lambda pair: -pair[0]))
