"""Where a bump can be, and how it can end. `bot/pipeline.py` puts the stages in order."""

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
    BUILD = "build"
    SMOKE = "smoke"
    CHANGELOG = "changelog"
    SWEEP = "full-sweep"
    VERIFIED = "verified"
    READY = "ready"
    BISECT = "bisect"


class Planned(Value):
    """A stage that a bump goes through, and the heading under which reports list it."""

    stage: Stage
    group: str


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


class Awaits(StrEnum):
    """What a bump is waiting for."""

    PERSON = "person"
    GITHUB = "github"
    """To show a push, or to list a run."""
    RESULTS = "results"
    SERVICE = "service"
    RUNNER = "runner"
    RUN = "run"
    RERUN = "rerun"
    """The end of the pause before a rerun."""
    CANCELLATION = "cancellation"
    CAPACITY = "capacity"
    SLOT = "slot"
    CLUSTER = "cluster"
    """The end of a pause on a cluster that keeps failing."""
    NEXT_DAY = "next-day"
