"""What the two layouts that `benchmarks` describes have in common."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from klaud.config.benchmarks import Benchmarks
from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image
from klaud.recipes.edits import Edit, SetPin, apply_edits
from klaud.recipes.family import Companion, Family, Point, Setting
from klaud.recipes.files import Edited, Files, matching
from klaud.recipes.formats.pin import Pin
from klaud.recipes.formats.yamltext import entry_text
from klaud.recipes.harness import harness_files, settings_in
from klaud.recipes.layouts import companions
from klaud.recipes.layouts.containers import VARIABLE_KEY
from klaud.recipes.layouts.paths import found_at
from klaud.recipes.lines import line_at
from klaud.recipes.selection import Selection, at_same_concurrency, concurrencies_of
from klaud.recipes.unmoved import UnmovedPin, Where, external, mentions

PATH_KEYS = "name tag engine hardware architecture cluster nodes concurrency flags variables script"


@dataclass
class Configured(ABC):
    config: Benchmarks
    paths: list[str]
    root: str = ""
    changelog_folder: str | None = None
    skipped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def detect(cls, config: Benchmarks, files: Files) -> Self:
        paths = list(dict.fromkeys(path for glob in config.files for path in files.glob(glob)))
        if not paths:
            raise InputError(f"`benchmarks.files`: no file matches {', '.join(config.files)}")
        excluded = {path for glob in config.exclude for path in matching(paths, glob)}
        return cls(config, [path for path in paths if path not in excluded])

    def config_paths(self) -> list[str]:
        return self.paths

    @abstractmethod
    def entries(self, files: Files) -> Iterable[Any]:
        """Return the YAML values that the config's paths start from."""

    @abstractmethod
    def pin_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        """Return the edits that move the family, whoever else they would move."""

    def unmatched(self, files: Files) -> Iterator[tuple[str, str]]:
        yield from (("files", glob) for glob in self.config.files if not files.glob(glob))
        entries = list(self.entries(files)) if self._paths() else []
        for key, path in self._paths():
            # No family may have a variable yet. The path then says where a repair adds the first.
            parent, _, last = path.rpartition(".")
            needed = parent if key == "variables" and VARIABLE_KEY.fullmatch(last) else path
            if needed and not any(found_at(entry, needed) for entry in entries):
                yield key, path

    def _paths(self) -> list[tuple[str, str]]:
        """Return each optional YAML path that the config gives, after its key."""
        paths = [(key, getattr(self.config, key)) for key in PATH_KEYS.split()]
        paths += [("copies", path) for path in self.config.copies]
        paths += [("axes", path) for path in self.config.axes.values()]
        return [(key, path) for key, path in paths if path]

    def with_demand(self, family: Family, files: Files) -> Family:
        return family

    def selection(
        self, family: Family, points: Sequence[Point], *, evals: bool = True
    ) -> Selection:
        arguments = ",".join(concurrencies_of(points))
        return Selection(family, points, arguments, at_same_concurrency(family, points))

    def image_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        if family.shared_values:
            raise EditRefused(
                f"{family.shared_values[0]}: other families take their image from this anchor or "
                "variable too. Move them together, or write its value out."
            )
        return self.pin_edits(family, files, image)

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
        after = Edited(files, apply_edits(files, self.pin_edits(family, files, image)))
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

    def companions(self, family: Family, files: Files) -> list[Companion]:
        return companions.pins_of(family, files)

    def companion_edits(self, family: Family, files: Files, version: str) -> list[Edit]:
        return companions.edits_for(self.companions(family, files), files, version)


def pin_edit(file: str, pin: Pin, image: Image) -> SetPin:
    value, old = image.spelled_like(pin.image), pin.image.with_digest(None)
    return SetPin(file=file, path=pin.path, value=str(value), replaces=str(old))


def shared_places(file: str, text: str, pins: Mapping[str, Iterable[Pin]]) -> dict[str, list[str]]:
    """Return, for each family, the `file:line` of each version that another family uses too."""
    users: dict[tuple[int, int], set[str]] = defaultdict(set)
    for name, own in pins.items():
        for span in filter(None, (pin.version_span for pin in own)):
            users[span].add(name)
    found: dict[str, list[str]] = defaultdict(list)
    for (start, _), names in users.items():
        for name in names if len(names) > 1 else ():
            found[name].append(f"{file}:{line_at(text, start)}")
    return found
