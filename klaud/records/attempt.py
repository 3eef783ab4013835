"""One run of one image for one purpose, with its reruns."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from klaud.messages import Message
from klaud.recipes.edits import Edit
from klaud.results.comparison import Comparison
from klaud.triage.failure import Failure, RunTriage, Verdict
from klaud.values import Value

RerunKind = Literal["retry", "resume", "confirm", "confirm-later"]
"""After an infrastructure failure; after a pre-emption; to see whether a failure repeats; and to
see that once more, hours later."""
CONFIRMING: tuple[RerunKind, ...] = ("confirm", "confirm-later")


class Purpose(StrEnum):
    BUILD = "build"
    SMOKE = "smoke"
    SWEEP = "sweep"
    CONFIRM = "confirm"
    CONTROL = "control"
    PROBE = "probe"


class Repair(Value):
    remedy: str
    reason: Message
    edits: tuple[Edit, ...]
    signature: str
    """Of the failure that it answers."""
    costs_performance: bool = False
    source: Literal["rule", "config", "lesson", "model"] = "rule"
    link: str | None = None
    """The public source of a known workaround."""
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
    """A rerun and the evidence that led to it: GitHub may drop an earlier attempt's artifacts."""

    at: datetime
    failures: tuple[Failure, ...]
    """Empty after a pre-emption."""
    kind: RerunKind = "retry"
    spent: float = 0
    """The attempt's node-hours before this rerun."""


class PassedJob(Value):
    """A job on another image that passed, and so shows that its cluster worked."""

    url: str
    runner: str
    began: datetime
    is_control: bool = False


class Attempt(Value):
    purpose: Purpose
    image: str = ""
    points: tuple[str, ...] = ()
    """Keys of the points that it runs. Empty for a build, and for a sweep, which runs all."""
    about: int = 0
    """For an experiment, the number of the attempt whose doubt it is to settle."""
    repair: Repair | None = None
    failed_points: tuple[str, ...] = ()
    """Keys of the points that earlier attempts failed on. Smoke runs them too."""
    head: str | None = None
    """The commit under test."""
    branch: str | None = None
    """The scratch branch of a probe, until it is deleted."""
    launched_at: datetime | None = None
    run: RunRef | None = None
    listed: tuple[int, ...] = ()
    """Where checks are the sweep, every run that GitHub has listed. Later listings may omit one."""
    reruns: tuple[Rerun, ...] = ()
    examined: str = ""
    """The state of the run that `triage` and `comparison` describe."""
    triage: RunTriage = RunTriage()
    explained: tuple[str, ...] = ()
    """Signatures of the failures in which the engine refuses a setting of the recipe."""
    established: tuple[str, ...] = ()
    """Signatures of the failures that a repair must answer: each repeated, or is explained."""
    blamed: bool = False
    """Those failures are the image's, and not possibly the cluster's."""
    evidence: tuple[Message, ...] = ()
    """Why klaud thinks so. For an experiment, why it was given up."""
    cleared_by: PassedJob | None = None
    """A job that passed on the same cluster between two of this attempt's failures."""
    comparison: Comparison | None = None
    built: str | None = None
    """The image that a build made, with its digest."""
    state: Literal["open", "passed", "failed", "stopped"] = "open"
    """`stopped`: it was given up or replaced before it had a result."""
    node_hours: float = 0
    refused: tuple[Message, ...] = ()
    """Repairs that were considered for this attempt's failure, and why each was not made."""
    consultations: tuple[Consultation, ...] = ()

    @property
    def phase(self) -> str:
        """The purpose, under the name that users' templates know."""
        return self.purpose

    @property
    def to_repair(self) -> tuple[Failure, ...]:
        """The established failures. Any that the default branch has too come last."""
        failures = [one for one in self.triage.failures if one.signature in self.established]
        return tuple(sorted(failures, key=lambda one: bool(one.already_failing)))

    @property
    def retries(self) -> int:
        return self.count("retry")

    @property
    def preemptions(self) -> int:
        return self.count("resume")

    def count(self, *kinds: RerunKind) -> int:
        return sum(rerun.kind in kinds for rerun in self.reruns)

    @property
    def confirming_hours(self) -> float:
        """The node-hours of the reruns that were made to confirm a failure."""
        ends = [*(rerun.spent for rerun in self.reruns[1:]), self.node_hours]
        pairs = zip(self.reruns, ends, strict=False)
        return sum(end - rerun.spent for rerun, end in pairs if rerun.kind in CONFIRMING)

    def trials(self) -> list["Trial"]:
        """This run as a trial, followed by each rerun that confirmed a failure."""
        if not self.launched_at:
            return []
        url = self.run.url if self.run else None
        result = "running" if self.state == "open" else self.state
        trial = Trial(
            purpose=self.purpose, image=self.image, result=result, at=self.launched_at, url=url
        )
        trials = []
        for rerun in self.reruns:
            if rerun.kind in CONFIRMING:
                trials.append(trial.but(result="failed"))
                trial = trial.but(purpose=Purpose.CONFIRM, at=rerun.at)
        return [*trials, trial]


class Trial(Value):
    """One line of the list of what a bump has run."""

    purpose: Purpose
    image: str
    result: str
    """`running`, `passed`, `failed` or `stopped`. A control that fails shows a broken old image."""
    at: datetime
    url: str | None
