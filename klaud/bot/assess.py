"""Reads a green run's results and sets them beside the baseline."""

from collections.abc import Sequence

from klaud.bot.context import Context
from klaud.github.actions import Job, Run
from klaud.records.candidate import Candidate
from klaud.results.collect import collect
from klaud.results.compare import Comparison, compare
from klaud.results.measurements import Baseline


async def assess(
    context: Context, candidate: Candidate, run: Run, jobs: Sequence[Job]
) -> Comparison:
    family, settings = candidate.family, context.settings
    full = candidate.attempt.phase == "sweep"
    return compare(
        family.points if full else family.smoke_points,
        str(candidate.image.with_digest(candidate.digest)),
        await collect(context.github, run, jobs, settings),
        candidate.baseline or Baseline(image=family.image),
        jobs,
        settings,
        full=full,
    )
