"""Lets any layout take a group in place of a family, by asking it about each member."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Companion, Family, Point, Setting
from klaud.recipes.files import Files
from klaud.recipes.formats.yamlsettings import Kind
from klaud.recipes.groups import combined, target_of
from klaud.recipes.selection import Selection
from klaud.recipes.unmoved import UnmovedPin

if TYPE_CHECKING:
    from klaud.recipes.layouts import Layout

T = TypeVar("T", bound=Hashable)


class Grouped:
    def __init__(self, layout: "Layout") -> None:
        self._layout = layout
        self.root, self.changelog_folder = layout.root, layout.changelog_folder
        self.skipped = layout.skipped

    def config_paths(self) -> list[str]:
        return self._layout.config_paths()

    def families(self, files: Files) -> dict[str, Family]:
        return self._layout.families(files)

    def unmatched(self, files: Files) -> Iterator[tuple[str, str]]:
        return self._layout.unmatched(files)

    def selection(
        self, family: Family, points: Sequence[Point], *, evals: bool = True
    ) -> Selection:
        """Ask a run for these points, naming only the members that have one of them."""
        asked = family.members_with(points)
        return self._layout.selection(combined(asked) if asked else family, points, evals=evals)

    def with_demand(self, family: Family, files: Files) -> Family:
        sized = [self._layout.with_demand(one, files) for one in _members(family)]
        return combined(sized, family.name) if family.members else sized[0]

    def image_edits(self, family: Family, files: Files, image: Image) -> list[SetPin]:
        edits: dict[Hashable, SetPin] = {}
        for one in _members(family):
            for edit in self._layout.image_edits(one, files, target_of(one, family, image)):
                # Members that spell one image differently may each ask for a shared pin.
                edits.setdefault((edit.file, edit.path), edit)
        return list(edits.values())

    def shared_pins(self, family: Family, files: Files) -> list[str]:
        return _each(family, lambda one: self._layout.shared_pins(one, files))

    def supporting_files(self, family: Family, files: Files) -> Iterator[str]:
        for one in _members(family):
            yield from self._layout.supporting_files(one, files)

    def harness_files(self, family: Family, files: Files) -> list[str]:
        return _each(family, lambda one: self._layout.harness_files(one, files))

    def harness_settings(self, family: Family, files: Files) -> list[Setting]:
        return _of_engine(family, lambda one: self._layout.harness_settings(one, files))

    def unmoved_pins(self, family: Family, files: Files, image: Image) -> list[UnmovedPin]:
        return _each(
            family, lambda one: self._layout.unmoved_pins(one, files, target_of(one, family, image))
        )

    def settings(self, family: Family, files: Files) -> list[Setting]:
        return _of_engine(family, lambda one: self._layout.settings(one, files))

    def new_setting(self, family: Family, like: Setting, kind: Kind, name: str) -> Setting:
        for one in _members(family):
            is_inside = like.file != one.file or like.section[: len(one.entry)] == one.entry
            if not family.members or (like.file in one.recipes and is_inside):
                return self._layout.new_setting(one, like, kind, name)
        raise EditRefused(f"{like.file} belongs to no family of this group alone")

    def companions(self, family: Family, files: Files) -> list[Companion]:
        return _each(family, lambda one: self._layout.companions(one, files))

    def companion_edits(self, family: Family, files: Files, version: str) -> list[Edit]:
        return _each(family, lambda one: self._layout.companion_edits(one, files, version))

    def is_pin(self, family: Family, edit: SetPin) -> bool:
        owners = (one for one in _members(family) if edit.file in (one.file, *one.recipes))
        return any(self._layout.is_pin(one, edit) for one in owners)


def _members(family: Family) -> list[Family]:
    """Return the members, or the family itself. They follow a caller's change to `recipes`."""
    recipes = set(family.recipes)
    return [
        one.but(recipes=tuple(p for p in (*one.recipes, *one.shared_recipes) if p in recipes))
        for one in family.members
    ] or [family]


def _each(family: Family, ask: Callable[[Family], Iterable[T]]) -> list[T]:
    """Return the members' answers. What two of them say of a shared file counts once."""
    found: list[T] = []
    for one in _members(family):
        known = set(found)
        found += [answer for answer in ask(one) if answer not in known]
    return found


def _of_engine(family: Family, ask: Callable[[Family], list[Setting]]) -> list[Setting]:
    """Return the settings of the members that run the group's engine, which checks them."""
    return _each(family, lambda one: ask(one) if one.engine == family.engine else [])
