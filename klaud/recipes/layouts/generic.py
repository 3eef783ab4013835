"""A repository whose config gives the YAML path of each family and of its image."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import eq
from pathlib import PurePosixPath
from typing import Any

from klaud.config.benchmarks import Benchmarks
from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image, same_image
from klaud.known.engines import engines_in
from klaud.recipes.edits import SetPin
from klaud.recipes.family import Family, Setting, by_ownership, is_script, name_from, unreadable
from klaud.recipes.files import Files
from klaud.recipes.formats import pins_in
from klaud.recipes.formats.pin import Pin
from klaud.recipes.formats.script import script_settings
from klaud.recipes.formats.yamlcommand import settings_under
from klaud.recipes.formats.yamlsettings import Kind
from klaud.recipes.formats.yamltext import ANCHOR, is_ignored, written_text
from klaud.recipes.layouts import companions, srtslurm
from klaud.recipes.layouts.configured import Configured, pin_edit, shared_places
from klaud.recipes.layouts.paths import axes_of, described, found_at, keys_of, value_at
from klaud.recipes.lines import ignored_lines
from klaud.recipes.yamlread import Documents, KeyPath, Parsed, at, load_all, matches, repeated


class Generic(Configured):
    def families(self, files: Files) -> dict[str, Family]:
        found = [family for file in self.paths for family in self._families_in(file, files)]
        if not found:
            path = ".".join(filter(None, [self.config.families, self.config.image]))
            others = " or the other files" * (len(self.paths) > 1)
            raise InputError(
                f"{(self.paths or self.config.files)[0]}{others}: nothing is at `{path}`. "
                "Check `benchmarks.families`, `benchmarks.image` and `benchmarks.exclude`."
            )
        # Files of one name in several folders are told apart by their paths.
        uses = Counter(family.name for family in found)
        found = [
            family.but(name=name_from(family.file))
            if uses[family.name] > 1 and family.name == PurePosixPath(family.file).stem
            else family
            for family in found
        ]
        # The family's own part of its file is a recipe too.
        return {
            name: family.but(recipes=(family.file, *family.recipes))
            for name, family in by_ownership(found, files.exists).items()
        }

    def entries(self, files: Files) -> list[Any]:
        return [entry for file in self.paths for _, entry in self._entries(file, files.read(file))]

    def pin_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        text, old = files.read(family.file), Image.find(family.image)
        entry = _Entry(self.config, family.file, text, family.entry, self._entry(family, files))
        edits = []
        for name, tag, written in entry.places_of(family.image):
            own = Image.find(written) or old
            new = image.spelled_like(own) if own else image
            if pin := entry.pin(name, tag):
                edits.append(pin_edit(family.file, pin, new))
                continue
            values = {name: new.name, tag: str(new)[len(new.name) + 1 :]} if tag else {name: new}
            edits += [
                SetPin(file=family.file, path=path, value=str(value), scope=family.entry)
                for path, value in values.items()
            ]
        return edits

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
        section = like.section if kind == like.kind else (*family.entry, *keys_of(keys))
        return like.sibling(section, kind, name)

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        if edit.pattern or (not family.entry and srtslurm.is_pin(edit.path)):
            return companions.is_pin(edit)
        inside, rest = edit.path[: len(family.entry)], edit.path[len(family.entry) :]
        paths = filter(None, [self.config.image, self.config.tag, *self.config.copies])
        return (edit.file, inside) == (family.file, family.entry) and any(
            len(keys) == len(rest)
            and all(k in ("*", str(p)) for k, p in zip(keys, rest, strict=True))
            for keys in map(keys_of, paths)
        )

    def _families_in(self, file: str, files: Files) -> Iterator[Family]:
        text = files.read(file)
        found = {
            path: _Entry(self.config, file, text, path, value)
            for path, value in self._entries(file, text)
        }
        images = {path: entry.image() for path, entry in found.items()}
        shared: dict[str, list[str]] = {}
        if "$" in text or ANCHOR.search(text):
            pins = {str(path): entry.pins(images[path]) for path, entry in found.items()}
            shared = shared_places(file, text, pins)
        twice = repeated(text, file, top_only=self.config.families == "*") if any(found) else ()
        has_ignore = bool(ignored_lines(text))
        for path, entry in found.items():
            family = _family(Parsed(self.config), file, path, Parsed(entry.value), images[path])
            marks = {
                "shared_values": tuple(shared.get(str(path), ())),
                "repeated": path in twice,
                "ignored": has_ignore and not any(entry.places_of(images[path])),
            }
            yield family.but(**marks) if any(marks.values()) else family

    def _entries(self, file: str, text: str) -> list[tuple[KeyPath, Any]]:
        try:
            parsed = load_all(text, file)
        except InputError as error:
            # Any other broken file stops klaud: its families must not seem to have been removed.
            if file in self.config.files or not ("{{" in text or "{%" in text):
                raise
            self.skipped[file] = str(error)
            return []
        each_document = ["*"] if isinstance(parsed, Documents) else []
        found = matches(parsed, [*each_document, *keys_of(self.config.families)])
        # Shared defaults and other neighbours of the families have no image.
        return [(path, entry) for path, entry in found if found_at(entry, self.config.image)]

    def _entry(self, family: Family, files: Files) -> Any:
        return at(load_all(files.read(family.file), family.file), family.entry)

    def _in_entry(self, family: Family, files: Files) -> Iterator[Setting]:
        places: dict[Kind, str] = {"flag": self.config.flags, "variable": self.config.variables}
        for kind, keys in places.items():
            for path, _ in found_at(self._entry(family, files), keys):
                section = (*family.entry, *path)
                yield from settings_under(family.file, files.read(family.file), section, kind)


Place = tuple[KeyPath, KeyPath | None, str]
"""The path of an image, the path of its tag if that is apart, and the reference that they give."""


@dataclass
class _Entry:
    """The places where one family writes its image."""

    config: Benchmarks
    file: str
    text: str
    path: KeyPath
    value: Any

    def image(self) -> str:
        """Return the first image that names an engine, since a deployment has side images too."""
        images = [written for _, _, written in self._places()]
        return next(filter(engines_in, images), images[0]) if images[1:] else images[0]

    def places_of(self, image: str) -> Iterator[Place]:
        """Yield the places that move with this image, without those that a comment holds back."""
        main = Image.find(image)
        places = [
            place
            for place in self._places()
            if place[2] == image or ((own := Image.find(place[2])) and main and own.same_name(main))
        ]
        for keys in self.config.copies:
            copies = (self._place(path, None) for path, _ in found_at(self.value, keys))
            places += [place for place in copies if same_image(place[2], image)]
        for name, tag, written in places:
            pin = self.pin(name, tag)
            is_held = pin and pin.is_ignored(self.text)
            if not is_held and not any(is_ignored(self.text, path) for path in (name, tag) if path):
                yield name, tag, written

    def pins(self, image: str) -> list[Pin]:
        return [pin for name, tag, _ in self.places_of(image) if (pin := self.pin(name, tag))]

    def pin(self, name: KeyPath, tag: KeyPath | None) -> Pin | None:
        """Return the pin at this place if it may be more than one plain value."""
        is_plain = not tag and not _has_references(self.text)
        return None if is_plain else _pins_by_path(self.file, self.text).get(tag or name)

    def _places(self) -> list[Place]:
        tags = [path for path, _ in found_at(self.value, self.config.tag)]
        return [
            self._place(path, max(tags, key=lambda tag: sum(map(eq, tag, path)), default=None))
            for path, _ in found_at(self.value, self.config.image)
        ]

    def _place(self, inner_name: KeyPath, inner_tag: KeyPath | None) -> Place:
        name, tag = (*self.path, *inner_name), inner_tag and (*self.path, *inner_tag)
        if pin := self.pin(name, tag):
            return name, tag, str(pin.image)
        written = at(self.value, inner_name)
        if not isinstance(written, str):
            return name, tag, ""
        # The text as written, since YAML reads the tag 25.10 as the number 25.1.
        return name, tag, f"{written}:{written_text(self.text, tag)}" if tag else written


@lru_cache(maxsize=64)
def _has_references(text: str) -> bool:
    return "$" in text or bool(ANCHOR.search(text))


@lru_cache(maxsize=64)
def _pins_by_path(file: str, text: str) -> dict[KeyPath, Pin]:
    return {pin.path: pin for pin in pins_in(file, text)}


@lru_cache(maxsize=16_384)
def _family(configured: Parsed, file: str, path: KeyPath, parsed: Parsed, image: str) -> Family:
    config: Benchmarks = configured.value
    entry = parsed.value
    key = path[-1] if path and isinstance(path[-1], str) else None
    by_place = key or "-".join([PurePosixPath(file).stem, *map(str, path[-1:])])
    name = str(value_at(entry, config.name) or by_place)
    try:
        if not image:
            raise ValueError(f"`{config.image}` must be text")
        if config.tag and not found_at(entry, config.tag):
            raise ValueError(f"`{config.tag}` is missing")
        axes, script = axes_of(config, entry), value_at(entry, config.script)
        for axis in (axis for axis, values in axes.items() if not values):
            raise ValueError(f"`{config.axes.get(axis, config.concurrency)}` is missing")
        recipes = (script,) if script else ()
        family = Family(name=name, file=file, entry=path, image=image, engine="", recipes=recipes)
        return described(family, config, entry, axes, script or file)
    except (TypeError, ValueError) as error:
        return unreadable(name, file, image, error)
