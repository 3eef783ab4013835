"""Repeats a repair that passed for a sibling in this family's recipes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from klaud.errors import EditRefused
from klaud.messages import Message, say
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Family, Setting
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.records.lessons import BARE_TAG, MOVE_COMPANION, Lesson, Lessons, engine_version
from klaud.remedies.changes import describe, named, net_changes, same_change, same_value
from klaud.remedies.diagnosis import Diagnosis, Recipes
from klaud.remedies.pins import without_digests
from klaud.remedies.situation import Situation
from klaud.remedies.vetting import vet
from klaud.remedies.workarounds import retired


async def with_lessons(situation: Situation) -> Bump:
    """Add to the bump's first commit the repairs that it is sure to need.

    Those are its siblings' lessons, and the listed replacements for retired variables.
    """
    bump = situation.bump
    lessons = lessons_that_apply(bump.family, bump.target, situation.fresh_lessons)
    sources: list[Callable[[Recipes], Iterable[Repair]]] = [
        partial(preemptive_repairs, lesson) for lesson in lessons
    ]
    if situation.settings.repair.workarounds:
        sources.append(partial(retired, target=bump.target))
    try:
        recipes, applied = situation.recipes, list(bump.taught)
    except EditRefused:
        # The caller checks the edits next, and reports this.
        return bump
    for source in sources:
        for repair in source(recipes):
            accepted = await vet(repair, situation, recipes, applied)
            if not isinstance(accepted, Message):
                applied.append(accepted[0])
                recipes = accepted[1]
    return bump.but(edits=tuple(recipes.edits), taught=tuple(applied))


def repairs_for_failure(diagnosis: Diagnosis, lessons: Lessons, target: str) -> Iterator[Repair]:
    """Yield the repairs that cured this same failure for a sibling."""
    recipes = diagnosis.recipes
    for lesson in _for_engine(recipes.family, target, lessons):
        fits = lesson.repair.any_hardware or lesson.hardware == recipes.family.hardware
        if fits and lesson.repair.signature == diagnosis.failure.signature:
            yield from _repair_from(lesson, recipes, diagnosis.unproven)


def lessons_that_apply(family: Family, target: str, lessons: Lessons) -> list[Lesson]:
    """Return the lessons whose failure this family would meet too, before it has run."""
    shapes = {point.shape for point in family.points}

    def applies(lesson: Lesson) -> bool:
        if lesson.repair.remedy == BARE_TAG:
            return not set(lesson.clusters).isdisjoint(family.clusters)
        same_deployment = lesson.hardware == family.hardware and shapes & set(lesson.shapes)
        return lesson.repair.any_hardware or bool(same_deployment)

    return [lesson for lesson in _for_engine(family, target, lessons) if applies(lesson)]


def preemptive_repairs(lesson: Lesson, recipes: Recipes) -> Iterator[Repair]:
    """Yield the lesson's repair for these recipes, if they have the setting that failed."""
    files = {point.recipe for point in recipes.family.points if point.shape in lesson.shapes}
    exposed = [s for s in recipes.given if lesson.repair.any_hardware or s.file in files]
    return _repair_from(lesson, recipes, exposed)


def _for_engine(family: Family, target: str, lessons: Lessons) -> Iterator[Lesson]:
    """Yield the lessons for this engine version, newest first, and those about the launcher."""
    for lesson in reversed(lessons.repairs):
        same_engine = lesson.engine == family.engine and engine_version(
            lesson.repair.image
        ) == engine_version(target)
        if same_engine or lesson.repair.remedy == BARE_TAG:
            yield lesson


def _repair_from(lesson: Lesson, recipes: Recipes, settings: Sequence[Setting]) -> Iterator[Repair]:
    repair = lesson.repair
    if repair.remedy == BARE_TAG:
        edits, key = without_digests(recipes.edits), "repair.lesson-bare-tag"
    elif repair.remedy == MOVE_COMPANION:
        edits, key = _companion(repair, recipes), "repair.lesson"
    else:
        edits, key = _settings(repair, recipes, settings), "repair.lesson"
    if edits:
        reason = say(key, family=lesson.family, pr=lesson.pr or 0, changes=describe(edits))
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
    """Translate a repair's edits to these recipes. Only a value equal to the failed one changes."""
    edits: list[Edit] = []
    for change in net_changes(repair.edits):
        was, now = change.before, change.after
        exposed = [s for s in settings if repair.any_hardware or s.role == was.role]
        if now and change.revalues and was.value is None:
            edits += recipes.setting(exposed, now.kind, now.name, now.value or "")
            continue
        for setting in named(exposed, was.kind, was.name):
            if not change.revalues or same_value(setting.value, was.value):
                edits += same_change(change, setting, recipes.settings)
    return edits
