"""One bump's turn in a pass: observe, decide and apply until it has to wait."""

from dataclasses import dataclass, field

import structlog

from klaud.bot.apply import apply
from klaud.bot.context import Context
from klaud.bot.observe import glance, is_resting, may_conflict, observe
from klaud.bot.policy.decide import decide
from klaud.bot.policy.snapshot import Snapshot
from klaud.bot.policy.spend import node_hours
from klaud.bot.policy.steps import WRITES, Step, Verb
from klaud.bot.shared import Shared
from klaud.bot.stages.publish import publish
from klaud.bot.state.journal import Journal
from klaud.bot.state.store import Stale
from klaud.errors import KlaudError, ServiceError
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.steering.orders import obeying

# Far more than the longest turn. It ends one in which GitHub keeps showing an old state.
MOST_STEPS = 60

log = structlog.get_logger()


@dataclass
class Turn:
    record: Bump
    steps: list[Step] = field(default_factory=list)
    """What was done, or in a dry run what would be."""
    archived: bool = False
    error: Exception | None = None


async def take_turn(
    context: Context, shared: Shared, candidate: Bump, *, stored: bool = True
) -> Turn:
    """Never raises: one bump's trouble must not stop the others, nor close its pull request."""
    journal, turn = Journal(context, candidate, stored), Turn(candidate)
    try:
        if await journal.settle():
            journal.record = journal.record.but(published=False)
            await _advance(journal, shared, turn)
            if not turn.archived:
                journal.record = journal.record.but(error=None)
                # Rendering is most of what a bump with no news would cost.
                if journal.record.but(published=True) != candidate:
                    await publish(journal)
                journal.record = journal.record.but(published=True)
                await journal.save()
        else:
            turn.steps.append(Step(Verb.WAIT, say("wait.lease")))
    except Stale:
        turn.steps.append(Step(Verb.WAIT, say("wait.other-pass")))
    except Exception as error:
        turn.error = error
        await _record_error(journal, error, seen=bool(turn.steps))
    turn.record = journal.record
    return turn


async def _advance(journal: Journal, shared: Shared, turn: Turn) -> None:
    context = journal.context
    journal.record = obeying(journal.record, context.state.ledger.desk.orders, context.now)
    seen = await _first_look(context, shared, journal.record)
    for _ in range(MOST_STEPS):
        before = journal.record
        if not is_resting(before):
            _count(context, shared, before, seen)
        step = decide(before, seen, context.settings)
        if step.verb in WRITES and turn.steps[-1:] == [step]:
            # GitHub does not show the last write yet.
            return
        turn.steps.append(step)
        turn.steps[-1] = result = await apply(step, journal, seen, shared)
        if context.dry_run and result.verb in WRITES:
            return
        if result.verb in (Verb.WAIT, Verb.FINISH):
            turn.archived = result.verb == Verb.FINISH
            return
        if step.verb in WRITES or _asks_more(before, journal.record):
            seen = await observe(context, journal.record)
    raise KlaudError(f"No progress after {MOST_STEPS} steps; the last was: {turn.steps[-1].reason}")


async def _first_look(context: Context, shared: Shared, record: Bump) -> Snapshot:
    """A resting bump needs no request of its own until the listing shows news."""
    listed = shared.pulls.get(record.pr or 0)
    syncing = may_conflict(context, record) and shared.syncs > 0
    if listed and is_resting(record) and not syncing:
        seen = glance(context, record, listed)
        if decide(record, seen, context.settings).verb == Verb.WAIT:
            return seen
    seen = await observe(context, record)
    if syncing and seen.pull and not seen.pull.mergeable:
        shared.syncs -= 1
    return seen


def _count(context: Context, shared: Shared, record: Bump, seen: Snapshot) -> None:
    """Shows the limits this bump as it stands now, with the hours of its running jobs."""
    live = context.state.candidates
    context.state.candidates = [record if other.id == record.id else other for other in live]
    shared.running.pop(record.id, None)
    if seen.run and not seen.run_ended:
        hours = node_hours(seen.all_jobs, record.family, context.settings, seen.now)
        shared.running[record.id] = hours


def _asks_more(before: Bump, after: Bump) -> bool:
    """Whether the snapshot was taken for another phase of the record."""

    def phase(record: Bump) -> object:
        return record.outcome, record.steering.halt, [attempt.state for attempt in record.attempts]

    return phase(before) != phase(after)


async def _record_error(journal: Journal, error: Exception, *, seen: bool) -> None:
    expected = isinstance(error, KlaudError)
    text = str(error) if expected else f"{type(error).__name__}: {error}"
    log.warning("turn failed", family=journal.record.family.name, error=text, exc_info=not expected)
    journal.record = journal.record.but(error=text[:300])
    try:
        await journal.save()
        # Without a look at the pull request, it may have been handed off meanwhile.
        if seen and not isinstance(error, ServiceError):
            await publish(journal)
            await journal.save()
    except Exception as second:
        log.warning("error not recorded", error=str(second))
