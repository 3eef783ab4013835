"""Any repository's layout, from the files and YAML paths that its config names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import PurePosixPath
from typing import Any

from klaud.config.benchmarks import Benchmarks
from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image, same_image
from klaud.images.tags import variant_of
from klaud.known.engines import engines_in
from klaud.recipes.edits import Edit, SetPin, apply_edits
from klaud.recipes.family import (
    Companion,
    Family,
    Point,
    Setting,
    by_ownership,
    is_script,
    limited,
    unreadable,
)
from klaud.recipes.files import Edited, Files
from klaud.recipes.formats.script import script_settings
from klaud.recipes.formats.yamlcommand import listed_settings
from klaud.recipes.formats.yamlsettings import Kind, settings_at
from klaud.recipes.formats.yamltext import entry_text
from klaud.recipes.harness import harness_files, settings_in
from klaud.recipes.selection import Selection, at_same_concurrency, concurrencies_of
from klaud.recipes.unmoved import UnmovedPin, Where, external, mentions
from klaud.recipes.yamlread import Documents, KeyPath, Parsed, at, load_all, matches

GRACE = re.compile(r"(?<![a-z\d])(g[bh]\d|grace)")


@dataclass
class Generic:
    config: Benchmarks
    paths: list[str]
    root: str = ""
    changelog_folder: str | None = None

    @classmethod
    def detect(cls, config: Benchmarks, files: Files) -> "Generic":
        paths = list(dict.fromkeys(path for glob in config.files for path in files.glob(glob)))
        if not paths:
            raise InputError(f"`benchmarks.files`: no file matches {', '.join(config.files)}")
        return cls(config, paths)

    def config_paths(self) -> list[str]:
        return self.paths

    def families(self, files: Files) -> dict[str, Family]:
        found = [
            _family(Parsed(self.config), file, path, Parsed(entry))
            for file in self.paths
            for path, entry in self._entries(load_all(files.read(file), file))
            # Shared defaults and other neighbours of the families have no image.
            if _value(entry, self.config.image) is not None
        ]
        if not found:
            path = ".".join(filter(None, [self.config.families, self.config.image]))
            others = " or the other files" * (len(self.paths) > 1)
            raise InputError(
                f"{self.paths[0]}{others}: nothing is at `{path}`. "
                "Check `benchmarks.families` and `benchmarks.image`."
            )
        # The family's own part of its file is a recipe too.
        return {
            name: family.but(recipes=(family.file, *family.recipes))
            for name, family in by_ownership(found, files.exists).items()
        }

    def with_demand(self, family: Family, files: Files) -> Family:
        return family

    def selection(
        self, family: Family, points: Sequence[Point], *, evals: bool = True
    ) -> Selection:
        arguments = ",".join(concurrencies_of(points))
        return Selection(family, points, arguments, at_same_concurrency(family, points))

    def image_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        old, entry = Image.find(family.image), self._entry(family, files)
        image = image.spelled_like(old) if old else image
        values = {self.config.image: str(image)}
        if self.config.tag:
            values = {
                self.config.image: image.name,
                self.config.tag: str(image)[len(image.name) + 1 :],
            }
        pins = [
            (path, value) for keys, value in values.items() for path, _ in _found(entry, keys)[:1]
        ]
        for keys in self.config.copies:
            for path, written in _found(entry, keys):
                if same_image(str(written), family.image):
                    own = Image.find(str(written))
                    pins.append((path, str(image.spelled_like(own) if own else image)))
        return [
            SetPin(file=family.file, path=(*family.entry, *path), value=value, scope=family.entry)
            for path, value in pins
        ]

    def shared_pins(self, family: Family, files: Files) -> list[str]:
        return []

    def supporting_files(self, family: Family, files: Files) -> Iterator[str]:
        return harness_files(family, files)

    def harness_files(self, family: Family, files: Files) -> list[str]:
        return list(harness_files(family, files))

    def harness_settings(self, family: Family, files: Files) -> list[Setting]:
        return settings_in(harness_files(family, files), files)

    def unmoved_pins(self, family: Family, files: Files, image: Image) -> list[UnmovedPin]:
        if not (old := Image.find(family.image)):
            return []
        after = Edited(files, apply_edits(files, self.image_edits(family, files, image)))
        places: dict[Where, Sequence[str]] = {
            "own": family.recipes,
            "shared": family.shared_recipes,
            "launcher": self.harness_files(family, files),
        }
        found: list[UnmovedPin] = []
        for where, paths in places.items():
            for path in paths:
                text = entry_text(after.read(path), family.entry if path == family.file else ())
                found += mentions(where, path, text, old, image)
        return [*found, *external(family.external_recipes)]

    def settings(self, family: Family, files: Files) -> list[Setting]:
        found: list[Setting] = []
        for file in family.recipes:
            if is_script(file):
                found += script_settings(file, files.read(file))
            elif file == family.file:
                found += (one.but(scope=family.entry) for one in self._in_entry(family, files))
        return found

    def new_setting(self, family: Family, like: Setting, kind: Kind, name: str) -> Setting:
        if is_script(like.file):
            return like.sibling((), kind, name)
        keys = self.config.flags if kind == "flag" else self.config.variables
        if not keys or ("*" in keys and kind != like.kind):
            raise EditRefused(f"`benchmarks.{kind}s` names no one place for {name}")
        section = like.section if kind == like.kind else (*family.entry, *_keys(keys))
        return like.sibling(section, kind, name)

    def companions(self, family: Family, files: Files) -> list[Companion]:
        return []

    def companion_edits(self, family: Family, files: Files, version: str) -> list[Edit]:
        return []

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        file, path = edit.file, edit.path
        inside, rest = path[: len(family.entry)], path[len(family.entry) :]
        patterns = map(
            _keys, filter(None, [self.config.image, self.config.tag, *self.config.copies])
        )
        return (file, inside) == (family.file, family.entry) and any(
            len(keys) == len(rest)
            and all(k in ("*", str(p)) for k, p in zip(keys, rest, strict=True))
            for keys in patterns
        )

    def _entries(self, parsed: Any) -> Iterator[tuple[KeyPath, Any]]:
        each_document = ["*"] if isinstance(parsed, Documents) else []
        return matches(parsed, [*each_document, *_keys(self.config.families)])

    def _entry(self, family: Family, files: Files) -> Any:
        return at(load_all(files.read(family.file), family.file), family.entry)

    def _in_entry(self, family: Family, files: Files) -> Iterator[Setting]:
        places: dict[Kind, str] = {"flag": self.config.flags, "variable": self.config.variables}
        for kind, keys in places.items():
            for path, given in _found(self._entry(family, files), keys):
                place = (family.file, files.read(family.file), (*family.entry, *path))
                is_mapping = isinstance(given, dict)
                yield from (
                    settings_at(*place, "agg", kind)
                    if is_mapping
                    else listed_settings(*place, kind)
                )


@lru_cache(maxsize=16_384)
def _family(configured: Parsed, file: str, path: KeyPath, parsed: Parsed) -> Family:
    config: Benchmarks = configured.value
    entry = parsed.value
    key = path[-1] if path and isinstance(path[-1], str) else None
    by_place = key or "-".join([PurePosixPath(file).stem, *map(str, path[-1:])])
    name = str(_value(entry, config.name) or by_place)
    image = _value(entry, config.image)
    try:
        if config.tag:
            tag = _value(entry, config.tag)
            if not isinstance(tag, str):
                raise ValueError(f"`{config.tag}` must be text: put it in quotes")
            image = f"{image}:{tag}"
        hardware = str(_value(entry, config.hardware) or "").lower()
        by_hardware = "arm64" if GRACE.search(hardware) else "amd64"
        stated = variant_of(str(_value(entry, config.architecture) or by_hardware))
        if not (architecture := min(stated & {"amd64", "arm64"}, default=None)):
            raise ValueError(f"`{config.architecture}` must be amd64 or arm64")
        engine = str(_value(entry, config.engine) or "").lower()
        named = (known.name for known in engines_in(engine or str(image)))
        script = _value(entry, config.script)
        return Family(
            name=name,
            file=file,
            entry=path,
            image=image,
            engine=next(named, engine or "engine"),
            hardware=hardware,
            architecture=architecture,
            clusters=tuple(map(str, _values(entry, config.cluster))),
            points=limited(_points(config, entry, script or file)),
            recipes=(script,) if script else (),
        )
    except (TypeError, ValueError) as error:
        return unreadable(name, file, image, error)


def _points(config: Benchmarks, entry: Any, recipe: str) -> Iterator[Point]:
    paths = config.axes | ({"conc": config.concurrency} if config.concurrency else {})
    axes = {
        name: list(dict.fromkeys(map(str, _values(entry, keys)))) for name, keys in paths.items()
    }
    for name, values in axes.items():
        if not values:
            raise ValueError(f"`{paths[name]}` is missing")
    for combination in product(*axes.values()):
        identity = dict(zip(axes, combination, strict=True))
        words = [f"c{v}" if name == "conc" else f"{name} {v}" for name, v in identity.items()]
        yield Point(
            identity=identity,
            label=" ".join(words) or "all",
            concurrency=int(identity.get("conc", 1)),
            nodes=_value(entry, config.nodes) or 1,
            recipe=recipe,
        )


def _keys(dotted: str) -> list[str]:
    return dotted.split(".") if dotted else []


def _found(entry: Any, dotted: str) -> list[tuple[KeyPath, Any]]:
    return list(matches(entry, _keys(dotted))) if dotted else []


def _value(entry: Any, dotted: str) -> Any:
    return next((value for _, value in _found(entry, dotted)), None)


def _values(entry: Any, dotted: str) -> list[Any]:
    found = (value for _, value in _found(entry, dotted))
    return [one for value in found for one in (value if isinstance(value, list) else [value])]
