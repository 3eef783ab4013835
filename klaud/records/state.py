"""Everything live on the state branch, as one pass has read it."""

from dataclasses import dataclass, field

from klaud.records.bump import Bump, slug
from klaud.records.ledger import Ledger

BRANCH = "klaud/state"
LIVE = "live"
LEDGER = f"{LIVE}/ledger.json"


@dataclass
class State:
    bumps: list[Bump] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Why each such record could not be opened, by path."""
    exists: bool = True
    """Whether there is a state branch."""

    @property
    def has_ledger(self) -> bool:
        """Tell whether the ledger could be opened. If not, `ledger` is an empty one."""
        return LEDGER not in self.unreadable

    def is_busy(self, family: str) -> bool:
        live = any(family in bump.family.names for bump in self.bumps)
        return live or path_of(family) in self.unreadable


def path_of(family: str) -> str:
    """Return the path of a family's record. Creating that file claims the family."""
    return f"{LIVE}/bump-{slug(family)}.json"
