"""Adds the repairs that are already known, and checks that every edit is allowed."""

from contextlib import suppress
from dataclasses import replace

from klaud.bot.actions import Action, Advance
from klaud.bot.context import Context
from klaud.bot.stages.preflight import refuse
from klaud.bot.stages.situation import situation_of
from klaud.errors import EditRefused
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.recipes.editcheck import check_edits
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout
from klaud.records.bump import Bump
from klaud.records.lessons import standing_repairs
from klaud.remedies.lessons import with_lessons
from klaud.remedies.notes import with_notes


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    situation = await situation_of(context, bump)
    bump = await with_notes(replace(situation, bump=await with_lessons(situation)))
    return decide(bump, seen, situation.files, situation.layout)


def decide(bump: Bump, seen: Snapshot, files: Files, layout: Layout) -> Action:
    try:
        checked = check_edits(bump.edits, bump.family, files, layout, seen.settings)
    except EditRefused as refusal:
        return refuse(bump, seen, refusal)
    # A bump that starts over keeps those of its own repairs that still fit.
    for repair in standing_repairs(bump.attempts).values():
        edits = (*bump.edits, *(edit for edit in repair.edits if edit not in bump.edits))
        with suppress(EditRefused):
            if repair.image == bump.target:
                checked = check_edits(edits, bump.family, files, layout, seen.settings)
                bump = bump.but(edits=edits)
    passed = bump.but(files=tuple(sorted(checked.changes))).noting(diff=checked.diff_hash)
    return Advance(say("step.checked", files=len(checked.changes)), passed)
