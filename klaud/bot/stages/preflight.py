"""Plans a bump's first edits, and finds what would break before a GPU is used."""

from klaud.bot.actions import Advance, Note, end
from klaud.bot.context import Context
from klaud.bot.stages import pinning
from klaud.bot.stages.situation import library
from klaud.engines.preflight import preflight
from klaud.errors import InputError
from klaud.evidence.snapshot import Snapshot
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.fingerprint import fingerprint
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def step(context: Context, bump: Bump, seen: Snapshot) -> Note:
    layout, settings, family = context.base.layout, context.settings, seen.family or bump.family
    pin = bump.image.with_digest(bump.digest if settings.images.pin == "digest" else None)
    try:
        files = await context.files(family)
        family = layout.with_demand(family, files)
        source = library(context)
        found = await preflight(family, files, layout, settings, pin, source, guesses=True)
        edits = (*layout.image_edits(family, files, pin), *found.edits)
        definition = fingerprint(family, files, layout)
    except InputError as error:
        return refuse(bump, seen, error)
    planned = bump.but(family=family, definition=definition, edits=edits, preflight=found.findings)
    return decide(planned, seen)


def decide(bump: Bump, seen: Snapshot) -> Note:
    cause = bump.preflight and bump.preflight.stop
    if not cause or seen.settings.preflight.on_fatal != "stop":
        return Advance(say("step.planned", edits=len(bump.edits)), bump)
    # Not `incompatible`: trying again is free, and succeeds once a person edits the recipe.
    return end(bump, Outcome.BLOCKED, cause, seen.now)


def refuse(bump: Bump, seen: Snapshot, error: InputError) -> Note:
    """End the bump: a recipe that cannot be read or edited stays so until a person mends it."""
    return end(bump, Outcome.BLOCKED, say("end.edit", why=str(error)), seen.now)


async def plan_other(context: Context, bump: Bump, seen: Snapshot, image: Image) -> Bump | Message:
    """Pin and plan another image for the same family, or say why it cannot run."""
    other = Bump.select(bump.family, image, context.settings.branch_prefix, seen.now)
    for stage in (pinning.step, step):
        result = await stage(context, other, seen)
        if not isinstance(result, Advance):
            return result.reason
        other = result.record
    return other
