"""Which families to bump next, and why not the others."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from klaud.bot.context import Context
from klaud.bot.intake.planner import Choice, Planner, chooser_for
from klaud.engines.known import ENGINES
from klaud.github.git import Git
from klaud.images.reference import Image
from klaud.images.shelves import Registries
from klaud.messages import say
from klaud.recipes.family import Family

__all__ = ["Choice", "choices", "earlier_targets", "registries", "with_state"]

UNDATED = datetime.max.replace(tzinfo=UTC)


async def choices(context: Context, families: Iterable[Family]) -> list[Choice]:
    """Stalest pin first, with one tag listing per image repository."""
    shelf = registries(context)
    found = await Planner(context.settings, context.base.layout, shelf, context.files).plan(
        families
    )
    await _remember(context, shelf)
    return sorted(found, key=lambda choice: choice.pinned_on or UNDATED)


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
