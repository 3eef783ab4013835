"""Which families move in one pull request, and what they may edit when they do."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from klaud.images.reference import Image
from klaud.recipes.family import Family


def group_families(
    families: Iterable[Family], targets: Mapping[str, Image], *, same_move: bool = False
) -> list[tuple[Family, ...]]:
    """Group the families that have a target, keeping their order.

    Those that share a recipe or a pin are always grouped, directly or through others. With
    `same_move`, so are those that go from the same image to the same image.
    """
    due = [family for family in families if family.name in targets]
    leaders = list(range(len(due)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first: dict[Hashable, int] = {}
    for index, family in enumerate(due):
        for link in _links(family, targets[family.name] if same_move else None):
            leaders[leader(index)] = leader(first.setdefault(link, index))
    groups: dict[int, list[Family]] = {}
    for index, family in enumerate(due):
        groups.setdefault(leader(index), []).append(family)
    return [tuple(members) for members in groups.values()]


def together(members: Sequence[Family], everyone: Iterable[Family]) -> tuple[Family, ...]:
    """The members, each owning the recipes and pins that no family outside the group uses.

    Layouts, preflight and repairs take these in place of the plain families.
    """
    names = {member.name for member in members}
    outside = {
        shared
        for family in everyone
        if family.name not in names
        for shared in (*family.shared_recipes, *family.shared_values)
    }
    return tuple(
        member.but(
            recipes=(*member.recipes, *(p for p in member.shared_recipes if p not in outside)),
            shared_recipes=tuple(path for path in member.shared_recipes if path in outside),
            shared_values=tuple(name for name in member.shared_values if name in outside),
        )
        for member in members
    )


def _links(family: Family, target: Image | None) -> Iterator[Hashable]:
    yield from family.shared_recipes
    yield from family.shared_values
    if target and (old := Image.find(family.image)):
        yield old.repository, old.tag, target.repository, target.tag
