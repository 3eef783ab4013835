"""Chooses images with the registries and what the ledger remembers of them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from klaud.bot.context import Context
from klaud.errors import ServiceError
from klaud.github.git import Git
from klaud.images.reference import Image, same_image
from klaud.images.sources import Registries, TagSource
from klaud.known.engines import ENGINES
from klaud.messages import say
from klaud.planning.choice import Choice
from klaud.planning.planner import Planner, chooser_for
from klaud.recipes.family import Family


def planner(context: Context, source: TagSource) -> Planner:
    return Planner(
        context.settings, context.base.layout, source, context.files, lambda: context.base.families
    )


async def choices(context: Context, families: Iterable[Family]) -> list[Choice]:
    source = registries(context)
    found = await planner(context, source).plan(families)
    await remember(context, source)
    return found


async def named_choice(context: Context, family: Family, image: str) -> Choice:
    """Check an image or tag that a person named. Only the tag policy is skipped."""
    current = Image.find(family.image)
    target = Image.find(image) or (current and Image.find(f"{current.name}:{image}"))
    if family.problem:
        cause = say("plan.unreadable", file=family.file, problem=family.problem)
        return Choice(family, None, cause)
    if not current or not target:
        word = image if current else family.image
        return Choice(family, None, say("steer.not-an-image", image=word))
    if same_image(str(target), family.image) and target.digest in (None, current.digest):
        return Choice(family, None, say("steer.same-image", family=family.name))
    target = target.spelled_like(current)
    # A typo would end the bump `blocked`, and hold the family. An outage only makes it wait.
    with suppress(ServiceError):
        if not await context.services.registry.digest(target):
            return Choice(family, None, say("steer.no-image", image=str(target)))
    choice = Choice(family, target, say("plan.requested"))
    return await planner(context, registries(context)).writable(choice)


async def earlier_targets(context: Context, family: Family, failed: Image) -> list[Image]:
    """The eligible images between the pin and one that failed, newest first."""
    current = Image.find(family.image)
    if not current or context.settings.rules_for(family.lead.name).target:
        return []
    source = registries(context)
    chooser = chooser_for(family, context.settings, source)
    tags = [pick.tag async for pick in chooser.verdicts(below=failed.tag) if pick.tag]
    await remember(context, source)
    return [current.with_tag(tag) for tag in tags]


def registries(context: Context) -> Registries:
    known, ancestry = context.state.ledger.sightings, partial(_contains, context.github.git)
    return Registries(context.services.registry, context.now, known, ancestry)


async def _contains(git: Git, engine: str, version: str, commit: str) -> bool | None:
    known = ENGINES.get(engine)
    return await git.descends(known.repository, f"v{version}", commit) if known else None


async def remember(context: Context, source: Registries) -> None:
    news = source.news
    if context.state.has_ledger and (news.images or news.ancestry):
        await context.amend(lambda ledger: ledger.but(sightings=ledger.sightings.adding(news)))
