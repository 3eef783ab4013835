"""Node-hours, from job times and each point's node count."""

from collections.abc import Iterable
from datetime import datetime

from klaud.bot.policy.snapshot import uses_gpus
from klaud.config.settings import Settings
from klaud.github.actions import Job
from klaud.recipes.family import Family, Point, concurrencies_in


def points_in(job_name: str, family: Family) -> list[Point]:
    """The points that a job may be running, going by the `c4x8x16` in its name. Else all."""
    named = set(map(int, concurrencies_in(job_name)))
    return [point for point in family.points if point.concurrency in named] or list(family.points)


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
    # Of points with one concurrency, the largest comes last and stays.
    nodes = {p.concurrency: p.nodes for p in sorted(family.points, key=lambda p: p.nodes)}
    most = max(nodes.values(), default=1)
    seconds = sum(
        (ended - began).total_seconds()
        * max((nodes[c] for c in map(int, concurrencies_in(name)) if c in nodes), default=most)
        for name, began, ended in spans
    )
    return round(seconds / 3600, 2)
