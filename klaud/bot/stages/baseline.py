"""Freezes the baseline, once and before any GPU work."""

from klaud.bot.context import Context
from klaud.bot.policy.steps import Step, note
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.results.baseline import find_baseline


async def freeze_baseline(context: Context, candidate: Bump) -> Step:
    family, services = candidate.family, context.services
    files = await context.files(family, context.settings.baseline.path_for(family.name))
    baseline = await find_baseline(
        family, files, context.settings, services.session, context.github
    )
    points = len(baseline.measurements)
    frozen = candidate.but(baseline=baseline).advanced(context.now, points=str(points))
    return note(frozen, say("step.baseline", points=points))
