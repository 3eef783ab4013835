"""Runs the real `gh` against a sandbox, which stands in as its proxy."""

import asyncio
import subprocess

from klaud.sandbox.world import REPOSITORY
from tests import tools


async def gh(world, *args, status=0):
    """What it printed. It runs beside the checkout."""
    home = world.checkout.parent
    env = {
        "HOME": str(home),
        "HTTP_PROXY": world.url,
        "HTTPS_PROXY": world.url,
        "GH_HOST": "github.localhost",
        "GH_REPO": REPOSITORY,
        "GH_TOKEN": "sandbox-maintainer",
        "GH_TELEMETRY": "false",
        "GH_NO_UPDATE_NOTIFIER": "1",
    }
    command = [tools.program("gh"), *map(str, args)]
    done = await asyncio.to_thread(
        subprocess.run, command, cwd=home, env=env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr
