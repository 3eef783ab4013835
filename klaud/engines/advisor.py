"""Answers questions about one bump's engine. What cannot be read gives no answer, not an error."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from packaging.version import Version

from klaud.engines.companion import PAIRED, Search
from klaud.engines.findings import Finding
from klaud.engines.fixes import Fixer, Tuning, Unfixable, item_of
from klaud.engines.library import Library
from klaud.engines.origin import ref_in_tag, version_of
from klaud.engines.package import Unreadable
from klaud.engines.parser import parse
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.images.reference import Image
from klaud.known.engines import ENGINES
from klaud.messages import Message, say
from klaud.recipes.family import Family, Setting

# Dynamo's worker takes these before the engine sees the rest.
WRAPPER_FLAGS = "--dyn-"


@dataclass
class Advisor:
    library: Library
    family: Family
    target: Image
    notes: list[Message] = field(default_factory=list)
    """What could not be read."""

    async def surface(self) -> Surface | None:
        """The new engine's."""
        return await self._surface(self.target)

    async def old_surface(self) -> Surface | None:
        pinned = Image.find(self.family.image)
        return await self._surface(pinned) if pinned else None

    async def old_ref(self) -> str | None:
        """Known also where the source itself cannot be had."""
        family, pinned = self.family, Image.find(self.family.image)
        if pinned:
            with suppress(Unreadable):
                return await self.library.ref(family.engine, pinned, family.architecture)
        return None

    async def findings(self, settings: Sequence[Setting]) -> list[tuple[Setting, Finding]]:
        """For each setting that reaches the engine and is the engine's own."""
        new = await self.surface()
        if not new:
            return []
        items = [(setting, item_of(setting, new)) for setting in settings if not setting.omitted]
        distinct = [
            item
            for item in dict.fromkeys(item for _, item in items)
            if not item.name.startswith(WRAPPER_FLAGS)
        ]
        old = await self.old_surface()
        comparison = await self.library.compare(ENGINES[new.engine], new, old, distinct)
        found = {item: comparison.finding(item) for item in distinct if comparison.is_own(item)}
        return [(setting, found[item]) for setting, item in items if item in found]

    async def explain(self, setting: Setting) -> Finding:
        found = await self.findings([setting])
        return found[0][1] if found else Finding(item=setting.name, change="unknown")

    async def fix(self, setting: Setting, settings: Sequence[Setting]) -> tuple[Tuning, ...]:
        """The edits that say the same to the new engine. `settings` are all of the family's."""
        surface, finding = await self.surface(), await self.explain(setting)
        if surface and finding.fix is not None:
            with suppress(Unfixable):
                return tuple(Fixer(surface, settings).edits(setting, finding.fix))
        return ()

    async def refusal(self, before: Sequence[Setting], after: Sequence[Setting]) -> Message | None:
        """Why the new engine would not start with what a repair adds or changes."""
        surface = await self.surface()
        if not surface:
            return None
        given = {item_of(setting, surface) for setting in before if not setting.omitted}
        for item in (item_of(setting, surface) for setting in after if not setting.omitted):
            problem = parse(surface, item).problem
            sure = item.is_flag and surface.complete and not item.name.startswith(WRAPPER_FLAGS)
            if item not in given and problem and (problem != "absent" or sure):
                return say("preflight.refuses", item=str(item))
        return None

    @property
    def release(self) -> Version | None:
        """The engine's version in the new image, if that is a release."""
        return version_of(ref_in_tag(self.family.engine, self.target))

    async def companions(self) -> Search:
        """Raises Unreadable."""
        return Search(self.family.engine, await self.library.companions(), self.library.declaration)

    async def other_companion(self, tried: Collection[str]) -> str | None:
        """The next Dynamo version to try, after these failed."""
        if self.release and self.family.engine in PAIRED:
            with suppress(Unreadable):
                ranked = await (await self.companions()).ranked(self.release)
                failed = set(map(version_of, tried))
                return next((str(p.companion) for p in ranked if p.companion not in failed), None)
        return None

    async def _surface(self, image: Image) -> Surface | None:
        if self.family.engine not in READERS or not self.library.config.enabled:
            return None
        try:
            ref = await self.library.ref(self.family.engine, image, self.family.architecture)
            return await self.library.surface(ENGINES[self.family.engine], ref)
        except Unreadable as error:
            note = say("preflight.unreadable", source=image.tag, why=error.why)
            self.notes += [] if note in self.notes else [note]
            return None
