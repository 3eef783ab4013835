"""Gathers what several stages need: the files that klaud's edits lie on, and the engine."""

from dataclasses import replace

from klaud.bot.context import Context
from klaud.engines.advisor import Advisor
from klaud.engines.library import Library
from klaud.records.bump import Bump
from klaud.remedies.patches import helper_paths
from klaud.remedies.situation import Situation


def library(context: Context) -> Library:
    """What it learns is kept on the state branch, since each Actions job has an empty disk."""
    services = context.services
    return Library(context.settings.preflight, services.registry, services.store)


def advisor(context: Context, bump: Bump) -> Advisor:
    return Advisor(library(context), bump.family, bump.image)


async def under_edits(context: Context, bump: Bump) -> Context:
    """Return the context whose base is the default branch, or else the author's commit."""
    if not bump.steering.adopted:
        return context
    return replace(context, base=await context.services.source.at(bump.commits[0]))


async def situation_of(context: Context, bump: Bump) -> Situation:
    context, state = await under_edits(context, bump), context.state
    files = await context.files(bump.family)
    files = await context.files(bump.family, *helper_paths(bump.family, files))
    engine = advisor(context, bump)
    lessons, layout = state.ledger.lessons.learning(*state.bumps), context.base.layout
    return Situation(bump, context.settings, lessons, layout, files, engine, context.now)
