"""The stages with nothing to look up: the start, the wait for room, and the pull request."""

from klaud.bot.actions import Action, Advance, OpenPull
from klaud.bot.context import Context
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.records.bump import Bump


async def announce(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return Advance(say("step.selected", image=bump.target), bump)


async def await_room(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return Advance(say("step.room"), bump, needs_room=True)


async def open_pull(context: Context, bump: Bump, seen: Snapshot) -> Action:
    if not bump.pr:
        return OpenPull(say("step.gates-passed"))
    return Advance(say("step.opened", pr=bump.pr), bump.noting(pr=str(bump.pr)))
