"""Each family's next image, or why it has none."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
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
from klaud.recipes.layouts import Layout


class Planner:
    """Families that share a pin and its rules share one choice."""

    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        source: TagSource,
        files_of: Callable[[Family], Awaitable[Files]],
    ) -> None:
        self._settings, self._layout, self._source = settings, layout, source
        self._files_of = files_of
        self._picks: dict[tuple[str, ...], Choice] = {}
        self._has_anchors: dict[str, bool] = {}

    @classmethod
    def on_disk(cls, settings: Settings, layout: Layout, source: TagSource, files: Files) -> Self:
        async def files_of(family: Family) -> Files:
            return files

        return cls(settings, layout, source, files_of)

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
            cause = choice.target and await self._obstacle(choice.family, choice.target)
        except InputError as error:
            cause = say("plan.refused", why=str(error))
        if not cause:
            return choice
        return Choice(choice.family, None, cause, stranded=True, barred=choice.target)

    async def _obstacle(self, family: Family, target: Image) -> Message | None:
        """Why a pin shared with another family cannot move. Its own recipes are not read yet."""
        entry = family.but(recipes=(), shared_recipes=())
        if family.file not in self._has_anchors:
            text = (await self._files_of(entry)).read(family.file)
            self._has_anchors[family.file] = bool(ANCHOR.search(text))
        if self._has_anchors[family.file]:
            files = await self._files_of(entry)
            apply_edits(files, self._layout.image_edits(entry, files, target))
        if not family.shared_recipes:
            return None
        # A run with a shared recipe still on the old image would waste its GPUs.
        pinned = self._layout.shared_pins(family, await self._files_of(family))
        return say("plan.shared-pin", file=pinned[0]) if pinned else None


def caveats(family: Family) -> list[Message]:
    """Notes on the family's recipes that klaud never edits."""
    kinds = {"shared": family.shared_recipes, "external": family.external_recipes}
    twice = [say("recipes.repeated", family=family.name, file=family.file)] * family.repeated
    return twice + [
        say(f"plan.{kind}", count=len(files), file=files[0])
        for kind, files in kinds.items()
        if files
    ]


def chooser_for(family: Family, settings: Settings, source: TagSource) -> Chooser:
    words = frozenset(word.lower() for word in settings.images.variant_words)
    image, rules = Image.parse(family.image), settings.rules_for(family.name)
    return Chooser(image, family.engine, family.architecture, rules, words, source)
