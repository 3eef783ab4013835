"""Keeps the branch equal to the default branch plus the record's edits."""

from collections.abc import Sequence

from klaud.bot.actions import Action, Commit, Derive, LookAgain, Note, Push, end
from klaud.bot.context import Context
from klaud.errors import EditRefused
from klaud.evidence.snapshot import Snapshot
from klaud.messages import Message, say
from klaud.recipes.editcheck import Checked, check_edits
from klaud.recipes.edits import Edit
from klaud.recipes.family import Family
from klaud.recipes.groups import as_now
from klaud.recipes.source import Base
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def catch_up(context: Context, bump: Bump, seen: Snapshot) -> Action | None:
    """Return None once the branch holds every edit."""
    if bump.definition is None and bump.base:
        # Adopted bumps, and those that format 1 stored, have been through no preflight of ours.
        source = context.services.source
        base = await source.at(bump.base)
        definition = await source.definition(base, base.families.get(bump.family.name))
        return Note(say("step.definition"), bump.but(definition=definition or ""))
    if bump.head != bump.pushed:
        return push(bump, seen, await context.github.git.head(bump.branch))
    if bump.derived < len(bump.edits):
        starts_checks = bool(bump.pr) and seen.settings.sweep.trigger == "checks"
        return Derive(say("step.new-edits"), needs_room=starts_checks)
    return None


def push(bump: Bump, seen: Snapshot, head: str | None) -> Action:
    """The commit is on record before it is pushed, so no pass takes it for a person's."""
    if head is None and bump.pr:
        return end(bump, Outcome.CLOSED, say("end.branch-deleted"), seen.now)
    if head and head not in bump.commits:
        return end(bump, Outcome.HANDED_OFF, say("end.pushed", commit=head[:8]), seen.now)
    return Push(say("step.push", commit=bump.commits[-1][:8]), head)


async def check(context: Context, family: Family, edits: Sequence[Edit]) -> Checked:
    """Apply edits to a family of the context's base. Raise EditRefused if they do not fit."""
    family = (
        context.base.families.get(family.name) or as_now(family, context.base.families) or family
    )
    files = await context.files(family)
    return check_edits(edits, family, files, context.base.layout, context.settings)


def commit(
    why: Message, bump: Bump, message: str, checked: Checked, base: Base, *parents: str | None
) -> Commit:
    modes = {path: base.entries[path].mode for path in checked.changes if path in base.entries}
    on = base.commit
    return Commit(why, bump, message, checked.changes, modes, on, tuple(filter(None, parents)))


async def derive(context: Context, bump: Bump, seen: Snapshot, asked: Derive) -> Action:
    """Commit the default branch plus the edits on both parents, with no force and no text merge."""
    await context.refresh_base()
    base = context.base
    if base.commit != seen.base:
        return LookAgain(say("step.base-moved"))
    try:
        checked = await check(context, bump.family, bump.edits)
    except EditRefused as refusal:
        return end(bump, Outcome.SUPERSEDED, say("end.base-changed", why=str(refusal)), seen.now)
    derived = bump.steered(rebase=False, cannot_push=False).but(
        base=base.commit, derived=len(bump.edits), files=tuple(sorted(checked.changes))
    )
    derived = derived if bump.ending else derived.noting(diff=checked.diff_hash)
    message = commit_message(bump, seen, context.repository.default_branch)
    merged = base.commit if base.commit != bump.base else None
    return commit(asked.reason, derived, message, checked, base, bump.head, merged)


def commit_message(bump: Bump, seen: Snapshot, default_branch: str) -> str:
    name, new = bump.family.name, bump.edits[bump.derived :]
    if not bump.derived and not bump.steering.adopted:
        return f"Update {name} to {bump.image.tag}"
    if new and (repair := bump.attempt.repair):
        return f"Repair {name} ({repair.remedy})\n\n{repair.reason}"
    if new:
        return f"Add the changelog entry for {name}"
    marker = seen.settings.sweep.skip_marker if bump.ending else None
    return f"Merge {default_branch} {marker or ''}".strip()
