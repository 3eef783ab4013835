"""What a command that talks to services runs in: logging, signals and clients."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import aiohttp
import structlog

from klaud.bot.context import Services
from klaud.cli.output import one_line
from klaud.config.load import load_settings
from klaud.github.access import Access
from klaud.github.transport import Pace

T = TypeVar("T")


def until_stopped(work: Coroutine[Any, Any, T]) -> T | None:
    """The work's result, or None if SIGINT or SIGTERM came first. Stopping anywhere is safe."""

    async def stoppable() -> T | None:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        try:
            return await task
        except asyncio.CancelledError:
            print("klaud: stopped", file=sys.stderr)
            return None

    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.format_exc_info,
            structlog.processors.LogfmtRenderer(key_order=["level", "event"]),
            lambda logger, level, line: one_line(line),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    return asyncio.run(stoppable())


@asynccontextmanager
async def connect(repo: Path) -> AsyncIterator[Services]:
    settings, access = load_settings(repo), Access.from_environment(os.environ)
    async with aiohttp.ClientSession() as session:
        yield Services(session, access, settings, repo, Pace())
