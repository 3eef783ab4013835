"""A family: one entry of the benchmark config, with everything klaud needs to know of it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Literal

from pydantic import ValidationError

from klaud.recipes.yamlread import KeyPath
from klaud.values import Value

Identity = dict[str, str]
MEMBER = "family"
"""The field that says whose a group's point is."""
MOST_POINTS = 10_000
PLAIN_NAME = re.compile(r"\w[\w.+/:@=,-]{0,199}")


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
    variant: str = ""
    """Which of the recipe's variants it runs."""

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
    entry: KeyPath = ()
    """Where in that file it is."""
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
    """Files that the config names and the repository lacks."""
    shared_values: tuple[str, ...] = ()
    """The anchors and variables from which other families take their image too."""
    deployment: str = ""
    """Names the deployment that it is one image of, where that has several."""
    ignored: bool = False
    """A `# klaud: ignore` comment holds its pin back."""
    repeated: bool = False
    """Its key is written twice, and only the last entry counts."""
    problem: str = ""
    """Why the entry could not be read. One odd entry must not stop every other family."""
    members: tuple["Family", ...] = ()
    """The families that it stands for, if it is a group."""

    @property
    def names(self) -> tuple[str, ...]:
        """The names by which the config knows it: its members', or its own."""
        return tuple(member.name for member in self.members) or (self.name,)

    @property
    def lead(self) -> "Family":
        """The member whose image the group goes by. A request for the group is stored for it."""
        return next((member for member in self.members if member.image == self.image), self)

    def members_with(self, points: Iterable[Point]) -> list["Family"]:
        names = {point.identity.get(MEMBER) for point in points}
        return [member for member in self.members if member.name in names]

    @property
    def smoke_points(self) -> tuple[Point, ...]:
        return lowest_per_shape(self.points)


def unreadable(name: str, file: str, image: object, error: Exception) -> Family:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        problem = f"{first['loc'][0]}: {first['msg']}"
    else:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)
    written = image if isinstance(image, str) else ""
    return Family(name=name, file=file, image=written, engine="", problem=problem)


def require_plain_name(name: str, *, spaces: bool) -> None:
    """Raise ValueError for a name that is unsafe in a command, a changelog or a branch."""
    if not PLAIN_NAME.fullmatch(name.replace(" ", "-") if spaces else name):
        allowed = "letters, digits" + ", spaces" * spaces
        raise ValueError(f"its name may have only {allowed} and . _ - + / : @ = , so rename it")


def name_from(path: str) -> str:
    """Return a family's name for a file or folder: its path without the suffix."""
    bare = re.sub(r"(?<=[^/.])\.(ya?ml|json|sh|bash|slurm|sbatch)$|/$", "", path)
    return re.sub(r"[^\w.+/-]", "-", bare.removeprefix(".github/"))[-150:].lstrip("./+-")


def by_ownership(families: Sequence[Family], exists: Callable[[str], bool]) -> dict[str, Family]:
    """Sorts each family's recipes into its own, the shared and the external."""
    users = Counter(path for family in families for path in family.recipes)
    absent = {path for path in users if not exists(path)}
    found: dict[str, Family] = {}
    for family in families:
        if other := found.get(family.name):
            problem = f"the name is used twice, in {other.file} and {family.file}"
            found[family.name] = other.but(problem=problem)
            continue
        present = [path for path in family.recipes if path not in absent]
        own = tuple(path for path in present if users[path] == 1)
        found[family.name] = (
            family
            if own == family.recipes
            else family.but(
                recipes=own,
                shared_recipes=tuple(path for path in present if users[path] > 1),
                external_recipes=tuple(path for path in family.recipes if path in absent),
            )
        )
    return found


def limited(points: Iterable[Point]) -> tuple[Point, ...]:
    found = tuple(islice(points, MOST_POINTS + 1))
    if len(found) > MOST_POINTS:
        raise ValueError(f"it has more than {MOST_POINTS:,} points")
    return found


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
    """The mapping that holds it; in a script, the command or the list of words that does."""
    role: str
    """`prefill`, `decode` or `agg`."""
    kind: Literal["flag", "variable"]
    name: str
    """As the recipe spells it, without leading dashes."""
    value: str | None
    """None for a bare flag, JSON for a list or a mapping."""
    line: int = 0
    item: int | None = None
    """Which of its values this is, when each variant or branch gives it another."""
    omitted: bool = False
    """A flag that is false or null, which the launcher leaves out."""
    computed: bool = False
    """The script works the value out as it runs."""
    conditional: bool = False
    """It is written in a branch of a script, so it may never reach the engine."""
    listed: bool = False
    """YAML has it in a list or in a command's text, not as a key."""
    dashes: str = ""
    """What its key has before the name, where a YAML file spells flags as `--name`."""
    scope: KeyPath = ()
    """The family's own part of the file, if other families have the rest."""

    @property
    def path(self) -> KeyPath:
        return (*self.section, self.dashes + self.name)

    @property
    def is_verbatim(self) -> bool:
        """Whether the engine gets it as written, and no launcher turns a key into a flag."""
        return self.listed or is_script(self.file)

    def sibling(self, section: KeyPath, kind: Literal["flag", "variable"], name: str) -> "Setting":
        """Return a new setting, with no value yet, for the same worker."""
        place = {"file": self.file, "role": self.role, "scope": self.scope}
        new = Setting(**place, section=section, kind=kind, name=name, value=None)
        return new.but(dashes=self.dashes if kind == self.kind else "", listed=self.listed)


class Companion(Value):
    """A package that a recipe installs beside the engine, and that must suit its version."""

    package: str
    file: str
    path: KeyPath
    line: int
    form: str
    """The key that pins it, such as `wheel` or `hash`."""
    value: str
    movable: bool


def is_script(file: str) -> bool:
    return file.endswith((".sh", ".bash", ".slurm", ".sbatch"))
