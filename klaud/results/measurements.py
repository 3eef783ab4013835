"""What a run measured, as read from its files, and the baseline that is stored of the old image."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from klaud.messages import Message
from klaud.recipes.family import Identity
from klaud.values import Value

Cause = Literal["expired", "damaged", "unreadable", "unknown"]
"""Why a file gave no rows. `unknown` is a sound file of no format that klaud reads."""


class Metric(Value):
    name: str
    title: Message
    heading: Message
    """The heading of its column, with the unit."""
    unit: str = ""
    better: Literal["higher", "lower"]
    role: Literal["gated", "shown", "hidden"] = "gated"
    """Whether it has the default limits, is only shown, or is shown once config sets a limit."""


@dataclass(frozen=True)
class Upload:
    """The artifact or file that a row came from."""

    order: int = 0
    aggregate: bool = False
    """Whether it collects other uploads' rows, and so counts only where those are missing."""
    file: str = ""
    artifact: str = ""


@dataclass(frozen=True, kw_only=True)
class Reading:
    identity: Identity
    image: str | None = None
    commit: str | None = None
    fingerprint: str | None = None
    upload: Upload = field(default=Upload(), compare=False)
    settings: dict[str, str] = field(default_factory=dict, compare=False)
    """Whatever else may tell it from another row at the same point."""
    date: str = ""
    run: str = ""
    """The URL of the run that produced it, where the row says."""

    @property
    def workload(self) -> str:
        return self.identity.get("workload", "")


@dataclass(frozen=True, kw_only=True)
class Measurement(Reading):
    metrics: dict[str, float | None]
    """Those that the row states. None where it states NaN, zero or no number."""
    dataset: str | None = None
    version: str | None = None
    """The engine's, where the row states it."""
    errors: int = 0
    requests: int = 0
    """How many were sent, the failed ones included. Zero if the row does not say."""
    completed: int = 0

    @property
    def failed_percent(self) -> float | None:
        return min(round(self.errors / self.requests * 100, 3), 100) if self.requests else None


@dataclass(frozen=True, kw_only=True)
class Score(Reading):
    task: str
    score: float | None
    stderr: float | None = None


@dataclass(frozen=True)
class Manifest:
    """What a sweep says it set out to run."""

    head: str | None
    fingerprints: frozenset[str]
    evals: tuple[tuple[Identity, ...], ...]
    """Each planned eval, as the points that it may run at."""


@dataclass
class Results:
    measurements: list[Measurement] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)
    """Files and rows that could not be read."""
    causes: set[Cause] = field(default_factory=set)
    """The kinds of those problems."""
    manifest: Manifest | None = None
    unmatched: list[str] = field(default_factory=list)
    """The names of the run's artifacts, if none of them is taken to hold results."""
    has_others: bool = False
    """Whether some rows name another family."""
    with_logs: set[str] = field(default_factory=set)
    """The artifacts that hold logs beside their results."""
    reran: bool = False
    """Whether a later upload replaces an earlier one, rather than contradicting it."""

    def report(self, problem: Message, cause: Cause = "unreadable") -> None:
        self.problems.append(problem)
        self.causes.add(cause)

    def assume_image(self, image: str) -> None:
        """Takes the rows that name no image to be `image`'s."""
        self.measurements = [replace(row, image=row.image or image) for row in self.measurements]
        self.scores = [replace(row, image=row.image or image) for row in self.scores]


R = TypeVar("R", bound=Reading)


def counted(rows: Sequence[R], expected: int, reran: bool, alike: int = 1) -> list[R]:
    """Of one point's rows, those that count. More than `expected` contradict each other.

    `expected` is above one where a config lists a point several times. At most `alike` of those
    share one recipe.
    """
    own = [row for row in rows if not row.upload.aggregate] or rows
    kept: list[R] = []
    for row in sorted(own, key=lambda row: -row.upload.order):
        newer = [k for k in kept if k.upload.order > row.upload.order]
        same_recipe = sum(k.fingerprint == row.fingerprint for k in newer if row.fingerprint)
        replaced = reran and (len(newer) >= expected or same_recipe >= alike)
        copy = any(k == row and k.upload != row.upload for k in kept)
        if not replaced and not (len(kept) >= expected and copy):
            kept.append(row)
        if len(kept) > expected:
            break
    return kept[::-1]


def short(key: str) -> str:
    """A short hash of a point's key, which is stored in place of it."""
    return hashlib.sha256(key.encode()).hexdigest()[:12]


class Reference(Value):
    """The old image's numbers at one point."""

    id: str
    label: str
    metrics: dict[str, float]
    dataset: str | None = None
    failed_percent: float = 0
    completed: int = 0
    """How many requests completed, if the row does not say how many were sent."""


class ReferenceScore(Value):
    id: str
    label: str
    task: str
    workload: str = ""
    score: float | None
    """None if the published rows disagree or hold no score."""
    stderr: float | None


class Remark(Value):
    """One reason, and the points that it applies to."""

    reason: Message
    points: tuple[str, ...]
    about_baseline: bool = False
    """Whether a control would make the reason moot."""


def remarks(
    pairs: Sequence[tuple[str, Message]], about_baseline: bool = False
) -> tuple[Remark, ...]:
    """Groups (point, reason) pairs by reason."""
    grouped: dict[str, tuple[Message, list[str]]] = {}
    for point, reason in pairs:
        grouped.setdefault(repr(reason), (reason, []))[1].append(point)
    return tuple(
        Remark(reason=why, points=tuple(points), about_baseline=about_baseline)
        for why, points in grouped.values()
    )


class Baseline(Value):
    """The old image's numbers. They are stored once, before any GPU work."""

    image: str
    date: str | None = None
    runs: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    columns: tuple[Metric, ...] = ()
    measurements: tuple[Reference, ...] = ()
    scores: tuple[ReferenceScore, ...] = ()
    misses: tuple[Remark, ...] = ()
    """Why some points have no numbers."""
    retired: tuple[str, ...] = ()
    """Points that the old image ran, and that the family no longer has."""
    image_assumed: bool = False
    """Its rows name no image, and nothing else shows that they are the old image's."""
    note: Message | None = None
    """Why there are no numbers at all, if the source could not give any."""
    members: dict[str, "Baseline"] = {}
    """For a group, each family's own."""

    def age(self, now: datetime) -> timedelta | None:
        """How many whole days ago it was measured. None if the rows gave no date."""
        try:
            return max(now.date() - datetime.fromisoformat(self.date or "").date(), timedelta())
        except ValueError:
            return None
