"""Which families to bump next, and why not the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from klaud.bot.context import Context
from klaud.config.settings import Settings
from klaud.images.reference import Image, same_image
from klaud.images.registry import RegistryError
from klaud.images.tags import newest_release
from klaud.messages import Message, say
from klaud.recipes.family import Family


@dataclass(frozen=True)
class Choice:
    family: Family
    target: Image | None
    reason: Message
    stranded: bool = False
    """No rule can move this pin: a person must pick its next image."""


def choose(family: Family, tags: Sequence[str], settings: Settings) -> Choice:
    rules, current = settings.rules_for(family.name), Image.find(family.image)
    if rules.ignore:
        return Choice(family, None, say("plan.ignored"))
    if not current:
        return Choice(family, None, say("plan.not-an-image"))
    if rules.target:
        if same_image(rules.target, family.image):
            return Choice(family, None, say("plan.current"))
        return Choice(
            family, Image.parse(rules.target).spelled_like(current), say("plan.requested")
        )
    if tag := newest_release(current.tag, tags):
        return Choice(family, current.with_tag(tag), say("plan.newer"))
    return Choice(family, None, say("plan.current"))


async def choices(context: Context, families: Sequence[Family]) -> list[Choice]:
    """One tag listing per image repository."""
    listings: dict[str, list[str] | RegistryError] = {}
    found = []
    for family in families:
        image, rules = Image.find(family.image), context.settings.rules_for(family.name)
        listing: list[str] | RegistryError = []
        if image and not rules.ignore and not rules.target:
            if image.repository not in listings:
                try:
                    listings[image.repository] = await context.services.registry.tags(image)
                except RegistryError as error:
                    listings[image.repository] = error
            listing = listings[image.repository]
        if isinstance(listing, RegistryError):
            found.append(Choice(family, None, say("plan.registry", error=str(listing))))
        else:
            found.append(choose(family, listing, context.settings))
    return found
