"""What the bot gives this package, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from functools import cached_property

from klaud.config.settings import Settings
from klaud.engines.advisor import Advisor
from klaud.messages import Message
from klaud.recipes.family import Point
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.records.lessons import Lessons
from klaud.remedies.diagnosis import Recipes
from klaud.triage.failure import Failure


@dataclass(frozen=True)
class Situation:
    """A bump, and everything that its repairs are chosen from."""

    bump: Bump
    settings: Settings
    lessons: Lessons
    layout: Layout
    files: Files
    """The family's files without the bump's edits."""
    engine: Advisor
    """Reads the source of the bump's engine."""
    now: datetime

    @property
    def fresh_lessons(self) -> Lessons:
        """The lessons without the repairs that have lapsed."""
        return self.lessons.since(self.now - self.settings.repair.lesson_life)

    @cached_property
    def recipes(self) -> Recipes:
        """The files with the bump's edits. Raises EditRefused if those no longer apply."""
        return Recipes.of(self.bump, self.layout, self.files)


@dataclass(frozen=True)
class FailedRun:
    failures: Sequence[Failure]
    """Those to repair: each has repeated, or the commit explains it."""
    points: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    """The points of each failed job, by the job's name, where the name tells them."""
    passed: Sequence[Point] = ()
    """The points that have passed on this image."""


@dataclass(frozen=True)
class Repaired:
    bump: Bump
    """With the repair's edits and target. The caller starts the attempt that tests it."""
    repair: Repair


class Why(Enum):
    BUDGET_SPENT = auto()
    BASE_CHANGED = auto()
    """The bump's edits no longer apply to the files."""
    SOURCE_DOWN = auto()
    """The engine's source, which may name the repair, cannot be read just now."""
    MODEL_BLAMES_INFRA = auto()
    ONLY_MODEL_BLAMES_IMAGE = auto()
    """A model's word alone never makes an image incompatible."""
    NO_REMEDY = auto()


@dataclass(frozen=True)
class NoRepair:
    bump: Bump
    """With the refused repairs and the model's answers noted on its attempt."""
    why: Why
    detail: Message | str = ""
    """The error, for BASE_CHANGED and SOURCE_DOWN."""


def with_refusal(bump: Bump, reason: Message) -> Bump:
    """Note on the current attempt why a repair was not made, unless it is noted already."""
    refused = bump.attempt.refused
    return bump if reason in refused else bump.with_attempt(refused=(*refused, reason))
