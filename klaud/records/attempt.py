"""One try of one commit: a smoke run or a full sweep, with its reruns."""

from datetime import datetime
from typing import Literal

from klaud.messages import Message
from klaud.recipes.edits import Edit
from klaud.results.comparison import Comparison
from klaud.triage.failure import Failure, RunTriage, Verdict
from klaud.values import Value


class Repair(Value):
    remedy: str
    reason: Message
    edits: tuple[Edit, ...]
    signature: str
    """Of the failure that it answers."""
    costs_performance: bool = False
    source: Literal["rule", "config", "lesson", "model"] = "rule"
    any_hardware: bool = False
    """The fault does not depend on the GPU, so siblings need not meet it first."""
    image: str = ""
    """The target that failed. Only `previous-tag` moves on to another."""
    diff_hash: str = ""
    """Of this repair's own changed lines."""
    files: tuple[str, ...] = ()


class Consultation(Value):
    """One question to the model. It is stored before it is asked, so no crash loses the count."""

    signature: str
    model: str
    tokens: int
    seconds: float
    """Like `tokens`, the most that the call may take, until its reply says what it took."""
    result: Message
    """What came of it, for the comment."""
    answered: bool = False
    """False after a crash in mid-call."""
    verdict: Verdict | None = None
    """Only for a failure that the rules could not explain."""
    repair: Repair | None = None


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
    failed_points: tuple[str, ...] = ()
    """Keys of the points that earlier attempts failed on. Smoke runs them too."""
    head: str | None = None
    """The commit under test, once launched."""
    launched_at: datetime | None = None
    run: RunRef | None = None
    reruns: tuple[Rerun, ...] = ()
    examined: str = ""
    """The state of the run that `triage` and `comparison` describe."""
    triage: RunTriage = RunTriage()
    comparison: Comparison | None = None
    state: Literal["open", "passed", "failed", "stopped"] = "open"
    """`stopped`: a maintainer took the sweep label off, or had it started afresh."""
    node_hours: float = 0
    refused: tuple[Message, ...] = ()
    """Repairs that were considered for this attempt's failure, and why each was not made."""
    consultations: tuple[Consultation, ...] = ()

    @property
    def retries(self) -> int:
        return sum(bool(rerun.failures) for rerun in self.reruns)

    @property
    def preemptions(self) -> int:
        return len(self.reruns) - self.retries
