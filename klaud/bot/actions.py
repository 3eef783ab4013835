"""What a decision can ask for. A note changes only the record, and a write changes GitHub."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar

from klaud.messages import Message
from klaud.records.attempt import Repair, RerunKind
from klaud.records.bump import Bump, Wait
from klaud.records.stages import Awaits, Outcome


@dataclass(frozen=True)
class Action:
    reason: Message
    _: KW_ONLY
    needs_room: bool = False
    """It can start GPU jobs, so it waits for capacity and obeys the pause and the limits."""

    def __str__(self) -> str:
        return str(self.reason)


@dataclass(frozen=True)
class Note(Action):
    record: Bump


class Waiting(Note):
    """The bump can go no further in this pass."""


class Advance(Note):
    """The stage is done. The pipeline enters the next one."""


@dataclass(frozen=True)
class Retest(Note):
    """A repair has changed the edits. The pipeline goes back to its first run."""

    repair: Repair
    failed_points: tuple[str, ...]


@dataclass(frozen=True)
class Derive(Action):
    """The branch needs a new commit, which `stages/branch.py` works out."""

    conflict: bool = False


class LookAgain(Action):
    """The snapshot is out of date."""


class Write(Action):
    verb: ClassVar[str]

    def __str__(self) -> str:
        return f"{self.verb}: {self.reason}"


@dataclass(frozen=True)
class Commit(Write):
    """Make a commit for the bump's branch, or for the probe that `record` has just begun."""

    verb = "Make a commit"
    record: Bump
    message: str
    changes: Mapping[str, str]
    modes: Mapping[str, str]
    on: str
    parents: tuple[str, ...]


@dataclass(frozen=True)
class Push(Write):
    verb = "Push"
    head: str | None
    """Where the branch is now. None if it does not exist yet."""


class OpenPull(Write):
    verb = "Open the pull request"


class Dispatch(Write):
    verb = "Dispatch"


class AddSweepLabel(Write):
    verb = "Add the sweep label"


@dataclass(frozen=True)
class RemoveLabel(Write):
    verb = "Remove a label"
    label: str


@dataclass(frozen=True)
class ShowStatus(Write):
    verb = "Set the status label"
    label: str


@dataclass(frozen=True)
class Comment(Write):
    verb = "Comment"
    key: str


@dataclass(frozen=True)
class Rerun(Write):
    verb = "Rerun"
    kind: RerunKind
    job: int | None = None
    """The one job to run again. By default all that did not pass do."""


@dataclass(frozen=True)
class Cancel(Write):
    verb = "Cancel a run"
    run: int


class MarkReady(Write):
    verb = "Mark ready"


class MarkDraft(Write):
    verb = "Return to draft"


class RequestReviews(Write):
    verb = "Request reviews"


@dataclass(frozen=True)
class CreateScratch(Write):
    verb = "Create a branch"
    branch: str


@dataclass(frozen=True)
class DeleteScratch(Write):
    verb = "Delete a branch"
    branch: str


class Announce(Write):
    verb = "Announce the end"


class Close(Write):
    verb = "Close the pull request"


class Finish(Write):
    verb = "Clean up and archive"


def end(bump: Bump, outcome: Outcome, cause: Message, now: datetime, **details: Any) -> Note:
    """End the bump. `details` are further fields of its `Ending`."""
    return Note(cause, bump.ended(outcome, cause, now).with_ending(**details))


def queue_notice(bump: Bump, key: str, text: Message) -> Note | None:
    """Queue `text` as a comment. Return None if `key` was already queued."""
    notices, key = bump.steering.notices, f"notice-{key}"
    return None if key in notices else Note(text, bump.steered(notices=notices | {key: text}))


def waiting_since(bump: Bump, awaits: Awaits, now: datetime) -> datetime:
    return bump.wait.since if bump.wait and bump.wait.awaits == awaits else now


def wait(
    bump: Bump, awaits: Awaits, reason: Message, now: datetime, until: datetime | None = None
) -> Waiting:
    since = waiting_since(bump, awaits, now)
    waiting = Wait(awaits=awaits, reason=reason, since=since, deadline=until)
    return Waiting(reason, bump.but(wait=waiting))


def wait_at_most(
    bump: Bump, awaits: Awaits, reason: Message, now: datetime, limit: timedelta
) -> Waiting | None:
    """Wait. Return None once the bump has waited for the same thing for `limit`."""
    deadline = waiting_since(bump, awaits, now) + limit
    return wait(bump, awaits, reason, now, deadline) if now < deadline else None
