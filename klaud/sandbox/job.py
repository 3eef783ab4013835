"""Runs the unchanged bot against a world, with its pauses spent on the virtual clock."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp

from klaud.bot.context import Services
from klaud.config.load import load_settings
from klaud.github.access import Access
from klaud.github.transport import Pace
from klaud.sandbox.world import World


def virtual_pace(world: World) -> Pace:
    async def sleep(seconds: float) -> None:
        world.clock.advance(seconds / 60)

    return Pace(sleep, lambda: world.clock.now.timestamp())


@asynccontextmanager
async def fresh_job(world: World, token: str = "sandbox-bot") -> AsyncIterator[Services]:
    """What a new Actions job has: the checkout, the environment and no memory."""
    access = Access.from_environment(world.environment(token))
    async with aiohttp.ClientSession() as session:
        settings = load_settings(world.checkout)
        yield Services(session, access, settings, world.checkout, virtual_pace(world))
