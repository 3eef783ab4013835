"""The limits that config sets, and how one metric at one point stands against them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from klaud.config.results import Regression
from klaud.messages import say
from klaud.results.comparison import Row, Sample
from klaud.results.measurements import Metric

MILLISECONDS = {"ms": 1, "s": 1000}
MOST_MEASUREMENTS = 3
"""How often one image is measured at one point. The median decides."""
FAILED_REQUESTS = Metric(
    name="failed-requests",
    title=say("results.failed-requests"),
    heading=say("results.failed-requests"),
    unit="%",
    better="lower",
)


@dataclass(frozen=True)
class Limits:
    """In percent worse than the baseline, except `ceiling`, which is in the metric's unit."""

    note: float | None = None
    fail: float | None = None
    ceiling: float | None = None
    overall: float | None = None

    @property
    def relative(self) -> bool:
        return bool(self.note or self.fail or self.overall)

    def __bool__(self) -> bool:
        return bool(self.relative or self.ceiling)


def limits_for(metric: Metric, regression: Regression) -> Limits:
    usual = regression.throughput if metric.better == "higher" else regression.latency
    chosen: dict[str, float | None] = {}
    if metric.role == "gated":
        chosen = {"note": usual.note, "fail": usual.fail} | usual.model_dump(exclude_unset=True)
    if own := regression.metrics.get(metric.name):
        chosen |= own.model_dump(exclude_unset=True)
        if isinstance(own.ceiling, str):
            chosen["ceiling"] = _in_unit(own.ceiling, metric.unit)
    # It follows `fail`, so that whoever loosens that limit or turns it off is not overruled.
    if fail := chosen.get("fail"):
        chosen.setdefault("overall", fail / 2 if metric.better == "higher" else fail)
    return Limits(**chosen)


def _in_unit(time: str, unit: str) -> float:
    amount, written = re.findall(r"[\d.]+|m?s", time)
    return float(float(amount) * MILLISECONDS[written] / MILLISECONDS[unit])


@dataclass(frozen=True)
class Series:
    """Every measurement of one metric at one point, with the limits that it is held to."""

    row: Row
    metric: Metric
    limits: Limits

    @property
    def old(self) -> float | None:
        return self.row.old.get(self.metric.name)

    def read(self, sample: Sample) -> float | None:
        if self.metric is FAILED_REQUESTS:
            return sample.failed_percent
        return sample.metrics.get(self.metric.name)

    def values_of(self, samples: Sequence[Sample]) -> list[float]:
        return [value for sample in samples if (value := self.read(sample)) is not None]

    @property
    def values(self) -> list[float]:
        """The new image's measurements, with the sweep's first."""
        return self.values_of(self.row.samples)

    @property
    def value(self) -> float:
        return median(self.values)

    def change(self, value: float) -> float:
        """How many percent `value` is above the baseline. Zero without a baseline."""
        return (value / self.old - 1) * 100 if self.old else 0

    def loss(self, value: float, old: float | None = None) -> float:
        """How many percent worse `value` is than `old`, by default the baseline."""
        return loss(self.metric, old or self.old, value)

    def is_slow(self, value: float, old: float | None = None) -> bool:
        return bool(self.limits.fail and self.loss(value, old) >= self.limits.fail)

    def is_over_ceiling(self, value: float) -> bool:
        return self.limits.ceiling is not None and value > self.limits.ceiling

    def is_past(self, value: float) -> bool:
        return self.is_slow(value) or self.is_over_ceiling(value)

    @property
    def severity(self) -> float:
        """The median in multiples of its limit, so that unlike metrics can be ranked."""
        limits, value = self.limits, self.value
        relative = self.loss(value) / (limits.fail or limits.note or math.inf)
        return max(relative, value / (limits.ceiling or math.inf))

    @property
    def is_erratic(self) -> bool:
        """Whether this is a latency that is judged against its baseline.

        One run in twenty has a TTFT past the limit by chance, so two such runs prove little. A
        latency regresses only if all three measurements are slower and their median is past it.
        """
        is_latency = self.metric.better == "lower" and self.metric is not FAILED_REQUESTS
        return is_latency and not self.is_over_ceiling(self.value)

    @property
    def is_cleared(self) -> bool:
        """Whether this is a latency that was normal once, which no slow run can outweigh."""
        return self.is_erratic and self.loss(min(self.values)) < (self.limits.note or 0)

    @property
    def is_confirmed(self) -> bool:
        """Whether the median is past the limit, and no further measurement could change that."""
        is_complete = len(self.row.samples) >= MOST_MEASUREMENTS
        if self.is_erratic:
            return is_complete and self.is_past(self.value) and not self.is_cleared
        return self.is_past(self.value) if is_complete else sum(map(self.is_past, self.values)) > 1

    @property
    def is_suspect(self) -> bool:
        """Whether the sweep is past the limit, and a further measurement must decide."""
        first, *others = self.values
        if not self.is_past(first) or self.is_confirmed or self.is_cleared:
            return False
        borderline = any(self.loss(value) >= (self.limits.note or math.inf) for value in others)
        return len(self.row.samples) < MOST_MEASUREMENTS and (
            self.is_past(self.value) or borderline
        )


def series_of(row: Row, columns: Sequence[Metric], regression: Regression) -> Iterator[Series]:
    """Yield a series for each metric of the row that has a limit, and for failed requests."""
    for metric in columns:
        if metric.name in row.new and (limits := limits_for(metric, regression)):
            yield Series(row, metric, limits)
    if regression.failed_requests and row.samples[0].failed_percent is not None:
        ceiling = regression.failed_requests + row.old_failed_percent
        yield Series(row, FAILED_REQUESTS, Limits(ceiling=ceiling))


def loss(metric: Metric, old: float | None, new: float) -> float:
    """How many percent worse `new` is, rounded so that 100 to 90 is exactly 10."""
    if not old:
        return 0
    return round((new / old - 1) * (-100 if metric.better == "higher" else 100), 6)


def eval_margin(old: float | None, new: float | None, regression: Regression) -> float | None:
    """The largest drop that chance explains. One side's standard error can stand for both."""
    if old is None and new is None:
        return None
    one, other = old if old is not None else new, new if new is not None else old
    return regression.standard_errors * math.hypot(one or 0, other or 0)


def signed(value: float, unit: str) -> str:
    return f"{value:+z,.1f}{unit}"
