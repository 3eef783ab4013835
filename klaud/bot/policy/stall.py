"""A job that holds its nodes for too long is reported, and later cancelled."""

from datetime import timedelta

from klaud.bot.actions import Action, Note, queue_notice, wait
from klaud.bot.policy.cleanup import cancel_runs
from klaud.evidence.snapshot import Snapshot, is_their_sweep, uses_gpus
from klaud.github.actions import Job, Run
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Awaits
from klaud.report.figures import moment
from klaud.triage.failure import Failure


def watch_stalls(bump: Bump, seen: Snapshot, run: Run) -> Action | None:
    if bump.steering.stalled:
        return cancel_runs(bump, seen, [run])
    going = [
        (job.started_at, job)
        for job in seen.jobs
        if job.status == "in_progress" and job.started_at and uses_gpus(job, seen.settings)
    ]
    limit = None if is_their_sweep(bump, seen.settings) else seen.settings.waits.stall_limit
    patience = min(seen.settings.waits.stall, limit or timedelta.max)
    slow = [(began, job) for began, job in going if seen.now - began >= patience]
    if not slow:
        return None
    began, job = min(slow, key=lambda pair: pair[0])
    reason = say("wait.stalled", job=job.name, run=run.id, since=moment(began))
    told = say("steer.stall-limit", stall=reason, at=moment(began + limit)) if limit else reason
    if (notice := queue_notice(bump, f"stall-{run.id}-{run.attempt}", told)) or not limit:
        return notice
    # GitHub cancels only whole runs, so jobs that were healthy at the limit may finish first.
    due = max(other for other, _ in going if other <= began + limit) + limit
    if seen.now < due:
        return wait(bump, Awaits.RUN, reason, seen.now, due)
    stalled = tuple(_failure(job) for other, job in going if seen.now - other >= limit)
    return Note(reason, bump.steered(stalled=stalled))


def count_stalls(bump: Bump) -> Action | None:
    """Record the stalled jobs as failures: GitHub shows only that the run was cancelled."""
    triage = bump.current.triage
    if not bump.steering.stalled or not triage.cancelled_by:
        return None
    failed = {failure.job_id for failure in triage.failures}
    stalled = [failure for failure in bump.steering.stalled if failure.job_id not in failed]
    counted = triage.but(failures=(*triage.failures, *stalled), cancelled_by=None)
    return Note(say("step.stalled"), bump.with_current(triage=counted))


def _failure(job: Job) -> Failure:
    return Failure(
        job=job.name,
        verdict="unknown",
        retry=True,
        category="stall",
        signature="stalled",
        bare=True,
        job_id=job.id,
        url=job.url,
        runner=job.runner,
    )
