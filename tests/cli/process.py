"""Runs the real command in its own process."""

import asyncio
import os
import sys


async def start(*args, cwd=None, env=None):
    own = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "KLAUD_"))}
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    command = [sys.executable, "-m", "klaud", *map(str, args)]
    return await asyncio.create_subprocess_exec(*command, cwd=cwd, env=own | (env or {}), **pipes)


async def klaud(*args, cwd=None, env=None):
    """The exit status, standard output and standard error."""
    process = await start(*args, cwd=cwd, env=env)
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()
