"""What preflight found, as it is stored with a bump."""

from typing import Literal

from klaud.messages import Message
from klaud.values import Value

Change = Literal["unchanged", "deprecated-alias", "renamed", "removed", "choice-removed", "unknown"]


class Item(Value):
    """A flag or variable as an engine receives it."""

    name: str
    """A flag with its dashes, or a variable."""
    value: str | None = None
    bare: bool = False
    """Known to be passed with no value. Otherwise a value of None is one that klaud cannot see."""

    @classmethod
    def parse(cls, text: str) -> "Item":
        name, equals, value = text.partition("=")
        return cls(name=name, value=value if equals else None)

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("-")

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value}"


class Finding(Value):
    """What happens to one item in the new engine."""

    item: str
    change: Change
    replacement: str | None = None
    """What the source says to use: flags, a variable, or for `choice-removed` a value."""
    fatal: bool = False
    """The engine would not start."""
    fix: tuple[Item, ...] | None = None
    """What to pass instead with the same meaning. Empty to drop it; None if nothing is safe."""
    note: Message | None = None
    quote: str = ""
    """The source's own words."""
    link: str | None = None
    """The line of upstream source that says so."""

    files: tuple[str, ...] = ()
    fixed: bool = False
    blocks: bool = False
    """Fatal, not fixed, and sure to reach the engine."""


class CompanionMove(Value):
    """What became of a package that must match the engine."""

    name: str
    old: tuple[str, ...]
    new: str | None = None
    """None if the pin stays."""
    note: Message
    warning: bool = False


class Findings(Value):
    engine: str
    old: str | None = None
    new: str | None = None
    """The versions or commits that were read. None for one that could not be."""
    source_url: str | None = None
    range_url: str | None = None
    checked: int = 0
    """How many distinct settings were looked up."""
    items: tuple[Finding, ...] = ()
    """Those worth a maintainer's attention."""
    companion: CompanionMove | None = None
    notes: tuple[Message, ...] = ()
    """What was not checked, and why."""

    @property
    def fatal(self) -> tuple[Finding, ...]:
        """What the engine would still refuse after preflight's edits."""
        return tuple(item for item in self.items if item.fatal and not item.fixed)
