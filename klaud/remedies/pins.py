"""Remedies that change a pin: its spelling, the companion's version, or the image itself."""

import re
from collections.abc import Iterator, Sequence

from klaud.images.reference import Image
from klaud.recipes.edits import Edit, SetPin
from klaud.records.attempt import Repair
from klaud.records.lessons import BARE_TAG, BROKEN_BUILD, MOVE_COMPANION, PREVIOUS_TAG
from klaud.remedies.diagnosis import Diagnosis

REFUSES_DIGEST = (
    r"invalid (image |docker )?(reference|uri)|both a tag and digest"
    r"|(unable to|could not|cannot|failed to) parse .{0,20}(image|reference|uri)"
)
CANNOT_CALL = r"\b(Import|ModuleNotFound|Attribute|Type)Error\b|FrozenInstanceError"
BAD_DATA = r"NoneType|unsupported operand|not (subscriptable|iterable)"
MOST_COMPANION_MOVES = 2
MAY_BE_THE_BUILD = BROKEN_BUILD | {"api-mismatch", "accuracy"}


def bare_tag(diagnosis: Diagnosis) -> Iterator[Repair]:
    """Drop the digest from the pins. Only an outright refusal of it becomes a lesson."""
    refuses = diagnosis.says(REFUSES_DIGEST)
    # The registry has the digest, so a launcher that keeps missing it may be misreading it.
    if refuses or diagnosis.failure.category == "image-missing":
        edits = without_digests(diagnosis.recipes.edits)
        yield from diagnosis.answer(BARE_TAG, edits, any_hardware=refuses)


def without_digests(edits: Sequence[Edit]) -> list[Edit]:
    pins = {(edit.file, edit.path): edit for edit in edits if isinstance(edit, SetPin)}
    return [
        pin.but(value=str(image.with_digest(None)))
        for pin in pins.values()
        if (image := Image.find(pin.value)) and image.digest
    ]


def blames_companion(diagnosis: Diagnosis) -> bool:
    recipes = diagnosis.recipes
    mismatch = diagnosis.failure.category == "api-mismatch" or diagnosis.says(CANNOT_CALL)
    if not mismatch or diagnosis.tried.count(MOVE_COMPANION) >= MOST_COMPANION_MOVES:
        return False
    companions = recipes.layout.companions(recipes.family, recipes.files)
    modules = {companion.package.rpartition("-")[2] for companion in companions}
    lines = diagnosis.lines
    if diagnosis.says(BAD_DATA):
        # The companion starts the engine, so it is an outer frame of the engine's own bugs too.
        lines = [line for line in lines if "File " in line][:1]
    return any(re.search(rf"\b{module}[/.]", line) for module in modules for line in lines)


def move_companion(diagnosis: Diagnosis, version: str) -> Iterator[Repair]:
    recipes = diagnosis.recipes
    edits = recipes.layout.companion_edits(recipes.family, recipes.files, version)
    yield from diagnosis.answer(MOVE_COMPANION, edits, any_hardware=True)


def blames_build(diagnosis: Diagnosis) -> bool:
    """Say whether an older image may help. It will not if one has failed the same way."""
    failure = diagnosis.failure
    broken = failure.verdict == "code" and failure.category in MAY_BE_THE_BUILD
    return broken and not failure.already_failing and PREVIOUS_TAG not in diagnosis.tried
