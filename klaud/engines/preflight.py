"""Checks a family's recipes against a new image's engine, and plans the edits that it needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from klaud.config.settings import Settings
from klaud.engines.advisor import Advisor
from klaud.engines.companion import PAIRED
from klaud.engines.entrypoints import is_entry_point
from klaud.engines.external import external_settings
from klaud.engines.findings import CompanionMove, Finding, Findings, Item, merged
from klaud.engines.fixes import Fixer, Unfixable
from klaud.engines.library import Library
from klaud.engines.origin import compare_url, git_ref, repository_url
from klaud.engines.pins import dynamo_move, stays
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.known.engines import ENGINES
from klaud.messages import Message, say
from klaud.recipes.changelog import engine_name
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import Edit
from klaud.recipes.family import Companion, Family, Setting, is_script
from klaud.recipes.files import Files
from klaud.recipes.formats.script import read_script
from klaud.recipes.layouts import Layout

MODULE = re.compile(r"(?<=-m )[\w.]+")


@dataclass(frozen=True)
class Result:
    edits: tuple[Edit, ...] = ()
    """Beyond those of the image itself."""
    findings: Findings | None = None
    """None if preflight is turned off."""


def summary(findings: Findings | None) -> list[Message]:
    return findings.summary if findings else []


async def preflight(
    family: Family,
    files: Files,
    layout: Layout,
    settings: Settings,
    image: Image,
    library: Library,
    *,
    guesses: bool = False,
) -> Result:
    """Check the recipes in `files` against the new engine. Guess only if `guesses` is set."""
    if not settings.preflight.enabled:
        return Result()
    check = _Check(family, files, layout, settings, Advisor(library, family, image), guesses)
    # The pin comes first, because Dynamo's own flags are checked against the build it moves to.
    companion = await check.companion()
    findings = await check.flags()
    return Result(tuple(check.edits), findings.but(companion=companion))


@dataclass
class _Check:
    family: Family
    files: Files
    layout: Layout
    settings: Settings
    advisor: Advisor
    guesses: bool
    edits: list[Edit] = field(default_factory=list)

    async def companion(self) -> CompanionMove | None:
        pins = self.layout.companions(self.family, self.files)
        if not pins or self.family.engine not in PAIRED:
            return None
        values = tuple(dict.fromkeys(pin.value for pin in pins))
        move = await dynamo_move(self.advisor, values)
        if move.new and (why := self._move(pins, move.new)):
            move = stays(values, "unmovable", new=move.new, why=why)
        self.advisor.dynamo_pins = (values[0], move.new or values[0])
        return move

    async def flags(self) -> Findings:
        family, advisor = self.family, self.advisor
        nothing = Findings(engine=family.engine)
        if family.engine not in READERS:
            return nothing.but(notes=(say("preflight.other", engine=engine_name(family)),))
        given, notes = await self._settings()
        if not given:
            return nothing.but(notes=(say("preflight.no-settings"), *notes))
        new = await advisor.surface()
        if not new:
            return nothing.but(notes=(say("preflight.not-checked"), *advisor.notes, *notes))
        if not any(setting.kind == "flag" for setting in given):
            notes.append(say("preflight.no-settings"))
        if not new.lists_variables:
            given = [setting for setting in given if setting.kind == "flag"]
            notes.append(say("preflight.variables-unread", engine=engine_name(family)))
        fixer = Fixer(new, given, self._new_flag)
        found = [self._fixed(*pair, fixer) for pair in await advisor.findings(given)]
        found += await self._entry_points()
        old, start = await advisor.old_surface(), await advisor.old_ref()
        site, engine = self.settings.preflight.upstream, ENGINES[family.engine]
        return nothing.but(
            old=old.ref if old else None,
            new=new.ref,
            source_url=f"{repository_url(site, engine)}/tree/{git_ref(new.ref)}",
            range_url=start and compare_url(site, engine, start, new.ref),
            checked=len({one.item.partition("=")[0] for one in found if one.change != "unknown"}),
            items=merged([_as_written(one, new) for one in found if one.needs_attention]),
            notes=(*advisor.notes, *notes),
        )

    async def _settings(self) -> tuple[list[Setting], list[Message]]:
        """Every setting that may reach the engine, and a note on any recipes that are missing."""
        family, files, layout = self.family, self.files, self.layout
        everything = family.but(recipes=(*family.recipes, *family.shared_recipes))
        given = [*layout.settings(everything, files), *layout.harness_settings(family, files)]
        if not family.external_recipes:
            return given, []
        launchers = map(files.read, layout.supporting_files(family, files))
        external = await external_settings(self.advisor.library, family, launchers)
        given += [setting for settings in external.values() for setting in settings]
        absent = len(family.external_recipes) - len(external)
        return given, [say("preflight.external", count=absent)] if absent else []

    async def _entry_points(self) -> list[Finding]:
        family = self.family
        paths = (*family.recipes, *family.shared_recipes)
        paths += tuple(self.layout.harness_files(family, self.files))
        uses = [use for path in filter(is_script, paths) for use in self._modules_in(path)]
        found = await self.advisor.look_up([item for item, _ in uses])
        return [_at(place, finding) for item, place in uses for finding in found[item]]

    def _modules_in(self, path: str) -> Iterator[tuple[Item, "_Place"]]:
        """The engine's modules that a script starts with `python -m`."""
        text = self.files.read(path)
        for found in MODULE.finditer(text):
            before = text[: found.start()].split("\n")
            if "#" not in before[-1] and is_entry_point(ENGINES[self.family.engine], found[0]):
                in_branch = any(found.start() in one for one in read_script(text).branches)
                yield Item(name=found[0]), _Place(path, len(before), in_branch)

    def _fixed(self, setting: Setting, finding: Finding, fixer: Fixer) -> Finding:
        """The finding, after making the edit that keeps its meaning or the engine running."""
        if finding.fix or (finding.fatal and finding.fix is not None):
            why = self._tune(setting, finding, fixer)
            finding = finding.but(fixed=not why, note=why or finding.note)
        elif finding.fatal and setting.file not in self.family.recipes:
            finding = finding.but(note=finding.note or self._not_ours(setting.file))
        elif self.guesses and (guess := fixer.guess(finding)) is not None:
            guessed = finding.but(fix=guess, fixed=True, note=say("preflight.guessed"))
            finding = finding if self._tune(setting, guessed, fixer) else guessed
        return _at(_Place(setting.file, setting.line, setting.conditional), finding)

    def _tune(self, setting: Setting, finding: Finding, fixer: Fixer) -> Message | None:
        """Add the finding's fix to the edits, or say why that is not allowed."""
        if setting.file not in self.family.recipes:
            return self._not_ours(setting.file)
        try:
            edits = fixer.edits(setting, finding.fix or (), finding.item)
            earlier = [edit for edit in self.edits if edit.file == setting.file]
            alone = self.family.but(recipes=(setting.file,))
            check_edits([*earlier, *edits], alone, self.files, self.layout, self.settings)
        except Unfixable as error:
            return error.why
        except EditRefused as refusal:
            return say("preflight.refused-edit", why=str(refusal))
        self.edits += edits
        return None

    def _not_ours(self, file: str) -> Message:
        is_shared = file in self.family.shared_recipes
        return say("preflight.shared", file=file) if is_shared else say("preflight.not-a-recipe")

    def _new_flag(self, like: Setting, name: str) -> Setting:
        return self.layout.new_setting(self.family, like, "flag", name)

    def _move(self, pins: Sequence[Companion], version: str) -> str | None:
        """Add the edits that move the pins, or name what stands in the way."""
        if stuck := next((pin for pin in pins if not pin.movable), None):
            return f"{stuck.file}: {stuck.form}"
        edits = self.layout.companion_edits(self.family, self.files, version)
        try:
            check_edits(edits, self.family, self.files, self.layout, self.settings)
        except EditRefused as refusal:
            return str(refusal)
        self.edits += edits
        return None


@dataclass(frozen=True)
class _Place:
    file: str
    line: int
    in_branch: bool
    """A script may have it in a branch that this family never takes."""


def _at(place: _Place, finding: Finding) -> Finding:
    blocks = finding.fatal and not finding.fixed and not place.in_branch
    return finding.but(files=(place.file,), line=place.line, blocks=blocks)


def _as_written(finding: Finding, surface: Surface) -> Finding:
    """Name the keys of an option file as the recipe does, without the flag that passes the file."""
    if not surface.option_flag:
        return finding
    prefix = f"{surface.option_flag}."
    return finding.but(
        item=finding.item.removeprefix(prefix),
        replacement=finding.replacement and finding.replacement.removeprefix(prefix),
        fix=finding.fix
        and tuple(one.but(name=one.name.removeprefix(prefix)) for one in finding.fix),
    )
