"""The repository's own remedies: this signature, these edits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from klaud.config.repair import ConfiguredEdit
from klaud.messages import say
from klaud.recipes.edits import DropSetting, Edit
from klaud.recipes.family import Setting
from klaud.records.attempt import Repair
from klaud.remedies.changes import describe, named, rename_edit
from klaud.remedies.diagnosis import Diagnosis, Recipes


def configured(diagnosis: Diagnosis) -> Iterator[Repair]:
    family, signature = diagnosis.recipes.family.name, diagnosis.failure.signature
    for remedy in diagnosis.rules.remedies:
        applies = any(fnmatchcase(family, glob) for glob in remedy.families)
        matches = any(re.search(remedy.signature, text) for text in (signature, *diagnosis.lines))
        if (
            applies
            and matches
            and (edits := edits_for(remedy.edits, diagnosis.recipes, diagnosis.unproven))
        ):
            yield Repair(
                remedy=remedy.name,
                reason=say("repair.configured", name=remedy.name, changes=describe(edits)),
                edits=edits,
                signature=signature,
                costs_performance=remedy.costs_performance,
                any_hardware=remedy.any_hardware,
                source="config",
            )


def edits_for(
    wanted: Iterable[ConfiguredEdit], recipes: Recipes, settings: Sequence[Setting]
) -> tuple[Edit, ...]:
    """Turn edits that give only a name into edits of the workers that have `settings`."""
    edits: list[Edit] = []
    for edit in wanted:
        kind, name = edit.kind, edit.name
        if edit.set is not None:
            edits += recipes.setting(settings, kind, name, str(edit.set))
        elif edit.rename:
            edits += [rename_edit(s, edit.rename, settings) for s in named(settings, kind, name)]
        else:
            edits += [DropSetting(setting=s) for s in named(settings, kind, name)]
    return tuple(edits)
