"""What every repair passes before it is made, whoever proposed it: history, gate and preflight."""

from collections.abc import Sequence

from klaud.bot.context import Context
from klaud.bot.stages.preflight import advisor
from klaud.messages import Message, say
from klaud.recipes.edits import apply_edits
from klaud.recipes.files import Edited
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.repair.diagnosis import Recipes
from klaud.repair.propose import vetted


async def recipes_of(context: Context, candidate: Bump) -> Recipes:
    files = await context.files(candidate.family)
    edited = Edited(files, apply_edits(files, candidate.edits))
    return Recipes(candidate.family, context.base.layout, edited, candidate.edits)


async def accept(
    context: Context,
    candidate: Bump,
    repair: Repair,
    recipes: Recipes,
    earlier: Sequence[Repair],
) -> tuple[Repair, Recipes] | Message:
    """The repair as it goes on record and the recipes after it, or why it is not made."""
    result = vetted(repair.but(image=candidate.target), recipes, earlier, context.settings)
    if isinstance(result, Message):
        return result
    if why := await advisor(context, candidate).refusal(recipes.settings, result[1].settings):
        return say("repair.refused-preflight", remedy=repair.remedy, why=why)
    return result
