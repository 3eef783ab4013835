"""A run's results beside the baseline, as stored with its attempt."""

from typing import Literal

from klaud.messages import Message
from klaud.results.measurements import Metric, Remark
from klaud.values import Value

Level = Literal["note", "fail"]


class Row(Value):
    """A point with a result."""

    label: str
    curve: str = ""
    """Its workload. The chart joins only points that share one."""
    new: dict[str, float]
    old: dict[str, float] = {}
    flags: dict[str, Level] = {}
    errors: int = 0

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
    margin: float | None = None
    """The largest drop that chance explains."""
    flag: Level | None = None

    @property
    def points(self) -> float | None:
        return None if self.old is None else (self.new - self.old) * 100


class Comparison(Value):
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
    regressions: tuple[Message, ...] = ()
    """What ends a full sweep `regressed`, worst first. The rows' flags mark every one."""
    notes: tuple[Message, ...] = ()
    """Lesser changes for the worse, and all of a smoke run's, worst first."""
    footnotes: tuple[Message, ...] = ()
    dataset_assumed: bool = False
    """Whether some delta rests on a baseline whose dataset could not be read."""
    chart: str | None = None
    """Its URL."""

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
