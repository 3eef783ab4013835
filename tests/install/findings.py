"""Runs `doctor` against a sandbox, and abridges what it finds."""

import aiohttp

from klaud.config.load import load_settings
from klaud.install.doctor import examine
from klaud.messages import catalogue
from klaud.sandbox.job import virtual_pace


async def doctor(world, settings=None, run=None, **env):
    settings = settings or load_settings(world.checkout)
    async with aiohttp.ClientSession() as session:
        env = world.environment() | env
        return [
            f
            async for f in examine(world.checkout, settings, env, session, virtual_pace(world), run)
        ]


def faults(findings):
    """Each as `status key`. It also checks that no message lacks an argument."""
    findings = list(findings)
    assert not [found for found in findings if "…" in f"{found.message} {found.fix}"]
    bad = [found for found in findings if found.status != "ok"]
    assert all(found.fix.key in catalogue() and found.fix.text("zh") for found in bad)
    return [f"{found.status} {found.message.key.removeprefix('doctor.')}" for found in bad]
