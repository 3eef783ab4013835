"""Checks an installation from the checkout outwards, and writes nothing."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import replace
from pathlib import Path

import aiohttp

from klaud.bot.context import Services
from klaud.config.load import CONFIG_PATH
from klaud.config.settings import Settings
from klaud.errors import InputError, KlaudError
from klaud.github.access import Access
from klaud.github.git import blob_id
from klaud.github.transport import Pace
from klaud.install import account, checkout, replay, rights, sources
from klaud.install.findings import Finding, fail
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Checkout, Files
from klaud.recipes.layouts import layout_for, require_matches
from klaud.records.state import BRANCH


async def examine(
    repo: Path,
    settings: Settings,
    env: Mapping[str, str],
    session: aiohttp.ClientSession,
    pace: Pace,
    run_id: int | None = None,
) -> AsyncIterator[Finding]:
    """Yields each finding as it is made. Given `run_id`, it only replays that run.

    Credentials that are missing or malformed raise InputError.
    """
    files = Checkout(repo)
    families, found = _read_checkout(settings, files)
    for finding in found:
        if not run_id or (finding.check, finding.status) == ("config", "fail"):
            yield finding

    services = Services(session, Access.from_environment(env), settings, repo, pace)
    services.github.http.read_only = True
    try:
        who, remote = await account.look(
            services.github, [BRANCH, f"{settings.branch_prefix}example"]
        )
    except account.NoAccess as error:
        yield fail("token", error.why)
        return
    if run_id:
        for finding in await _asked("replay", replay.check_run(services, families, files, run_id)):
            yield finding
        return

    # A job that runs there has a runner, whether or not its token may read the variable.
    remote = replace(remote, lacks_runner=remote.lacks_runner and "GITHUB_ACTIONS" not in env)
    bumped = [
        f for f in families.values() if not f.problem and not settings.rules_for(f.name).ignore
    ]
    for finding in (
        *checkout.check_blocked_event(files, remote.private),
        *rights.check_token(settings, who),
        *rights.check_permissions(settings, who, remote),
        *rights.check_workflow_pins(who, bumped),
        *rights.check_repository(settings, remote, blob_id((repo / CONFIG_PATH).read_bytes())),
        *rights.check_rules(who, remote, BRANCH),
        *rights.check_enabled(settings, remote, files),
        *rights.check_labels(settings, remote),
    ):
        yield finding

    checks: dict[str, Callable[[], Awaitable[list[Finding]]]] = {
        "state": lambda: sources.check_state(services)
    }
    if bumped:
        checks["registry"] = lambda: sources.check_registries(services, bumped)
        checks["baseline"] = lambda: sources.check_baseline(services, bumped, files)
        checks["capacity"] = lambda: sources.check_capacity(services, bumped)
        checks["replay"] = lambda: replay.check_newest_sweep(services, families, files)
    for name, check in checks.items():
        for finding in await _asked(name, check()):
            yield finding


def _read_checkout(settings: Settings, files: Files) -> tuple[dict[str, Family], list[Finding]]:
    """The checkout's families, and the findings that need no network."""
    try:
        layout = layout_for(settings, files)
        families = layout.families(files)
        require_matches(layout, files)
        found = list(checkout.check_families(settings, families))
    except InputError as error:
        families, found = {}, [fail("config", say("doctor.unreadable", error=str(error)))]
    return families, [
        *found,
        *checkout.check_benchmark_workflows(settings, files),
        *checkout.check_own_workflows(settings, files),
        *sources.check_model(settings),
    ]


async def _asked(name: str, check: Awaitable[list[Finding]]) -> list[Finding]:
    """A check's findings. If GitHub fails it, that is its finding, and the other checks go on."""
    try:
        return await check
    except replay.NoSuchRun:
        raise
    except KlaudError as error:
        return [fail(name, say("doctor.refused", why=str(error)))]
