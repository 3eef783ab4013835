"""What triage concludes."""

from typing import Literal

from klaud.values import Value

Verdict = Literal["infra", "code", "unknown"]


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
    evidence: tuple[Evidence, ...] = ()
    tests: tuple[str, ...] = ()
    job_id: int | None = None
    url: str | None = None
    failed_step: str | None = None
    runner: str | None = None


class RunTriage(Value):
    failures: tuple[Failure, ...] = ()
    cancelled_by: Literal["person", "preemption"] | None = None
