"""A pass over every bump, and a watch that repeats passes until its time is up."""

import asyncio
import random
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
from klaud.bot.shared import Shared
from klaud.bot.turn import Turn, take_turn
from klaud.bot.writes import desk
from klaud.errors import InputError, KlaudError, ServiceError
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.records.state import BRANCH
from klaud.state.store import Unwritable
from klaud.steering.limits import is_parked

RECHECKS = 10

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
        except Unwritable:
            raise
        except KlaudError as error:
            self.problems.append(f"{name}: {error}")
        except Exception as error:
            log.exception("part failed", part=name)
            self.problems.append(f"{name}: {type(error).__name__}: {error}")


async def run_pass(services: Services, *, family: str | None = None, dry_run: bool = False) -> Pass:
    context = await Context.open(services, dry_run)
    state = context.state
    if family and family not in context.base.families and not state.is_busy(family):
        raise InputError(f"The default branch has no family {family!r}. `klaud plan` lists them.")
    result = Pass(problems=list(state.unreadable.values()))
    await _require_state(context)
    await services.store.migrate(state)
    shared = Shared({}, context.settings.limits.syncs, _rechecks(context))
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
    for bump in sorted(state.bumps, key=_precedence):
        if family in (None, *bump.family.names):
            await _give_turn(context, shared, bump, result)
    if informed:
        await _expire_holds(context, shared, result)
        if not family:
            await _serve_labels(context, shared, result)
        backlog = Backlog(result.skipped, result.links)
        with result.part("Opening bumps"):
            async for bump in Queue(context, shared, backlog).admitted(family):
                await _give_turn(context, shared, bump, result, stored=False)
            if not family and context.settings.dashboard.enabled:
                with result.part("Dashboard"):
                    if await keep_dashboard(context, backlog):
                        result.notes.append("Update the dashboard issue.")
    return result


async def _require_state(context: Context) -> None:
    """Stop if the state branch is gone, since pauses, holds and rejections went with it."""
    if context.state.exists:
        return
    github, prefix = context.github, context.settings.branch_prefix
    pulls = [*await github.pulls.all_open(), *await github.pulls.recently_closed()]
    own = [one for one in pulls if one.branch.startswith(prefix) and not one.from_fork]
    earlier = [one.number for one in own if one.author == await github.login()]
    earlier += [issue.number for issue in filter(None, [await desk.find_dashboard(context)])]
    # Another first pass may have made both the branch and these just now.
    if earlier and not await github.git.head(BRANCH):
        raise KlaudError(str(say("end.state-gone", branch=BRANCH, number=earlier[0])))


def _rechecks(context: Context) -> frozenset[str]:
    """Choose a few validated bumps. Passes differ in their choice, so each gets its turn."""
    ids = [bump.id for bump in context.state.bumps if bump.outcome == Outcome.VALIDATED]
    chance = random.Random(context.now.timestamp())
    return frozenset(chance.sample(ids, min(len(ids), RECHECKS)))


def _precedence(bump: Bump) -> tuple[bool, bool, datetime]:
    """Running bumps first, since they use hours and free places. Then who has waited longest."""
    running = bool(bump.attempts and bump.current.launched_at)
    return is_parked(bump), not running, bump.triggered_at or bump.timeline[0].began


async def _give_turn(
    context: Context, shared: Shared, bump: Bump, result: Pass, *, stored: bool = True
) -> None:
    """Keeps the pass's view of the live records current."""
    turn = await take_turn(context, shared, bump, stored=stored)
    result.turns.append(turn)
    left_open = turn.record.steering.adopted or turn.record.outcome == Outcome.HANDED_OFF
    if turn.archived and not left_open:
        shared.pulls.pop(turn.record.pr or 0, None)
    if turn.archived or not stored or turn.record != bump:
        others = [other for other in context.state.bumps if other.id != bump.id]
        context.state.bumps = others if turn.archived else [*others, turn.record]


async def _send_replies(context: Context, result: Pass) -> None:
    for reply in context.state.ledger.desk.replies:
        with result.part(f"Replying on #{reply.number}"):
            if not reply.sent and (context.dry_run or await desk.send(context, reply)):
                text = " ".join(map(str, reply.lines)) or "the list of commands"
                result.notes.append(f"Reply on #{reply.number}: {text}")


async def _serve_labels(context: Context, shared: Shared, result: Pass) -> None:
    live, declined = {bump.pr for bump in context.state.bumps}, False
    for pull in list(shared.pulls.values()):
        with result.part(f"Pull request #{pull.number}"):
            if explain.asks(context, pull) and await explain.explain(context, pull):
                result.notes.append(f"Triage the runs of #{pull.number}.")
        with result.part(f"Pull request #{pull.number}"):
            if pull.number not in live and adopt.asks(context, pull):
                if bump := await adopt.adopt(context, pull.number):
                    await _give_turn(context, shared, bump, result, stored=False)
                else:
                    declined = True
    if declined:
        await _send_replies(context, result)


async def _expire_holds(context: Context, shared: Shared, result: Pass) -> None:
    for hold in context.state.ledger.holds:
        if not (context.dry_run or hold.active(context.now)) and (hold.branch or not hold.doubles):
            with result.part(f"Releasing {hold.family}"):
                await desk.release(context, hold, shared.pulls.values())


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
