"""What preflight found, as it is stored with a bump."""

from functools import reduce
from typing import Literal

from klaud.messages import Message, say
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

    @property
    def explanation(self) -> Message:
        """What it means for the recipe, and what klaud did about it."""
        said = []
        if self.fixed:
            fix = " ".join(map(str, self.fix or ()))
            said.append(say("preflight.changed", fix=fix) if fix else say("preflight.dropped"))
        elif self.fatal:
            said.append(say("preflight.fatal"))
        elif self.change in ("renamed", "removed"):
            said.append(say("preflight.ignored"))
        elif self.change == "deprecated-alias":
            said.append(say("preflight.deprecated"))
        if self.replacement and not self.fixed:
            said.append(say("preflight.use", replacement=self.replacement))
        said += [self.note] if self.note else []
        if self.quote and not self.replacement:
            said.append(say("preflight.quote", quote=self.quote))
        return reduce(_both, said) if said else say("preflight.accepted")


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

    @property
    def headline(self) -> list[Message]:
        """The verdict, what was not checked, and the companion."""
        said = []
        if self.new:
            fixed = sum(item.fixed for item in self.items)
            fatal = len(self.fatal)
            counts = {"fixed": fixed, "fatal": fatal, "warnings": len(self.items) - fixed - fatal}
            said.append(say("preflight.checked", count=self.checked, new=self.new[:12]))
            said.append(say("preflight.counts", **counts) if self.items else say("preflight.clean"))
        return [*said, *self.notes, *([self.companion.note] if self.companion else [])]

    @property
    def verdict(self) -> Message:
        return reduce(_both, self.headline)

    @property
    def summary(self) -> list[Message]:
        """One line for each thing found."""
        items = [say("preflight.item", item=one.item, why=one.explanation) for one in self.items]
        return self.headline + items


def _both(first: Message, second: Message) -> Message:
    return say("preflight.both", first=first, second=second)
