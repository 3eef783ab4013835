"""What klaud asks of a repository's way of arranging its benchmarks."""

from typing import Protocol

from klaud.config.settings import Settings
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.recipes.edits import Edit
from klaud.recipes.family import Family, Setting
from klaud.recipes.files import Files
from klaud.recipes.inferencex import InferenceX
from klaud.recipes.yamltext import KeyPath


class Layout(Protocol):
    root: str
    """The folder that the repository's own tools run in: empty, or ending in a slash."""

    def config_paths(self) -> list[str]:
        """The files that `families` reads."""
        ...

    def families(self, files: Files) -> dict[str, Family]: ...

    # The rest also read the family's recipes.

    def with_demand(self, family: Family, files: Files) -> Family:
        """The family with each point's node count."""
        ...

    def image_edits(self, family: Family, files: Files, image: Image) -> list[Edit]: ...

    def settings(self, family: Family, files: Files) -> list[Setting]:
        """The engine's flags and variables in the family's own recipes."""
        ...

    def is_pin(self, family: Family, file: str, path: KeyPath) -> bool:
        """Whether this key holds the family's image or a version that moves with it."""
        ...


def layout_for(settings: Settings, files: Files) -> Layout:
    """It only asks which files exist."""
    if settings.layout == "inferencex":
        return InferenceX.detect(files)
    raise InputError(".github/klaud.yml: set `preset` or `layout`")
