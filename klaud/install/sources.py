"""Asks each outside source what a pass would ask it."""

import asyncio
import os
from collections.abc import Sequence
from importlib.util import find_spec

from klaud.bot.context import Services
from klaud.capacity import source as capacity
from klaud.config.settings import Settings
from klaud.errors import KlaudError
from klaud.images.reference import Image
from klaud.install.findings import Finding, fail, ok, some, warn
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.results.baseline import find_baseline

BASELINES_TRIED = 5


async def check_registries(services: Services, families: Sequence[Family]) -> list[Finding]:
    images = {image.repository: image for f in families if (image := Image.find(f.image))}
    few_at_once = asyncio.Semaphore(8)

    async def problem(image: Image) -> str | None:
        try:
            async with few_at_once:
                await services.registry.tags(image)
        except KlaudError as error:
            return str(error)
        return None

    problems = await asyncio.gather(*map(problem, images.values()))
    broken = {name: why for name, why in zip(images, problems, strict=True) if why}
    if not images:
        return [warn("registry", say("doctor.no-images"))]
    listed = len(images) - len(broken)
    # One lost repository strands its own families only.
    found = [ok("registry", say("doctor.registries", count=listed))] if listed else []
    for why in dict.fromkeys(broken.values()):
        names = some(name for name in broken if broken[name] == why)
        message = say("doctor.registry", names=names, why=why)
        found.append((warn if listed else fail)("registry", message))
    return found


async def check_baseline(
    services: Services, families: Sequence[Family], files: Files
) -> list[Finding]:
    settings, source = services.settings, services.settings.baseline.source
    if source == "none":
        return [warn("baseline", say("doctor.no-baseline"))]
    tried = families[:: max(1, len(families) // BASELINES_TRIED)][:BASELINES_TRIED]
    note = None
    for family in tried:
        try:
            found = await find_baseline(family, files, settings, services.session, services.github)
        except KlaudError as error:
            return [fail("baseline", say("doctor.baseline-down", why=str(error), source=source))]
        if points := len(found.measurements):
            return [ok("baseline", say("doctor.baseline", family=family.name, points=points))]
        note = found.note
    names = some(family.name for family in tried)
    return [warn("baseline", say("doctor.baseline-empty", families=names, note=note or ""))]


async def check_capacity(services: Services, families: Sequence[Family]) -> list[Finding]:
    """Checks the capacity source, without saying how busy it is: the log may be public."""
    config = services.settings.capacity
    if config.source == "none":
        return [ok("capacity", say("doctor.no-capacity"))]
    reading = await capacity.read(config, services.session, services.github)
    if reading.problem:
        down = "doctor.status-down" if config.source == "status" else "doctor.runners-down"
        return [fail("capacity", say(down, why=reading.problem))]
    clusters = sorted({cluster for family in families for cluster in family.clusters})
    if unlisted := [cluster for cluster in clusters if not reading.names_of(cluster)]:
        return [fail("capacity", say("doctor.unlisted-clusters", clusters=some(unlisted)))]
    return [ok("capacity", say("doctor.capacity"))]


async def check_state(services: Services) -> list[Finding]:
    state = await services.store.load()
    broken = [fail("state", say("doctor.bad-record", why=why)) for why in state.unreadable.values()]
    return broken or [ok("state", say("doctor.state", count=len(state.bumps)))]


def check_model(settings: Settings) -> list[Finding]:
    """Checks that the model's package and key are there. Calling it would cost money."""
    model = settings.repair.model
    if not model:
        return []
    if not find_spec("pydantic_ai"):
        return [fail("model", say("doctor.no-extra"))]
    if not model.url and not os.environ.get("KLAUD_MODEL_KEY", "").strip():
        return [fail("model", say("doctor.no-model-key"))]
    return [ok("model", say("doctor.model", name=model.name))]
