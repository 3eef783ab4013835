"""What a decision can ask for. The executor performs a step, and a dry run prints it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from klaud.messages import Message
from klaud.records.bump import Bump, Wait
from klaud.records.stages import Outcome
from klaud.triage.failure import Failure


class Verb(Enum):
    # These change only the record.
    NOTE = "note"
    WAIT = "wait"
    # These read a service.
    PIN_IMAGE = "pin the image"
    PREFLIGHT = "run preflight"
    CHECK_EDITS = "check the edits"
    FREEZE_BASELINE = "freeze the baseline"
    CHECK_CAPACITY = "check capacity"
    ADD_CHANGELOG = "add the changelog entry"
    EXAMINE = "examine the run"
    REPAIR = "look for a repair"
    # These write to GitHub.
    DERIVE = "derive a commit"
    PUSH = "push"
    OPEN_PULL = "open the pull request"
    DISPATCH = "dispatch"
    ADD_LABEL = "add the sweep label"
    REMOVE_LABEL = "remove a label"
    SHOW_STATUS = "set the status label"
    NOTIFY = "comment"
    RERUN = "rerun the failed jobs"
    CANCEL = "cancel a run"
    MARK_READY = "mark ready"
    MARK_DRAFT = "return to draft"
    ANNOUNCE = "announce the end"
    CLOSE = "close the pull request"
    FINISH = "clean up and archive"


WRITES = frozenset(list(Verb)[list(Verb).index(Verb.DERIVE) :])
SPENDS_GPUS = frozenset({Verb.DISPATCH, Verb.ADD_LABEL, Verb.RERUN})


@dataclass(frozen=True)
class Step:
    verb: Verb
    reason: Message
    record: Bump | None = None
    """The next version of the record, for NOTE and WAIT."""
    subject: str | int | None = None
    """The label, the run or the notice that it concerns."""
    may_launch: bool = False
    """Whether it can start a sweep, though its verb usually does not."""

    @property
    def needs_room(self) -> bool:
        return self.may_launch or self.verb in (*SPENDS_GPUS, Verb.CHECK_CAPACITY)

    def __str__(self) -> str:
        silent = self.verb in (Verb.NOTE, Verb.WAIT)
        return str(self.reason) if silent else f"{self.verb.value.capitalize()}: {self.reason}"


def note(record: Bump, reason: Message) -> Step:
    return Step(Verb.NOTE, reason, record)


def notice(candidate: Bump, key: str, text: Message) -> Step | None:
    """Has this said in a comment, unless it has been."""
    notices, key = candidate.steering.notices, f"notice-{key}"
    return None if key in notices else note(candidate.steered(notices=notices | {key: text}), text)


def end(
    candidate: Bump,
    outcome: Outcome,
    cause: Message,
    now: datetime,
    failures: tuple[Failure, ...] = (),
) -> Step:
    return note(candidate.ended(outcome, cause, now, failures), cause)


def waiting_since(candidate: Bump, reason: Message, now: datetime) -> datetime:
    wait = candidate.wait
    return wait.since if wait and wait.reason.key == reason.key else now


def wait(candidate: Bump, reason: Message, now: datetime, until: datetime | None) -> Step:
    waiting = Wait(reason=reason, since=waiting_since(candidate, reason, now), deadline=until)
    return Step(Verb.WAIT, reason, candidate.but(wait=waiting))


def wait_at_most(
    candidate: Bump,
    reason: Message,
    now: datetime,
    limit: timedelta,
    then: tuple[Outcome, Message],
) -> Step:
    """Waits, or ends the bump once this same wait has lasted `limit`."""
    deadline = waiting_since(candidate, reason, now) + limit
    return wait(candidate, reason, now, deadline) if now < deadline else end(candidate, *then, now)
