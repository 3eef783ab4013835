"""Guesses the paths of a repository that keeps its benchmarks as a table in YAML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from klaud.errors import InputError
from klaud.images.reference import same_image
from klaud.recipes.files import Files
from klaud.recipes.formats.pin import Pin
from klaud.recipes.layouts import srtslurm
from klaud.recipes.layouts.paths import NUMBERS
from klaud.recipes.yamlread import Documents, KeyPath, at, children, is_yaml, load_all

DEEPEST = 3
# Each key of `benchmarks`, by what repositories call it and the types that it takes.
ROLES: dict[str, tuple[str, type | tuple[type, ...]]] = {
    "engine": ("engine|framework|backend", str),
    "hardware": ("hardware|gpu(-type)?|accelerator", str),
    "cluster": ("clusters?|runner|pool|runs-on", (str, list)),
    "nodes": ("(num-)?nodes", int),
    "concurrency": ("(max-)?conc(urrenc(y|ies))?(-list)?|users", (int, list)),
    "flags": ("((engine|server|serve|extra)-)?(args|flags|options)", (dict, list, str)),
    "variables": ("env(ironment)?(-vars)?|variables", (dict, list)),
    "script": ("(launch-)?script", str),
}
TABLE_WORDS = re.compile("conc|users|hardware|gpu|accelerator|script")
"""A file without any of them is no table, and need not be parsed."""


@dataclass(frozen=True)
class Shape:
    """One way to read pins as families: the path of each family, and of the pin within it."""

    folder: str
    families: KeyPath
    pin: KeyPath


@dataclass(frozen=True)
class Row:
    file: str
    path: KeyPath
    entry: Any
    pin: Pin


def survey(files: Files, pins: Mapping[str, Sequence[Pin]]) -> dict[str, Any] | None:
    """Return the `benchmarks` section, or None if the pins are in no table of benchmarks.

    A table's rows state a concurrency, or are named and state their hardware or script.
    """
    readings: dict[Shape, dict[object, Row]] = defaultdict(dict)
    for file, found in pins.items():
        for shape, name, row in _readings(file, files.read(file), found):
            readings[shape][name] = row
    sections = (
        _section(shape, list(readings[shape].values()), pins, files)
        # The first of equals wins: a whole file, then the innermost key.
        for shape in sorted(readings, key=lambda shape: -len(readings[shape]))[:8]
    )
    return next(filter(_is_table, sections), None)


def _is_table(section: dict[str, Any]) -> bool:
    is_described = "families" in section and bool(section.keys() & {"hardware", "script"})
    return is_described or "concurrency" in section


def _readings(file: str, text: str, pins: Sequence[Pin]) -> Iterator[tuple[Shape, object, Row]]:
    if not TABLE_WORDS.search(text):
        return
    if not is_yaml(file) or file.startswith(".github/workflows/") or srtslurm.is_recipe(file, text):
        return
    try:
        parsed = load_all(text, file)
    except InputError:
        return
    folder, skip = (
        file.rpartition("/")[0].partition("/")[0] or file,
        int(isinstance(parsed, Documents)),
    )
    # A pin inside a command has no path of its own.
    for pin in (one for one in pins if at(parsed, one.path) is not None):
        keys = pin.path[skip:]
        items = [depth for depth, key in enumerate(keys, 1) if isinstance(key, int)]
        for depth in items[-1:] or [0, *range(len(keys) - 1, 0, -1)]:
            above = tuple("*" if isinstance(key, int) else key for key in keys[: depth - 1])
            shape = Shape(folder, (*above, "*") if depth else (), keys[depth:])
            path = pin.path[: skip + depth]
            name = keys[depth - 1] if depth and not items else (file, path)
            yield shape, name, Row(file, path, at(parsed, path), pin)


def _section(
    shape: Shape, rows: list[Row], pins: Mapping[str, Sequence[Pin]], files: Files
) -> dict[str, Any]:
    entries, name_key = [row.entry for row in rows], rows[0].pin.name_key
    copies = (
        pin.path[len(row.path) :]
        for row in rows
        for pin in pins[row.file]
        if pin != row.pin and same_image(str(pin.image), str(row.pin.image)) and not pin.name_key
        if pin.path[: len(row.path)] == row.path and at(row.entry, pin.path[len(row.path) :])
    )
    section = {
        "files": _globs(sorted({row.file for row in rows}), files),
        "families": _dotted(shape.families),
        "name": _common_path(entries, "name|id", str, depth=1),
        "image": _dotted((*shape.pin[:-1], name_key) if name_key else shape.pin),
        "tag": _dotted(shape.pin) if name_key else "",
        "copies": sorted(set(map(_dotted, copies))),
    } | {key: _common_path(entries, names, kind) for key, (names, kind) in ROLES.items()}
    if len({str(at(entry, [str(section["name"])])) for entry in entries}) < len(entries):
        del section["name"]
    return {key: value for key, value in section.items() if value}


def _values(entry: Any, deepest: int) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the values of nested mappings, shallowest first."""
    queue: list[tuple[KeyPath, Any]] = [((), entry)]
    for keys, value in queue:
        if len(keys) < deepest and isinstance(value, dict):
            queue += [((*keys, key), child) for key, child in children(value)]
    return iter(queue[1:])


def _common_path(
    entries: list[Any], names: str, kind: type | tuple[type, ...], depth: int = DEEPEST
) -> str:
    """Return the path at which most of the families have such a key."""
    paths = Counter(
        keys
        for entry in entries
        for keys, value in _values(entry, depth)
        if re.fullmatch(names, str(keys[-1]).replace("_", "-"))
        if isinstance(value, kind) or NUMBERS.fullmatch(str(value))
    )
    least = len(entries) if depth == 1 else len(entries) / 2
    return next((_dotted(keys) for keys, count in paths.most_common(1) if count >= least), "")


def _globs(paths: list[str], files: Files) -> list[str]:
    """Return a pattern that takes in later files too, if one matches exactly these."""
    first = PurePosixPath(paths[0])
    top, suffix = first.parts[0], first.suffix
    patterns = [f"{first.parent}/*{suffix}", f"{top}/**/*{suffix}", f"{top}/**/{first.name}"]
    exact = ([pattern] for pattern in patterns if len(paths) > 1 and files.glob(pattern) == paths)
    return next(exact, paths)


def _dotted(keys: KeyPath) -> str:
    return ".".join(map(str, keys))
