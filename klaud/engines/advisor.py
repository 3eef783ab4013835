"""Answers questions about one bump's engine. What cannot be read gives no answer, not an error."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from packaging.version import Version

from klaud.engines.companion import PAIRED, Search
from klaud.engines.findings import Finding, Item
from klaud.engines.fixes import Fixer, Tuning, Unfixable, is_passed, item_of
from klaud.engines.library import Library
from klaud.engines.origin import dynamo_in_tag
from klaud.engines.package import Unreadable
from klaud.engines.parser import parse
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.images.reference import Image
from klaud.known.description import Engine
from klaud.known.engines import DYNAMO_WORKERS, ENGINES
from klaud.messages import Message, say
from klaud.recipes.family import Family, Setting

# Dynamo's worker takes these before the engine sees the rest.
WRAPPER_FLAGS = "--dyn-"


@dataclass
class Advisor:
    library: Library
    family: Family
    target: Image
    dynamo_pins: tuple[str, str] | None = None
    """The Dynamo that the recipes install, before the bump and after it."""
    notes: list[Message] = field(default_factory=list)
    """What could not be read."""

    async def surface(self) -> Surface | None:
        """What the engine in the new image accepts."""
        return await self._surface(self.target)

    async def old_surface(self) -> Surface | None:
        pinned = Image.find(self.family.image)
        return await self._surface(pinned) if pinned else None

    async def old_ref(self) -> str | None:
        """The pinned engine's version or commit, even if its source cannot be had."""
        pinned = Image.find(self.family.image)
        return await self.library.ref_if_known(self.family, pinned) if pinned else None

    async def findings(self, settings: Sequence[Setting]) -> list[tuple[Setting, Finding]]:
        """Return a finding for each of the engine's own settings, or for each key in one."""
        new = await self.surface()
        if not new:
            return []
        items = [(one, item_of(one, new)) for one in settings if is_passed(one, new)]
        found = await self.look_up([item for _, item in items])
        return [(setting, finding) for setting, item in items for finding in found.get(item, ())]

    async def look_up(self, items: Sequence[Item]) -> dict[Item, list[Finding]]:
        """The findings for those items that belong to the engine or to its Dynamo worker."""
        new, old = await self.surface(), await self.old_surface()
        if not new:
            return {}
        distinct = list(dict.fromkeys(items))
        surfaces = [new, *filter(None, [old])]
        foreign = [i for i in distinct if i.is_flag and not any(s.flag(i.name) for s in surfaces)]
        found = await self._dynamo_findings(foreign) if foreign else {}
        own = [i for i in distinct if i not in found and not i.name.startswith(WRAPPER_FLAGS)]
        comparison = await self.library.compare(ENGINES[new.engine], new, old, own)
        return found | {item: comparison.findings(item) for item in own if comparison.is_own(item)}

    async def explain(self, setting: Setting) -> Finding:
        """The setting's gravest finding."""
        found = await self.findings([setting])
        return found[0][1] if found else Finding(item=setting.name, change="unknown")

    async def fix(self, setting: Setting, settings: Sequence[Setting]) -> tuple[Tuning, ...]:
        """The edits that say the same to the new engine. `settings` are all of the family's."""
        surface, finding = await self.surface(), await self.explain(setting)
        if surface and finding.fix is not None:
            with suppress(Unfixable):
                return tuple(Fixer(surface, settings).edits(setting, finding.fix, finding.item))
        return ()

    async def refusal(self, before: Sequence[Setting], after: Sequence[Setting]) -> Message | None:
        """Why the new engine would not start with what a repair adds or changes."""
        surface = await self.surface()
        if not surface:
            return None
        given = {item_of(one, surface) for one in before if is_passed(one, surface)}
        for item in (item_of(one, surface) for one in after if is_passed(one, surface)):
            problem = parse(surface, item).problem
            sure = item.is_flag and surface.complete and not item.name.startswith(WRAPPER_FLAGS)
            if item not in given and problem and (problem != "absent" or sure):
                return say("preflight.refuses", item=str(item))
        return None

    async def carried_version(self) -> Version | None:
        """The engine's release in the new image, or the one that a nightly follows."""
        return await self.library.carried_version(self.family, self.target)

    async def companions(self) -> Search:
        """List Dynamo's published builds. Raises Unreadable if they cannot be listed."""
        return Search(self.family.engine, await self.library.companions(), self.library.declaration)

    async def other_companion(self, tried: Collection[str]) -> str | None:
        """The next Dynamo version to try, after these failed."""
        if self.family.engine in PAIRED and (version := await self.carried_version()):
            with suppress(Unreadable):
                return await (await self.companions()).untried(version, tried)
        return None

    async def _dynamo_findings(self, flags: Sequence[Item]) -> dict[Item, list[Finding]]:
        """Return the findings for flags that the old or the new Dynamo worker declares."""
        worker, pinned = DYNAMO_WORKERS.get(self.family.engine), Image.find(self.family.image)
        refs = self.dynamo_pins or (pinned and dynamo_in_tag(pinned), dynamo_in_tag(self.target))
        if not worker or not refs[1]:
            return {}
        old, new = [
            await self._read(worker, ref, f"Dynamo {ref[:20]}") if ref else None for ref in refs
        ]
        if not new:
            return {}
        own = [item for item in flags if new.flag(item.name) or (old and old.flag(item.name))]
        comparison = await self.library.compare(worker, new, old, own)
        return {item: comparison.findings(item) for item in own}

    async def _surface(self, image: Image) -> Surface | None:
        if self.family.engine not in READERS or not self.library.config.enabled:
            return None
        try:
            ref = await self.library.ref(self.family.engine, image, self.family.architecture)
        except Unreadable as error:
            self._note(image.tag, error)
            return None
        return await self._read(ENGINES[self.family.engine], ref, image.tag)

    async def _read(self, engine: Engine, ref: str, source: str) -> Surface | None:
        try:
            return await self.library.surface(engine, ref)
        except Unreadable as error:
            self._note(source, error)
            return None

    def _note(self, source: str, error: Unreadable) -> None:
        note = say("preflight.unreadable", source=source, why=error.why)
        if note not in self.notes:
            self.notes.append(note)
