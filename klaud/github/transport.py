"""One request to GitHub: credentials, limits, retries and the clock, handled once."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import IO, Any, TypeVar
from urllib.parse import urlencode, urlsplit

import aiohttp
import gidgethub
import tenacity
from yarl import URL

from klaud.errors import InputError
from klaud.github.access import Access, App
from klaud.github.errors import (
    FewRequestsLeft,
    NotFound,
    RateLimited,
    ReadOnly,
    Refused,
    Unanswered,
)
from klaud.github.replies import API_VERSION, PAGE, Api, Cache, refusal
from klaud.network import failure_name

T = TypeVar("T")

TRIES = 4
# All of one write's waits must fit well inside the lease on its intent.
LONGEST_WAIT = 75.0
# One write a second after a short burst stays under GitHub's 80 a minute.
WRITE_BURST = 15
CACHED_REPLIES = 500
# A quarter of what GITHUB_TOKEN has for an hour, which all of a repository's workflows share.
RESERVED_REQUESTS = 250
DOWNLOAD_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=30, sock_read=60)


@dataclass(frozen=True)
class Pace:
    """The runner's own time, used for pauses only. Decisions use GitHub's."""

    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep
    monotonic: Callable[[], float] = time.monotonic


class Transport:
    def __init__(self, session: aiohttp.ClientSession, access: Access, pace: Pace) -> None:
        self.access = access
        self.read_only = False
        """While true, every write raises ReadOnly before anything is sent."""
        self._session = session
        self._pace = pace
        self._cache = Cache()
        self._api = Api(
            session,
            "klaud",
            oauth_token=access.token or None,
            cache=self._cache,
            base_url=access.api_url,
        )
        self._renew_at = float("-inf")
        self._renewing = asyncio.Lock()
        self._next_write = float("-inf")
        self._limited_until = float("-inf")
        self._replied_at = float("-inf")

    @property
    def now(self) -> datetime:
        """GitHub's time at its latest reply."""
        if self._api.date is None:
            raise Unanswered("GitHub has not said what time it is")
        return self._api.date

    @property
    def scopes(self) -> list[str] | None:
        """A classic token's scopes, once GitHub has stated them. None for any other token."""
        return self._api.scopes

    async def get(self, path: str, **query: str | int) -> Any:
        url = f"{path}?{urlencode(query)}" if query else path
        return await self._read(f"GET {path}", lambda: self._api.getitem(url))

    async def items(self, path: str, key: str = "items", **query: str | int) -> list[Any]:
        """Every page of a listing. `key` names the list in replies that wrap it."""
        url = f"{path}?{urlencode({'per_page': PAGE, **query})}"

        async def pages() -> list[Any]:
            listing: AsyncIterator[Any] = self._api.getiter(url, iterable_key=key)
            return [item async for item in listing]

        return await self._read(f"GET {path}", pages)

    async def write(self, method: str, path: str, data: Any = b"") -> Any:
        """Sends a write. It is repeated only after a rate limit, when it surely had no effect."""
        send = getattr(self._api, method.lower())
        return await self._write(f"{method} {path}", lambda: send(path, data=data))

    async def graphql(self, query: str, **variables: Any) -> Any:
        """Sends a GraphQL document. One that holds a mutation counts as a write."""
        endpoint = self.access.graphql_url
        send = self._write if re.search(r"\bmutation\b", query) else self._read
        return await send(
            "GraphQL", lambda: self._api.graphql(query, endpoint=endpoint, **variables)
        )

    def check_reserve(self) -> None:
        """Raises FewRequestsLeft if the allowance is low. Call it before a per-job request."""
        left = self._api.requests_left
        seconds = self._replied_at + self._api.seconds_to_reset - self._pace.monotonic()
        if left is not None and left <= RESERVED_REQUESTS and seconds > 0:
            raise FewRequestsLeft(seconds, left)

    async def download(self, path: str, into: IO[bytes], limit: int) -> bool:
        """Streams a log or an archive into a file. False if it was cut off at `limit` bytes."""

        async def fetch() -> bool:
            into.seek(0)
            into.truncate()
            headers = {
                "authorization": f"Bearer {self._api.oauth_token}",
                "x-github-api-version": API_VERSION,
            }
            url = self.access.api_url + path
            async with self._session.get(
                url, headers=headers, allow_redirects=False, timeout=DOWNLOAD_TIMEOUT
            ) as reply:
                self._api.check(reply, await reply.read() if reply.status >= 400 else b"")
                if "location" not in reply.headers:
                    return await _copy(reply, into, limit)
                # The link is signed: it must stay as spelled, and go without our token.
                link = reply.url.join(URL(reply.headers["location"], encoded=True))
            async with self._session.get(link, timeout=DOWNLOAD_TIMEOUT) as reply:
                if reply.status in (404, 410):
                    raise NotFound(reply.status, f"The download of {path} is gone")
                if reply.status >= 400:
                    raise Unanswered(f"The download of {path} answered {reply.status}")
                return await _copy(reply, into, limit)

        self.check_reserve()
        whole = await self._read(f"GET {path}", fetch)
        into.seek(0)
        return whole

    async def get_as_app(self, app: App, path: str) -> Any:
        """Reads as the App itself, which works even where it is not installed."""
        return await self._retrying(
            f"GET {path}", lambda: self._api.getitem(path, jwt=signed(app)), Unanswered
        )

    async def _read(self, what: str, request: Callable[[], Awaitable[T]]) -> T:
        # Replies about ended bumps would otherwise pile up in a long watch.
        while len(self._cache) > CACHED_REPLIES:
            del self._cache[next(iter(self._cache))]
        return await self._retrying(what, lambda: self._signed_in(request), Unanswered)

    async def _write(self, what: str, request: Callable[[], Awaitable[T]]) -> T:
        if self.read_only:
            raise ReadOnly(f"klaud is read-only here, so it did not send {what}")
        now = self._pace.monotonic()
        self._next_write = max(self._next_write, now - WRITE_BURST) + 1
        if self._next_write > now:
            await self._pace.sleep(self._next_write - now)
        return await self._retrying(what, lambda: self._signed_in(request))

    async def _retrying(
        self, what: str, request: Callable[[], Awaitable[T]], *also: type[Exception]
    ) -> T:
        def worth_retrying(error: BaseException) -> bool:
            if isinstance(error, RateLimited):
                return error.seconds <= LONGEST_WAIT
            return isinstance(error, also)

        def pause(state: tenacity.RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            if isinstance(error, RateLimited):
                return max(error.seconds, 1)
            return float(2 ** (state.attempt_number - 1))

        # Asking again during a long limit can get the token banned.
        if (left := self._limited_until - self._pace.monotonic()) > 0:
            raise RateLimited(left)
        retrying = tenacity.AsyncRetrying(
            sleep=self._pace.sleep,
            stop=tenacity.stop_after_attempt(TRIES),
            wait=pause,
            retry=tenacity.retry_if_exception(worth_retrying),
            reraise=True,
        )
        try:
            return await retrying(self._once, what, request)
        except RateLimited as limit:
            self._limited_until = self._pace.monotonic() + limit.seconds
            raise

    async def _once(self, what: str, request: Callable[[], Awaitable[T]]) -> T:
        try:
            return await request()
        except gidgethub.QueryError as error:
            raise refusal(422, f"GitHub refused {what}: {error}") from None
        except (aiohttp.ClientError, gidgethub.GitHubException, TimeoutError, ValueError) as error:
            host = urlsplit(self.access.api_url).hostname
            raise Unanswered(f"No answer from {host} to {what}: {failure_name(error)}") from None
        finally:
            self._replied_at = self._pace.monotonic()

    async def _signed_in(self, request: Callable[[], Awaitable[T]]) -> T:
        """Makes a request, after renewing an App's token if it is near the end of its hour."""
        app = self.access.app
        if not app:
            return await request()
        await self._renew_token(app)
        try:
            return await request()
        except Refused as error:
            if error.status != 401:
                raise
        # The token ended early. A 401 had no effect, so even a write may go again.
        self._renew_at = float("-inf")
        await self._renew_token(app)
        return await request()

    async def _renew_token(self, app: App) -> None:
        async with self._renewing:
            if self._pace.monotonic() < self._renew_at:
                return
            path = f"/repos/{self.access.repository}/installation"
            installation = await self._api.getitem(path, jwt=signed(app))
            granted = await self._api.post(
                f"/app/installations/{installation['id']}/access_tokens",
                # An App may be installed on a whole organisation, and its token need not be.
                data={"repositories": [self.access.repository.partition("/")[2]]},
                jwt=signed(app),
            )
            self._api.oauth_token = granted["token"]
            life = datetime.fromisoformat(granted["expires_at"]) - self.now - timedelta(minutes=20)
            self._renew_at = self._pace.monotonic() + life.total_seconds()


def signed(app: App) -> str:
    """A token that speaks for the App itself, for a few minutes."""
    # These take long to import, and a pass with a plain token needs neither.
    import jwt
    from gidgethub.apps import get_jwt

    try:
        return get_jwt(app_id=app.id, private_key=app.private_key)
    except (jwt.InvalidKeyError, AttributeError, TypeError, ValueError):
        raise InputError(
            "KLAUD_APP_PRIVATE_KEY is not a private key. Give it the whole text of the .pem file."
        ) from None


async def _copy(reply: aiohttp.ClientResponse, into: IO[bytes], limit: int) -> bool:
    async for chunk in reply.content.iter_chunked(1 << 20):
        into.write(chunk)
        if into.tell() > limit:
            return False
    return True


async def unless(request: Awaitable[T], *statuses: int) -> T | None:
    """The reply, or None if GitHub refuses with one of these statuses."""
    try:
        return await request
    except Refused as error:
        if error.status in statuses:
            return None
        raise
