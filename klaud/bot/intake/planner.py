"""Each family's next image, or why it has none. It needs nothing of GitHub."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from klaud.config.settings import Settings
from klaud.errors import InputError, ServiceError
from klaud.images.choice import Chooser, Pick
from klaud.images.details import RegistryError
from klaud.images.reference import Image, same_image
from klaud.images.sources import TagSource
from klaud.messages import Message, say
from klaud.recipes.edits import apply_edits
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout

ANCHOR = re.compile(r"[\s\[,]&[\w-]")


@dataclass(frozen=True)
class Choice:
    family: Family
    target: Image | None
    reason: Message
    stranded: bool = False
    """No rule can move this pin: a person must pick its next image."""
    pinned_on: datetime | None = None
    """The date of the pinned image, where a bump is due and it is known."""
    barred: Image | None = None
    """What the tag policy picked, when something else holds it back."""


class Planner:
    """Families that share a pin and its rules share one choice."""

    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        shelf: TagSource,
        files_of: Callable[[Family], Awaitable[Files]],
    ) -> None:
        self._settings, self._layout, self._shelf = settings, layout, shelf
        self._files_of = files_of
        self._picks: dict[tuple[str, ...], Pick] = {}
        self._has_anchors: dict[str, bool] = {}

    @classmethod
    def on_disk(cls, settings: Settings, layout: Layout, shelf: TagSource, files: Files) -> Self:
        async def files_of(family: Family) -> Files:
            return files

        return cls(settings, layout, shelf, files_of)

    async def plan(self, families: Iterable[Family]) -> list[Choice]:
        return [await self.writable(await self._choose(family)) for family in families]

    async def _choose(self, family: Family) -> Choice:
        rules, current = self._settings.rules_for(family.name), Image.find(family.image)
        if rules.ignore:
            return Choice(family, None, say("plan.ignored"))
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
            self._picks[key] = await self._pick(family)
        pick = self._picks[key]
        picked = current.with_tag(pick.tag) if pick.tag else None
        return Choice(family, picked, pick.reason, pick.stranded, pick.pinned_on)

    async def _pick(self, family: Family) -> Pick:
        try:
            return await chooser_for(family, self._settings, self._shelf).pick()
        except RegistryError as error:
            return Pick(None, say("plan.registry", error=str(error)))
        except ServiceError as error:
            return Pick(None, say("plan.upstream", error=str(error)))

    async def writable(self, choice: Choice) -> Choice:
        """Without its target, if klaud could not make the edit."""
        try:
            cause = choice.target and await self._obstacle(choice.family, choice.target)
        except InputError as error:
            cause = say("plan.refused", why=str(error))
        if not cause:
            return choice
        return replace(choice, target=None, reason=cause, stranded=True, barred=choice.target)

    async def _obstacle(self, family: Family, target: Image) -> Message | None:
        """What the family shares with others. Its own recipes are not read until its turn."""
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
    """What the recipes that klaud never edits keep it from doing."""
    kinds = {"shared": family.shared_recipes, "external": family.external_recipes}
    return [
        say(f"plan.{kind}", count=len(files), file=files[0])
        for kind, files in kinds.items()
        if files
    ]


def chooser_for(family: Family, settings: Settings, shelf: TagSource) -> Chooser:
    words = frozenset(word.lower() for word in settings.images.variant_words)
    image, rules = Image.parse(family.image), settings.rules_for(family.name)
    return Chooser(image, family.engine, family.architecture, rules, words, shelf)
