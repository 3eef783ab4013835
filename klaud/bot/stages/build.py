"""Runs the repository's build workflow, and reads the digest of the image that it made."""

from klaud.bot.actions import Action, Advance, end
from klaud.bot.context import Context
from klaud.bot.policy.follow import await_uploads
from klaud.bot.stages import run as run_stage
from klaud.evidence.snapshot import Snapshot
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.results.built import find_built


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return await run_stage.step(context, bump, seen, read, conclude)


async def read(context: Context, bump: Bump, seen: Snapshot, run: Run) -> Bump:
    how = seen.settings.build
    built = how and await find_built(context.github, run, seen.jobs, how.artifact, bump.image)
    return bump.with_attempt(built=built)


def conclude(bump: Bump, seen: Snapshot, run: Run) -> Action:
    if not (built := bump.attempt.built):
        gap = say("end.no-digest", run=run.id)
        return await_uploads(bump, seen, run, [gap]) or end(bump, Outcome.BLOCKED, gap, seen.now)
    passed = bump.with_attempt(state="passed").noting(digest=built.rpartition("@")[2], log=run.url)
    return Advance(say("step.built", image=built), passed)
