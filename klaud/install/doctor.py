"""Checks an installation from the checkout outwards, and writes nothing."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from pathlib import Path

import aiohttp

from klaud.bot.context import Services
from klaud.config.load import CONFIG_PATH
from klaud.config.settings import Settings
from klaud.errors import InputError, KlaudError
from klaud.github.access import Access
from klaud.github.git import blob_id
from klaud.github.transport import Pace
from klaud.install import account, checkout, rights, sources
from klaud.install.findings import Finding, fail
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Checkout
from klaud.recipes.layouts import layout_for


async def examine(
    repo: Path,
    settings: Settings,
    env: Mapping[str, str],
    session: aiohttp.ClientSession,
    pace: Pace,
) -> AsyncIterator[Finding]:
    """Findings as they come. Credentials that are missing or malformed raise InputError."""
    files = Checkout(repo)
    families: dict[str, Family] = {}
    try:
        families = layout_for(settings, files).families(files)
    except InputError as error:
        yield fail("config", say("doctor.unreadable", error=str(error)))
    else:
        for finding in checkout.check_families(settings, families):
            yield finding
    for finding in (
        *checkout.check_benchmark_workflows(settings, files),
        *checkout.check_own_workflows(settings, files),
        *sources.check_model(settings),
    ):
        yield finding

    access = Access.from_environment(env)
    try:
        who, remote = await asyncio.to_thread(account.look, access)
    except account.Shut as shut:
        yield fail("token", shut.why)
        return
    for finding in (
        *rights.check_token(settings, who),
        *rights.check_permissions(settings, who, remote),
        *rights.check_repository(settings, remote, blob_id((repo / CONFIG_PATH).read_bytes())),
        *rights.check_enabled(settings, remote, files),
        *rights.check_labels(settings, remote),
    ):
        yield finding

    services = Services(session, access, settings, repo, pace)
    bumped = [
        f for f in families.values() if not f.problem and not settings.rules_for(f.name).ignore
    ]
    asked: dict[str, Callable[[], Awaitable[list[Finding]]]] = {
        "state": lambda: sources.check_state(services)
    }
    if bumped:
        asked["registry"] = lambda: sources.check_registries(services, bumped)
        asked["baseline"] = lambda: sources.check_baseline(services, bumped, files)
        asked["capacity"] = lambda: sources.check_capacity(services, bumped)
    for name, ask in asked.items():
        try:
            found = await ask()
        except KlaudError as error:
            found = [fail(name, say("doctor.refused", why=str(error)))]
        for finding in found:
            yield finding
