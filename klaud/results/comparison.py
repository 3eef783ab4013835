"""A run's results beside the baseline, as stored with its attempt."""

import statistics
from typing import Literal

from klaud.messages import Message
from klaud.results.measurements import Metric, Remark
from klaud.values import Value

Level = Literal["note", "fail"]
Purpose = Literal["sweep", "smoke", "confirm", "control"]
Shortfall = Literal["lost", "damaged", "wrong"]


class Sample(Value):
    """One run's measurement of one point."""

    run: Purpose
    metrics: dict[str, float]
    failed_percent: float | None = None
    """The share of its requests that failed. None if the result does not say."""


class Row(Value):
    """A point with a result."""

    label: str
    id: str = ""
    """A hash of the point's key."""
    curve: str = ""
    """Its workload. The chart joins only points that share one."""
    new: dict[str, float]
    """The run's own numbers, which later measurements never change."""
    old: dict[str, float] = {}
    """What they are compared with: the baseline, or a control in its place."""
    flags: dict[str, Level] = {}
    errors: int = 0
    failed_percent: float | None = None
    old_failed_percent: float = 0
    remeasure: bool = False
    """Whether it is a suspect: past a limit, on too few measurements to be sure."""
    repeats: tuple[Sample, ...] = ()
    """Further measurements of the new image."""
    controls: tuple[Sample, ...] = ()
    """Today's measurements of the old image."""
    published: dict[str, float] = {}
    """The baseline's numbers, once a control has changed `old`."""

    @property
    def samples(self) -> tuple[Sample, ...]:
        """Every measurement of the new image, the run's own first."""
        own = Sample(run="sweep", metrics=self.new, failed_percent=self.failed_percent)
        return own, *self.repeats

    @property
    def baseline(self) -> dict[str, float]:
        """The baseline's numbers, whether or not a control has replaced them."""
        return self.published if self.controls or self.published else self.old

    def median(self, metric: str) -> float:
        found = [one.metrics[metric] for one in self.samples if metric in one.metrics]
        return statistics.median(found)

    @property
    def flag(self) -> Level | None:
        return "fail" if "fail" in self.flags.values() else "note" if self.flags else None

    def percent(self, metric: str) -> float | None:
        if metric in self.new and metric in self.old:
            return (self.new[metric] / self.old[metric] - 1) * 100
        return None


class EvalRow(Value):
    label: str
    task: str
    new: float
    old: float | None = None
    stderr: float | None = None
    """The standard error of the new score."""
    margin: float | None = None
    """The largest drop that chance explains."""
    flag: Level | None = None

    @property
    def points(self) -> float | None:
        return None if self.old is None else (self.new - self.old) * 100


class EngineCheck(Value):
    """What a run's servers said of their own version."""

    engine: str
    verdict: Literal["accepted", "mismatch", "unproven"]
    """`unproven`: nothing shows the new version where a pin could not be moved."""
    versions: tuple[str, ...] = ()
    recipes: int = 0
    matching: int = 0
    """How many of the recipes stated the new image's version."""


class Comparison(Value):
    full: bool = True
    """Whether it is of a full sweep. No other run can regress."""
    expected: int = 0
    """How many points the run should have measured."""
    columns: tuple[Metric, ...] = ()
    rows: tuple[Row, ...] = ()
    evals: tuple[EvalRow, ...] = ()
    unproven: tuple[Remark, ...] = ()
    """The points and evals without a usable result, by reason."""
    uncompared: tuple[Remark, ...] = ()
    """The points whose results lack some delta, by reason."""
    gaps: tuple[Message, ...] = ()
    """Why these results prove nothing yet. Empty when every expected one is there."""
    shortfall: Shortfall | None = None
    """Why there are gaps: uploads are absent or expired, an archive is corrupt, or what was
    uploaded is not what the run should have measured."""
    missing: tuple[str, ...] = ()
    """The ids of the points with no result at all."""
    regressions: tuple[Message, ...] = ()
    """What ends a full sweep `regressed`, worst first. The rows' flags mark every one."""
    notes: tuple[Message, ...] = ()
    """Lesser changes for the worse, and all of a smoke run's, worst first."""
    unsettled: tuple[Message, ...] = ()
    """Those of `regressions` and `notes` that rest on too few measurements."""
    confirmed: bool = False
    """Whether some regression rests on evidence that repeated."""
    regressed_overall: tuple[str, ...] = ()
    """The metrics whose median loss over all points is past its limit."""
    baseline_days: int | None = None
    """How old the baseline was when the run was judged."""
    drift: dict[str, float] = {}
    """By metric: the factor by which controls differed from the baseline, if they did."""
    unread: int = 0
    """How many files could not be read, in whole or in part. The footnotes name them."""
    engine: EngineCheck | None = None
    """None if the engine's version was not looked for."""
    footnotes: tuple[Message, ...] = ()
    dataset_assumed: bool = False
    """Whether some delta rests on a baseline whose dataset could not be read."""
    image_assumed: bool = False
    """Whether the baseline names no image."""
    empty_controls: int = 0
    """How many controls measured nothing that could be compared."""
    chart: str | None = None
    """The URL of its chart."""
    members: dict[str, "Comparison"] = {}
    """For a group, each family's own. Those are judged, and the fields above only show them."""

    @property
    def needs_confirming(self) -> bool:
        """Whether the verdict hangs on points that should be measured again."""
        return not self.confirmed and any(row.remeasure for row in self.rows)

    @property
    def overall_regressed(self) -> bool:
        return bool(self.regressed_overall)

    @property
    def compared(self) -> int:
        return sum(bool(row.old) for row in self.rows)

    @property
    def found(self) -> int:
        """How many points and evals have a result."""
        return len(self.rows) + len(self.evals)

    @property
    def unmatched(self) -> int:
        """How many of those have no baseline beside them."""
        return self.found - self.compared - sum(row.old is not None for row in self.evals)

    @property
    def is_blind(self) -> bool:
        """Whether no point could be compared or, with evals alone, no eval."""
        return not self.compared if self.rows else self.unmatched == self.found

    @property
    def errors(self) -> int:
        return sum(row.errors for row in self.rows)

    def flagged(self, level: Level) -> int:
        in_rows = sum(flag == level for row in self.rows for flag in row.flags.values())
        return in_rows + sum(row.flag == level for row in self.evals)
