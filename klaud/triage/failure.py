"""What triage concludes."""

from collections.abc import Iterable
from typing import Literal

from klaud.messages import Language, Message
from klaud.values import Value

Verdict = Literal["infra", "code", "unknown"]
Confidence = Literal["firm", "tentative"]
NO_CAPACITY = "no-capacity"
"""The category of a job that never got a runner."""
UNREAD = "unread"
"""Stands for the rule of a job that was not read."""


class Evidence(Value):
    file: str
    line: int
    text: str


class Failure(Value):
    job: str
    verdict: Verdict
    retry: bool
    """Whether a plain rerun can help."""
    category: str
    signature: str
    """The same for one cause, whatever the host, rank, time or id."""
    confidence: Confidence = "tentative"
    """Firm when a specific rule matches the line that ended the step, with nothing against it."""
    bare: bool = False
    """The job left only an exit code, so an equal signature does not show an equal cause."""
    evidence: tuple[Evidence, ...] = ()
    """Redacted lines of the logs. The first is the cause."""
    frames: tuple[str, ...] = ()
    """The files of the Python traceback that ends in the cause, innermost first."""
    tests: tuple[str, ...] = ()
    rule: str = ""
    explanation: dict[Language, str] = {}
    next_step: dict[Language, str] = {}
    notes: tuple[Message, ...] = ()
    """What could not be read."""
    job_id: int | None = None
    url: str | None = None
    failed_step: str | None = None
    runner: str | None = None
    passed_at: str | None = None
    """A link to a job that passed the same point on the same commit."""
    already_failing: str | None = None
    """A link to a job that fails the same way on the default branch."""
    cured_on: tuple[str, ...] = ()
    """The runner of each earlier failure with this signature that a rerun cured."""

    @property
    def no_capacity(self) -> bool:
        """Whether GitHub gave up on the job before any runner took it."""
        return self.category == NO_CAPACITY

    def excerpt(self, most: int | None = None) -> dict[str, list[Evidence]]:
        """The most telling evidence by file, in the order in which it was logged."""
        files: dict[str, list[Evidence]] = {}
        for line in self.evidence[:most]:
            files.setdefault(line.file, []).append(line)
        return {file: sorted(lines, key=lambda one: one.line) for file, lines in files.items()}


class RunTriage(Value):
    failures: tuple[Failure, ...] = ()
    cancelled_by: Literal["person", "preemption"] | None = None


def by_cause(failures: Iterable[Failure]) -> list[list[Failure]]:
    """Jobs with one signature together. What needs a person comes first, then the most common."""
    groups: dict[str, list[Failure]] = {}
    for failure in failures:
        key = UNREAD if failure.rule == UNREAD else failure.signature
        groups.setdefault(key, []).append(failure)
    order = ("code", "infra", "unknown")
    return sorted(groups.values(), key=lambda group: (order.index(group[0].verdict), -len(group)))
