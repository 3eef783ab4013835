"""One bump's turn in a pass: observe, decide and act, until it has to wait."""

from dataclasses import dataclass, field, replace

import structlog

from klaud.bot import pipeline
from klaud.bot.actions import Action, Derive, Finish, LookAgain, Note, Waiting, Write
from klaud.bot.context import Context
from klaud.bot.observe import glance, is_resting, may_conflict, observe, recheck
from klaud.bot.policy import errors, room
from klaud.bot.shared import Shared
from klaud.bot.stages import split
from klaud.bot.stages.situation import advisor
from klaud.bot.writes.journal import Journal
from klaud.bot.writes.perform import perform
from klaud.bot.writes.posts import publish
from klaud.errors import KlaudError, ServiceError
from klaud.evidence.snapshot import Snapshot
from klaud.evidence.spend import node_hours
from klaud.github.errors import Refused
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.remedies.head_start import needs_head_start, with_head_start
from klaud.state.store import Stale, Unwritable
from klaud.steering.orders import obeying

# Far more than the longest turn. It ends one in which GitHub keeps showing an old state.
MOST_STEPS = 80

log = structlog.get_logger()


@dataclass
class Turn:
    record: Bump
    steps: list[Action] = field(default_factory=list)
    """What was done, or in a dry run what would be."""
    observed: bool = False
    archived: bool = False
    error: Exception | None = None


async def take_turn(context: Context, shared: Shared, bump: Bump, *, stored: bool = True) -> Turn:
    """Catch this bump's errors, so that they neither stop the others nor close its pull request."""
    journal, turn = Journal(context, bump, stored), Turn(bump)
    try:
        if await journal.settle():
            journal.record = journal.record.but(published=False)
            await _advance(journal, shared, turn)
            if not turn.archived:
                journal.record = journal.record.but(error=None)
                # Rendering is most of what a bump with no news would cost.
                if journal.record.but(published=True) != bump and not context.dry_run:
                    await publish(journal)
                await journal.save(journal.record.but(published=True))
        else:
            _report(context, turn, Waiting(say("wait.lease"), bump))
    except Stale:
        _report(context, turn, Waiting(say("wait.other-pass"), bump))
    except Unwritable:
        raise
    except Exception as error:
        turn.error = error
        await _record_error(journal, error, seen=turn.observed)
    turn.record = journal.record
    return turn


async def _advance(journal: Journal, shared: Shared, turn: Turn) -> None:
    context = journal.context
    journal.record = obeying(journal.record, context.state.ledger.desk.orders, context.now)
    seen, instead = await _first_look(journal, shared), None
    turn.observed = True
    for _ in range(MOST_STEPS):
        before = journal.record
        _update_usage(context, shared, before, seen)
        action, instead = await _decide(journal, shared, seen, instead), None
        if isinstance(action, Write) and turn.steps[-1:] == [action]:
            return  # GitHub does not show the last write yet.
        _report(context, turn, action)
        if isinstance(action, Waiting) or (isinstance(action, Write) and context.dry_run):
            journal.record = action.record if isinstance(action, Waiting) else before
            return
        if isinstance(action, Note):
            journal.record = action.record
        elif isinstance(action, Write):
            instead = await _write(action, journal, shared, seen)
        if isinstance(action, Finish) and not instead:
            turn.archived = True
            return
        if isinstance(action, Write | LookAgain) or _phase(before) != _phase(journal.record):
            seen = await observe(context, journal.record)
    raise KlaudError(f"No progress after {MOST_STEPS} steps; the last was: {turn.steps[-1].reason}")


