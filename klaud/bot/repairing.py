"""Turns a failed attempt into the next one, within the budget."""

from klaud.bot.context import Context
from klaud.bot.journal import Journal
from klaud.bot.judge import needs_repair, out_of_repairs, without_remedy
from klaud.bot.steps import Step, note
from klaud.messages import say
from klaud.recipes.edits import apply_edits
from klaud.recipes.files import Edited
from klaud.recipes.gate import check_edits
from klaud.recipes.yamltext import EditRefused
from klaud.records.attempt import Attempt
from klaud.records.candidate import Candidate
from klaud.records.stages import Stage
from klaud.repair.propose import propose


async def next_repair(journal: Journal) -> Step:
    return await repair(journal.context, journal.record)


async def repair(context: Context, candidate: Candidate) -> Step:
    if candidate.repairs >= context.settings.budgets.repairs:
        return note(out_of_repairs(candidate, context.now), say("step.no-remedy"))
    family, layout, settings = candidate.family, context.base.layout, context.settings
    files = await context.files(family)
    current = layout.settings(family, Edited(files, apply_edits(files, candidate.edits)))
    for failure in needs_repair(candidate.attempt):
        if found := propose(failure, current, settings):
            edits = (*candidate.edits, *found.edits)
            try:
                check_edits(edits, family, files, layout, settings)
            except EditRefused:
                continue
            repaired = candidate.but(edits=edits).attempting(Attempt(phase="smoke", repair=found))
            return note(repaired.entering(Stage.SMOKE, context.now), found.reason)
    return note(without_remedy(candidate, context.now), say("step.no-remedy"))
