"""Checks that the chosen image exists and fits, and records its digest."""

from klaud.bot.context import Context
from klaud.bot.steps import Step, end, note
from klaud.messages import say
from klaud.records.candidate import Candidate
from klaud.records.stages import Outcome


async def pin_image(context: Context, candidate: Candidate) -> Step:
    image, architecture = candidate.image, candidate.family.architecture
    details = await context.services.registry.details(image, architecture)
    if not details or image.digest not in (None, details.digest):
        cause = say("end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    if architecture not in details.architectures:
        cause = say("end.architecture", image=candidate.target, architecture=architecture)
        return end(candidate, Outcome.INCOMPATIBLE, cause, context.now)
    pinned = candidate.but(digest=details.digest).advanced(context.now, digest=details.digest)
    return note(pinned, say("step.pinned", digest=details.digest[:19]))
