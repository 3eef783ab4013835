"""Which failures have one cause, whether they repeated, and where they happened."""

import re
from collections.abc import Sequence
from datetime import datetime

from klaud.evidence.experiments import made
from klaud.evidence.snapshot import Snapshot
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import Attempt, PassedJob, Purpose
from klaud.records.bump import Bump
from klaud.triage.failure import UNREAD, Failure
from klaud.triage.jobs import point_of


def occurrences(failure: Failure, bump: Bump, seen: Snapshot) -> list[Failure]:
    """Return this attempt's failures with the same cause, apart from those that a rerun cured."""
    attempt, rules = bump.attempt, seen.settings.triage
    # With its logs unread, any failure looks like any other.
    if failure.rule == UNREAD or (failure.bare and failure.notes):
        return [failure]
    jobs = (*seen.jobs, *seen.other_jobs)
    cured = {point_of(job.name, rules) for job in jobs if job.conclusion == "success"}
    earlier = [one for rerun in attempt.reruns for one in rerun.failures]
    found = [
        one for one in earlier if point_of(one.job, rules) not in cured - _point(failure, seen)
    ]
    return [
        other
        for other in {one.job_id: one for one in (*found, *attempt.triage.failures)}.values()
        if is_alike(failure, other, seen)
    ]


def is_alike(failure: Failure, other: Failure, seen: Snapshot) -> bool:
    """Tell whether both have one cause. A bare exit code matches only itself on the same point."""
    comparable = not failure.bare or _point(other, seen) == _point(failure, seen)
    return comparable and other.signature == failure.signature


def _point(failure: Failure, seen: Snapshot) -> set[str]:
    return {point_of(failure.job, seen.settings.triage)}


def has_repeated(failure: Failure, bump: Bump, seen: Snapshot) -> bool:
    """Tell whether the cause came on two runners, or in a job and its rerun."""
    now = {one.job_id for one in bump.attempt.triage.failures}
    same = occurrences(failure, bump, seen)
    return any(other.runner != failure.runner or other.job_id not in now for other in same)


def is_firm(failure: Failure) -> bool:
    """Tell whether the log leaves no doubt that the code failed."""
    return failure.verdict == "code" and failure.confidence == "firm"


def is_lasting(failure: Failure) -> bool:
    """Tell whether the infrastructure failed in a way that no rerun cures."""
    return failure.verdict == "infra" and not failure.retry


def in_doubt(bump: Bump, seen: Snapshot) -> list[Failure]:
    """Return the failures for which it matters whether the cluster worked meanwhile."""
    attempt, failures = bump.attempt, bump.attempt.triage.failures
    repeated = [failure for failure in failures if has_repeated(failure, bump, seen)]
    if doubtful := [failure for failure in repeated if failure.verdict != "infra"]:
        return doubtful
    if lasting := [failure for failure in failures if is_lasting(failure)]:
        return lasting
    only_infra = all(failure.verdict == "infra" for failure in failures)
    return repeated if only_infra and attempt.retries >= seen.settings.budgets.retries else []


def span(failures: Sequence[Failure], bump: Bump, seen: Snapshot) -> tuple[datetime, datetime]:
    """Return when the first job with one of these causes began, and when the last one ended."""
    ids = {other.job_id for one in failures for other in occurrences(one, bump, seen)}
    jobs = [job for job in seen.all_jobs if job.id in ids]
    began = min((job.started_at for job in jobs if job.started_at), default=seen.now)
    return began, max((job.completed_at for job in jobs if job.completed_at), default=seen.now)


def is_beside(job: PassedJob, doubts: list[Failure], bump: Bump, seen: Snapshot) -> bool:
    """Tell whether the job ran where the failures did. One faulty runner must clear itself."""
    runners = {other.runner or "" for one in doubts for other in occurrences(one, bump, seen)}
    if len(runners) == 1:
        return job.runner in runners
    return job.is_control or _pool(job.runner) in map(_pool, runners)


def _pool(runner: str) -> str:
    return re.sub(r"[\W_]*\d+$", "", runner)


def failed_points(failures: Sequence[Failure], bump: Bump, seen: Snapshot) -> list[Point]:
    points, jobs = bump.family.points, seen.settings.jobs
    return [point for failure in failures for point in points_in(failure.job, points, jobs)]


def failed_alike(bump: Bump, failures: Sequence[Failure]) -> Attempt | None:
    """Return a control in which the old image failed with one of these causes."""
    signatures = {failure.signature for failure in failures}
    for control in made(bump, Purpose.CONTROL):
        if any(failure.signature in signatures for failure in control.triage.failures):
            return control
    return None


def how_often(failure: Failure, bump: Bump, seen: Snapshot) -> Message:
    same = occurrences(failure, bump, seen)
    return say("evidence.failed", times=len(same), runners=len({other.runner for other in same}))
