"""The layout of SemiAnalysisAI/InferenceX: master configs that point at srt-slurm recipes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from klaud.errors import InputError
from klaud.images.reference import Image, same_image
from klaud.images.tags import release_of
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Family, Point, Setting
from klaud.recipes.files import Files
from klaud.recipes.points import hardware_of, points_of, rows_of
from klaud.recipes.yamltext import KeyPath, at, load

MASTERS = ("configs/nvidia-master.yaml", "configs/amd-master.yaml")
RECIPES = "benchmarks/multi_node/srt-slurm-recipes/"
IMAGE_KEYS = (("model", "container"), ("identity", "container", "image"))
VERSION_KEYS = {"sglang": "sglang", "vllm": "vllm", "trt": "tensorrt_llm"}
ROLES = {"prefill": "prefill", "decode": "decode", "aggregated": "agg"}


@dataclass
class InferenceX:
    root: str
    masters: list[str]

    @classmethod
    def detect(cls, files: Files) -> "InferenceX":
        masters = [path for path in MASTERS if files.exists(path)]
        if not masters:
            raise InputError(f"{MASTERS[0]}: no such file. Is this an InferenceX checkout?")
        return cls("", masters)

    def config_paths(self) -> list[str]:
        return self.masters

    def families(self, files: Files) -> dict[str, Family]:
        found = [
            self._family(name, file, entry)
            for file in self.masters
            for name, entry in (load(files.read(file), file) or {}).items()
        ]
        users = Counter(path for family in found for path in family.recipes)
        return {
            family.name: family.but(
                recipes=tuple(p for p in family.recipes if files.exists(p) and users[p] == 1),
                shared_recipes=tuple(p for p in family.recipes if files.exists(p) and users[p] > 1),
                external_recipes=tuple(p for p in family.recipes if not files.exists(p)),
            )
            for family in found
        }

    def with_demand(self, family: Family, files: Files) -> Family:
        def nodes(point: Point) -> int:
            if point.recipe not in family.recipes or not point.recipe:
                return point.nodes
            resources = at(load(files.read(point.recipe), point.recipe), ["resources"]) or {}
            return sum(resources.get(f"{role}_nodes") or 0 for role in ROLES.values()) or 1

        return family.but(points=tuple(point.but(nodes=nodes(point)) for point in family.points))

    def image_edits(self, family: Family, files: Files, image: Image) -> list[Edit]:
        edits: list[Edit] = [
            SetPin(file=family.file, path=(family.name, "image"), value=str(image))
        ]
        release = release_of(image.tag)
        version = str(release[0]) if release else image.tag
        for file, prefix, recipe in self._variants(family, files):
            for keys in IMAGE_KEYS:
                written = at(recipe, keys)
                if isinstance(written, str) and same_image(written, family.image):
                    value = str(image.spelled_like(Image.parse(written)))
                    edits.append(SetPin(file=file, path=(*prefix, *keys), value=value))
            keys = ("identity", "frameworks", VERSION_KEYS.get(family.engine, ""))
            if at(recipe, keys) is not None:
                edits.append(SetPin(file=file, path=(*prefix, *keys), value=version))
        return edits

    def settings(self, family: Family, files: Files) -> list[Setting]:
        return [
            Setting(
                file=file,
                section=(*prefix, *keys),
                role=role,
                kind=kind,
                name=name,
                value=str(value),
            )
            for file, prefix, recipe in self._variants(family, files)
            for word, role in ROLES.items()
            for kind, keys in (
                ("flag", ("backend", f"{family.engine}_config", word)),
                ("variable", ("backend", f"{word}_environment")),
            )
            for name, value in (at(recipe, keys) or {}).items()
        ]

    def is_pin(self, family: Family, file: str, path: KeyPath) -> bool:
        if file == family.file:
            return path == (family.name, "image")
        in_frameworks = path[-3:-1] == ("identity", "frameworks")
        return in_frameworks or any(path[-len(keys) :] == keys for keys in IMAGE_KEYS)

    def _family(self, name: str, file: str, entry: Any) -> Family:
        try:
            points = tuple(
                point
                for lengths, row in rows_of(entry)
                for point in points_of(entry, lengths, row, _recipe_of(row))
            )
            hardware = hardware_of(entry["runner"])
            return Family(
                name=name,
                file=file,
                image=entry["image"],
                engine=entry["framework"].removesuffix("-disagg").rpartition("-")[2],
                hardware=hardware,
                architecture="arm64" if hardware.startswith("gb") else "amd64",
                clusters=(entry["runner"],),
                points=points,
                recipes=tuple(dict.fromkeys(point.recipe for point in points if point.recipe)),
            )
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(
                f"{file}: {name} is not a family that klaud can read: {error}"
            ) from None

    def _variants(self, family: Family, files: Files) -> Iterator[tuple[str, KeyPath, Any]]:
        for file in family.recipes:
            recipe = load(files.read(file), file)
            if at(recipe, ["base"]) is None:
                yield file, (), recipe
            else:
                yield from ((file, (name,), variant) for name, variant in recipe.items())


def _recipe_of(row: dict[str, Any]) -> str | None:
    for setting in at(row, ["prefill", "additional-settings"]) or []:
        name, _, value = setting.partition("=")
        if name == "CONFIG_FILE":
            path = str(value.partition(":")[0])
            return (
                path if path.startswith("benchmarks/") else RECIPES + path.removeprefix("recipes/")
            )
    return None
