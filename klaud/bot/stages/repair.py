"""Turns a failed attempt into the next one, or ends the bump if no repair is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from klaud.bot.context import Context
from klaud.bot.intake.select import earlier_targets
from klaud.bot.policy.judge import needs_repair, out_of_repairs, summary, without_remedy
from klaud.bot.policy.steps import Step, end, note, wait, waiting_since
from klaud.bot.stages.pinning import pin_image
from klaud.bot.stages.preflight import advisor, preflight
from klaud.bot.state.journal import Journal
from klaud.github.actions import latest
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.family import Family, Point
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.lessons import Lessons, since_restart
from klaud.records.stages import Outcome, Stage
from klaud.remedies.choose import choose_repair
from klaud.remedies.situation import FailedRun, NoRepair, Repaired, Situation, Why
from klaud.triage.failure import Failure


async def next_repair(journal: Journal) -> Step:
    context, bump, now = journal.context, journal.record, journal.context.now
    digest = await context.services.registry.digest(bump.image)
    if digest != bump.digest:
        # The jobs may have pulled another image, or none, so they say nothing of this one.
        cause = say("end.tag-moved" if digest else "end.tag-gone", image=bump.target)
        return end(bump, Outcome.BLOCKED, cause, now)

    async def save(record: Bump) -> None:
        journal.record = record
        await journal.save()

    run = await _failed_run(context, bump)
    deadline = waiting_since(bump, say("wait.service"), now) + context.settings.waits.service
    result = await choose_repair(
        await situation_of(context, bump),
        run,
        # An adopted pull request's image is its author's choice.
        older=None if bump.steering.adopted else _OlderImages(context, bump),
        save=None if context.dry_run else save,
        can_wait=now < deadline,
    )
    if isinstance(result, Repaired):
        return _next_attempt(result, run, now)
    if result.why is Why.SOURCE_DOWN and now < deadline:
        return wait(result.bump, say("wait.service", error=result.detail), now, deadline)
    return _ending(result, run.failures, now)


def known_lessons(context: Context) -> Lessons:
    """Return the ledger's lessons together with those of the bumps in flight."""
    return context.state.ledger.lessons.learning(*context.state.candidates)


async def situation_of(context: Context, bump: Bump) -> Situation:
    files, engine = await context.files(bump.family), advisor(context, bump)
    lessons, layout = known_lessons(context), context.base.layout
    return Situation(bump, context.settings, lessons, layout, files, engine, context.now)


def _next_attempt(result: Repaired, run: FailedRun, now: datetime) -> Step:
    """One write stores the repair and its count, so no interruption can part them."""
    bump, repair = result.bump, result.repair
    points = [key for attempt in bump.attempts for key in attempt.failed_points]
    points += [point.key for failed in run.points.values() for point in failed]
    attempt = Attempt(
        purpose=Purpose.SMOKE, repair=repair, failed_points=tuple(dict.fromkeys(points))
    )
    repaired = bump.attempting(attempt).entering(Stage.SMOKE, now)
    return note(repaired.noting(repair=repair.remedy), repair.reason)


def _ending(result: NoRepair, failures: Sequence[Failure], now: datetime) -> Step:
    bump, failure = result.bump, summary(failures[0])
    match result.why:
        case Why.BUDGET_SPENT:
            return note(out_of_repairs(bump, now), say("repair.budget-spent", repairs=bump.repairs))
        case Why.BASE_CHANGED:
            return end(bump, Outcome.SUPERSEDED, say("end.base-changed", why=result.detail), now)
        case Why.SOURCE_DOWN:
            return end(bump, Outcome.BLOCKED, say("end.service", error=result.detail), now)
        case Why.MODEL_BLAMES_INFRA:
            cause = say("repair.model-infra", failure=failure)
            return end(bump, Outcome.INFRA_FAILED, cause, now, tuple(failures))
        case Why.ONLY_MODEL_BLAMES_IMAGE:
            cause = say("repair.model-only", failure=failure)
            return end(bump, Outcome.INCONCLUSIVE, cause, now, tuple(failures))
        case Why.NO_REMEDY:
            return note(without_remedy(bump, now), say("step.no-remedy"))


async def _failed_run(context: Context, bump: Bump) -> FailedRun:
    family, failures = bump.family, needs_repair(bump.attempt)
    attempts = since_restart(bump.attempts)
    passed = list(family.points) if any(a.state == "passed" for a in attempts) else []
    if not passed and (run := bump.attempt.run):
        for job in latest(await context.github.actions.jobs(run.id)):
            passed += _points(context, job.name, family) if job.conclusion == "success" else []
    return FailedRun(failures, {f.job: _points(context, f.job, family) for f in failures}, passed)


def _points(context: Context, job: str, family: Family) -> list[Point]:
    """Return the job's points, or none if its name does not tell them from the rest."""
    points = points_in(job, family.points, context.settings.jobs)
    return points if len(points) < len(family.points) else []


@dataclass(frozen=True)
class _OlderImages:
    context: Context
    bump: Bump

    async def images(self) -> list[Image]:
        return await earlier_targets(self.context, self.bump.family, self.bump.image)

    async def plan(self, image: Image) -> Situation | Message:
        context, family, now = self.context, self.bump.family, self.context.now
        if hold := context.state.ledger.hold_on(family.name, str(image), now):
            return hold.cause
        fresh = Bump.select(family, image, context.settings.branch_prefix, now).advanced(now)
        for stage in (pin_image, preflight):
            step = await stage(context, fresh)
            if not step.record or step.record.ending or step.record.wait:
                return step.reason
            fresh = step.record
        return await situation_of(context, fresh)
