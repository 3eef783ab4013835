"""Which families to bump next, and why not the others."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from klaud.bot.context import Context
from klaud.bot.intake.planner import Choice, Planner, chooser_for
from klaud.errors import ServiceError
from klaud.github.git import Git
from klaud.images.reference import Image, same_image
from klaud.images.sources import Registries
from klaud.known.engines import ENGINES
from klaud.messages import say
from klaud.recipes.family import Family

UNDATED = datetime.max.replace(tzinfo=UTC)


async def choices(context: Context, families: Iterable[Family]) -> list[Choice]:
    """Stalest pin first, with one tag listing per image repository."""
    shelf = registries(context)
    found = await Planner(context.settings, context.base.layout, shelf, context.files).plan(
        families
    )
    await _remember(context, shelf)
    return sorted(found, key=lambda choice: choice.pinned_on or UNDATED)


async def named_choice(context: Context, family: Family, image: str) -> Choice:
    """A reference or tag that a person named. It skips the tag policy, and no other check."""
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
    planner = Planner(context.settings, context.base.layout, registries(context), context.files)
    return await planner.writable(Choice(family, target, say("plan.requested")))


async def earlier_targets(context: Context, family: Family, failed: Image) -> list[Image]:
    """The eligible images between the pin and one that failed, newest first."""
    current = Image.find(family.image)
    if not current or context.settings.rules_for(family.name).target:
        return []
    shelf = registries(context)
    chooser = chooser_for(family, context.settings, shelf)
    tags = [pick.tag async for pick in chooser.verdicts(below=failed.tag) if pick.tag]
    await _remember(context, shelf)
    return [current.with_tag(tag) for tag in tags]


def with_state(context: Context, choice: Choice) -> Choice:
    """The choice as a pass would treat it, given the holds and the bumps in flight."""
    name, target = choice.family.name, choice.target
    if live := next((c for c in context.state.candidates if c.family.name == name), None):
        reason = say("plan.in-flight", image=live.target)
    elif target and (hold := context.state.ledger.hold_on(name, str(target), context.now)):
        reason = say("plan.held", outcome=hold.outcome, cause=hold.cause)
    else:
        return choice
    return replace(choice, target=None, barred=target or choice.barred, reason=reason)


def registries(context: Context) -> Registries:
    known, ancestry = context.state.ledger.sightings, partial(_contains, context.github.git)
    return Registries(context.services.registry, context.now, known, ancestry)


async def _contains(git: Git, engine: str, version: str, commit: str) -> bool | None:
    known = ENGINES.get(engine)
    return await git.descends(known.repository, f"v{version}", commit) if known else None


async def _remember(context: Context, shelf: Registries) -> None:
    news = shelf.news
    if context.state.has_ledger and (news.images or news.ancestry):
        await context.amend(lambda ledger: ledger.but(sightings=ledger.sightings.adding(news)))
