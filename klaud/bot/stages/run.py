"""One run of any purpose: starts it, reads it as it goes, and settles its failures."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from klaud.bot.actions import Action, Note
from klaud.bot.context import Context
from klaud.bot.policy import blame, checks, follow
from klaud.bot.stages.situation import situation_of
from klaud.errors import EditRefused
from klaud.evidence.experiments import made
from klaud.evidence.failures import in_doubt, span
from klaud.evidence.snapshot import Snapshot, uses_gpus
from klaud.evidence.spend import node_hours
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.attempt import PassedJob, Purpose
from klaud.records.bump import Bump
from klaud.remedies.refused import refused_by_engine
from klaud.triage.context import cured_of, with_context
from klaud.triage.failure import Failure, by_cause
from klaud.triage.run import triage_run

# A record is read and written whole, so of one cause only so many jobs keep all their evidence.
IN_FULL = 20
NEIGHBOURS = 10
"""How many other runs are searched for a job that passed on the same cluster."""

Read = Callable[[Context, Bump, Snapshot, Run], Awaitable[Bump]]
Conclude = Callable[[Bump, Snapshot, Run], Action]


async def step(
    context: Context, bump: Bump, seen: Snapshot, read: Read, conclude: Conclude
) -> Action:
    """`read` stores what a green run made, and `conclude` judges that."""
    if action := await watch(context, bump, seen, read):
        return action
    run = seen.run
    assert run, "`watch` waits until there is one"
    # Once a failure is established the commit must change, so whatever still runs is wasted.
    if action := blame.established(bump, seen) or follow.see_through(bump, seen, run):
        return action
    if run.conclusion == "success":
        return checks.from_outside(bump, seen) or conclude(bump, seen, run)
    return blame.after_failure(bump, seen, run, await _cluster(context, bump, seen))


async def watch(context: Context, bump: Bump, seen: Snapshot, read: Read) -> Action | None:
    """Return None once the run exists, and the record has all that it shows so far."""
    assert seen.pull, "a run needs a pull request"
    action = checks.note_runs(bump, seen) or checks.without_run(bump, seen)
    action = action or follow.start(bump, seen, seen.pull)
    if action or not seen.run:
        return action
    if bump.current.examined != seen.run_state:
        return await _examine(context, bump, seen, seen.run, read)
    return follow.stopped_by_someone(bump, seen, seen.run)


async def _examine(context: Context, bump: Bump, seen: Snapshot, run: Run, read: Read) -> Note:
    github, settings, flakes = context.github, context.settings, context.state.ledger.flakes
    triage = await triage_run(github, run, seen.jobs, settings, bump.current.triage.failures)
    bump = bump.with_current(examined=seen.run_state, node_hours=node_hours(bump, seen))
    earlier = [failure for rerun in bump.current.reruns for failure in rerun.failures]
    if (cured := cured_of(earlier, (*seen.jobs, *seen.other_jobs))) and context.state.has_ledger:
        await context.amend(lambda it: it.but(flakes=it.flakes.with_cured(cured, seen.now)))
    if seen.run_ended and run.conclusion == "success":
        # A job that may fail without failing the run leaves a gap, if it matters.
        green = bump.with_current(triage=triage.but(failures=()))
        return Note(say("step.read", run=run.id), await read(context, green, seen, run))
    failures = await with_context(github, run, seen.all_jobs, triage.failures, settings, flakes)
    bump = bump.with_current(triage=triage.but(failures=_abridged(failures)), comparison=None)
    if failures and not bump.experimenting:
        with suppress(EditRefused):
            recipes = (await situation_of(context, bump)).recipes
            refused = {one.signature for one in failures if refused_by_engine(one, recipes)}
            bump = bump.with_attempt(explained=tuple(sorted(refused)))
    return Note(say("step.triaged", run=run.id, failed=len(failures)), bump)


def _abridged(failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
    repeats = {failure.job_id for group in by_cause(failures) for failure in group[IN_FULL:]}
    return tuple(
        one.but(evidence=one.evidence[:1], tests=(), explanation={}, next_step={})
        if one.job_id in repeats
        else one
        for one in failures
    )


async def _cluster(context: Context, bump: Bump, seen: Snapshot) -> blame.Cluster:
    """Find the jobs of controls and of other people's runs that passed since the first failure."""
    if not (doubts := in_doubt(bump, seen)):
        return blame.Cluster()
    actions, settings = context.github.actions, seen.settings
    first, _ = span(doubts, bump, seen)
    controls = {control.run.id for control in made(bump, Purpose.CONTROL) if control.run}
    others = [
        run.id
        for workflow in dict.fromkeys([settings.smoke.workflow, settings.sweep.workflow])
        for run in await actions.recent_runs(workflow, 30)
        if run.branch != bump.branch and bump.id not in run.title and run.conclusion != "skipped"
        if run.updated_at > first or not run.completed
    ]
    passed = [
        PassedJob(url=job.url, runner=job.runner, began=job.started_at, is_control=run in controls)
        for run in (*controls, *others[:NEIGHBOURS])
        for job in await actions.jobs(run)
        if job.conclusion == "success" and uses_gpus(job, settings)
        if job.runner and job.started_at and job.started_at > first
    ]
    signatures = {failure.signature for failure in doubts}
    holds = [h for h in context.state.ledger.holds if h.covers(bump.family.name, bump.target)]
    return blame.Cluster(passed, next((h for h in holds if signatures & {*h.signatures}), None))
