"""A job that holds its nodes for too long is reported, and later cancelled."""

from datetime import timedelta

from klaud.bot.policy.cleanup import cancel_runs
from klaud.bot.policy.snapshot import Snapshot, uses_gpus
from klaud.bot.policy.steps import Step, note, notice, wait
from klaud.config.settings import Settings
from klaud.github.actions import Job, Run
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.report.figures import moment
from klaud.triage.failure import Failure


def watch_stalls(candidate: Bump, seen: Snapshot, run: Run, settings: Settings) -> Step | None:
    """For a run that has not ended."""
    if candidate.steering.stalled:
        return cancel_runs(candidate, seen, [run])
    going = [
        (job.started_at, job)
        for job in seen.jobs
        if job.status == "in_progress" and job.started_at and uses_gpus(job, settings)
    ]
    limit = None if candidate.steering.their_sweep else settings.waits.stall_limit
    patience = min(settings.waits.stall, limit or timedelta.max)
    slow = [(began, job) for began, job in going if seen.now - began >= patience]
    if not slow:
        return None
    began, job = min(slow, key=lambda pair: pair[0])
    reason = say("wait.stalled", job=job.name, run=run.id, since=moment(began))
    told = reason
    if limit:
        told = say("steer.stall-limit", stall=reason, at=moment(began + limit))
    if step := notice(candidate, f"stall-{run.id}-{run.attempt}", told):
        return step
    if not limit:
        return None
    # GitHub cancels only whole runs, so jobs that were healthy at the limit may finish first.
    due = max(other for other, _ in going if other <= began + limit) + limit
    if seen.now < due:
        return wait(candidate, reason, seen.now, due)
    stalled = tuple(_failure(job) for other, job in going if seen.now - other >= limit)
    return note(candidate.steered(stalled=stalled), reason)


def blame_stall(candidate: Bump) -> Step | None:
    """Once the run has ended: GitHub shows klaud's cancellation as a person's, with no failure."""
    triage = candidate.attempt.triage
    if not candidate.steering.stalled or not triage.cancelled_by:
        return None
    failed = {failure.job_id for failure in triage.failures}
    stalled = [failure for failure in candidate.steering.stalled if failure.job_id not in failed]
    blamed = triage.but(failures=(*triage.failures, *stalled), cancelled_by=None)
    return note(candidate.with_attempt(triage=blamed), say("step.stalled"))


def _failure(job: Job) -> Failure:
    """Unexplained, so it gets one retry. The same job stalling again is deterministic."""
    return Failure(
        job=job.name,
        verdict="unknown",
        retry=True,
        category="stall",
        signature=f"stalled: {job.name}",
        job_id=job.id,
        url=job.url,
        runner=job.runner,
    )
