"""Runs the unchanged bot against a world, with its pauses spent on the virtual clock."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from klaud.bot.context import Services
from klaud.config.load import load_settings
from klaud.github.access import Access
from klaud.github.transport import Pace
from klaud.sandbox.world import Call, Mishap, World


def virtual_pace(world: World) -> Pace:
    async def sleep(seconds: float) -> None:
        world.clock.advance(seconds / 60)

    return Pace(sleep, lambda: world.clock.now.timestamp())


@asynccontextmanager
async def fresh_job(world: World, token: str = "sandbox-bot") -> AsyncIterator[Services]:
    """Give the bot what a new Actions job has: the checkout, the environment and no memory."""
    access = Access.from_environment(world.environment(token))
    async with aiohttp.ClientSession() as session:
        settings = load_settings(world.checkout)
        yield Services(session, access, settings, world.checkout, virtual_pace(world))


async def killed_at(
    world: World, work: Coroutine[Any, Any, object], fatal: Callable[[Call], bool], *, applied: bool
) -> bool:
    """Kill `work` at its first `fatal` request, and return whether there was one."""
    running, otherwise, dead = asyncio.create_task(work), world.mishap, False

    def mishap(call: Call) -> Mishap | None:
        nonlocal dead
        if dead:
            return Mishap(503)
        if fatal(call):
            dead = running.cancel()
            return Mishap(503, applied)
        return otherwise(call)

    world.mishap = mishap
    try:
        await running
    except asyncio.CancelledError:
        if not dead:
            raise
    finally:
        world.mishap = otherwise
    return dead
