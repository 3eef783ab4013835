"""Node-hours, from job times and each point's node count."""

from collections.abc import Iterable
from datetime import datetime

from klaud.bot.policy.snapshot import uses_gpus
from klaud.config.settings import Settings
from klaud.github.actions import Job
from klaud.recipes.family import Family
from klaud.recipes.jobnames import points_in


def node_hours(
    jobs: Iterable[Job], family: Family, settings: Settings, now: datetime | None = None
) -> float:
    """Of the jobs that have ended, and given `now` of those that still run."""
    # A job carried over to a later attempt is listed again with its old times: count it once.
    spans = {
        (job.name, job.started_at, until)
        for job in jobs
        if uses_gpus(job, settings) and job.runner and job.started_at
        if (until := job.completed_at or now)
    }
    seconds = sum(
        (ended - began).total_seconds() * _nodes(name, family, settings)
        for name, began, ended in spans
    )
    return round(seconds / 3600, 2)


def _nodes(job_name: str, family: Family, settings: Settings) -> int:
    points = points_in(job_name, family.points, settings.jobs) or family.points
    return max((point.nodes for point in points), default=1)
