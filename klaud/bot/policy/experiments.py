"""When klaud may spend GPUs to settle a doubt."""

from collections.abc import Iterable

from klaud.bot.actions import Action, Note
from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_INFRA


def made(bump: Bump, purpose: Purpose) -> list[Attempt]:
    """Return the experiments of one purpose that concern the last attempt."""
    return [e for e in bump.experiments if e.purpose == purpose and e.about == len(bump.attempts)]


def over_budget(bump: Bump, settings: Settings) -> Message | None:
    limit = settings.experiments.node_hours
    return say("evidence.budget", limit=f"{limit:g}") if bump.experiment_hours >= limit else None


def obstacle(bump: Bump, settings: Settings, purpose: Purpose) -> Message | None:
    """Say why no run of this purpose can be dispatched, if none can."""
    if not settings.smoke.enabled and settings.sweep.trigger != "dispatch":
        return say("evidence.no-workflow")
    if settings.build and purpose != Purpose.CONFIRM:
        return say("evidence.needs-build")
    allowed = settings.experiments.control or settings.baseline.source == "control"
    if purpose == Purpose.CONTROL and not (allowed or bump.steering.control):
        return say("evidence.controls-off")
    return over_budget(bump, settings)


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
