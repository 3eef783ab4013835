"""What preflight found, as it is stored with a bump."""

from collections.abc import Sequence
from functools import reduce
from typing import Literal

from klaud.known.engines import title_of
from klaud.messages import Message, say
from klaud.values import Value

Change = Literal["unchanged", "deprecated-alias", "renamed", "removed", "choice-removed", "unknown"]


class Item(Value):
    """A flag, a variable or an entry point as an engine receives it."""

    name: str
    """A flag with its dashes and any keys, a variable, or a module."""
    value: str | None = None
    bare: bool = False
    """Known to be passed with no value. Otherwise a value of None is one that klaud cannot see."""
    computed: bool = False
    """A script works out the value, or parts of a JSON value."""

    @classmethod
    def parse(cls, text: str) -> "Item":
        name, equals, value = text.partition("=")
        return cls(name=name, value=value if equals else None)

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("-")

    @property
    def is_module(self) -> bool:
        return "." in self.name and not self.is_flag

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
    reassigned: bool = False
    """It is a short flag that the engine still takes, as another flag."""
    is_summary: bool = False
    """It stands for all the keys of a JSON value, and its note explains each."""

    files: tuple[str, ...] = ()
    line: int = 0
    """In the first of the files."""
    fixed: bool = False
    blocks: bool = False
    """Fatal, not fixed, and sure to reach the engine."""

    @property
    def needs_attention(self) -> bool:
        return self.change != "unchanged" or self.note is not None

    @property
    def is_prominent(self) -> bool:
        """Whether a report shows it unfolded."""
        return self.fatal or self.fixed

    @property
    def where(self) -> str:
        """The first place that sets it, as `file:line`."""
        return "".join(self.files[:1]) + (f":{self.line}" if self.line else "")

    @property
    def sentence(self) -> Message:
        """The item and its explanation. One that a person must change also says where it is."""
        is_open = self.fatal and not self.fixed and self.files
        name = f"{self.item} ({self.where})" if is_open else self.item
        return say("preflight.item", item=name, why=self.explanation)

    @property
    def explanation(self) -> Message:
        """What it means for the recipe, and what klaud did about it."""
        if self.note and (self.reassigned or self.is_summary):
            return self.note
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
        return joined(said) if said else say("preflight.accepted")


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
    """How many distinct flags, keys and variables the source gave an answer for."""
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
    def stop(self) -> Message | None:
        """Why the bump should not reach a GPU, if the engine is sure to refuse something."""
        first = next((item for item in self.items if item.blocks), None)
        if not first:
            return None
        return say("preflight.stopped", item=first.item, file=first.where, why=first.explanation)

    @property
    def was_checked(self) -> bool:
        return bool(self.new and self.checked)

    @property
    def headline(self) -> list[Message]:
        """The verdict, what was not checked, and the companion."""
        said = []
        if self.new and self.checked:
            unknown = sum(item.change == "unknown" for item in self.items)
            fixed, fatal = sum(item.fixed for item in self.items), len(self.fatal)
            warnings = len(self.items) - fixed - fatal - unknown
            counts = {"fixed": fixed, "fatal": fatal, "warnings": warnings}
            found = [say(f"preflight.count-{kind}", count=n) for kind, n in counts.items() if n]
            version = f"{title_of(self.engine)} {self.new if '.' in self.new else self.new[:12]}"
            said.append(say("preflight.checked", count=self.checked, new=version))
            said += found or [say("preflight.clean")]
            said += [say("preflight.unknown", count=unknown)] if unknown else []
        elif self.new:
            said.append(say("preflight.nothing-known"))
        return [*said, *self.notes, *([self.companion.note] if self.companion else [])]

    @property
    def verdict(self) -> Message:
        return joined(self.headline)

    @property
    def summary(self) -> list[Message]:
        """One line for each thing found."""
        return [*self.headline, *(item.sentence for item in self.items)]


def gravity(finding: Finding) -> tuple[bool, ...]:
    """Return a key that sorts the most serious finding first."""
    is_mild = finding.change in ("deprecated-alias", "unknown")
    rest = (finding.fixed, not finding.needs_attention, is_mild, finding.change != "unknown")
    return not finding.blocks, not finding.fatal, *rest


def merged(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Return one finding for each flag and result, with the most serious first."""
    found: dict[tuple[object, ...], Finding] = {}
    for finding in sorted(findings, key=gravity):
        if finding.change != "choice-removed" and not _is_odd_value(finding):
            finding = _without_value(finding)
        key = (finding.item, finding.change, finding.fixed, str(finding.note), finding.fatal)
        first = found.setdefault(key, finding)
        found[key] = first.but(files=tuple(dict.fromkeys(first.files + finding.files)))
    return tuple(found.values())


def _is_odd_value(finding: Finding) -> bool:
    """Whether the doubt may be about a flag's value. A variable's value can be a secret."""
    return finding.change == "unknown" and finding.item.startswith("-")


def _without_value(finding: Finding) -> Finding:
    name, _, value = finding.item.partition("=")
    fix = finding.fix and tuple(
        one.but(value=None) if one.value == value else one for one in finding.fix
    )
    return finding.but(item=name, fix=fix)


def joined(sentences: Sequence[Message]) -> Message:
    return reduce(
        lambda first, second: say("preflight.both", first=first, second=second), sentences
    )
