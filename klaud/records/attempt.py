"""One try of one commit: a smoke run or a full sweep, with its reruns."""

from datetime import datetime
from typing import Literal

from klaud.messages import Message
from klaud.recipes.edits import Edit
from klaud.results.compare import Comparison
from klaud.triage.failure import Failure, RunTriage
from klaud.values import Value


class Repair(Value):
    remedy: str
    reason: Message
    edits: tuple[Edit, ...]
    signature: str
    """Of the failure that it answers."""
    costs_performance: bool = False


class RunRef(Value):
    id: int
    attempt: int
    url: str


class Rerun(Value):
    """With the evidence that led to it: GitHub may drop an earlier attempt's artifacts."""

    at: datetime
    failures: tuple[Failure, ...]
    """Empty after a pre-emption."""


class Attempt(Value):
    phase: Literal["smoke", "sweep"]
    repair: Repair | None = None
    head: str | None = None
    """The commit under test, once launched."""
    launched_at: datetime | None = None
    run: RunRef | None = None
    reruns: tuple[Rerun, ...] = ()
    examined: str = ""
    """The state of the run that `triage` and `comparison` describe."""
    triage: RunTriage = RunTriage()
    comparison: Comparison | None = None
    state: Literal["open", "passed", "failed"] = "open"
    node_hours: float = 0

    @property
    def retries(self) -> int:
        return sum(bool(rerun.failures) for rerun in self.reruns)

    @property
    def preemptions(self) -> int:
        return len(self.reruns) - self.retries
