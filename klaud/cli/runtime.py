"""What a command that talks to services runs in: logging, signals and clients."""

import asyncio
import itertools
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import aiohttp
import structlog

from klaud.bot.context import Services
from klaud.cli.output import clear_progress, one_line, show_progress
from klaud.config.load import load_settings
from klaud.errors import KlaudError
from klaud.github.access import Access
from klaud.github.errors import Refused
from klaud.github.transport import Pace
from klaud.network import new_session

GRACE = timedelta(seconds=3)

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
            clear_progress()
            print("klaud: stopped", file=sys.stderr)
            return None
        finally:
            clear_progress()

    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.format_exc_info,
            structlog.processors.LogfmtRenderer(key_order=["level", "event"]),
            _as_line,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    return asyncio.run(stoppable())


@contextmanager
def hard_limit(limit: timedelta, message: str) -> Iterator[None]:
    """End the process soon after `limit`, even in work that never lets asyncio cancel it."""

    def stop(number: int, frame: object) -> None:
        # An exception would be caught as one bump's error. Stopping anywhere is safe.
        print(f"klaud: {message}", file=sys.stderr, flush=True)
        os._exit(1)

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, (limit + GRACE).total_seconds())
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _as_line(logger: object, level: str, line: object) -> str:
    clear_progress()
    return one_line(line)


def client_session() -> aiohttp.ClientSession:
    """Open an HTTP session that shows its requests as progress on a terminal."""
    numbers = itertools.count(1)

    async def show(session: object, context: object, sent: aiohttp.TraceRequestStartParams) -> None:
        show_progress(f"Working: request {next(numbers)}, to {sent.url.host}")

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(show)
    return new_session([trace])


@asynccontextmanager
async def connect(repo: Path) -> AsyncIterator[Services]:
    settings, access = load_settings(repo), Access.from_environment(os.environ)
    async with client_session() as session:
        try:
            yield Services(session, access, settings, repo, Pace())
        except Refused as refusal:
            hint = "`klaud doctor` checks the token and the repository, and names the fix."
            raise KlaudError(f"{refusal}. {hint}") from None
