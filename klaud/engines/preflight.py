"""Checks a family's recipes against a new image's engine, and plans the edits that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from klaud.config.settings import Settings
from klaud.engines.advisor import Advisor
from klaud.engines.companion import PACKAGE, PAIRED, Pairing, Search
from klaud.engines.findings import CompanionMove, Finding, Findings
from klaud.engines.fixes import Fixer, Unfixable
from klaud.engines.library import Library
from klaud.engines.origin import git_ref, repository_url, version_of
from klaud.engines.package import Unreadable
from klaud.engines.readers import READERS
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.known.engines import ENGINES
from klaud.messages import Message, say
from klaud.recipes.changelog import engine_name
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import Edit
from klaud.recipes.family import Companion, Family, Setting
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout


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
    """`files` are as they were before the bump. Guesses are for a bump that runs will judge."""
    if not settings.preflight.enabled:
        return Result()
    check = _Check(family, files, layout, settings, Advisor(library, family, image), guesses)
    findings = await check.flags()
    findings = findings.but(companion=await check.companion())
    return Result(tuple(check.edits), findings)


@dataclass
class _Check:
    family: Family
    files: Files
    layout: Layout
    settings: Settings
    advisor: Advisor
    guesses: bool
    edits: list[Edit] = field(default_factory=list)

    async def flags(self) -> Findings:
        family, advisor = self.family, self.advisor
        nothing = Findings(engine=family.engine)
        if family.engine not in READERS:
            return nothing.but(notes=(say("preflight.other", engine=engine_name(family)),))
        absent = len(family.external_recipes)
        notes = [say("preflight.external", count=absent)] if absent else []
        everything = family.but(recipes=(*family.recipes, *family.shared_recipes))
        given = self.layout.settings(everything, self.files)
        if not given:
            return nothing.but(notes=(say("preflight.no-settings"), *notes))
        new = await advisor.surface()
        if not new:
            return nothing.but(notes=(say("preflight.not-checked"), *advisor.notes, *notes))
        old, found = await advisor.old_surface(), await advisor.findings(given)
        start = old.ref if old else await advisor.old_ref()
        site = repository_url(self.settings.preflight.upstream, ENGINES[family.engine])
        return nothing.but(
            old=old.ref if old else None,
            new=new.ref,
            source_url=f"{site}/tree/{git_ref(new.ref)}",
            range_url=start and f"{site}/compare/{git_ref(start)}...{git_ref(new.ref)}",
            checked=len({(setting.kind, setting.name) for setting, _ in found}),
            items=_merged(self._fixed(found, Fixer(new, given))),
            notes=(*advisor.notes, *notes),
        )

    def _fixed(self, found: Sequence[tuple[Setting, Finding]], fixer: Fixer) -> list[Finding]:
        """Those worth attention, after fixing what must be fixed for the engine to start."""
        results = []
        for setting, finding in found:
            finding = finding.but(files=(setting.file,))
            if finding.fatal and finding.fix is not None:
                why = self._tune(setting, finding, fixer)
                finding = finding.but(fixed=not why, note=why or finding.note)
            elif finding.fatal and self.guesses:
                guessed = finding.but(fix=fixer.guess(setting, finding), fixed=True)
                if guessed.fix is not None and not self._tune(setting, guessed, fixer):
                    finding = guessed.but(note=say("preflight.guessed"))
            if finding.change != "unchanged" or finding.note:
                # A script may launch the engine in a branch that this family never takes.
                sure = not setting.conditional
                results.append(finding.but(blocks=finding.fatal and not finding.fixed and sure))
        return results

    def _tune(self, setting: Setting, finding: Finding, fixer: Fixer) -> Message | None:
        """Adds the edits, or says why not."""
        if setting.file not in self.family.recipes:
            return say("preflight.shared", file=setting.file)
        try:
            edits = fixer.edits(setting, finding.fix or ())
            earlier = [edit for edit in self.edits if edit.file == setting.file]
            alone = self.family.but(recipes=(setting.file,))
            check_edits([*earlier, *edits], alone, self.files, self.layout, self.settings)
        except Unfixable as error:
            return error.why
        except EditRefused as refusal:
            return say("preflight.refused-edit", why=str(refusal))
        self.edits += edits
        return None

    async def companion(self) -> CompanionMove | None:
        pins = self.layout.companions(self.family, self.files)
        if not pins or self.family.engine not in PAIRED:
            return None
        values = tuple(dict.fromkeys(pin.value for pin in pins))
        old = ", ".join(value if version_of(value) else value[:12] for value in values)

        def stays(key: str, warning: bool = True, **args: str | Message) -> CompanionMove:
            note = say(f"preflight.companion-{key}", old=old, **args)
            return CompanionMove(name=PACKAGE, old=values, note=note, warning=warning)

        wanted = self.advisor.release
        if not wanted:
            return stays("no-release")
        name = engine_name(self.family)
        engine = f"{name} {wanted}"
        try:
            choice = await _choose(await self.advisor.companions(), values, wanted)
        except Unreadable as error:
            return stays("unreadable", why=error.why)
        if not choice:
            return stays("none", engine=engine)
        new, exact, declared = str(choice.companion), choice.engine == wanted, choice.engine
        if all(version_of(value) == choice.companion for value in values):
            if exact:
                return stays("fits", warning=False, engine=engine)
            return stays("stays", engine=engine, declared=f"{name} {declared}")
        if why := self._move(pins, new):
            return stays("unmovable", new=new, why=why)
        if exact:
            return stays("moved", warning=False, new=new, engine=engine).but(new=new)
        return stays("nearest", new=new, engine=engine, declared=f"{name} {declared}").but(new=new)

    def _move(self, pins: Sequence[Companion], version: str) -> str | None:
        """Adds the edits, or names what stands in the way."""
        if stuck := next((pin for pin in pins if not pin.movable), None):
            return f"{stuck.file}: {stuck.form}"
        edits = self.layout.companion_edits(self.family, self.files, version)
        try:
            check_edits(edits, self.family, self.files, self.layout, self.settings)
        except EditRefused as refusal:
            return str(refusal)
        self.edits += edits
        return None


async def _choose(search: Search, pins: Sequence[str], wanted: Version) -> Pairing | None:
    """A pin that fits stays. So does one that is newer than an inexact best."""
    pinned = version_of(pins[0]) if len(pins) == 1 else None
    current = await search.pairing(pinned) if pinned in search.versions and pinned else None
    if current and current.engine == wanted:
        return current
    best = await search.best(wanted)
    if current and (not best or wanted != best.engine < current.engine):
        return current
    return best


def _merged(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """One for each flag and result, whatever its values and files. The gravest come first."""
    merged: dict[tuple[object, ...], Finding] = {}
    for finding in findings:
        if finding.change not in ("choice-removed", "unknown") or not finding.item.startswith("-"):
            finding = _without_value(finding)
        key = (finding.item, finding.change, finding.fixed, str(finding.note), finding.fatal)
        first = merged.setdefault(key, finding)
        files = tuple(dict.fromkeys(first.files + finding.files))
        merged[key] = first.but(files=files, blocks=first.blocks or finding.blocks)
    return tuple(sorted(merged.values(), key=_gravity))


def _gravity(finding: Finding) -> tuple[bool, bool, bool]:
    return not finding.fatal, finding.fixed, finding.change in ("deprecated-alias", "unknown")


def _without_value(finding: Finding) -> Finding:
    name, _, value = finding.item.partition("=")
    fix = finding.fix and tuple(
        one.but(value=None) if one.value == value else one for one in finding.fix
    )
    return finding.but(item=name, fix=fix)
