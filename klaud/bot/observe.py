"""Reads GitHub into a snapshot, asking only for what the bump's stage needs."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from klaud.bot.context import Context
from klaud.bot.policy.interrupts import is_redefined
from klaud.errors import ServiceError
from klaud.evidence.snapshot import Snapshot, trigger_of, uses_gpus, workflow_of
from klaud.github.actions import FAILED, Run
from klaud.github.pulls import PullRequest
from klaud.recipes.groups import as_now
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Outcome

TEST_MERGE_SECONDS = 1


def is_resting(bump: Bump) -> bool:
    """Tell whether nothing of it runs, and a maintainer has the next move."""
    if bump.ending:
        return bump.outcome in (*AWAITS_MAINTAINER, Outcome.HANDED_OFF)
    return bump.steering.halt is not None and bump.steering.idle


def may_conflict(context: Context, bump: Bump) -> bool:
    """Tell whether it is validated, klaud's to keep mergeable, and behind the default branch."""
    own = not (bump.steering.adopted or bump.steering.cannot_push)
    return own and bump.outcome == Outcome.VALIDATED and bump.base != context.base.commit


async def glance(context: Context, bump: Bump, pull: PullRequest | None) -> Snapshot:
    """Return what the default branch and this view of the pull request tell."""
    base, family = context.base, as_now(bump.family, context.base.families)
    may_differ = family and bump.definition and bump.base != base.commit
    definition = await context.services.source.definition(base, family) if may_differ else None
    return Snapshot(context.now, context.settings, base.commit, family, definition, pull=pull)


async def recheck(context: Context, bump: Bump, seen: Snapshot) -> Snapshot:
    """Add the present state of what a validated bump's verdict rests on."""
    if bump.outcome != Outcome.VALIDATED:
        return seen
    with suppress(ServiceError):
        seen = replace(seen, tag=await context.tag_state(bump))
    run = bump.attempt.run
    return replace(seen, proof=await context.github.actions.run(run.id) if run else None)


async def observe(context: Context, bump: Bump) -> Snapshot:
    pull = await context.github.pulls.get(bump.pr) if bump.pr else None
    if pull and pull.is_open and pull.mergeable is None and may_conflict(context, bump):
        # The first request after either side has moved only starts GitHub's test merge.
        await context.services.pace.sleep(TEST_MERGE_SECONDS)
        pull = await context.github.pulls.get(pull.number)
    seen = await glance(context, bump, pull)
    if not pull or not bump.attempts:
        return seen
    if not is_resting(bump):
        return await _with_runs(context, bump, seen)
    may_push = pull.mergeable is False or bump.steering.rebase or is_redefined(bump, seen)
    if may_push and bump.outcome in AWAITS_MAINTAINER and pull.labels & seen.settings.sweep.labels:
        return replace(seen, runs=tuple(await _pull_runs(context, bump)))
    return seen


async def _with_runs(context: Context, bump: Bump, seen: Snapshot) -> Snapshot:
    attempt, actions = bump.current, context.github.actions
    trigger = trigger_of(attempt, seen.settings)
    stopping = bump.ending or bump.steering.halt or attempt.state == "failed"
    # Listings forget runs, and lag behind them, so the one that klaud follows is read by its id.
    known = await actions.run(attempt.run.id) if attempt.run and trigger != "dispatch" else None
    may_change = trigger == "checks" or (trigger == "label" and (not known or known.completed))
    listed = may_change or stopping or is_redefined(bump, seen)
    runs = await _pull_runs(context, bump) if listed else []
    if not attempt.launched_at:
        return replace(seen, runs=tuple(runs))
    if trigger == "dispatch":
        run = await dispatched_run(context, bump, attempt.launched_at)
        jobs = tuple(await actions.jobs(run.id)) if run else ()
        return replace(seen, runs=(*runs, *filter(None, [run])), run=run, all_jobs=jobs)
    if known:
        runs = sorted([*(run for run in runs if run.id != known.id), known], key=lambda r: r.id)
    if trigger == "checks" and attempt.head:
        checks = [*await actions.check_runs(attempt.head), *await actions.statuses(attempt.head)]
        seen = replace(seen, checks=tuple(one for one in checks if one.app != "github-actions"))
    ranked = _ranked(bump, runs, seen)
    seen = await _with_sweep(context, replace(seen, runs=tuple(runs)), ranked)
    others = [run for run in ranked if trigger == "checks" and seen.run and run != seen.run]
    return replace(seen, other_jobs=tuple([j for r in others for j in await actions.jobs(r.id)]))


def _ranked(bump: Bump, runs: list[Run], seen: Snapshot) -> list[Run]:
    """Return the runs that may count for the attempt, the likeliest first."""
    # An earlier attempt may have swept the same head.
    attempt, sweep = bump.attempt, seen.settings.sweep
    earlier = max((one.run.id for one in bump.attempts[:-1] if one.run), default=0)
    own = [run for run in runs if run.head == attempt.head and run.conclusion != "skipped"]
    if sweep.trigger == "label":
        return [run for run in reversed(own) if run.id > earlier]

    def urgency(run: Run) -> tuple[bool, ...]:
        """See each run that is not green through, one at a time. The last may hold results."""
        followed = bool(attempt.run and attempt.run.id == run.id)
        green, main = run.conclusion == "success", run.workflow == sweep.workflow
        return green, green or not followed, run.conclusion not in FAILED, not main, not followed

    return sorted({(run.workflow, run.event): run for run in own}.values(), key=urgency)


async def _with_sweep(context: Context, seen: Snapshot, runs: list[Run]) -> Snapshot:
    """Take the first run that did real work: one head also has idle and cancelled twins."""
    for run in runs:
        jobs = tuple(await context.github.actions.jobs(run.id))
        if run.conclusion != "success" or any(uses_gpus(job, seen.settings) for job in jobs):
            return replace(seen, run=run, all_jobs=jobs)
        seen = replace(seen, all_jobs=(*seen.all_jobs, *jobs))
    return seen


async def dispatched_run(context: Context, bump: Bump, since: datetime) -> Run | None:
    """Find it by its id, or else by the token in its title: its head may be anyone's."""
    attempt = bump.current
    if attempt.run:
        return await context.github.actions.run(attempt.run.id)
    earliest = (since - timedelta(minutes=5)).astimezone(UTC)
    runs = await context.github.actions.runs(
        workflow_of(attempt, context.settings).workflow,
        event="workflow_dispatch",
        created=f">={earliest:%Y-%m-%dT%H:%M:%SZ}",
    )
    return next((run for run in runs if bump.token in run.title), None)


async def _pull_runs(context: Context, bump: Bump) -> list[Run]:
    """Return the runs that the pull request's label or its pushes started, oldest first."""
    sweep, actions, runs = context.settings.sweep, context.github.actions, list[Run]()
    if sweep.trigger == "label":
        runs = await actions.runs(sweep.workflow, branch=bump.branch)
    elif sweep.trigger == "checks" and bump.pushed:
        runs = [r for r in await actions.commit_runs(bump.pushed) if r.event != "workflow_dispatch"]
        forgotten = set(bump.attempt.listed) - {run.id for run in runs}
        runs += filter(None, [await actions.run(run_id) for run_id in sorted(forgotten)])
    return sorted((run for run in runs if run.head in bump.commits), key=lambda run: run.id)
