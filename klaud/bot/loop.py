"""A pass over every bump, and a watch that repeats passes until its time is up."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import structlog

from klaud.bot.commands import explain, inbox
from klaud.bot.context import Context, Services
from klaud.bot.dashboard import keep_dashboard
from klaud.bot.intake import adopt
from klaud.bot.intake.queue import Backlog, Queue
from klaud.bot.policy.limits import is_parked
from klaud.bot.shared import Shared
from klaud.bot.turn import Turn, take_turn
from klaud.errors import InputError, KlaudError, ServiceError
from klaud.messages import Message
from klaud.records.bump import Bump
from klaud.records.ledger import Hold
from klaud.records.stages import FAULT_OF_INFRA, Outcome

log = structlog.get_logger()


@dataclass
class Pass:
    turns: list[Turn] = field(default_factory=list)
    skipped: dict[str, Message] = field(default_factory=dict)
    """Why each idle family got no bump."""
    links: dict[str, str] = field(default_factory=dict)
    """Where someone else is working on a skipped family."""
    notes: list[str] = field(default_factory=list)
    """What was done outside any bump's turn, or in a dry run would be."""
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """One part's trouble must not stop the rest of the pass."""
        try:
            yield
        except KlaudError as error:
            self.problems.append(f"{name}: {error}")
        except Exception as error:
            log.exception("part failed", part=name)
            self.problems.append(f"{name}: {type(error).__name__}: {error}")


async def run_pass(services: Services, *, family: str | None = None, dry_run: bool = False) -> Pass:
    context = await Context.open(services, dry_run)
    state = context.state
    if family and family not in context.base.families and not state.is_busy(family):
        raise InputError(f"The default branch has no family {family!r}.")
    result = Pass(problems=list(state.unreadable.values()))
    shared = Shared({}, context.settings.limits.syncs)
    # Without its holds, klaud would offer bumps that maintainers have rejected.
    informed = False
    with result.part("Listing pull requests"):
        shared.pulls = {pull.number: pull for pull in await context.github.pulls.all_open()}
        informed = state.has_ledger
    if informed:
        with result.part("Reading commands"):
            await inbox.forget_lapsed(context, shared)
            await inbox.take_commands(context, shared)
        await _send_replies(context, result)
    for candidate in sorted(state.candidates, key=_precedence):
        if family in (None, candidate.family.name):
            await _give_turn(context, shared, candidate, result)
    if informed:
        await _expire_holds(context, shared, result)
        if not family:
            await _serve_labels(context, shared, result)
        backlog = Backlog(result.skipped, result.links)
        with result.part("Opening bumps"):
            async for candidate in Queue(context, shared, backlog).admitted(family):
                await _give_turn(context, shared, candidate, result, stored=False)
            if not family and context.settings.dashboard.enabled:
                with result.part("Dashboard"):
                    if await keep_dashboard(context, backlog):
                        result.notes.append("Update the dashboard issue.")
    return result


def _precedence(candidate: Bump) -> tuple[bool, bool, datetime]:
    """Running bumps first, since they use hours and free places. Then who has waited longest."""
    running = bool(candidate.attempts and candidate.attempt.launched_at)
    return is_parked(candidate), not running, candidate.triggered_at or candidate.timeline[0].began


async def _give_turn(
    context: Context, shared: Shared, candidate: Bump, result: Pass, *, stored: bool = True
) -> None:
    """Keeps the pass's view of the live records current."""
    turn = await take_turn(context, shared, candidate, stored=stored)
    result.turns.append(turn)
    left_open = turn.record.steering.adopted or turn.record.outcome == Outcome.HANDED_OFF
    if turn.archived and not left_open:
        shared.pulls.pop(turn.record.pr or 0, None)
    if turn.archived or not stored or turn.record != candidate:
        others = [other for other in context.state.candidates if other.id != candidate.id]
        context.state.candidates = others if turn.archived else [*others, turn.record]


async def _send_replies(context: Context, result: Pass) -> None:
    for reply in context.state.ledger.desk.replies:
        with result.part(f"Replying on #{reply.number}"):
            if not reply.sent and (context.dry_run or await inbox.send(context, reply)):
                text = " ".join(map(str, reply.lines)) or "the list of commands"
                result.notes.append(f"Reply on #{reply.number}: {text}")


async def _serve_labels(context: Context, shared: Shared, result: Pass) -> None:
    live, declined = {candidate.pr for candidate in context.state.candidates}, False
    for pull in list(shared.pulls.values()):
        with result.part(f"Pull request #{pull.number}"):
            if explain.asks(context, pull) and await explain.explain(context, pull):
                result.notes.append(f"Triage the runs of #{pull.number}.")
        with result.part(f"Pull request #{pull.number}"):
            if pull.number not in live and adopt.asks(context, pull):
                if candidate := await adopt.adopt(context, pull.number):
                    await _give_turn(context, shared, candidate, result, stored=False)
                else:
                    declined = True
    if declined:
        await _send_replies(context, result)


async def _expire_holds(context: Context, shared: Shared, result: Pass) -> None:
    """A lapsed infrastructure hold stays on the ledger, so that the next one can double."""
    for hold in context.state.ledger.holds:
        if not (context.dry_run or hold.active(context.now) or hold.outcome in FAULT_OF_INFRA):
            with result.part(f"Releasing {hold.family}"):
                await _release(context, shared, hold)


async def _release(context: Context, shared: Shared, hold: Hold) -> None:
    # Deleting the branch would close a pull request that someone has reopened.
    in_use = any(pull.branch == hold.branch for pull in shared.pulls.values())
    if hold.branch and hold.head and not in_use:
        await context.github.git.delete_branch(hold.branch, [hold.head])
    await context.amend(lambda ledger: ledger.without(hold))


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
