"""Node-hours, from job times and each point's node count."""

from collections.abc import Iterable
from datetime import datetime

from klaud.config.settings import Settings
from klaud.evidence.snapshot import Snapshot, uses_gpus
from klaud.github.actions import Job
from klaud.recipes.family import Family
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump


def node_hours(bump: Bump, seen: Snapshot, now: datetime | None = None) -> float:
    """Return the hours of the current run's ended jobs, and given `now` of its running ones."""
    jobs = () if bump.current.purpose == Purpose.BUILD else (*seen.all_jobs, *seen.other_jobs)
    return hours_of(jobs, bump.family, seen.settings, now)


def hours_of(
    jobs: Iterable[Job], family: Family, settings: Settings, now: datetime | None = None
) -> float:
    # A job carried over to a later attempt is listed again with its old times: count it once.
    spans = {
        (job.runner, job.started_at, until): job.name
        for job in jobs
        if uses_gpus(job, settings) and job.runner and job.started_at
        if (until := job.completed_at or now)
    }
    seconds = sum(
        (ended - began).total_seconds() * _nodes(name, family, settings)
        for (_, began, ended), name in spans.items()
    )
    return round(seconds / 3600, 2)


def _nodes(job_name: str, family: Family, settings: Settings) -> int:
    points = points_in(job_name, family.points, settings.jobs) or family.points
    return max((point.nodes for point in points), default=1)
