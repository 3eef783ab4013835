"""A pass over every bump, and a watch that repeats passes until its time is up."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from datetime import timedelta

import structlog

from klaud.bot.context import Context, Services
from klaud.bot.select import choices
from klaud.bot.store import LEDGER
from klaud.bot.turn import Turn, take_turn
from klaud.errors import InputError, KlaudError, ServiceError
from klaud.messages import Message, say
from klaud.records.candidate import Candidate
from klaud.records.ledger import Hold, Ledger
from klaud.records.stages import FAULT_OF_INFRA

log = structlog.get_logger()


@dataclass
class Pass:
    turns: list[Turn] = field(default_factory=list)
    skipped: dict[str, Message] = field(default_factory=dict)
    """Why each idle family got no bump."""
    problems: list[str] = field(default_factory=list)


async def run_pass(services: Services, *, family: str | None = None, dry_run: bool = False) -> Pass:
    context = await Context.open(services, dry_run)
    state = context.state
    if family and family not in context.base.families and not state.is_busy(family):
        raise InputError(f"The default branch has no family {family!r}.")
    result = Pass(problems=list(state.unreadable.values()))
    for candidate in list(state.candidates):
        if family in (None, candidate.family.name):
            result.turns.append(_entered(context, await take_turn(context, candidate)))
    # Without its holds, klaud would offer bumps that maintainers have rejected.
    if LEDGER not in state.unreadable:
        await _expire_holds(context, result)
        await _open_bumps(context, family, result)
    return result


def _entered(context: Context, turn: Turn) -> Turn:
    """Keeps the pass's view of the live records current."""
    others = [c for c in context.state.candidates if c.family.name != turn.record.family.name]
    context.state.candidates = others if turn.archived else [*others, turn.record]
    return turn


async def _open_bumps(context: Context, only: str | None, result: Pass) -> None:
    state, settings = context.state, context.settings

    def full() -> bool:
        return sum(not c.ending for c in state.candidates) >= settings.limits.open

    idle = [
        family
        for name, family in context.base.families.items()
        if only in (None, name) and not state.is_busy(name)
    ]
    queued = say("plan.queued", limit=settings.limits.open)
    if full():
        result.skipped = {family.name: queued for family in idle}
        return
    for choice in await choices(context, idle):
        name, target = choice.family.name, choice.target
        if not target:
            result.skipped[name] = choice.reason
        elif hold := state.ledger.hold_on(name, str(target), context.now):
            result.skipped[name] = say("plan.held", outcome=hold.outcome, cause=hold.cause)
        elif full():
            result.skipped[name] = queued
        else:
            candidate = Candidate.select(choice.family, target, settings.branch_prefix, context.now)
            result.turns.append(
                _entered(context, await take_turn(context, candidate, stored=False))
            )


async def _expire_holds(context: Context, result: Pass) -> None:
    """A lapsed infrastructure hold stays on the ledger, so that the next one can double."""
    for hold in context.state.ledger.holds:
        if context.dry_run or hold.active(context.now) or hold.outcome in FAULT_OF_INFRA:
            continue
        try:
            await release(context, hold)
        except KlaudError as error:
            result.problems.append(str(error))


async def release(context: Context, hold: Hold) -> None:
    def without(ledger: Ledger) -> Ledger:
        return ledger.without(hold)

    if hold.branch and hold.head:
        await context.github.git.delete_branch(hold.branch, [hold.head])
    context.state.ledger = await context.services.store.update_ledger(without)


async def watch(
    services: Services, limit: timedelta, *, family: str | None = None, dry_run: bool = False
) -> AsyncGenerator[Pass, None]:
    """Passes, until another would not fit in `limit`. A pass may be cut short at any point."""
    pace, pause = services.pace, services.settings.waits.poll.total_seconds()
    deadline = pace.monotonic() + limit.total_seconds()
    while True:
        began = pace.monotonic()
        try:
            async with asyncio.timeout(deadline - began):
                result = await run_pass(services, family=family, dry_run=dry_run)
        except TimeoutError:
            return
        except ServiceError as error:
            log.warning("pass failed", error=str(error))
            result = Pass(problems=[str(error)])
        took = pace.monotonic() - began
        yield result
        if pace.monotonic() + pause + took >= deadline:
            return
        await pace.sleep(pause)
