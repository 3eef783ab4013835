"""A repository whose config names only its images. klaud finds their pins, in any kind of file.

A family is one image in one deployment. A deployment is a file, or the files of one folder that
holds a Helm chart, a kustomization or a Compose file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename, dirname, join
from typing import Any

from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image
from klaud.recipes.edits import SetPin
from klaud.recipes.family import Family, Setting, is_script, name_from, unreadable
from klaud.recipes.files import Files
from klaud.recipes.formats import format_of, pins_in
from klaud.recipes.formats.patterns import versions
from klaud.recipes.formats.pin import Piece, Pin
from klaud.recipes.formats.script import script_settings
from klaud.recipes.formats.yamlsettings import Kind
from klaud.recipes.layouts import companions, containers, srtslurm
from klaud.recipes.layouts.configured import Configured, pin_edit, shared_places
from klaud.recipes.layouts.paths import ARM, axes_of, concurrencies, described
from klaud.recipes.yamlread import Documents, at, is_yaml, load_if_yaml

FOLDER_MARKS = (
    *("Chart.yaml", "kustomization.yaml", "kustomization.yml"),
    *("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"),
)
Key = tuple[str, str, str]
"""A family's deployment, and its image's repository and tag."""


class Discovered(Configured):
    def config_paths(self) -> list[str]:
        return [path for path in self.paths if self.config.patterns or format_of(path)]

    def families(self, files: Files) -> dict[str, Family]:
        found: dict[Key, dict[str, list[Pin]]] = defaultdict(dict)
        for file in self.config_paths():
            for pin in self._pins(file, files):
                key = (_deployment(file, files), pin.image.repository, pin.image.tag)
                found[key].setdefault(file, []).append(pin)
        names, sizes = _names(list(found)), Counter(deployment for deployment, _, _ in found)
        shared = self._shared(found, names, files)
        return {
            names[key]: self._family(names[key], pins, files).but(
                deployment=key[0] if sizes[key[0]] > 1 else "",
                shared_values=tuple(shared.get(names[key], ())),
            )
            for key, pins in found.items()
        }

    def entries(self, files: Files) -> Iterator[Any]:
        for file in self.config_paths():
            yield from (_document(file, files, pin) for pin in self._pins(file, files)[:1])

    def unmatched(self, files: Files) -> Iterator[tuple[str, str]]:
        yield from super().unmatched(files)
        pins = [pin for file in self.config_paths() for pin in self._pins(file, files)]
        for glob in self.config.images:
            if not any(_is_named(pin.image, glob) for pin in pins):
                yield "images", glob
        for name, pattern in self.config.patterns.items():
            if not any(pin.context == pattern for pin in pins):
                yield "patterns", name

    def with_demand(self, family: Family, files: Files) -> Family:
        text = files.read(family.file)
        if self.config.nodes or not srtslurm.is_recipe(family.file, text):
            return family
        nodes = srtslurm.nodes_of(family.file, text, "") or 1
        return family.but(points=tuple(point.but(nodes=nodes) for point in family.points))

    def pin_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        edits = []
        for file in family.recipes:
            text, own = files.read(file), self._own_pins(family, file, files)
            for pin in own:
                if pin.context not in self.config.patterns.values():
                    edits.append(pin_edit(file, pin, image))
                elif image.same_name(pin.image):
                    edits.append(
                        SetPin(file=file, path=pin.path, value=image.tag, pattern=pin.context)
                    )
                else:
                    raise EditRefused(f"{file}: `benchmarks.patterns` can change only a tag")
            if own and srtslurm.is_recipe(file, text):
                edits += srtslurm.version_edits(file, text, family.engine, image)
        return edits

    def settings(self, family: Family, files: Files) -> list[Setting]:
        found: list[Setting] = []
        # A workflow runs with the repository's secrets, so klaud changes only its pins.
        for file in (one for one in family.recipes if not one.startswith(".github/")):
            text, own = files.read(file), self._own_pins(family, file, files)
            # Where a file names several images, nothing says which of them a script's flags reach.
            is_alone = own == self._pins(file, files)
            if is_script(file):
                found += script_settings(file, text) if is_alone else ()
            elif srtslurm.is_recipe(file, text):
                found += srtslurm.recipe_settings(file, text, family.engine) if is_alone else ()
            elif is_yaml(file):
                found += containers.settings_beside(file, text, own)
        return found

    def new_setting(self, family: Family, like: Setting, kind: Kind, name: str) -> Setting:
        if is_script(like.file):
            return like.sibling((), kind, name)
        if kind == like.kind and like.scope:
            return like.sibling(like.section, kind, name)
        if like.scope or like.listed:
            raise EditRefused(f"{like.file}: klaud cannot tell where a {kind} such as {name} goes")
        return like.sibling(srtslurm.new_section(like, kind, family.engine), kind, name)

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        if edit.replaces:
            return any(_is_named(Image.parse(edit.replaces), glob) for glob in self.config.images)
        return edit.pattern in self.config.patterns.values() or companions.is_pin(edit)

    def _pins(self, file: str, files: Files) -> list[Pin]:
        """Return the file's pins of the configured images. A tag such as `latest` is no pin."""
        try:
            text = files.read(file)
            is_worth_parsing = format_of(file) and any(map(text.__contains__, self._words))
            found = pins_in(file, text) if is_worth_parsing else ()
        except InputError as error:
            if file in self.config.files:
                raise
            self.skipped[file] = str(error)
            return []
        wanted = [
            pin
            for pin in found
            if pin.is_fixed and any(_is_named(pin.image, g) for g in self.config.images)
        ]
        return [*wanted, *self._matched(text)]

    @cached_property
    def _words(self) -> set[str]:
        """For each image, a text that a file must hold in order to name it."""
        return {(re.findall(r"[\w.-]+", glob) or [""])[-1] for glob in self.config.images}

    def _matched(self, text: str) -> Iterator[Pin]:
        for name, pattern in self.config.patterns.items():
            for index, found in enumerate(versions(text, pattern)):
                if image := Image.find(f"{name}:{found[1]}"):
                    pieces = (Piece(f"{name}:"), Piece(found[1], found.span(1)))
                    yield Pin(image, (name, index), found.start(1), pieces, context=pattern)

    def _own_pins(self, family: Family, file: str, files: Files) -> list[Pin]:
        old, text, pins = Image.parse(family.image), files.read(file), self._pins(file, files)
        # One comment holds back every pin that takes its version from the same place.
        held = {pin.version_span for pin in pins if pin.is_ignored(text)}
        return [
            pin
            for pin in pins
            if pin.image.same_name(old) and pin.image.tag == old.tag
            if pin.version_span not in held
        ]

    def _family(self, name: str, pins: dict[str, list[Pin]], files: Files) -> Family:
        file, (first, *_) = next(iter(pins.items()))
        family = Family(
            name=name,
            file=file,
            image=str(first.image),
            engine="",
            architecture="arm64" if ARM.search(file.lower()) else "amd64",
            recipes=tuple(pins),
        )
        config, text = self.config, files.read(file)
        try:
            document = _document(file, files, first) if self._paths() else None
            axes = {axis: values for axis, values in axes_of(config, document).items() if values}
            if srtslurm.is_recipe(file, text):
                family = family.but(hardware=srtslurm.hardware_of(file, text))
                stated = concurrencies(srtslurm.concurrencies_of(file, text))
                axes = {"conc": stated} | axes if stated else axes
            family = described(family, config, document, axes, file)
        except (TypeError, ValueError) as error:
            return unreadable(name, file, family.image, error)
        return family.but(ignored=not any(self._own_pins(family, one, files) for one in pins))

    def _shared(
        self, found: dict[Key, dict[str, list[Pin]]], names: dict[Key, str], files: Files
    ) -> dict[str, list[str]]:
        by_file: dict[str, dict[str, list[Pin]]] = defaultdict(dict)
        for key, each in found.items():
            for file, pins in each.items():
                by_file[file][names[key]] = pins
        shared: dict[str, list[str]] = defaultdict(list)
        for file, users in by_file.items():
            for name, places in shared_places(file, files.read(file), users).items():
                shared[name] += places
        return shared


def _is_named(image: Image, glob: str) -> bool:
    return fnmatchcase(image.repository, Image(glob, "").repository)


def _deployment(file: str, files: Files) -> str:
    folder = dirname(file)
    # The root of a repository often has a Compose file beside much that is no part of it.
    is_whole = folder and any(files.exists(join(folder, mark)) for mark in FOLDER_MARKS)
    return f"{folder}/" if is_whole else file


def _names(keys: list[Key]) -> dict[Key, str]:
    """Name each family by its path, and add only what tells it from the others."""
    uses = Counter(name_from(deployment) for deployment, _, _ in keys)
    names, taken = {}, Counter[str]()
    for key in keys:
        name = name_from(key[0])
        name += f":{basename(key[1])}" if uses[name] > 1 else ""
        taken[name] += 1
        names[key] = f"{name}:{taken[name]}" if taken[name] > 1 else name
    return names


def _document(file: str, files: Files, pin: Pin) -> Any:
    """Return the YAML document that holds the pin, or None if the file is of another kind."""
    parsed = load_if_yaml(files.read(file), file)
    return at(parsed, pin.path[:1]) if isinstance(parsed, Documents) else parsed
