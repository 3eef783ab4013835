"""A line that a rule matched, and how much it says about the cause."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from klaud.config.triage import Rule
from klaud.triage.read.lines import Line
from klaud.triage.rules.terms import Trait

# Errors this many lines apart are separate events.
BURST_GAP = 80
DAY = 86_400


class Strength(IntEnum):
    NONE = 0
    """A symptom, or only a warning."""
    VAGUE = 1
    """Says that something failed, but not why: "Execution failed for task"."""
    EXCEPTION = 2
    """An exception or a crash that no more specific rule knows."""
    CONSEQUENCE = 3
    """A known error that an earlier outage can also cause, such as a missing package."""
    SPECIFIC = 4
    """A known cause."""


STRENGTH_OF_ROLE = {
    "cause": Strength.SPECIFIC,
    "hint": Strength.SPECIFIC,
    "test": Strength.SPECIFIC,
    "report": Strength.SPECIFIC,
    "consequence": Strength.CONSEQUENCE,
    "exception": Strength.EXCEPTION,
    "symptom": Strength.NONE,
    "shutdown": Strength.NONE,
}


@dataclass(slots=True, eq=False)
class Hit:
    rule: Rule
    file: str
    line: Line
    category: str
    """The rule's category, or for a failed request that of the service that was asked."""
    chain: int = 0
    """A number that an error shares with those that it wraps or that wrap it."""
    is_warning: bool = False
    """The program logged it as a warning, or was about to try again."""

    @property
    def strength(self) -> Strength:
        if self.is_warning:
            return Strength.NONE
        return STRENGTH_OF_ROLE.get(self.rule.role, Strength.VAGUE)

    @property
    def is_infra(self) -> bool:
        return self.rule.verdict == "infra"

    @property
    def is_symptom(self) -> bool:
        return self.rule.role in ("symptom", "shutdown")

    @property
    def is_specific_code(self) -> bool:
        return self.strength is Strength.SPECIFIC and not self.is_infra

    def has(self, trait: Trait) -> bool:
        return trait.of(self.rule)

    def named_in(self, names: Sequence[str]) -> bool:
        return self.rule.id in names or self.rule.category in names

    def lines_after(self, earlier: "Hit") -> int:
        return self.line.number - earlier.line.number

    def seconds_after(self, other: "Hit") -> int:
        """Negative if this came first, and 0 if unknown. Only the time of day is compared."""
        ours, theirs = self.line.second, other.line.second
        if ours is None or theirs is None:
            return 0
        return (ours - theirs + DAY // 2) % DAY - DAY // 2


@dataclass
class Burst:
    """Errors that came close together."""

    end: int
    hits: list[Hit] = field(default_factory=list)
    kept: Counter[str] = field(default_factory=Counter)
    """How many hits of each rule it holds."""
    seen: Counter[str] = field(default_factory=Counter)
    """How many lines each rule matched, including those that turned out to be symptoms."""
    shutting_down: bool = False


@dataclass
class Report:
    """A test runner's account of one failed test."""

    name: str
    title: Hit
    error: Hit | None = None
    infra: Hit | None = None
