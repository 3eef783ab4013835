"""Turns a failed attempt into the next one, or ends the bump if no repair is left."""

from dataclasses import dataclass
from datetime import datetime

from klaud.bot.actions import Action, Note, Retest, end, wait, waiting_since
from klaud.bot.context import Context
from klaud.bot.intake.select import earlier_targets
from klaud.bot.policy.cleanup import return_to_draft, stop_work
from klaud.bot.policy.room import image_changed
from klaud.bot.stages.preflight import plan_other
from klaud.bot.stages.situation import situation_of
from klaud.bot.writes.journal import Journal
from klaud.evidence.snapshot import Snapshot
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump
from klaud.records.lessons import fails_in_patch, since_restart
from klaud.records.stages import Awaits, Outcome
from klaud.remedies.choose import choose_repair, repair_slowdown
from klaud.remedies.situation import FailedRun, NoRepair, Repaired, Situation, Why
from klaud.remedies.split import failed_members
from klaud.report.causes import describe


async def step(journal: Journal, seen: Snapshot) -> Action:
    context, bump, now = journal.context, journal.record, seen.now
    if action := stop_work(bump, seen) or return_to_draft(bump, seen):
        return action
    # If the tag has moved, the jobs may have pulled another image, and say nothing of this one.
    if action := image_changed(bump, seen, await context.tag_state(bump)):
        return action
    run = failed_run(bump, seen)
    deadline = waiting_since(bump, Awaits.SERVICE, now) + seen.settings.waits.service
    # A group leaves its failing members behind before it settles for an older image.
    is_partial = (
        0
        < len(failed_members(bump.family, run.failures, seen.settings.jobs))
        < len(bump.family.members)
    )
    result = await choose_repair(
        await situation_of(context, bump),
        run,
        # An adopted pull request's image is its author's choice.
        older=None if bump.steering.adopted or is_partial else _OlderImages(context, bump, seen),
        # Asking a model costs money, and a dry run could not record that.
        save=None if context.dry_run else journal.save,
        can_wait=now < deadline,
    )
    return decide(result, run, now, deadline)


async def after_regression(context: Context, bump: Bump, seen: Snapshot) -> Action | None:
    """Try a known workaround for a confirmed regression, before a maintainer is asked."""
    comparison, steering = bump.attempt.comparison, bump.steering
    if not (comparison and comparison.regressions and comparison.confirmed):
        return None
    if steering.accepted_by or steering.adopted:
        return None
    if not (fix := await repair_slowdown(await situation_of(context, bump))):
        return None
    retest = Retest(fix.repair.reason, fix.bump, fix.repair, bump.failed_points)
    return stop_work(bump, seen) or return_to_draft(bump, seen) or retest


def decide(result: Repaired | NoRepair, run: FailedRun, now: datetime, deadline: datetime) -> Note:
    bump = result.bump
    if isinstance(result, Repaired):
        keys = [*bump.failed_points, *(p.key for points in run.points.values() for p in points)]
        return Retest(result.repair.reason, bump, result.repair, tuple(dict.fromkeys(keys)))
    if result.why is Why.SOURCE_DOWN and now < deadline:
        return wait(bump, Awaits.SERVICE, say("wait.service", error=result.detail), now, deadline)
    if result.why is Why.SOURCE_DOWN:
        return end(bump, Outcome.BLOCKED, say("end.service", error=result.detail), now)
    if result.why is Why.BASE_CHANGED:
        return end(bump, Outcome.SUPERSEDED, say("end.base-changed", why=result.detail), now)
    attempt, (outcome, key) = bump.attempt, _verdict(result)
    cause = say(key, failure=describe(attempt.to_repair), repairs=bump.repairs)
    blamed = attempt.blamed and outcome in (Outcome.INCOMPATIBLE, Outcome.REPAIRS_EXHAUSTED)
    proof = {"failures": attempt.to_repair, "evidence": attempt.evidence, "blamed": blamed}
    return end(bump, outcome, cause, now, **proof)


def _verdict(result: NoRepair) -> tuple[Outcome, str]:
    attempt = result.bump.attempt
    if attempt.blamed and fails_in_patch(attempt.to_repair[0], result.bump):
        return Outcome.INCOMPATIBLE, "repair.patch-failed"
    if result.why is Why.BUDGET_SPENT:
        return Outcome.REPAIRS_EXHAUSTED, "end.repairs-exhausted"
    if attempt.blamed:
        return Outcome.INCOMPATIBLE, "end.incompatible"
    if attempt.to_repair[0].already_failing:
        return Outcome.INCONCLUSIVE, "end.already-failing"
    if result.why is Why.MODEL_BLAMES_INFRA:
        return Outcome.INFRA_FAILED, "repair.model-infra"
    if result.why is Why.ONLY_MODEL_BLAMES_IMAGE:
        return Outcome.INCONCLUSIVE, "repair.model-only"
    return Outcome.INCONCLUSIVE, "end.inconclusive"


def failed_run(bump: Bump, seen: Snapshot) -> FailedRun:
    family, failures = bump.family, bump.attempt.to_repair

    def points_of(job: str) -> list[Point]:
        """Return none if the job's name does not tell its points from the rest."""
        points = points_in(job, family.points, seen.settings.jobs)
        return points if len(points) < len(family.points) else []

    passed = [p for job in seen.jobs if job.conclusion == "success" for p in points_of(job.name)]
    runs = [run for run in since_restart(bump.attempts) if run.purpose != Purpose.BUILD]
    if any(run.state == "passed" for run in runs):
        passed = list(family.points)
    return FailedRun(failures, {one.job: points_of(one.job) for one in failures}, passed)


@dataclass(frozen=True)
class _OlderImages:
    context: Context
    bump: Bump
    seen: Snapshot

    async def images(self) -> list[Image]:
        return await earlier_targets(self.context, self.bump.family, self.bump.image)

    async def plan(self, image: Image) -> Situation | Message:
        context, bump = self.context, self.bump
        if hold := context.state.ledger.hold_on(bump.family.name, str(image), context.now):
            return hold.cause
        other = await plan_other(context, bump, self.seen, image)
        return await situation_of(context, other) if isinstance(other, Bump) else other
