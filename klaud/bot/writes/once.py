"""The one protocol for a write that must happen at most once, through crashes and races.

A lease is stored before the write. Whoever finds a lease looks for the write's result, and
repeats the write only after the lease has expired.
"""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from klaud.bot.context import Context
from klaud.github.errors import RateLimited, Refused, Unanswered
from klaud.records.desk import Lease

# Longer than a write can take with all its waits, and than GitHub takes to list its result.
LEASE = timedelta(minutes=10)

T = TypeVar("T")


async def once(
    context: Context,
    held: Lease | None,
    store: Callable[[Lease | None], Awaitable[bool]],
    write: Callable[[], Awaitable[T]],
    find: Callable[[], Awaitable[T | None]],
) -> T | None:
    """Return the write's result, or None while another pass may be making it.

    `held` is the lease on record. `store` replaces it, and returns False if it lost a race.
    """
    if held and (found := await find()):
        return found
    if held and context.now < held.expires:
        return None
    if not await store(Lease(holder=context.services.holder, expires=context.now + LEASE)):
        return None
    try:
        return await write()
    except Unanswered:
        if found := await find():
            return found
        raise
    except (Refused, RateLimited):
        await store(None)
        raise
