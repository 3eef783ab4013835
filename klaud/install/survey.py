"""Guesses where a repository of no known layout keeps its families: the `benchmarks` section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.known.engines import engines_in
from klaud.recipes.files import Files
from klaud.recipes.yamlread import Documents, at, children, load_all

Keys = tuple[Any, ...]

DEEPEST = 7
MOST_VALUES = 100_000
MANIFEST_NAME = ("metadata", "name")
NOT_OURS = re.compile(r"(^|/)(\.[^/]*|node_modules|site-packages|third[-_]party|vendor)/")
IMAGE_KEY = re.compile(r"(.*[-_])?(image|container)", re.I)
GPU_IMAGE = re.compile(r"triton|inference|dynamo|lmdeploy|rocm|cuda")
# Each key of `benchmarks`, by what repositories call it and the types that it takes.
ROLES: dict[str, tuple[str, type | tuple[type, ...]]] = {
    "engine": ("engine|framework|backend", str),
    "hardware": ("hardware|gpu(-type)?|accelerator", str),
    "cluster": ("clusters?|runner|pool|runs-on", (str, list)),
    "nodes": ("(num-)?nodes", int),
    "concurrency": ("(max-)?conc(urrenc(y|ies))?(-list)?|users", (int, list)),
    "flags": ("((engine|server|serve)-)?(args|flags|options)", dict),
    "variables": ("env(ironment)?(-vars)?|variables", dict),
    "script": ("(launch-)?script", str),
}


@dataclass(frozen=True)
class Shape:
    """One way to read images as families."""

    folder: str
    families: Keys
    image: Keys
    tag: Keys


@dataclass(frozen=True)
class Sighting:
    file: str
    entry: Any
    """The family's own mapping."""
    weight: int
    is_manifest: bool


def survey(files: Files) -> dict[str, Any] | None:
    """The reading that gives the most families with names of their own, engine images first."""
    readings: dict[Shape, dict[object, Sighting]] = defaultdict(dict)
    parsed = dict(_parsed(files))
    bundled = {_folder(file) for file, found in parsed.items() if isinstance(found, Documents)}
    for file, found in parsed.items():
        for number, document in enumerate(found if isinstance(found, Documents) else [found]):
            # Where manifests share a file, only their own names tell their containers apart.
            is_manifest = _folder(file) in bundled and isinstance(at(document, MANIFEST_NAME), str)
            for shape, name, sighting in _readings(file, number, document, is_manifest):
                readings[shape][name] = sighting
    if not readings:
        return None
    # The first of equals wins: a whole file, then the innermost key.
    shape = max(readings, key=lambda shape: sum(s.weight for s in readings[shape].values()))
    sightings = readings[shape].values()
    entries = [sighting.entry for sighting in sightings]
    section = {
        "files": _globs(sorted({sighting.file for sighting in sightings}), files),
        "families": _dotted(shape.families),
        "name": _common_path(entries, "name|id", str, depth=1),
        "image": _dotted(shape.image),
        "tag": _dotted(shape.tag),
    } | {key: _common_path(entries, names, kind) for key, (names, kind) in ROLES.items()}
    if all(sighting.is_manifest for sighting in sightings):
        section["name"] = _dotted(MANIFEST_NAME)
    if len({at(entry, str(section["name"]).split(".")) for entry in entries}) < len(entries):
        del section["name"]
    return {key: value for key, value in section.items() if value}


def _parsed(files: Files) -> Iterator[tuple[str, Any]]:
    for path in files.glob("**"):
        if path.endswith((".yml", ".yaml")) and not NOT_OURS.search(path):
            with suppress(InputError):
                yield path, load_all(files.read(path), path)


def _folder(file: str) -> str:
    return file.rpartition("/")[0].partition("/")[0] or file


def _readings(
    file: str, number: int, document: Any, is_manifest: bool
) -> Iterator[tuple[Shape, object, Sighting]]:
    folder = _folder(file)
    for keys, value in _values(document):
        if not (pin := _pin(keys, value)):
            continue
        image, tag, reference = pin
        weight = 100 if engines_in(reference) or GPU_IMAGE.search(reference) else 1
        items = [depth for depth, key in enumerate(keys, 1) if isinstance(key, int)]
        depths = [0] if is_manifest else items[-1:] or [0, *range(len(keys) - 1, 0, -1)]
        for depth in depths:
            above = tuple("*" if isinstance(key, int) else key for key in keys[: depth - 1])
            shape = Shape(folder, (*above, "*") if depth else (), image[depth:], tag[depth:])
            name = keys[depth - 1] if depth and not items else (file, number, keys[:depth])
            yield shape, name, Sighting(file, at(document, keys[:depth]), weight, is_manifest)


def _pin(keys: Keys, value: Any) -> tuple[Keys, Keys, str] | None:
    """The image's path, its tag's path if that is apart, and the reference."""
    if not IMAGE_KEY.fullmatch(str(keys[-1])):
        return None
    if isinstance(value, str) and ":" in value and Image.find(value):
        return keys, (), value
    for name in ("repository", "name"):
        if at(value, ["tag"]) and Image.find(
            reference := f"{at(value, [name]) or ''}:{value['tag']}"
        ):
            return (*keys, name), (*keys, "tag"), reference
    return None


def _values(document: Any, deepest: int = DEEPEST) -> Iterator[tuple[Keys, Any]]:
    """Shallowest first, and bounded: aliases can make a small file endless."""
    queue: list[tuple[Keys, Any]] = [((), document)]
    for keys, value in queue:
        if len(keys) < deepest and len(queue) < MOST_VALUES:
            queue += [((*keys, key), child) for key, child in children(value)]
    return iter(queue[1:])


def _common_path(
    entries: list[Any], names: str, kind: type | tuple[type, ...], depth: int = 3
) -> str:
    """Where most of the families have such a key."""
    paths = Counter(
        keys
        for entry in entries
        for keys, value in _values(entry, depth)
        if re.fullmatch(names, str(keys[-1]).replace("_", "-")) and isinstance(value, kind)
        if not any(isinstance(key, int) for key in keys)
    )
    least = len(entries) if depth == 1 else len(entries) / 2
    return next((_dotted(keys) for keys, count in paths.most_common(1) if count >= least), "")


def _globs(paths: list[str], files: Files) -> list[str]:
    """A pattern that takes in later files too, if one matches exactly these."""
    first = PurePosixPath(paths[0])
    top, suffix = first.parts[0], first.suffix
    patterns = [f"{first.parent}/*{suffix}", f"{top}/**/*{suffix}", f"{top}/**/{first.name}"]
    exact = ([pattern] for pattern in patterns if len(paths) > 1 and files.glob(pattern) == paths)
    return next(exact, paths)


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
