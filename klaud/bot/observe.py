"""Reads GitHub into a snapshot, asking only for what the bump's stage needs."""

from datetime import UTC, datetime, timedelta

from klaud.bot.context import Context
from klaud.bot.policy.snapshot import Snapshot, by_label, uses_gpus, workflow_of
from klaud.github.actions import Job, Run
from klaud.github.pulls import PullRequest
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Outcome

TEST_MERGE_SECONDS = 1


def is_resting(candidate: Bump) -> bool:
    """Nothing of it runs, and a maintainer has the next move."""
    if candidate.ending:
        return candidate.outcome in (*AWAITS_MAINTAINER, Outcome.HANDED_OFF)
    return candidate.steering.halt is not None and candidate.steering.idle


def may_conflict(context: Context, candidate: Bump) -> bool:
    """Whether it is validated, klaud's to keep mergeable, and behind the default branch."""
    own = candidate.outcome == Outcome.VALIDATED and not candidate.steering.adopted
    return own and candidate.base != context.base.commit


def glance(context: Context, candidate: Bump, listed: PullRequest) -> Snapshot:
    """All that the pass's listing of pull requests tells of a resting bump."""
    return Snapshot(context.now, not context.base.still_pins(candidate.family), listed)


async def observe(context: Context, candidate: Bump) -> Snapshot:
    pull = await context.github.pulls.get(candidate.pr) if candidate.pr else None
    runs: list[Run] = []
    run, jobs = None, list[Job]()
    steering = candidate.steering
    if pull and candidate.outcome in AWAITS_MAINTAINER:
        if pull.is_open and pull.mergeable is None and may_conflict(context, candidate):
            # The first request after either side has moved only starts GitHub's test merge.
            await context.services.pace.sleep(TEST_MERGE_SECONDS)
            pull = await context.github.pulls.get(pull.number)
        may_push = pull.mergeable is False or steering.rebase
        if may_push and pull.labels & context.settings.sweep.labels:
            runs = await _label_runs(context, candidate)
    elif candidate.attempts and not is_resting(candidate):
        attempt = candidate.attempt
        stopping = candidate.ending or steering.halt or attempt.state == "failed"
        if by_label(attempt, context.settings) or stopping:
            runs = await _label_runs(context, candidate)
        if attempt.launched_at and by_label(attempt, context.settings):
            # An earlier attempt may have swept the same head.
            earlier = max((a.run.id for a in candidate.attempts[:-1] if a.run), default=0)
            own = [r for r in runs if r.head == attempt.head and r.id > earlier]
            run, jobs = await _sweep_among(context, own)
        elif attempt.launched_at:
            run = await dispatched_run(context, candidate, attempt.launched_at)
            if run:
                runs.append(run)
                jobs = await context.github.actions.jobs(run.id)
    return Snapshot(
        now=context.now,
        pin_moved=not context.base.still_pins(candidate.family),
        pull=pull,
        runs=tuple(runs),
        run=run,
        all_jobs=tuple(jobs),
    )


async def dispatched_run(context: Context, candidate: Bump, since: datetime) -> Run | None:
    """By its id, or else by the token in its title: its head may be the default branch's."""
    attempt = candidate.attempt
    if attempt.run:
        return await context.github.actions.run(attempt.run.id)
    earliest = (since - timedelta(minutes=5)).astimezone(UTC)
    runs = await context.github.actions.runs(
        workflow_of(attempt, context.settings).workflow,
        event="workflow_dispatch",
        created=f">={earliest:%Y-%m-%dT%H:%M:%SZ}",
    )
    return next((run for run in runs if candidate.token in run.title), None)


async def _label_runs(context: Context, candidate: Bump) -> list[Run]:
    sweep = context.settings.sweep
    if sweep.trigger != "label":
        return []
    runs = await context.github.actions.runs(sweep.workflow, branch=candidate.branch)
    return [run for run in runs if run.head in candidate.commits]


async def _sweep_among(context: Context, runs: list[Run]) -> tuple[Run | None, list[Job]]:
    """The newest run that did real work: one head also has skipped, idle and cancelled twins."""
    for run in reversed(runs):
        if run.conclusion != "skipped":
            jobs = await context.github.actions.jobs(run.id)
            if run.conclusion != "success" or any(uses_gpus(j, context.settings) for j in jobs):
                return run, jobs
    return None, []
