"""Takes the families that failed out of a group, in place of ending its bump."""

from dataclasses import replace

from klaud.bot.actions import Action, Note, queue_notice
from klaud.bot.context import Context
from klaud.bot.policy.cleanup import return_to_draft, stop_work
from klaud.bot.policy.interrupts import started_over
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.recipes.groups import without
from klaud.records.bump import Bump
from klaud.remedies.split import CAN_SPLIT, MOST_SPLITS, concerned


async def instead_of_ending(context: Context, action: Action, bump: Bump, seen: Snapshot) -> Action:
    if not isinstance(action, Note) or not bump.family.members or bump.ending or bump.experimenting:
        return action
    record, ending = action.record, action.record.ending
    if not ending or ending.outcome not in CAN_SPLIT:
        return action
    # The last results may be from before a split, and name members that have left.
    names = concerned(record, ending, seen.settings.jobs) & {*record.family.names}
    rest, leaving = without(record.family, names, context.base.families)
    if not rest:
        return action
    if not names or len(bump.splits) >= MOST_SPLITS:
        # Nothing shows that every member is at fault, so each is tried alone after a short hold.
        return replace(action, record=record.with_ending(blamed=False))
    if stopping := stop_work(bump, seen) or return_to_draft(bump, seen):
        return stopping
    left, lengths = record.but(family=leaving, commits=()), seen.settings.holds
    await context.amend(lambda ledger: ledger.holding(left, ending, lengths))
    reason = say("recipes.split", families=", ".join(leaving.names), cause=ending.cause)
    fresh = started_over(record, rest, seen.now).but(splits=(*bump.splits, reason))
    return (bump.pr and queue_notice(fresh, f"split-{len(fresh.splits)}", reason)) or Note(
        reason, fresh
    )
