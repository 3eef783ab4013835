"""The image chosen for a family, and whether its bump may start."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from klaud.images.reference import Image
from klaud.messages import Message
from klaud.recipes.family import Family


@dataclass(frozen=True)
class Choice:
    family: Family
    target: Image | None
    reason: Message
    stranded: bool = False
    """No rule can move this pin: a person must pick its next image."""
    barred: Image | None = None
    """What the tag policy picked, when the edit cannot be made."""
    outage: bool = False
    """A registry or upstream did not answer, so a newer image may exist."""
    provisional: bool = False
    """It rests on a tag's name, because that image has not been read yet."""
    behind: int = 0
    """How many newer tags of the pin's variant are listed."""
    requested: bool = False
    """A maintainer asked for it, which overrides holds and other people's claims."""
    supersedes: bool = False
    """The target was asked for, or came out, after the image of the family's open bump."""


class Status(StrEnum):
    READY = "ready"
    WAITING = "waiting"
    IN_FLIGHT = "in-flight"
    HELD = "held"
    IGNORED = "ignored"
    STRANDED = "stranded"
    CURRENT = "current"


@dataclass(frozen=True)
class Obstacle:
    """Why a bump that is due must wait."""

    reason: Message
    url: str | None = None
    """Where someone else is working on the family."""
    until: datetime | None = None


@dataclass(frozen=True)
class Admission:
    choice: Choice
    status: Status
    reason: Message
    url: str | None = None
    until: datetime | None = None

    @classmethod
    def of(cls, choice: Choice) -> "Admission":
        """What follows from the choice alone, when nothing else stands in the way."""
        if choice.target or choice.outage:
            return cls(choice, Status.READY if choice.target else Status.WAITING, choice.reason)
        stranded = choice.stranded and not choice.provisional
        return cls(choice, Status.STRANDED if stranded else Status.CURRENT, choice.reason)

    @property
    def is_due(self) -> bool:
        """Whether klaud opens this bump by itself, now or once its turn comes."""
        return self.status in (Status.READY, Status.WAITING) and self.choice.target is not None
