"""Gathers what admission needs for each family, in the order in which bumps are opened."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field, replace

from klaud.bot.context import Context
from klaud.bot.intake.claims import read_claims
from klaud.bot.intake.select import planner, registries, remember
from klaud.bot.shared import Shared
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.planning.choice import Admission, Choice, Obstacle, Status
from klaud.planning.listing import ListedOnly
from klaud.planning.planner import Planner
from klaud.recipes.family import Family
from klaud.recipes.groups import target_of
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.steering.admission import Rules, gives_way
from klaud.steering.claims import Claimed


@dataclass
class Backlog:
    """The families that got no bump in this pass."""

    skipped: dict[str, Message] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """Where someone else is working on a family."""
    admissions: list[Admission] = field(default_factory=list)

    def add(self, admission: Admission) -> None:
        name = admission.choice.family.name
        self.admissions.append(admission)
        self.skipped[name] = admission.reason
        self.links |= {name: admission.url} if admission.url else {}


class Queue:
    def __init__(self, context: Context, shared: Shared, backlog: Backlog) -> None:
        self._context, self._shared, self._backlog = context, shared, backlog
        self._claimed: Claimed | None = None
        self._rules = self._current_rules()

    async def admitted(self, only: str | None) -> AsyncIterator[Bump]:
        """Yield each bump to open, after any draft that it replaces. Advance it before the next."""
        context, source = self._context, registries(self._context)
        reading = planner(context, source)
        listing = planner(context, ListedOnly(source, context.state.ledger.sightings))
        families = [one for name, one in context.base.families.items() if only in (None, name)]
        for guess in await self.choices(listing, filter(self._is_idle, families)):
            admission = await self.admit(guess)
            if self._worth_reading(admission):
                admission = await self.admit(await self._choose(reading, guess.family))
                await remember(context, source)
            choice, draft = admission.choice, self._rules.live.get(guess.family.name)
            group = await self._group(reading, admission, alone=bool(only))
            if isinstance(group, Message):
                admission, group = Admission(choice, Status.WAITING, group), choice.family
            if admission.status != Status.READY or not choice.target:
                if not draft:
                    self._backlog.add(admission)
                continue
            if draft:
                cause = say("plan.replaced", image=str(choice.target))
                yield draft.ended(Outcome.SUPERSEDED, cause, context.now)
            if not context.state.is_busy(choice.family.name):
                yield self._new_bump(choice, group, choice.target)
            self._rules = self._current_rules()

    async def choices(self, source: Planner, families: Iterable[Family]) -> list[Choice]:
        """Choose each family's image. Requested bumps come first, then those furthest behind."""
        asked = {name: at for at, name in enumerate(self._context.state.ledger.desk.requests)}
        found = [await self._choose(source, family) for family in families]
        return sorted(found, key=lambda one: (asked.get(one.family.name, len(asked)), -one.behind))

    async def admit(self, choice: Choice) -> Admission:
        """Decide whether a bump may start. Claims and capacity are read only if all else allows."""
        admission, family = self._rules.admit(choice), choice.family
        if admission.status != Status.READY:
            return admission
        if not choice.requested:
            pulls = self._shared.pulls.values()
            self._claimed = self._claimed or await read_claims(self._context, pulls)
            if claim := self._claimed.on(family):
                return self._rules.admit(choice, claim)
        lack = await self._shared.lack(self._context, family)
        return self._rules.admit(choice, Obstacle(lack) if lack else None)

    async def _group(self, source: Planner, admission: Admission, alone: bool) -> Family | Message:
        """Find who moves with it. One that was asked for, or has failed before, goes alone."""
        choice, rules = admission.choice, self._rules
        alone = alone or choice.requested or rules.has_failed(choice)

        async def may_join(other: Choice) -> bool:
            # A regressed draft of the whole group is replaced as one.
            live = rules.live.get(other.family.name)
            is_free = live in (None, rules.live.get(choice.family.name))
            joining = replace(other, supersedes=choice.supersedes)
            may_try = is_free and (alone or not rules.has_failed(other))
            return may_try and (await self.admit(joining)).status == Status.READY

        is_ready = admission.status == Status.READY
        return await source.group(choice, may_join, alone=alone) if is_ready else choice.family

    async def _choose(self, source: Planner, family: Family) -> Choice:
        request = self._context.state.ledger.desk.requests.get(family.name)
        live = self._rules.live.get(family.name)
        served = live and request and live.steering.request == request.key
        if request and request.pin == family.image and not served:
            target = Image.parse(request.target)
            return Choice(family, target, say("plan.asked"), requested=True, supersedes=True)
        [choice] = await source.plan([family])
        if live and gives_way(live) and choice.target:
            # The target is newer than the draft's image if it would also follow that one.
            [after] = await source.plan([family.but(image=live.target)])
            newer = after.target is not None and after.target.tag == choice.target.tag
            return replace(choice, supersedes=newer)
        return choice

    def _is_idle(self, family: Family) -> bool:
        live = self._rules.live.get(family.name)
        return not live or gives_way(live)

    def _worth_reading(self, admission: Admission) -> bool:
        """Whether the family could start now. Registries ration the reading of images."""
        choice = admission.choice
        if admission.status == Status.WAITING or choice.requested:
            return False
        barred = self._rules.barred(replace(choice, supersedes=True))
        return not barred and not self._rules.no_place(choice.family)

    def _new_bump(self, choice: Choice, group: Family, target: Image) -> Bump:
        context = self._context
        target = target_of(group, choice.family, target)
        bump = Bump.select(group, target, context.settings.branch_prefix, context.now)
        request = context.state.ledger.desk.requests.get(choice.family.name)
        if not request or not choice.requested:
            return bump
        return bump.steered(request=request.key, control=request.control, bisect=request.bisect)

    def _current_rules(self) -> Rules:
        context = self._context
        return Rules(context.state, context.settings, context.now, self._shared.running)
