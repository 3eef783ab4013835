"""The repairs worth trying for a failure, best first, and the checks that each must pass."""

from collections.abc import Iterator, Mapping, Sequence

from klaud.config.settings import Settings
from klaud.errors import EditRefused
from klaud.messages import Message, say
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import Edit
from klaud.recipes.family import Setting
from klaud.recipes.files import Edited
from klaud.records.attempt import Repair
from klaud.records.lessons import Lessons
from klaud.repair.configured import configured
from klaud.repair.diagnosis import Diagnosis, Recipes
from klaud.repair.history import retraced
from klaud.repair.memory import memory
from klaud.repair.pins import bare_tag
from klaud.repair.refused import refused
from klaud.repair.taught import offered


def proposals(
    diagnosis: Diagnosis,
    lessons: Lessons,
    target: str,
    from_source: Mapping[Setting, Sequence[Edit]],
) -> Iterator[Repair]:
    yield from offered(diagnosis, lessons, target)
    yield from configured(diagnosis)
    yield from bare_tag(diagnosis)
    yield from refused(diagnosis, from_source)
    yield from memory(diagnosis)


def vetted(
    repair: Repair, recipes: Recipes, earlier: Sequence[Repair], settings: Settings
) -> tuple[Repair, Recipes] | Message:
    """The repair with its diff on record and the recipes after it, or why it is not made."""
    if name := retraced(repair, earlier):
        return say("repair.refused-tried", remedy=repair.remedy, name=name)
    family, layout, files = recipes.family, recipes.layout, recipes.files
    try:
        checked = check_edits(repair.edits, family, files, layout, settings)
    except EditRefused as refusal:
        return say("repair.refused-gate", remedy=repair.remedy, why=str(refusal))
    if not checked.changes:
        return say("repair.refused-empty", remedy=repair.remedy)
    after = Recipes(family, layout, Edited(files, checked.changes), (*recipes.edits, *repair.edits))
    return repair.but(diff_hash=checked.diff_hash, files=tuple(sorted(checked.changes))), after
