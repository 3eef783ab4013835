"""Each family's next image, or why it has none."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Self

from klaud.config.settings import Settings
from klaud.errors import InputError, ServiceError
from klaud.images.choice import Chooser
from klaud.images.details import RegistryError
from klaud.images.policy import successors
from klaud.images.reference import Image, same_image
from klaud.images.sources import TagSource
from klaud.images.tags import Tag
from klaud.messages import Message, say
from klaud.planning.choice import Choice
from klaud.planning.listing import ListedOnly
from klaud.recipes.edits import apply_edits
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.formats.yamltext import ANCHOR
from klaud.recipes.groups import Links, can_group, combined, grouped
from klaud.recipes.layouts import Layout


class Planner:
    """Chooses each family's next image, once for all that have the same image and rules."""

    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        source: TagSource,
        files_of: Callable[[Family], Awaitable[Files]],
        everyone: Callable[[], Mapping[str, Family]],
    ) -> None:
        self._settings, self._layout, self._source = settings, layout, source
        self._files_of, self._everyone = files_of, cache(everyone)
        self._links = cache(lambda same: Links(self._everyone().values(), same_move=same))
        self._picks: dict[tuple[str, ...], Choice] = {}
        self._has_anchors: dict[str, bool] = {}

    @classmethod
    def on_disk(cls, settings: Settings, layout: Layout, source: TagSource, files: Files) -> Self:
        async def files_of(family: Family) -> Files:
            return files

        return cls(settings, layout, source, files_of, lambda: layout.families(files))

    async def plan(self, families: Iterable[Family]) -> list[Choice]:
        return [await self.writable(await self._choose(family)) for family in families]

    async def _choose(self, family: Family) -> Choice:
        rules, current = self._settings.rules_for(family.name), Image.find(family.image)
        if rules.ignore:
            return Choice(family, None, say("plan.ignored"))
        if family.ignored:
            return Choice(family, None, say("plan.ignored-by-comment", file=family.file))
        if family.problem:
            cause = say("plan.unreadable", file=family.file, problem=family.problem)
            return Choice(family, None, cause, stranded=True)
        if not current:
            return Choice(family, None, say("plan.not-an-image"), stranded=True)
        if rules.target and same_image(rules.target, family.image):
            return Choice(family, None, say("plan.at-target"))
        if rules.target:
            target = Image.parse(rules.target).spelled_like(current)
            return Choice(family, target, say("plan.requested"))
        key = (current.repository, current.tag, family.engine, family.architecture, repr(rules))
        if key not in self._picks:
            self._picks[key] = await self._pick(family, current)
        choice = self._picks[key]
        return replace(
            choice, family=family, target=choice.target and current.with_tag(choice.target.tag)
        )

    async def _pick(self, family: Family, current: Image) -> Choice:
        chooser, guesses = chooser_for(family, self._settings, self._source), self._guesses()
        try:
            pick = await chooser.pick()
            listed = await self._source.tags(current) if pick.tag else []
        except RegistryError as error:
            return Choice(family, None, say("plan.registry", error=str(error)), outage=True)
        except ServiceError as error:
            return Choice(family, None, say("plan.upstream", error=str(error)), outage=True)
        tags = [Tag.parse(text, chooser.variant_words) for text in listed]
        return Choice(
            family,
            current.with_tag(pick.tag) if pick.tag else None,
            pick.reason,
            stranded=pick.stranded,
            provisional=self._guesses() > guesses,
            behind=len(successors(chooser.pin, tags, chooser.rules)),
        )

    def _guesses(self) -> int:
        return self._source.guesses if isinstance(self._source, ListedOnly) else 0

    async def writable(self, choice: Choice) -> Choice:
        """The choice, without its target if klaud could not make the edit."""
        try:
            cause = choice.target and await self._obstacle(choice, choice.target)
        except InputError as error:
            cause = say("plan.refused", why=str(error))
        if not cause:
            return choice
        return Choice(choice.family, None, cause, stranded=True, barred=choice.target)

    async def _obstacle(self, choice: Choice, target: Image) -> Message | None:
        """Say why a pin that other families use cannot move, if it cannot."""
        family = choice.family
        entry = family.but(recipes=(), shared_recipes=())
        if family.file not in self._has_anchors:
            text = (await self._files_of(entry)).read(family.file)
            self._has_anchors[family.file] = bool(ANCHOR.search(text))
        if self._has_anchors[family.file] and not family.shared_values:
            files = await self._files_of(entry)
            apply_edits(files, self._layout.image_edits(entry, files, target))
        found = await self.group(choice, alone=True)
        return None if isinstance(found, Family) else found

    async def group(
        self,
        choice: Choice,
        may_join: Callable[[Choice], Awaitable[bool]] | None = None,
        *,
        alone: bool = False,
    ) -> Family | Message:
        """Return what a bump for this choice moves: its family, or its group. Or say why none can.

        With `alone`, only a family that cannot move without others gets a group.
        """
        family, target, settings = choice.family, choice.target, self._settings
        bound = await self._shared_pin(family)
        if not target or not (bound or (can_group(settings) and not alone)):
            return family
        if not can_group(settings):
            return say("recipes.no-groups", place=bound or "")
        # The others follow an image that a person named, though they would not pick it.
        is_named = bool(bound) and (
            bool(settings.rules_for(family.name).target)
            or (await self._choose(family)).target != target
        )
        members = [family]
        for other in self._links(settings.groups.same_move and not alone).related(family):
            own, rules = await self._choose(other), settings.rules_for(other.name)
            if is_named and not (other.problem or other.ignored or rules.ignore or rules.target):
                same_tag = Image.parse(other.image).with_tag(target.tag)
                own = Choice(other, same_tag, choice.reason, requested=choice.requested)
            if (
                own.target
                and own.target.tag == target.tag
                and (not may_join or await may_join(own))
            ):
                members.append(other)
        group = grouped(members, self._everyone().values()) if members[1:] else family
        place = await self._shared_pin(group)
        return say("plan.shared-pin", file=place) if place else group

    async def _shared_pin(self, family: Family) -> str | None:
        """Return a place where a family that is not moving takes its image from the same pin."""
        pinned = family.shared_recipes and self._layout.shared_pins(
            family, await self._files_of(family)
        )
        return next(iter([*family.shared_values, *pinned]), None)


def groups_among(choices: Iterable[Choice], settings: Settings) -> dict[str, str]:
    """Return the group's name for each of these families that would not move alone."""
    by_tag: dict[str, list[Family]] = defaultdict(list)
    for choice in choices:
        if choice.target and can_group(settings):
            by_tag[choice.target.tag].append(choice.family)
    names: dict[str, str] = {}
    for due in by_tag.values():
        links = Links(due, same_move=settings.groups.same_move)
        for family in due:
            if family.name not in names and (others := links.related(family)):
                group = combined([family, *others])
                names |= dict.fromkeys(group.names, group.name)
    return names


def caveats(family: Family) -> list[Message]:
    """Return warnings about the family's entry, and about recipes that klaud may not edit."""
    kinds = {"shared": family.shared_recipes, "external": family.external_recipes}
    twice = [say("recipes.repeated", family=family.name, file=family.file)] * family.repeated
    return twice + [
        say(f"plan.{kind}", count=len(files), file=files[0])
        for kind, files in kinds.items()
        if files
    ]


def chooser_for(family: Family, settings: Settings, source: TagSource) -> Chooser:
    words = frozenset(word.lower() for word in settings.images.variant_words)
    image, rules = Image.parse(family.image), settings.rules_for(family.lead.name)
    return Chooser(image, family.engine, family.architecture, rules, words, source)
