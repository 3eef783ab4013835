"""The layouts of SemiAnalysisAI/InferenceX: master configs that point at recipes and scripts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.recipes.edits import Edit, SetPin, apply_edits
from klaud.recipes.family import Companion, Family, Point, Setting, by_ownership, is_script
from klaud.recipes.files import Edited, Files
from klaud.recipes.formats.script import script_settings
from klaud.recipes.formats.yamlsettings import Kind
from klaud.recipes.formats.yamltext import entry_text, is_ignored
from klaud.recipes.harness import harness_files, settings_in
from klaud.recipes.layouts import companions, modeltable, srtslurm
from klaud.recipes.layouts.masters import family_of, plain_script
from klaud.recipes.layouts.points import generator_filters
from klaud.recipes.layouts.runners import Runners, read_runners
from klaud.recipes.selection import Selection
from klaud.recipes.unmoved import UnmovedPin, Where, external, mentions
from klaud.recipes.yamlread import KeyPath, Parsed, at, load, matches, repeated

LATER_ROOT = "inferencex-e2e/"
MASTERS = ("configs/nvidia-master.yaml", "configs/amd-master.yaml")
RUNNERS = "configs/runners.yaml"
CHANGELOG_FOLDER = "perf-changelog"
ROUTERS = (("router",), ("scenarios", "*", "*", "search-space", "*", "router"))


@dataclass
class InferenceX:
    root: str
    masters: list[str]
    changelog_folder: str | None = None
    skipped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def detect(cls, files: Files) -> "InferenceX":
        is_later = any(files.exists(LATER_ROOT + path) for path in (RUNNERS, *MASTERS))
        root = LATER_ROOT if is_later else ""
        masters = [root + path for path in MASTERS if files.exists(root + path)]
        if not masters:
            raise InputError(f"{root}{MASTERS[0]}: no such file. Is this an InferenceX checkout?")
        has_folder = files.exists(f"{root}{CHANGELOG_FOLDER}/README.md")
        return cls(root, masters, CHANGELOG_FOLDER if has_folder else None)

    def config_paths(self) -> list[str]:
        return [*self.masters, self.root + RUNNERS]

    def families(self, files: Files) -> dict[str, Family]:
        runners = self._runners(files)
        found = []
        for file in self.masters:
            text = files.read(file)
            entries = load(text, file) or {}
            if not isinstance(entries, dict):
                raise InputError(f"{file}: expected a mapping of family names to entries")
            twice = repeated(text, file, top_only=True)
            for name, entry in entries.items():
                source = (str(name), file, self.root, Parsed(entry), runners)
                family = family_of(*source, frozenset())
                plain = frozenset(
                    script
                    for script in filter(is_script, family.recipes)
                    if not files.exists(script) and files.exists(plain_script(script))
                )
                family = family_of(*source, plain) if plain else family
                if (name,) in twice:
                    family = family.but(repeated=True)
                found.append(
                    family.but(ignored=True) if is_ignored(text, (name, "image")) else family
                )
        return by_ownership(found, files.exists)

    def unmatched(self, files: Files) -> Iterator[tuple[str, str]]:
        return iter(())

    def selection(
        self, family: Family, points: Sequence[Point], *, evals: bool = True
    ) -> Selection:
        is_smoke = {one.key for one in points} == {one.key for one in family.smoke_points}
        # Only the later generator has `--smoke`, which picks its own points and always adds evals.
        if self.root == LATER_ROOT and evals and is_smoke:
            return Selection(family, points, "--smoke", family.smoke_points)
        arguments, selected = generator_filters(family, points)
        return Selection(family, points, arguments + " --no-evals" * (not evals), selected)

    def with_demand(self, family: Family, files: Files) -> Family:
        readable = dict(self._yaml_recipes(family, files, shared=True))

        def sized(point: Point) -> Point:
            if point.recipe not in readable or not point.recipe or "/single_node/" in point.recipe:
                return point
            nodes = srtslurm.nodes_of(point.recipe, readable[point.recipe], point.variant)
            return point.but(nodes=nodes or point.nodes)

        return family.but(points=tuple(map(sized, family.points)))

    def image_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        old = Image.find(family.image)
        image = image.spelled_like(old) if old else image
        edits = [self._in_master(family, ("image",), str(image))]
        for file, text in self._yaml_recipes(family, files):
            for path, written in _image_pins(family, file, text):
                # Launchers look up the literal string, so a copy of the master's stays a copy.
                own = Image.find(written) if written != family.image else None
                value = image.spelled_like(own) if own else image
                edits.append(SetPin(file=file, path=path, value=str(value)))
            edits += srtslurm.version_edits(file, text, family.engine, image)
        return edits

    def shared_pins(self, family: Family, files: Files) -> list[str]:
        shared = self._yaml_recipes(family.but(recipes=()), files, shared=True)
        return [file for file, text in shared if any(_image_pins(family, file, text))]

    def supporting_files(self, family: Family, files: Files) -> Iterator[str]:
        yield from harness_files(family, files, self.root)
        yield from self._launchers(family, files)

    def harness_files(self, family: Family, files: Files) -> list[str]:
        return list(harness_files(family, files, self.root))

    def harness_settings(self, family: Family, files: Files) -> list[Setting]:
        paths, entry = self.harness_files(family, files), self._entry(family, files)
        # With an engine's own table, such as `models_vllm.yaml`, the plain one is not read.
        tables = sorted(filter(modeltable.is_table, paths), key=len)[-1:]
        given = (modeltable.settings(path, files.read(path), entry) for path in tables)
        return [*settings_in(paths, files), *chain.from_iterable(given)]

    def unmoved_pins(self, family: Family, files: Files, image: Image) -> list[UnmovedPin]:
        if not (old := Image.find(family.image)):
            return []
        after = Edited(files, apply_edits(files, self.image_edits(family, files, image)))
        places: list[tuple[Where, Iterable[str], bool]] = [
            ("own", family.recipes, False),
            ("shared", family.shared_recipes, False),
            ("launcher", self.harness_files(family, files), False),
            # A launcher maps a multi-node recipe's container to a file, whatever the master says.
            ("launcher", self._launchers(family, files), self._is_multinode(family, files)),
        ]
        entry = entry_text(after.read(family.file), family.entry)
        found = list(mentions("own", family.file, entry, old, image))
        for where, paths, any_tag in places:
            for path in paths:
                found += mentions(where, path, after.read(path), old, image, any_tag=any_tag)
        return [*found, *external(family.external_recipes)]

    def settings(self, family: Family, files: Files) -> list[Setting]:
        return [
            setting
            for file in family.recipes
            for setting in (
                script_settings(file, files.read(file))
                if is_script(file)
                else srtslurm.recipe_settings(file, files.read(file), family.engine)
            )
        ]

    def new_setting(self, family: Family, like: Setting, kind: Kind, name: str) -> Setting:
        section = () if is_script(like.file) else srtslurm.new_section(like, kind, family.engine)
        return like.sibling(section, kind, name)

    def companions(self, family: Family, files: Files) -> list[Companion]:
        return [
            pin if file in family.recipes else pin.but(movable=False)
            for file, text in self._yaml_recipes(family, files, shared=True)
            for pin in srtslurm.dynamo_pins(file, text)
        ]

    def companion_edits(self, family: Family, files: Files, version: str) -> list[Edit]:
        if not (edits := companions.edits_for(self.companions(family, files), files, version)):
            return []
        entry = self._entry(family, files)
        for pattern in ROUTERS:
            for path, router in matches(entry, pattern):
                if "dynamo" in str(at(router, ["name"])) and at(router, ["version"]):
                    edits.append(self._in_master(family, (*path, "version"), version))
        return edits

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        file, path = edit.file, edit.path
        if file == family.file:
            is_router = path[0] == family.name and path[-2:] == ("router", "version")
            return is_router or path == (family.name, "image")
        return not is_script(file) and srtslurm.is_pin(path)

    def _entry(self, family: Family, files: Files) -> Any:
        return at(load(files.read(family.file), family.file), [family.name])

    def _is_multinode(self, family: Family, files: Files) -> bool:
        return bool(at(self._entry(family, files), ["multinode"]))

    def _runners(self, files: Files) -> Runners:
        path = self.root + RUNNERS
        return read_runners(path, files.read(path) if files.exists(path) else "")

    def _launchers(self, family: Family, files: Files) -> list[str]:
        label = str(at(self._entry(family, files), ["runner"]))
        paths = (self.root + path for path in self._runners(files).launchers(label))
        return list(filter(files.exists, paths))

    def _in_master(self, family: Family, keys: KeyPath, value: str) -> SetPin:
        scope = (family.name,)
        return SetPin(file=family.file, path=(*scope, *keys), value=value, scope=scope)

    def _yaml_recipes(
        self, family: Family, files: Files, *, shared: bool = False
    ) -> Iterator[tuple[str, str]]:
        for file in (*family.recipes, *(family.shared_recipes if shared else ())):
            if not is_script(file):
                yield file, files.read(file)


def _image_pins(family: Family, file: str, text: str) -> Iterator[tuple[KeyPath, Any]]:
    """Yield a recipe's pins of the engine's image, also where the tag is not the master's."""
    master = Image.find(family.image)
    for keys in srtslurm.IMAGE_KEYS:
        for path, written in srtslurm.values_at(file, text, keys):
            image = Image.find(str(written))
            is_engine = image and master and (keys[0] == "identity" or image.same_name(master))
            if is_engine or written == family.image:
                yield path, written
