"""Which idle families get a bump now, and why each of the others does not."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from klaud.bot.context import Context
from klaud.bot.intake.claims import Claim, Claimed, read_claims
from klaud.bot.intake.planner import Choice
from klaud.bot.intake.select import choices
from klaud.bot.policy.limits import Occupancy, overspent
from klaud.bot.shared import Shared
from klaud.bot.state.store import path_of
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.ledger import Hold
from klaud.remedies.holds import reason_to_hold

OUTAGES = frozenset({"plan.registry", "plan.upstream"})


@dataclass
class Backlog:
    """The idle families."""

    skipped: dict[str, Message] = field(default_factory=dict)
    """Why each got no bump."""
    links: dict[str, str] = field(default_factory=dict)
    """Where someone else is working on it."""
    waiting: list[str] = field(default_factory=list)
    """Those due a bump, in the order they will be opened, and those that an outage hides."""
    stranded: list[Choice] = field(default_factory=list)


class Queue:
    def __init__(self, context: Context, shared: Shared, backlog: Backlog) -> None:
        self._context, self._shared, self._backlog = context, shared, backlog
        self._claimed: Claimed | None = None
        self._lessons = context.state.ledger.lessons.learning(*context.state.candidates)
        self._count()

    async def admitted(self, only: str | None) -> AsyncIterator[Bump]:
        """Requested bumps first, then the stalest pins. Give each its turn before the next."""
        context, backlog = self._context, self._backlog
        desk, holds = context.state.ledger.desk, defaultdict[str, list[Hold]](list)
        for hold in context.state.ledger.holds:
            if hold.active(context.now):
                holds[hold.family].append(hold)
        for choice in await self._choices(only):
            family, target, name = choice.family, choice.target, choice.family.name
            request = desk.requests.get(name)
            held = (h for h in holds[name] if not request and h.covers(name, str(target)))
            if name in desk.ignored:
                backlog.skipped[name] = say("steer.ignored", login=desk.ignored[name])
            elif not target:
                backlog.skipped[name] = choice.reason
                backlog.stranded += [choice] * choice.stranded
                backlog.waiting += [name] * (choice.reason.key in OUTAGES)
            elif found := next(held, None):
                outcome = say(f"outcome.{found.outcome}")
                backlog.skipped[name] = say("plan.held", outcome=outcome, cause=found.cause)
            elif obstacle := await self._obstacle(choice, requested=request is not None):
                backlog.skipped[name] = obstacle.reason
                backlog.waiting.append(name)
                backlog.links |= {name: obstacle.url} if obstacle.url else {}
            else:
                prefix = context.settings.branch_prefix
                candidate = Bump.select(family, target, prefix, context.now)
                yield candidate.steered(request=request and request.key)
                self._count()

    def _count(self) -> None:
        state, settings, now = self._context.state, self._context.settings, self._context.now
        self._occupancy = Occupancy(state.candidates, settings, now)
        paused_by = state.ledger.desk.paused_by
        self._closed = (
            say("wait.paused", login=paused_by)
            if paused_by
            else overspent(state, self._shared.running, settings, now)
        )

    async def _choices(self, only: str | None) -> list[Choice]:
        context, state = self._context, self._context.state
        live, requests = {c.family.name for c in state.candidates}, state.ledger.desk.requests
        idle = {
            name: family
            for name, family in context.base.families.items()
            if only in (None, name) and name not in live and path_of(name) not in state.unreadable
        }
        requested = [
            Choice(idle.pop(name), Image.parse(request.target), say("plan.requested"))
            for name, request in requests.items()
            if name in idle and idle[name].image == request.pin
        ]
        return [*requested, *await choices(context, list(idle.values()))]

    async def _obstacle(self, choice: Choice, *, requested: bool) -> Claim | None:
        """Cheapest first. A maintainer's request overrides everything but limits and capacity."""
        context, family = self._context, choice.family
        if reason := self._closed or self._occupancy.refusal(family):
            return Claim(reason)
        if not requested:
            target, live = str(choice.target), context.state.candidates
            if reason := reason_to_hold(
                family, target, self._lessons, live, context.settings, context.now
            ):
                return Claim(reason)
            self._claimed = self._claimed or await read_claims(context, self._shared)
            if claim := self._claimed.on(family):
                return claim
        reason = await self._shared.lack(context, family)
        return Claim(reason) if reason else None
