"""What klaud asks of a repository's way of arranging its benchmarks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Protocol

from klaud.config.load import CONFIG_PATH
from klaud.config.settings import Settings
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Companion, Family, Point, Setting
from klaud.recipes.files import Files
from klaud.recipes.formats.yamltext import line_of
from klaud.recipes.layouts.discovered import Discovered
from klaud.recipes.layouts.generic import Generic
from klaud.recipes.layouts.grouped import Grouped
from klaud.recipes.layouts.inferencex import InferenceX
from klaud.recipes.selection import Selection
from klaud.recipes.unmoved import UnmovedPin


class Layout(Protocol):
    root: str
    """The folder that the repository's own tools run in: empty, or ending in a slash."""
    changelog_folder: str | None
    """Where each pull request adds a changelog file of its own, if the repository works so."""
    skipped: dict[str, str]
    """The files that `families` could not parse and left out, each with the cause."""

    def config_paths(self) -> list[str]:
        """The files that `families` reads."""
        ...

    def families(self, files: Files) -> dict[str, Family]: ...

    def unmatched(self, files: Files) -> Iterator[tuple[str, str]]:
        """Yield each key of `benchmarks` that matches nothing, with its value."""
        ...

    def selection(
        self, family: Family, points: Sequence[Point], *, evals: bool = True
    ) -> Selection:
        """How to ask the smoke workflow for these points, with or without its usual evals."""
        ...

    # The rest also read the family's recipes.

    def with_demand(self, family: Family, files: Files) -> Family:
        """The family with each point's node count."""
        ...

    def image_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]: ...

    def shared_pins(self, family: Family, files: Files) -> list[str]:
        """The shared recipes that name the image. A bump would leave them on the old one."""
        ...

    def supporting_files(self, family: Family, files: Files) -> Iterator[str]:
        """The further files that the methods below read. Fetch each before asking for the next."""
        ...

    def harness_files(self, family: Family, files: Files) -> list[str]:
        """The files that the family's scripts source or run. klaud never edits them."""
        ...

    def harness_settings(self, family: Family, files: Files) -> list[Setting]:
        """The engine's flags and variables in those files."""
        ...

    def unmoved_pins(self, family: Family, files: Files, image: Image) -> list[UnmovedPin]:
        """The places that may keep a run on the old image after a bump to `image`."""
        ...

    def settings(self, family: Family, files: Files) -> list[Setting]:
        """The engine's flags and variables in the family's own recipes."""
        ...

    def new_setting(
        self, family: Family, like: Setting, kind: Literal["flag", "variable"], name: str
    ) -> Setting:
        """Return a new flag or variable, placed so that the worker that has `like` gets it."""
        ...

    def companions(self, family: Family, files: Files) -> list[Companion]: ...

    def companion_edits(self, family: Family, files: Files, version: str) -> list[Edit]:
        """Return edits for every pin of the companion, or none if one of them cannot move."""
        ...

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        """Whether the edit sets the family's image or a version that moves with it."""
        ...


def layout_for(settings: Settings, files: Files) -> Layout:
    """Pick the layout that the config asks for. This lists files and reads none."""
    if settings.benchmarks:
        finds_pins = settings.benchmarks.images or settings.benchmarks.patterns
        return Grouped((Discovered if finds_pins else Generic).detect(settings.benchmarks, files))
    if settings.layout == "inferencex":
        return Grouped(InferenceX.detect(files))
    raise InputError(".github/klaud.yml: set `preset`, or say under `benchmarks` where images are")


def require_matches(layout: Layout, files: Files) -> None:
    """Raise InputError for a path in the config that matches nothing, which is usually a typo.

    The bot does not call this, since a deleted file must not keep it from finishing its bumps.
    """
    for key, value in layout.unmatched(files):
        line = line_of(files.read(CONFIG_PATH), ("benchmarks", key))
        raise InputError(
            f"{CONFIG_PATH}:{line}: `benchmarks.{key}`: nothing matches `{value}`. "
            "Correct it or remove it."
        )


def skipped_note(skipped: Mapping[str, str]) -> Message:
    return say("recipes.skipped", count=len(skipped), cause=next(iter(skipped.values())))
