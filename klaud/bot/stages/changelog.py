"""Adds the changelog entry. It links the pull request and asks for a sweep, so it follows smoke."""

from klaud.bot.actions import Action, Advance
from klaud.bot.context import Context
from klaud.config.settings import Settings
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.recipes.changelog import changelog_entry
from klaud.recipes.edits import AppendEntry
from klaud.records.bump import Bump


def is_kept(bump: Bump, settings: Settings) -> bool:
    return settings.changelog is not None


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    layout = context.base.layout
    entry = changelog_entry(bump.family, bump.image, bump.pr_url or "", seen.settings, layout)
    if entry and not any(isinstance(edit, AppendEntry) for edit in bump.edits):
        bump = bump.but(edits=(*bump.edits, entry)).noting(file=entry.file)
    return Advance(say("step.changelog"), bump)
