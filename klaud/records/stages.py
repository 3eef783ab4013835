"""Where a bump can be, and how it can end."""

from datetime import datetime
from enum import StrEnum

from klaud.values import Value


class Stage(StrEnum):
    SELECTED = "selected"
    PINNED = "image-pinned"
    PREFLIGHT = "preflight"
    CHECKED = "edits-checked"
    BASELINE = "baseline-frozen"
    CAPACITY = "capacity"
    OPENED = "pr-opened"
    SMOKE = "smoke"
    CHANGELOG = "changelog"
    SWEEP = "full-sweep"
    VERIFIED = "verified"
    READY = "ready"


ORDER = tuple(Stage)
GROUPS = {"gates": ORDER[:6], "smoke": ORDER[6:8], "sweep": ORDER[8:]}


class Visit(Value):
    """One stay in a stage. A repair visits smoke again."""

    stage: Stage
    began: datetime
    ended: datetime | None = None
    facts: dict[str, str] = {}


class Outcome(StrEnum):
    VALIDATED = "validated"
    MERGED = "merged"
    REGRESSED = "regressed"
    HANDED_OFF = "handed-off"
    INCOMPATIBLE = "incompatible"
    REPAIRS_EXHAUSTED = "repairs-exhausted"
    INCONCLUSIVE = "inconclusive"
    INFRA_FAILED = "infra-failed"
    NO_CAPACITY = "no-capacity"
    BLOCKED = "blocked"
    CLOSED = "closed-by-maintainer"
    SUPERSEDED = "superseded"


AWAITS_MAINTAINER = frozenset({Outcome.VALIDATED, Outcome.REGRESSED})
FAULT_OF_BUMP = frozenset({Outcome.INCOMPATIBLE, Outcome.REPAIRS_EXHAUSTED, Outcome.INCONCLUSIVE})
FAULT_OF_INFRA = frozenset({Outcome.INFRA_FAILED, Outcome.NO_CAPACITY, Outcome.BLOCKED})
