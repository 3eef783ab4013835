"""Smoke and the full sweep: a run whose results are set beside the baseline."""

from klaud.bot.actions import Action, Advance, Rerun, end
from klaud.bot.context import Context
from klaud.bot.policy.checks import needs_results
from klaud.bot.policy.follow import await_uploads, retry
from klaud.bot.stages import run as run_stage
from klaud.bot.stages.situation import under_edits
from klaud.evidence.points import required_points
from klaud.evidence.snapshot import Snapshot, uses_gpus, workflow_of
from klaud.github.actions import Job, Run
from klaud.messages import say
from klaud.recipes.groups import target_of
from klaud.recipes.jobnames import JobKind, kind_of, points_in, runs_eval
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.results.collect import collect_each, format_for
from klaud.results.comparison import Comparison
from klaud.results.expected import Expected
from klaud.results.groups import of_family, parts_of
from klaud.results.matching import compare
from klaud.results.measurements import Baseline
from klaud.results.serverlogs import check_versions
from klaud.results.trials import lost_points
from klaud.results.versions import Target


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return await run_stage.step(context, bump, seen, read, conclude)


async def read(context: Context, bump: Bump, seen: Snapshot, run: Run) -> Bump:
    settings, each = seen.settings, {}
    parts = parts_of(bump.family, expectation(bump, seen, run), settings)
    forms = [format_for(settings, family.name, family.points) for family, _ in parts]
    found = await collect_each(context.github, run, forms)
    optional = not needs_results(settings)
    if optional and not any(r.measurements or r.scores or r.causes - {"unknown"} for r in found):
        unread = () if bump.experimenting else tuple(found[0].problems[:3])
        return bump.with_current(comparison=None, evidence=unread)
    smokes = [a.comparison for a in bump.attempts[-2:] if a.purpose == Purpose.SMOKE]
    smoke = smokes[-1] if smokes and bump.current.purpose == Purpose.SWEEP else None
    baseline = bump.baseline or Baseline(image=bump.family.image)
    for (family, expected), form, results in zip(parts, forms, found, strict=True):
        name, old = family.name, baseline.members.get(family.name, baseline)
        earlier = smoke.members.get(name) if smoke and smoke.members else smoke
        each[name] = compare(expected, results, old, form, settings, earlier)
        # A built image may install another engine than its base has.
        if not bump.experimenting and not settings.build:
            base, image = (
                await under_edits(context, bump),
                target_of(family, bump.family, bump.image),
            )
            unmoved = base.base.layout.unmoved_pins(family, await base.files(family), image)
            target = Target(family, image, unmoved)
            each[name] = await check_versions(
                each[name], target, results, context.github, run, settings
            )
    return bump.with_current(comparison=of_family(bump.family, each))


def expectation(bump: Bump, seen: Snapshot, run: Run) -> Expected:
    attempt, settings = bump.current, seen.settings
    own = attempt.image == bump.target
    # A dispatch on the default branch tests whatever its head is by then.
    floats = attempt.purpose == Purpose.CONTROL and workflow_of(attempt, settings).ref == "branch"
    image = str(bump.image.with_digest(bump.digest)) if own else attempt.image
    return Expected(
        points=bump.family.points,
        demanded=required_points(attempt, bump.family, settings),
        image=None if settings.build else image,
        head=run.head if floats else attempt.head,
        jobs=seen.jobs,
        full=attempt.purpose == Purpose.SWEEP,
        now=seen.now,
    )


def conclude(bump: Bump, seen: Snapshot, run: Run) -> Action:
    comparison = bump.attempt.comparison
    if not comparison or not comparison.gaps:
        return Advance(say("step.passed", run=run.id), bump.with_attempt(state="passed"))
    if action := await_uploads(bump, seen, run, comparison.gaps):
        return action
    gap, failed = comparison.gaps[0], bump.with_attempt(state="failed")
    if comparison.shortfall == "wrong":
        return end(failed, Outcome.INCONCLUSIVE, say("end.unproven", gap=gap), seen.now)
    lost = _lost_jobs(bump, seen, comparison)
    left = seen.settings.budgets.retries - bump.attempt.retries
    if left <= 0 or not (lost or comparison.found):
        return end(failed, Outcome.INFRA_FAILED, say("end.results-lost", problem=gap), seen.now)
    # GitHub reruns one green job or all. With no result at all, one shows whether any can come.
    whole = comparison.found and not 0 < len(lost) <= left
    again = Rerun(
        say("step.lost", gap=gap), "retry", None if whole else lost[0].id, needs_room=True
    )
    return retry(bump, seen, run, again)


def _lost_jobs(bump: Bump, seen: Snapshot, comparison: Comparison) -> list[Job]:
    """Return the jobs whose uploads are missing. If no point's is, then an eval's is."""
    family, names = bump.family, seen.settings.jobs
    jobs = [job for job in seen.jobs if uses_gpus(job, seen.settings)]
    if not (points := lost_points(comparison, family)):
        return [job for job in jobs if runs_eval(job.name, names)]
    ran = {job.id: points_in(job.name, family.points, names) or family.points for job in jobs}
    lost = [job for job in jobs if any(point in points for point in ran[job.id])]
    return [job for job in lost if kind_of(job.name, names) != JobKind.EVAL]