async def _decide(
    journal: Journal, shared: Shared, seen: Snapshot, action: Action | None = None
) -> Action:
    """Return the next action, or complete the one that answers a refused write."""
    context = journal.context
    try:
        action = action or await pipeline.next_action(journal, seen)
        if action.needs_room:
            action = await _held_back(context, shared, journal.record, seen) or action
        if isinstance(action, Derive):
            derive = pipeline.pipeline_of(journal.record).derive
            action = await derive(context, journal.record, seen, action)
    except ServiceError as error:
        if not (action := errors.after_outage(journal.record, seen, error)):
            raise
    action = await split.instead_of_ending(context, action, journal.record, seen)
    action = pipeline.completed(action, journal.record, seen)
    if isinstance(action, Note) and needs_head_start(action.record):
        return replace(
            action, record=await with_head_start(action.record, advisor(context, action.record))
        )
    return action


async def _held_back(context: Context, shared: Shared, bump: Bump, seen: Snapshot) -> Action | None:
    return (
        room.held_by_pause(bump, seen, context.state, shared.running)
        or room.held_by_capacity(bump, seen, context.state, await shared.lack(context, bump.family))
        or room.image_changed(bump, seen, await context.tag_state(bump))
    )


async def _write(write: Write, journal: Journal, shared: Shared, seen: Snapshot) -> Action | None:
    """Perform a write. If it fails, return what the bump does instead, or raise."""
    context = journal.context
    # Whoever reads the record after a crash must know why the write was made.
    await journal.save()
    try:
        await perform(write, journal, seen)
    except Refused as refusal:
        await context.refresh_base()
        seen = replace(seen, base=context.base.commit)
        if instead := errors.after_refusal(write, journal.record, seen, refusal):
            return instead
        raise
    except ServiceError as error:
        if instead := errors.after_outage(journal.record, seen, error):
            return instead
        raise
    if write.needs_room:
        shared.launched()
    return None


async def _first_look(journal: Journal, shared: Shared) -> Snapshot:
    """A resting bump needs no request of its own until the listing shows news."""
    context, bump = journal.context, journal.record
    listed = shared.pulls.get(bump.pr or 0)
    syncing = may_conflict(context, bump) and shared.syncs > 0
    quick = listed and is_resting(bump) and not (syncing or bump.steering.rebase)
    seen = await (glance(context, bump, listed) if quick else observe(context, bump))
    if bump.id in shared.rechecks:
        seen = await recheck(context, bump, seen)
    if quick and not isinstance(await _decide(journal, shared, seen), Waiting):
        return replace(await observe(context, bump), tag=seen.tag, proof=seen.proof)
    if syncing and seen.pull and not seen.pull.mergeable:
        shared.syncs -= 1
    return seen


def _report(context: Context, turn: Turn, action: Action) -> None:
    turn.steps.append(action)
    context.services.on_step(turn.record.family.name, action)


def _update_usage(context: Context, shared: Shared, bump: Bump, seen: Snapshot) -> None:
    """Refresh this bump's share of the pass's slots and node-hours."""
    if not is_resting(bump):
        live = context.state.bumps
        context.state.bumps = [bump if other.id == bump.id else other for other in live]
        shared.running.pop(bump.id, None)
        if seen.run and not seen.run_ended:
            shared.running[bump.id] = node_hours(bump, seen, seen.now)


def _phase(bump: Bump) -> object:
    """Return what decides which facts a snapshot must hold."""
    runs = [(run.state, run.launched_at) for run in (*bump.attempts, *bump.experiments)]
    return bump.outcome, bump.splits, bump.steering.halt, bump.pr and bump.definition, runs


async def _record_error(journal: Journal, error: Exception, *, seen: bool) -> None:
    expected = isinstance(error, KlaudError)
    text = str(error) if expected else f"{type(error).__name__}: {error}"
    log.warning("turn failed", family=journal.record.family.name, error=text, exc_info=not expected)
    try:
        await journal.save(journal.record.but(error=text[:300]))
        # Without a look at the pull request, it may have been handed off meanwhile.
        if seen and not isinstance(error, ServiceError):
            await publish(journal)
            await journal.save()
    except Exception as second:
        log.warning("error not recorded", error=str(second))
