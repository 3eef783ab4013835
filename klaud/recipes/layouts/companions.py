"""Dynamo's version, where a recipe pins it or a script or Dockerfile installs it."""

from collections.abc import Iterator, Sequence

from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Companion, Family
from klaud.recipes.files import Files
from klaud.recipes.formats.patterns import versions
from klaud.recipes.formats.yamltext import entry_text
from klaud.recipes.layouts import srtslurm
from klaud.recipes.lines import line_at

PACKAGE = "ai-dynamo"
INSTALLED = r"\bai[-_]dynamo(?:[-_]runtime)?(?:\[[\w, -]*\])?==(\d[\w.+]*)"
PIP = "pip"


def pins_of(family: Family, files: Files) -> list[Companion]:
    return [
        pin if file in family.recipes else pin.but(movable=False)
        for file in (*family.recipes, *family.shared_recipes)
        for pin in _pins_in(family, file, files.read(file))
    ]


def edits_for(pins: Sequence[Companion], files: Files, version: str) -> list[Edit]:
    """Return the edits that move all of these pins, or none if one of them cannot move."""
    if not all(pin.movable for pin in pins):
        return []
    edits: list[Edit] = [
        SetPin(
            file=pin.file,
            path=pin.path,
            value=version,
            renamed="wheel" if pin.form == "hash" else None,
            pattern=INSTALLED if pin.form == PIP else None,
        )
        for pin in pins
    ]
    for file in dict.fromkeys(pin.file for pin in pins if pin.form != PIP):
        found = srtslurm.values_at(file, files.read(file), (*srtslurm.FRAMEWORKS, "dynamo"))
        edits += [SetPin(file=file, path=path, value=version) for path, _ in found]
    return edits


def is_pin(edit: SetPin) -> bool:
    return edit.pattern == INSTALLED if edit.pattern else srtslurm.is_pin(edit.path)


def _pins_in(family: Family, file: str, text: str) -> Iterator[Companion]:
    if "dynamo" not in text:
        return
    entry = family.entry if file == family.file else ()
    if not entry and srtslurm.is_recipe(file, text):
        yield from srtslurm.dynamo_pins(file, text)
    own = entry_text(text, entry).split("\n")
    for index, found in enumerate(versions(text, INSTALLED)):
        line = line_at(text, found.start())
        if found[0] in "".join(own[line - 1 : line]):
            place = {"file": file, "path": (PACKAGE, index), "line": line}
            yield Companion(package=PACKAGE, **place, form=PIP, value=found[1], movable=True)
