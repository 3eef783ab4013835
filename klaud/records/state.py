"""Everything live on the state branch, as one pass has read it."""

from dataclasses import dataclass, field

from klaud.records.bump import Bump, slug
from klaud.records.ledger import Ledger

LIVE = "live"
LEDGER = f"{LIVE}/ledger.json"


@dataclass
class State:
    candidates: list[Bump] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Why each such record could not be opened, by path."""
    exists: bool = True
    """Whether there is a state branch."""

    @property
    def has_ledger(self) -> bool:
        """False if it could not be opened, and `ledger` only stands in for it."""
        return LEDGER not in self.unreadable

    def is_busy(self, family: str) -> bool:
        live = any(family in candidate.family.names for candidate in self.candidates)
        return live or path_of(family) in self.unreadable


def path_of(family: str) -> str:
    """One path per family: creating the file is the claim on it."""
    return f"{LIVE}/bump-{slug(family)}.json"
