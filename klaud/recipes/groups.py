"""Groups: families that move in one pull request.

A group is itself a `Family` that has `members`. It has all their points and recipes, so whatever
plans, repairs or runs a family does the same for a group.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from posixpath import basename

from klaud.config.settings import Settings
from klaud.images.reference import Image
from klaud.known.engines import ENGINES
from klaud.recipes.family import MEMBER, Family, Point, name_from


def can_group(settings: Settings) -> bool:
    """Whether every workflow that klaud dispatches can be asked for several families."""
    dispatched = [
        *([settings.build] if settings.build else []),
        *([settings.smoke] if settings.smoke.enabled else []),
        *([settings.sweep] if settings.sweep.trigger == "dispatch" else []),
    ]
    sent = [" ".join(how.inputs.values()) for how in dispatched]
    return not any(
        "{family}" in one or ("{file}" in one and "{families}" not in one) for one in sent
    )


class Links:
    """Which families belong together. All in a group have one tag, and move to one tag."""

    def __init__(self, families: Iterable[Family], *, same_move: bool = False) -> None:
        self._same_move = same_move
        self._order: dict[str, int] = {}
        self._users: dict[Hashable, list[Family]] = defaultdict(list)
        for index, family in enumerate(families):
            self._order[family.name] = index
            for link in self._of(family):
                self._users[link].append(family)

    def related(self, family: Family) -> list[Family]:
        """Return the others that share a pin, a recipe or a deployment with it, directly or not.

        With `same_move`, so do those that have the same image.
        """
        found, pending, followed = {family.name: family}, [family], set[Hashable]()
        while pending:
            for link in set(self._of(pending.pop())) - followed:
                followed.add(link)
                new = {one.name: one for one in self._users[link] if one.name not in found}
                found |= new
                pending += new.values()
        return sorted(list(found.values())[1:], key=lambda one: self._order[one.name])

    def _of(self, family: Family) -> Iterator[Hashable]:
        if image := Image.find(family.image):
            shared = (*family.shared_recipes, *family.shared_values, family.deployment)
            yield from ((image.tag, name) for name in shared if name)
            if self._same_move:
                yield image.tag, image.repository, "image"


def grouped(members: Sequence[Family], everyone: Iterable[Family], name: str = "") -> Family:
    """Return the group. It owns the recipes and pins that no family outside it uses."""
    names = {member.name for member in members}
    outside = {
        shared
        for family in everyone
        if family.name not in names
        for shared in (*family.shared_recipes, *family.shared_values)
    }
    owning = [
        member.but(
            recipes=(*member.recipes, *(p for p in member.shared_recipes if p not in outside)),
            shared_recipes=tuple(path for path in member.shared_recipes if path in outside),
            shared_values=tuple(place for place in member.shared_values if place in outside),
        )
        for member in members
    ]
    return combined(owning, name)


def combined(members: Sequence[Family], name: str = "") -> Family:
    """Return one family that has the points and recipes of all these, and their engine's image."""
    first = next((one for one in members if one.engine in ENGINES), members[0])
    hardware = {member.hardware for member in members}

    def every(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one for member in members for one in getattr(member, field)))

    return Family(
        name=name or _name(first, members),
        file=first.file,
        entry=first.entry,
        image=first.image,
        engine=first.engine,
        hardware=first.hardware if len(hardware) == 1 else "",
        architecture=first.architecture,
        clusters=every("clusters"),
        points=tuple(in_group(member, point) for member in members for point in member.points),
        recipes=every("recipes"),
        shared_recipes=every("shared_recipes"),
        external_recipes=every("external_recipes"),
        shared_values=every("shared_values"),
        members=tuple(members),
    )


def in_group(member: Family, point: Point) -> Point:
    """Return the point as its group lists it, where another member may have the very same one."""
    identity = {MEMBER: member.name, **point.identity}
    return point.but(identity=identity, label=f"{member.name} {point.label}")


def points_of(member: Family, points: Iterable[Point]) -> tuple[Point, ...]:
    """Return the member's own points that are among these points of its group."""
    keys = {point.key for point in points}
    return tuple(point for point in member.points if in_group(member, point).key in keys)


def target_of(member: Family, group: Family, target: Image) -> Image:
    """Return the member's new image. One that has another image than its group keeps its name."""
    own, main = Image.find(member.image), Image.find(group.image)
    return own.with_tag(target.tag) if own and main and not own.same_name(main) else target


def as_now(family: Family, current: Mapping[str, Family]) -> Family | None:
    """Return a family as `current` defines it, or None if it is gone or has another image.

    A group is returned without the members of which that is true.
    """
    same = [
        now
        for one in family.members or [family]
        if (now := current.get(one.name)) and now.image == one.image
    ]
    if not same or not family.members:
        return next(iter(same), None)
    group = grouped(same, current.values(), family.name)
    # The bump's target was chosen for the group's image, so some member must still have it.
    return group if Image.parse(group.image).same_name(Image.parse(family.image)) else None


def without(
    group: Family, names: Collection[str], current: Mapping[str, Family]
) -> tuple[Family | None, Family]:
    """Return the group that goes on without these members, if any does, and those that leave.

    A member that shares a pin or a recipe with one that leaves goes with it.
    """
    plain = [current.get(member.name, member) for member in group.members]
    links = Links(one.but(deployment="") for one in plain)
    bound = (other for one in plain if one.name in names for other in links.related(one))
    leaving = {*names, *(other.name for other in bound)}
    staying = tuple(one for one in group.members if one.name not in leaving)
    rest = as_now(group.but(members=staying), current) if staying else None
    return rest, group.but(members=tuple(one for one in group.members if one.name in leaving))


def _name(first: Family, members: Sequence[Family]) -> str:
    """Name a group after its image, and not after its members, since some may leave."""
    names = " ".join(sorted(member.name for member in members))
    image = name_from(basename(Image.parse(first.image).repository))
    return f"{image}-group-{hashlib.sha256(names.encode()).hexdigest()[:4]}"
