"""The checks that every repair must pass, whoever proposed it."""

from collections.abc import Sequence

from klaud.config.settings import Settings
from klaud.errors import EditRefused
from klaud.messages import Message, say
from klaud.recipes.editcheck import check_edits
from klaud.recipes.files import Edited
from klaud.records.attempt import Repair
from klaud.remedies.diagnosis import Recipes
from klaud.remedies.repeats import repeated_setting
from klaud.remedies.situation import Situation


async def vet(
    repair: Repair, situation: Situation, recipes: Recipes, earlier: Sequence[Repair]
) -> tuple[Repair, Recipes] | Message:
    """Check a repair against earlier repairs, the edit check and the new engine's source.

    Return the repair as it is to be stored and the recipes after it, or why it is refused.
    """
    repair = repair.but(image=situation.bump.target)
    result = check_offline(repair, recipes, earlier, situation.settings)
    if isinstance(result, Message):
        return result
    if why := await situation.engine.refusal(recipes.settings, result[1].settings):
        return say("repair.refused-preflight", remedy=repair.remedy, why=why)
    return result


def check_offline(
    repair: Repair, recipes: Recipes, earlier: Sequence[Repair], settings: Settings
) -> tuple[Repair, Recipes] | Message:
    """Make those checks of `vet` that need no engine source."""
    if name := repeated_setting(repair, earlier):
        return say("repair.refused-tried", remedy=repair.remedy, name=name)
    family, layout, files = recipes.family, recipes.layout, recipes.files
    try:
        checked = check_edits(repair.edits, family, files, layout, settings)
    except EditRefused as refusal:
        return say("repair.refused-gate", remedy=repair.remedy, why=str(refusal))
    if not checked.changes:
        return say("repair.refused-empty", remedy=repair.remedy)
    after = Recipes(family, layout, Edited(files, checked.changes), (*recipes.edits, *repair.edits))
    return repair.but(diff_hash=checked.diff_hash, files=tuple(sorted(checked.changes))), after
