"""The stages of a bump, in order, and the choice of its next action."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from klaud.bot.actions import Action, AddSweepLabel, Advance, Derive, Finish, Note, Retest, Waiting
from klaud.bot.context import Context
from klaud.bot.policy import experiments, interrupts, labels
from klaud.bot.stages import (
    adopted,
    baseline,
    benchmark,
    bisect,
    branch,
    build,
    changelog,
    edits,
    experiment,
    opening,
    pinning,
    preflight,
    ready,
    repair,
    resting,
    verify,
)
from klaud.bot.writes.journal import Journal
from klaud.config.settings import Settings
from klaud.evidence.snapshot import Snapshot
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import Planned, Stage


@dataclass(frozen=True)
class Step:
    stage: Stage
    group: str
    """The heading under which reports list it."""
    act: Callable[[Context, Bump, Snapshot], Awaitable[Action]]
    run: Purpose | None = None
    """The kind of run that it makes. Entering the stage begins an attempt."""
    applies: Callable[[Bump, Settings], object] = lambda bump, settings: True


@dataclass(frozen=True)
class Pipeline:
    interrupt: Callable[[Bump, Snapshot], Action | None]
    derive: Callable[[Context, Bump, Snapshot, Derive], Awaitable[Action]]
    steps: tuple[Step, ...]


SELECTED = Step(Stage.SELECTED, "gates", opening.announce)
PINNED = Step(Stage.PINNED, "gates", pinning.step)
BASELINE = Step(Stage.BASELINE, "gates", baseline.step)
BUILD = Step(Stage.BUILD, "smoke", build.step, Purpose.BUILD, lambda _, config: config.build)
SMOKE = Step(Stage.SMOKE, "smoke", benchmark.step, Purpose.SMOKE, lambda _, c: c.smoke.enabled)
VERIFIED = Step(Stage.VERIFIED, "sweep", verify.step)
BISECT = Step(Stage.BISECT, "sweep", bisect.step, applies=bisect.has_begun)

OWN = Pipeline(
    interrupts.interrupt,
    branch.derive,
    (
        SELECTED,
        PINNED,
        Step(Stage.PREFLIGHT, "gates", preflight.step),
        Step(Stage.CHECKED, "gates", edits.step),
        BASELINE,
        Step(Stage.CAPACITY, "gates", opening.await_room),
        Step(Stage.OPENED, "smoke", opening.open_pull),
        BUILD,
        SMOKE,
        Step(Stage.CHANGELOG, "sweep", changelog.step, applies=changelog.is_kept),
        Step(Stage.SWEEP, "sweep", benchmark.step, Purpose.SWEEP),
        VERIFIED,
        Step(Stage.READY, "sweep", ready.step),
        BISECT,
    ),
)

ADOPTED = Pipeline(
    adopted.interrupt,
    adopted.derive,
    (
        SELECTED,
        PINNED,
        BASELINE,
        Step(Stage.CAPACITY, "gates", adopted.await_room),
        Step(Stage.OPENED, "smoke", adopted.begin),
        BUILD,
        SMOKE,
        Step(Stage.CHANGELOG, "sweep", adopted.add_changelog, applies=changelog.is_kept),
        Step(Stage.SWEEP, "sweep", adopted.sweep, Purpose.SWEEP),
        VERIFIED,
        Step(Stage.READY, "sweep", adopted.validate),
        BISECT,
    ),
)


def pipeline_of(bump: Bump) -> Pipeline:
    return ADOPTED if bump.steering.adopted else OWN


async def next_action(journal: Journal, seen: Snapshot) -> Action:
    context, bump = journal.context, journal.record
    pipeline = pipeline_of(bump)
    [step] = [step for step in pipeline.steps if step.stage == bump.stage]
    if action := pipeline.interrupt(bump, seen):
        return action
    if step.group != "gates" and (action := await branch.catch_up(context, bump, seen)):
        return action
    if bump.ending:
        return resting.decide(bump, bump.ending, seen)
    if bump.experimenting:
        return await experiment.step(context, bump, seen)
    if step.run and (action := labels.respect_choice(bump, seen)):
        return action
    if step.run and bump.attempt.to_repair:
        return await repair.step(journal, seen)
    return await step.act(context, bump, seen)


def completed(action: Action, bump: Bump, seen: Snapshot) -> Action:
    """Return the action with what only the pipeline knows, such as the stage that comes next."""
    action = experiments.instead_of_ending(action, bump) or bisect.first(action, bump, seen)
    # The status label changes only where a bump stops, and just before a sweep label goes on.
    if isinstance(action, Waiting | Finish | AddSweepLabel):
        return labels.show_status(bump, seen) or action
    if isinstance(action, Note) and not action.record.ending:
        return Note(action.reason, _moved(action, seen))
    return action


def _moved(note: Note, seen: Snapshot) -> Bump:
    bump, every = note.record, pipeline_of(note.record).steps
    steps = [step for step in every if step.applies(bump, seen.settings)]
    bump = bump.but(plan=tuple(Planned(stage=step.stage, group=step.group) for step in steps))
    if isinstance(note, Retest):
        again = _enter(bump, next(step for step in steps if step.run), seen.now)
        tested = again.with_attempt(repair=note.repair, failed_points=note.failed_points)
        return tested.noting(repair=note.repair.remedy)
    if isinstance(note, Advance):
        later = every[[step.stage for step in every].index(bump.stage) + 1 :]
        return _enter(bump, next(step for step in later if step in steps), seen.now)
    return bump


def _enter(bump: Bump, step: Step, now: datetime) -> Bump:
    entered, failed = bump.entering(step.stage, now), bump.failed_points
    if not step.run:
        return entered
    return entered.attempting(Attempt(purpose=step.run, failed_points=failed))
