"""The built-in list of known workarounds, in workarounds.yml."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from klaud.config.repair import ConfiguredEdit
from klaud.config.section import Pattern, Section
from klaud.engines.origin import ref_in_tag, version_of
from klaud.images.reference import Image
from klaud.messages import say
from klaud.recipes.edits import Edit
from klaud.recipes.family import Family, Setting
from klaud.records.attempt import Repair
from klaud.records.lessons import RESTORE_SPEED, WORKAROUND
from klaud.records.notes import Note
from klaud.remedies.changes import describe, named, same_value
from klaud.remedies.configured import edits_for
from klaud.remedies.diagnosis import Diagnosis, Recipes


class Workaround(Section):
    kind: Literal["failure", "retired", "slowdown"]
    engine: str
    versions: str
    hardware: Pattern = ""
    model: Pattern = ""
    needs: list[str] = []
    signature: Pattern = ""
    edits: list[ConfiguredEdit]
    source: str

    @property
    def link(self) -> str:
        """The source, by the address that leaves no mention on an upstream issue."""
        return self.source.replace("//github.com/", "//redirect.github.com/")

    def covers(self, version: Version | None) -> bool | None:
        """Say whether this release needs it. None for an image that is no known release."""
        return SpecifierSet(self.versions).contains(version, prereleases=True) if version else None

    def is_new(self, old: Version | None, new: Version | None) -> bool:
        return self.covers(old) is False and self.covers(new) is True

    def may_be_new(self, old: Version | None, new: Version | None) -> bool:
        """If the old release needed it too and ran well without it, today's fault is another."""
        return self.covers(old) is not True and self.covers(new) is not False

    def fits(self, family: Family) -> bool:
        return bool(
            family.engine == self.engine
            and re.search(self.hardware, family.hardware, re.IGNORECASE)
            and any(re.search(self.model, p.shape, re.IGNORECASE) for p in family.points)
        )

    def edits_in(self, recipes: Recipes, settings: Sequence[Setting]) -> tuple[Edit, ...]:
        """Return the edits for those workers of `settings` that need the workaround."""
        workers: dict[tuple[str, str], list[Setting]] = {}
        for setting in settings:
            workers.setdefault((setting.file, setting.role), []).append(setting)
        needy = [s for own in workers.values() if self._is_needed_by(own) for s in own]
        return edits_for(self.edits, recipes, needy) if self.fits(recipes.family) else ()

    def repair(self, remedy: str, edits: tuple[Edit, ...], signature: str) -> Repair:
        why = say(f"repair.{remedy}", changes=describe(edits))
        return Repair(remedy=remedy, reason=why, edits=edits, signature=signature, link=self.link)

    def made_in(self, settings: Sequence[Setting]) -> list[Setting]:
        """Return the settings that have the value which this workaround gives them."""
        return [
            setting
            for edit in self.edits
            for setting in named(settings, edit.kind, edit.name)
            if edit.set is not None and same_value(setting.value, str(edit.set))
        ]

    def _is_needed_by(self, worker: Sequence[Setting]) -> bool:
        switched_on = {s.name for s in worker if (s.value or "").lower() in ("1", "true")}
        chosen = any(named(worker, e.kind, e.name) for e in self.edits if e.set is not None)
        # Only a failure is reason enough to overrule the recipe's own choice.
        return switched_on.issuperset(self.needs) and (self.kind == "failure" or not chosen)


@cache
def listed() -> list[Workaround]:
    text = (files(__package__) / "workarounds.yml").read_bytes()
    return [Workaround.model_validate(entry) for entry in yaml.load(text, yaml.CSafeLoader)]


def for_failure(diagnosis: Diagnosis, target: str) -> Iterator[Repair]:
    """Yield the listed repairs for this failure. A nightly may need any of them."""
    recipes, failure = diagnosis.recipes, diagnosis.failure
    for one in _of_kind("failure") if diagnosis.rules.workarounds else ():
        matches = any(re.search(one.signature, t) for t in (*diagnosis.lines, *failure.frames))
        fits = matches and one.may_be_new(*_releases(recipes, target))
        if fits and (edits := one.edits_in(recipes, diagnosis.unproven)):
            yield one.repair(WORKAROUND, edits, failure.signature).but(costs_performance=True)


def retired(recipes: Recipes, target: str) -> Iterator[Repair]:
    """Yield the replacements for the listed variables that the new release ignores."""
    for one in _of_kind("retired"):
        fits = one.is_new(*_releases(recipes, target))
        if fits and (edits := one.edits_in(recipes, recipes.given)):
            yield one.repair("retired-variable", edits, "")


def suggestions(recipes: Recipes, target: str) -> list[Note]:
    """Return notes on the listed slowdowns that the new release is known to bring."""
    return [
        Note(text=say("notes.slowdown", changes=describe(edits)), link=one.link)
        for one in _of_kind("slowdown")
        if one.is_new(*_releases(recipes, target))
        if (edits := one.edits_in(recipes, recipes.given))
    ]


def for_slowdown(recipes: Recipes, target: str) -> Iterator[Repair]:
    """Yield the listed repairs for a confirmed regression. A nightly may need any of them."""
    for one in _of_kind("slowdown"):
        fits = one.may_be_new(*_releases(recipes, target))
        if fits and (edits := one.edits_in(recipes, recipes.given)):
            yield one.repair(RESTORE_SPEED, edits, one.source)


def outgrown(recipes: Recipes, target: str) -> Iterator[tuple[Workaround, Setting]]:
    """Yield the recipes' workarounds for faults that upstream has fixed, perhaps in this image."""
    _, new = _releases(recipes, target)
    for one in listed():
        ends = [Version(s.version) for s in SpecifierSet(one.versions) if s.operator == "<"]
        if ends and (not new or new >= min(ends)) and one.fits(recipes.family):
            yield from ((one, setting) for setting in one.made_in(recipes.given)[:1])


def _of_kind(kind: str) -> list[Workaround]:
    return [one for one in listed() if one.kind == kind]


def _releases(recipes: Recipes, target: str) -> tuple[Version | None, Version | None]:
    """Return the engine's version in the old and the new image, where that is a release."""
    family = recipes.family
    old, new = (
        version_of(ref_in_tag(family.engine, image)) if image else None
        for image in map(Image.find, (family.image, target))
    )
    return old, new
