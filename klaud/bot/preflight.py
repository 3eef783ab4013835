"""Plans a bump's first edits, and finds what would break before a GPU is used."""

from klaud.bot.context import Context
from klaud.bot.steps import Step, note
from klaud.messages import say
from klaud.records.candidate import Candidate


async def preflight(context: Context, candidate: Candidate) -> Step:
    layout, files = context.base.layout, await context.files(candidate.family)
    family = layout.with_demand(candidate.family, files)
    by_digest = context.settings.images.pin == "digest"
    pin = candidate.image.with_digest(candidate.digest if by_digest else None)
    edits = tuple(layout.image_edits(family, files, pin))
    planned = candidate.but(family=family, edits=edits).advanced(context.now)
    return note(planned, say("step.planned", edits=len(edits)))
