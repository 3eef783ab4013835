"""Stores what the new image is compared with, before any GPU work: the baseline, and upstream."""

from klaud.bot.actions import Action, Advance
from klaud.bot.context import Context
from klaud.bot.stages.situation import library
from klaud.evidence.snapshot import Snapshot
from klaud.images.reference import Image
from klaud.messages import say
from klaud.planning.upstream import upstream_changes
from klaud.records.bump import Bump
from klaud.results.baseline import find_baseline
from klaud.results.groups import baseline_of


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    family, settings, session = bump.family, context.settings, context.services.session
    files = await context.files(family, *map(settings.baseline.path_for, family.names))
    each = {
        one.name: await find_baseline(one, files, settings, session, context.github)
        for one in family.members or [family]
    }
    baseline = baseline_of(family, each)
    if old := Image.find(family.image):
        source, registry = library(context), context.services.registry
        bump = bump.but(upstream=await upstream_changes(source, registry, family, old, bump.image))
    points = len(baseline.measurements)
    frozen = bump.but(baseline=baseline).noting(points=str(points))
    return Advance(say("step.baseline", points=points), frozen)
