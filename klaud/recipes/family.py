"""A family: one entry of the benchmark config, with everything klaud needs to know of it."""

from collections.abc import Iterable
from typing import Literal

from klaud.recipes.yamltext import KeyPath
from klaud.values import Value

Identity = dict[str, str]


def key_of(identity: Identity) -> str:
    """What a point and its results have in common, as one comparable string."""
    return " ".join(f"{name}={value}" for name, value in sorted(identity.items()))


class Point(Value):
    """One measurement that a full sweep makes."""

    identity: Identity
    label: str
    concurrency: int
    nodes: int = 1
    recipe: str | None = None

    @property
    def key(self) -> str:
        return key_of(self.identity)

    @property
    def shape(self) -> str:
        """The deployment: the same for points that differ only in concurrency."""
        return key_of({name: value for name, value in self.identity.items() if name != "conc"})


class Family(Value):
    name: str
    file: str
    image: str
    engine: str
    hardware: str = ""
    architecture: str = "amd64"
    clusters: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()
    recipes: tuple[str, ...] = ()
    """Files that only this family uses, and that klaud may therefore edit."""
    shared_recipes: tuple[str, ...] = ()
    external_recipes: tuple[str, ...] = ()

    @property
    def smoke_points(self) -> tuple[Point, ...]:
        return lowest_per_shape(self.points)


def lowest_per_shape(points: Iterable[Point]) -> tuple[Point, ...]:
    lowest: dict[str, Point] = {}
    for point in points:
        if point.shape not in lowest or point.concurrency < lowest[point.shape].concurrency:
            lowest[point.shape] = point
    return tuple(lowest.values())


class Setting(Value):
    """One flag or variable that a recipe gives its engine."""

    file: str
    section: KeyPath
    """The mapping that holds it. Empty in a shell script."""
    role: str
    """`prefill`, `decode` or `agg`."""
    kind: Literal["flag", "variable"]
    name: str
    """As the recipe spells it, without leading dashes."""
    value: str | None
