"""Begins an experiment, and gives up one that cannot run."""

from collections.abc import Iterable

from klaud.bot.actions import Action, Note
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_INFRA


def begin(bump: Bump, experiment: Attempt, points: Iterable[Point]) -> Bump:
    planned = experiment.but(points=tuple(point.key for point in points), about=len(bump.attempts))
    return bump.but(experiments=(*bump.experiments, planned), wait=None)


def begin_control(bump: Bump, base: str, points: Iterable[Point]) -> Note:
    control = Attempt(purpose=Purpose.CONTROL, image=bump.family.image, head=base)
    return Note(say("step.needs-control"), begin(bump, control, points).steered(control=False))


def instead_of_ending(action: Action, before: Bump) -> Note | None:
    """Give up an experiment that cannot run. That is no reason to end the bump."""
    ending = action.record.ending if isinstance(action, Note) and not before.ending else None
    if not ending or not before.experimenting or ending.outcome not in FAULT_OF_INFRA:
        return None
    return give_up(before, ending.cause)


def give_up(bump: Bump, why: Message) -> Note:
    """Mark the open experiment. `stages/experiment.py` then stops its run."""
    return Note(why, bump.with_current(evidence=(why,)).but(wait=None))
