"""The input of every remedy: one cause of failure, and the recipes that it happened in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

from klaud.config.repair import Repairs
from klaud.errors import EditRefused
from klaud.messages import say
from klaud.recipes.edits import Edit, SetSetting, apply_edits
from klaud.recipes.family import Family, Setting
from klaud.recipes.files import Edited, Files
from klaud.recipes.layouts import Layout
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.remedies.changes import describe, named, same_value
from klaud.triage.failure import Failure

ROLE_IN_LOG_NAME = {
    role: re.compile(rf"(?<![a-z])({words})(?![a-z])")
    for role, words in {"prefill": "prefill|ctx", "decode": "decode|gen", "agg": "agg"}.items()
}


@dataclass(frozen=True)
class Recipes:
    """A family's files with the bump's edits laid over them."""

    family: Family
    layout: Layout
    files: Files
    edits: Sequence[Edit] = ()

    @classmethod
    def of(cls, bump: Bump, layout: Layout, files: Files) -> Self:
        """Lay the bump's edits over `files`. Raises EditRefused if they no longer apply."""
        return cls(bump.family, layout, Edited(files, apply_edits(files, bump.edits)), bump.edits)

    @cached_property
    def settings(self) -> list[Setting]:
        return self.layout.settings(self.family, self.files)

    @cached_property
    def given(self) -> list[Setting]:
        """The settings that reach the engine."""
        return [setting for setting in self.settings if not setting.omitted]

    def setting(
        self, among: Sequence[Setting], kind: Literal["flag", "variable"], name: str, value: str
    ) -> list[Edit]:
        """Return the edits that set this value for each worker with a setting in `among`."""
        targets: list[Setting] = []
        for worker in workers(among):
            own = named((s for s in self.settings if _same_worker(s, worker)), kind, name)
            targets += [s for s in own if not same_value(s.value, value)]
            if not own:
                targets.append(self._new(worker, kind, name))
        return [SetSetting(setting=target, value=value) for target in dict.fromkeys(targets)]

    def _new(self, worker: Setting, kind: Literal["flag", "variable"], name: str) -> Setting:
        try:
            return self.layout.new_setting(self.family, worker, kind, name)
        except EditRefused:
            # The recipe has no place for it. The edit check refuses this, and the report says why.
            return worker.sibling(worker.section, kind, name)


@dataclass(frozen=True)
class Diagnosis:
    failures: Sequence[Failure]
    """They all have one signature."""
    recipes: Recipes
    rules: Repairs = field(default_factory=Repairs)
    failed_files: frozenset[str] = frozenset()
    """The recipes of the jobs that failed. Empty if that cannot be told."""
    passed_files: frozenset[str] = frozenset()
    """The recipes that have passed on this image."""
    tried: Sequence[str] = ()
    """The remedies that were tried against this signature and did not help."""

    @property
    def failure(self) -> Failure:
        return self.failures[0]

    @cached_property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(e.text for failure in self.failures for e in failure.evidence))

    def says(self, pattern: str) -> bool:
        return any(re.search(pattern, line, re.IGNORECASE) for line in self.lines)

    @cached_property
    def suspects(self) -> list[Setting]:
        """The settings of the roles that failed, or of all roles if no log's name tells which."""
        logs = {e.file.rpartition("/")[2].lower() for f in self.failures for e in f.evidence}
        roles = {role for role, name in ROLE_IN_LOG_NAME.items() if any(map(name.search, logs))}
        given = self.recipes.given
        return [setting for setting in given if setting.role in roles] or given

    @cached_property
    def failed(self) -> list[Setting]:
        """The suspects in the recipes that failed."""
        return [s for s in self.suspects if s.file in self.failed_files] or self.suspects

    @cached_property
    def unproven(self) -> list[Setting]:
        """The suspects in the recipes that failed, or that fail-fast kept from running."""
        return [s for s in self.suspects if s in self.failed or s.file not in self.passed_files]

    def answer(
        self,
        remedy: str,
        edits: Iterable[Edit],
        *,
        costs_performance: bool = False,
        any_hardware: bool = False,
    ) -> Iterator[Repair]:
        """Yield a built-in remedy's repair, unless there are no edits."""
        if changes := tuple(dict.fromkeys(edits)):
            yield Repair(
                remedy=remedy,
                reason=say(f"repair.{remedy}", changes=describe(changes)),
                edits=changes,
                signature=self.failure.signature,
                costs_performance=costs_performance,
                any_hardware=any_hardware,
            )


def workers(settings: Iterable[Setting]) -> list[Setting]:
    """Return the first setting of each role of each recipe. Variants inherit its section."""
    first: dict[tuple[str, str], Setting] = {}
    for setting in settings:
        first.setdefault((setting.file, setting.role), setting)
    return list(first.values())


def _same_worker(one: Setting, other: Setting) -> bool:
    return (one.file, one.role) == (other.file, other.role)
