"""What other bumps have taught, as the loop asks for it."""

from klaud.bot.context import Context
from klaud.bot.repairs.vetting import accept, recipes_of
from klaud.messages import Message
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.lessons import Lessons
from klaud.repair.holding import Pause, cluster_pause, held_by_lessons
from klaud.repair.taught import beforehand, foreseen


def known(context: Context) -> Lessons:
    """Live records teach at once, and the ledger keeps what archived ones taught."""
    return context.state.ledger.lessons.learning(*context.state.candidates)


def sibling_hold(context: Context, lessons: Lessons, family: Family, target: str) -> Message | None:
    """Why this family gets no bump yet. `lessons` is `known`, worked out once for many families."""
    live = context.state.candidates
    return held_by_lessons(family, target, lessons, live, context.settings, context.now)


def paused(context: Context, candidate: Bump) -> Pause | None:
    return cluster_pause(candidate.family, known(context), context.settings, context.now)


async def with_lessons(context: Context, candidate: Bump) -> Bump:
    """Adds to the first commit the siblings' repairs that this family is sure to need."""
    lessons = foreseen(candidate.family, candidate.target, known(context))
    if not lessons:
        return candidate
    recipes, taught = await recipes_of(context, candidate), list(candidate.taught)
    for lesson in lessons:
        for repair in beforehand(lesson, recipes):
            accepted = await accept(context, candidate, repair, recipes, taught)
            if not isinstance(accepted, Message):
                taught.append(accepted[0])
                recipes = accepted[1]
    return candidate.but(edits=tuple(recipes.edits), taught=tuple(taught))
