"""The facts from which a command is answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from klaud.config.settings import Settings
from klaud.github.pulls import Comment, PullRequest
from klaud.messages import Message
from klaud.planning.choice import Admission, Choice
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.ledger import Ledger
from klaud.steering.parse import Command

Answered = tuple[Ledger, list[Message]]
"""The ledger after a command, and the paragraphs of the reply."""


@dataclass(frozen=True)
class Heard:
    """A comment that holds commands."""

    comment: Comment
    commands: Sequence[Command]
    may_write: bool
    pull: PullRequest | None
    """None on an issue."""


@dataclass(frozen=True)
class Situation:
    families: Mapping[str, Family]
    commit: str
    """The head of the default branch, which `families` are from."""
    live: Mapping[str, Bump]
    """By family."""
    admissions: Mapping[str, Admission]
    """For each family that a `status`, or a `bump` with no image, asks about."""
    named: Mapping[tuple[str, str], Choice]
    """For each family and image that a `bump` names."""
    settings: Settings
    now: datetime

    def still_pins(self, name: str, image: str) -> bool:
        return name in self.families and self.families[name].image == image


@dataclass(frozen=True)
class Asked:
    """One command of one comment."""

    verb: str
    arguments: tuple[str, ...]
    key: str
    """Tells this command from every other, so that it is carried out once."""
    by: str
    situation: Situation
