"""Plans a bump's first edits, and finds what would break before a GPU is used."""

from klaud.bot.context import Context
from klaud.bot.policy.steps import Step, end, note
from klaud.engines import preflight as engines
from klaud.engines.advisor import Advisor
from klaud.engines.library import Library
from klaud.errors import InputError
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


def advisor(context: Context, candidate: Bump) -> Advisor:
    return Advisor(_library(context), candidate.family, candidate.image)


def _library(context: Context) -> Library:
    """On the state branch, since each Actions job starts with an empty disk."""
    services, config = context.services, context.settings.preflight
    return Library(config, services.registry, services.store, keeps=not context.dry_run)


async def preflight(context: Context, candidate: Bump) -> Step:
    try:
        return await _planned(context, candidate)
    except InputError as error:
        # A recipe that cannot be read stays so until a person mends it.
        return end(candidate, Outcome.BLOCKED, say("end.edit", why=str(error)), context.now)


async def _planned(context: Context, candidate: Bump) -> Step:
    layout, files = context.base.layout, await context.files(candidate.family)
    settings, family = context.settings, layout.with_demand(candidate.family, files)
    by_digest = settings.images.pin == "digest"
    pin = candidate.image.with_digest(candidate.digest if by_digest else None)
    library = _library(context)
    found = await engines.preflight(family, files, layout, settings, pin, library, guesses=True)
    edits = (*layout.image_edits(family, files, pin), *found.edits)
    planned = candidate.but(family=family, edits=edits, preflight=found.findings)
    blocking = [item for item in found.findings.items if item.blocks] if found.findings else []
    if blocking and settings.preflight.on_fatal == "stop":
        first = blocking[0]
        cause = say(
            "preflight.stopped", item=first.item, file=first.files[0], why=first.explanation
        )
        # Not `incompatible`: trying again is free, and succeeds once a person edits the recipe.
        return end(planned, Outcome.BLOCKED, cause, context.now)
    return note(planned.advanced(context.now), say("step.planned", edits=len(edits)))
