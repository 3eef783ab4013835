"""Checks that the chosen image exists and fits, and records its digest."""

from klaud.bot.context import Context
from klaud.bot.intake.select import registries
from klaud.bot.policy.steps import Step, end, note
from klaud.images.choice import misfit_of
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def pin_image(context: Context, candidate: Bump) -> Step:
    """Selection has checked the fit of its own picks, but not of an image that a person named."""
    image, family, shelf = candidate.image, candidate.family, registries(context)
    digest = await context.services.registry.digest(image)
    new = await shelf.facts(image, family.architecture) if digest else None
    if not new or image.digest not in (None, new.digest):
        cause = say("end.tag-moved" if new else "end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    pin = Image.find(family.image) or image
    old = await shelf.facts(pin, family.architecture) if pin.same_name(image) else None
    rules = context.settings.rules_for(family.name)
    pinned_tag, tag = Tag.parse(pin.tag), Tag.parse(image.tag)
    if misfit := misfit_of(pinned_tag, tag, old, new, family.architecture, rules):
        return end(candidate, Outcome.INCOMPATIBLE, misfit, context.now)
    pinned = candidate.but(digest=new.digest).advanced(context.now, digest=new.digest)
    return note(pinned, say("step.pinned", digest=new.digest[:19]))
