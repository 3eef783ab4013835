"""What a run must show, and the tally of where it falls short."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from klaud.github.actions import Job
from klaud.images.reference import same_image
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.results.format import Format
from klaud.results.measurements import (
    Manifest,
    Measurement,
    Reading,
)


@dataclass(frozen=True)
class Expected:
    """What a run must show."""

    points: Sequence[Point]
    """The family's, which give labels and tell its evals from others."""
    demanded: Sequence[Point]
    image: str | None = None
    head: str | None = None
    jobs: Sequence[Job] = ()
    full: bool = True
    """A full sweep must have its evals, and only it can regress."""
    now: datetime | None = None
    """Gives the baseline's age."""

    def foreign(self, found: Reading, manifest: Manifest | None, form: Format) -> Message | None:
        """Why this is not a result of the commit and image under test."""
        image, head = self.image, self.head
        if image and found.image and not same_image(found.image, image):
            return say("results.other-image", image=found.image)
        # The commit under test pins the image, so its run's rows need not name it.
        must_name = isinstance(found, Measurement) and (form.names_image or not head)
        if image and not found.image and must_name:
            return say("results.no-image")
        commit = found.commit
        if head and commit is not None and not (len(commit) >= 7 and head.startswith(commit)):
            return say("results.other-commit", commit=commit[:8])
        planned = manifest.fingerprints if manifest else None
        if planned and found.fingerprint and found.fingerprint not in planned:
            return say("results.other-recipe")
        return None


@dataclass
class Tally:
    """Labels of points and evals, each with a reason."""

    unproven: list[tuple[str, Message]] = field(default_factory=list)
    absent: int = 0
    """How many of those have no result at all."""
    uncompared: list[tuple[str, Message]] = field(default_factory=list)
    no_baseline: list[tuple[str, Message]] = field(default_factory=list)

    def add_absent(self, label: str, why: Message) -> None:
        self.unproven.append((label, why))
        self.absent += 1
