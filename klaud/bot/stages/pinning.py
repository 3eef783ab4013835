"""Checks that the chosen image exists and fits, and records its digest."""

from klaud.bot.actions import Advance, Note, end
from klaud.bot.context import Context
from klaud.bot.intake.select import registries
from klaud.evidence.snapshot import Snapshot
from klaud.images.choice import misfit_of
from klaud.images.facts import ImageFacts
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def step(context: Context, bump: Bump, seen: Snapshot) -> Note:
    image, architecture, source = bump.image, bump.family.architecture, registries(context)
    exists, pin = await context.services.registry.digest(image), Image.find(bump.family.image)
    new = await source.facts(image, architecture) if exists else None
    old = await source.facts(pin, architecture) if new and pin and pin.same_name(image) else None
    return decide(bump, seen, old, new)


def decide(bump: Bump, seen: Snapshot, old: ImageFacts | None, new: ImageFacts | None) -> Note:
    """Selection has checked the fit of its own picks, but not of an image that a person named."""
    image, family = bump.image, bump.family
    if not new or image.digest not in (None, new.digest):
        cause = say("end.tag-moved" if new else "end.tag-gone", image=bump.target)
        return end(bump, Outcome.BLOCKED, cause, seen.now)
    pinned, tag = Tag.parse((Image.find(family.image) or image).tag), Tag.parse(image.tag)
    rules = seen.settings.rules_for(family.lead.name)
    if misfit := misfit_of(pinned, tag, old, new, family.architecture, rules):
        return end(bump, Outcome.INCOMPATIBLE, misfit, seen.now, blamed=True)
    found = bump.but(digest=new.digest).noting(digest=new.digest)
    return Advance(say("step.pinned", digest=new.digest[:19]), found)
