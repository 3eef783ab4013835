"""A sibling's repair, made again in this family's recipes."""

from collections.abc import Iterator, Sequence

from klaud.messages import say
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Family, Setting
from klaud.records.attempt import Repair
from klaud.records.lessons import BARE_TAG, MOVE_COMPANION, Lesson, Lessons, engine_version
from klaud.repair.changes import described, named, net, repeating, same_value
from klaud.repair.diagnosis import Diagnosis, Recipes
from klaud.repair.pins import without_digests


def offered(diagnosis: Diagnosis, lessons: Lessons, target: str) -> Iterator[Repair]:
    """For a failure that a sibling has met and cured."""
    recipes = diagnosis.recipes
    for lesson in _about(recipes.family, target, lessons):
        fits = lesson.repair.any_hardware or lesson.hardware == recipes.family.hardware
        if fits and lesson.repair.signature == diagnosis.failure.signature:
            yield from _again(lesson, recipes, diagnosis.unproven)


def foreseen(family: Family, target: str, lessons: Lessons) -> list[Lesson]:
    """Those whose fault this family would meet too, so that no run need be spent on finding it."""
    shapes = {point.shape for point in family.points}

    def awaits(lesson: Lesson) -> bool:
        if lesson.repair.remedy == BARE_TAG:
            return not set(lesson.clusters).isdisjoint(family.clusters)
        same_deployment = lesson.hardware == family.hardware and shapes & set(lesson.shapes)
        return lesson.repair.any_hardware or bool(same_deployment)

    return [lesson for lesson in _about(family, target, lessons) if awaits(lesson)]


def beforehand(lesson: Lesson, recipes: Recipes) -> Iterator[Repair]:
    """A foreseen lesson's repair, if these recipes have the fault."""
    files = {point.recipe for point in recipes.family.points if point.shape in lesson.shapes}
    given = [setting for setting in recipes.settings if not setting.omitted]
    exposed = [s for s in given if lesson.repair.any_hardware or s.file in files]
    return _again(lesson, recipes, exposed)


def _about(family: Family, target: str, lessons: Lessons) -> Iterator[Lesson]:
    """Newest first. What a launcher refuses does not depend on the image."""
    for lesson in reversed(lessons.repairs):
        same_engine = lesson.engine == family.engine and engine_version(
            lesson.repair.image
        ) == engine_version(target)
        if same_engine or lesson.repair.remedy == BARE_TAG:
            yield lesson


def _again(lesson: Lesson, recipes: Recipes, settings: Sequence[Setting]) -> Iterator[Repair]:
    repair = lesson.repair
    if repair.remedy == BARE_TAG:
        edits, key = without_digests(recipes.edits), "repair.lesson-bare-tag"
    elif repair.remedy == MOVE_COMPANION:
        edits, key = _companion(repair, recipes), "repair.lesson"
    else:
        edits, key = _settings(repair, recipes, settings), "repair.lesson"
    if edits:
        reason = say(key, family=lesson.family, pr=lesson.pr or 0, changes=described(edits))
        yield repair.but(
            edits=tuple(dict.fromkeys(edits)),
            reason=say("repair.lesson-from-model", lesson=reason) if lesson.by_model else reason,
            source="lesson",
        )


def _companion(repair: Repair, recipes: Recipes) -> list[Edit]:
    layout, family = recipes.layout, recipes.family
    version = [edit.value for edit in repair.edits if isinstance(edit, SetPin)][-1]
    if all(companion.value == version for companion in layout.companions(family, recipes.files)):
        return []
    return list(layout.companion_edits(family, recipes.files, version))


def _settings(repair: Repair, recipes: Recipes, settings: Sequence[Setting]) -> list[Edit]:
    """A value is changed only where it is the one that failed."""
    edits: list[Edit] = []
    for change in net(repair.edits):
        was, now = change.before, change.after
        exposed = [s for s in settings if repair.any_hardware or s.role == was.role]
        if now and change.revalues and was.value is None:
            edits += recipes.setting(exposed, now.kind, now.name, now.value or "")
            continue
        for setting in named(exposed, was.kind, was.name):
            if not change.revalues or same_value(setting.value, was.value):
                edits += repeating(change, setting, recipes.settings)
    return edits
