"""What a bump does when GitHub refuses a write or a service is down. None means: try later."""

from klaud.bot.actions import (
    Action,
    Commit,
    CreateScratch,
    Derive,
    Dispatch,
    Push,
    Rerun,
    end,
    queue_notice,
    wait_at_most,
)
from klaud.errors import ServiceError
from klaud.evidence.snapshot import Snapshot
from klaud.github.errors import NeedsWorkflowsPermission, Refused
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome


def after_outage(bump: Bump, seen: Snapshot, error: ServiceError) -> Action | None:
    """Before there is a branch, an outage is a wait that ends. After that it closes nothing."""
    if bump.ending or bump.commits:
        return None
    reason, limit = say("wait.service", error=str(error)), seen.settings.waits.service
    waiting = wait_at_most(bump, Awaits.SERVICE, reason, seen.now, limit)
    return waiting or end(bump, Outcome.BLOCKED, say("end.service", error=str(error)), seen.now)


def after_refusal(action: Action, bump: Bump, seen: Snapshot, error: Refused) -> Action | None:
    if isinstance(action, Rerun) and (run := bump.current.run):
        return _if_lasting(bump, seen, say("rerun.refused", run=str(run.id), why=str(error)))
    if isinstance(action, Dispatch | CreateScratch) and bump.experimenting:
        return _if_lasting(bump, seen, say("evidence.not-started", why=str(error)))
    if isinstance(action, Push) and seen.base != bump.base and not bump.steering.adopted:
        # GitHub may refuse a commit whose workflows the default branch has changed since.
        return Derive(say("step.conflict"))
    if isinstance(action, Push | Commit) and isinstance(error, NeedsWorkflowsPermission):
        return _without_permission(bump, seen)
    return None


def _if_lasting(bump: Bump, seen: Snapshot, why: Message) -> Action:
    """A refusal means "not yet" as well as "never", so only one that lasts counts."""
    waiting = wait_at_most(bump, Awaits.GITHUB, why, seen.now, seen.settings.waits.start)
    return waiting or end(bump, Outcome.BLOCKED, why, seen.now)


def _without_permission(bump: Bump, seen: Snapshot) -> Action | None:
    if not bump.ending or not bump.pushed:
        return end(bump, Outcome.BLOCKED, say("end.workflows-permission"), seen.now)
    # The verdict stands. Only the merge of the default branch is left to a person.
    pushed = bump.commits[: bump.commits.index(bump.pushed) + 1]
    stuck = bump.but(commits=pushed, base=None).steered(cannot_push=True, rebase=False)
    key = f"permission-{len(bump.steering.notices)}"
    return queue_notice(stuck, key, say("wait.workflows-permission"))
