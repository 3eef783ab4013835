"""What a reply from GitHub means: its date, a rate limit, a refusal, or something to cache."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import gidgethub.aiohttp

from klaud.github.errors import (
    Forbidden,
    NeedsWorkflowsPermission,
    NotFound,
    Protected,
    RateLimited,
    Refused,
    Unanswered,
)

API_VERSION = "2022-11-28"
PAGE = 100
REQUEST_TIMEOUT = aiohttp.ClientTimeout(total=45)
# GitHub gives these causes no status of their own, so only its words tell them apart.
REFUSALS = {
    r"refusing to allow .* workflow|`workflows?` (scope|permission)": NeedsWorkflowsPermission,
    r"rule violations|protected (branch|ref)|branch is protected|through a pull request"
    r"|required status check|being restricted|not authorized to push": Protected,
    r"resource not accessible": Forbidden,
}


class Cache(dict[str, Any]):
    """gidgethub's replies by URL, each as (etag, last modified, data, next page)."""

    def __setitem__(self, url: str, reply: Any) -> None:
        self.pop(url, None)
        _, _, data, next_page = reply
        # A full last page keeps its ETag when the list grows, so a 304 would hide the new page.
        if isinstance(data, list) and len(data) >= PAGE and not next_page:
            return
        super().__setitem__(url, reply)


class Api(gidgethub.aiohttp.GitHubAPI):
    """Pins the API version, records the date and rate limit, and raises klaud's own errors."""

    date: datetime | None = None
    requests_left: int | None = None
    """What remains of the hourly REST allowance. None on a server that has no limit."""
    scopes: list[str] | None = None
    _resets_at = 0
    _limits_in_a_row = 0

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> tuple[int, Mapping[str, str], bytes]:
        headers = {**headers, "x-github-api-version": API_VERSION}
        async with self._session.request(
            method, url, headers=headers, data=body, timeout=REQUEST_TIMEOUT
        ) as reply:
            content = await reply.read()
        self.check(reply, content)
        return reply.status, reply.headers, content

    def check(self, reply: aiohttp.ClientResponse, body: bytes) -> None:
        if "date" in reply.headers:
            self.date = parsedate_to_datetime(reply.headers["date"])
        if "x-oauth-scopes" in reply.headers:
            self.scopes = reply.headers["x-oauth-scopes"].replace(",", " ").split()
        self._record_limit(reply.headers)
        if (seconds := self._wait_asked(reply, body)) is not None:
            self._limits_in_a_row += 1
            raise RateLimited(seconds)
        self._limits_in_a_row = 0
        if reply.status >= 500:
            raise Unanswered(f"GitHub answered {reply.status}")
        if reply.status >= 400:
            what = f"{reply.method} {reply.url.path}"
            raise refusal(reply.status, f"GitHub answered {reply.status} to {what}: {_why(body)}")

    def _record_limit(self, headers: Mapping[str, str]) -> None:
        left, reset = (headers.get(f"x-ratelimit-{name}", "") for name in ("remaining", "reset"))
        is_rest = headers.get("x-ratelimit-resource", "core") == "core"
        if is_rest and left.isdigit() and reset.isdigit():
            self.requests_left, self._resets_at = int(left), int(reset)

    @property
    def seconds_to_reset(self) -> float:
        """The time from the latest reply until the allowance is renewed."""
        return self._resets_at - self.date.timestamp() if self.date else 0

    def _wait_asked(self, reply: aiohttp.ClientResponse, body: bytes) -> float | None:
        # GraphQL reports its limit inside a 200.
        in_graphql = reply.url.name == "graphql" and b'"RATE_LIMIT' in body
        if reply.status not in (403, 429) and not in_graphql:
            return None
        if reply.headers.get("retry-after", "").isdigit():
            return float(reply.headers["retry-after"])
        reset = reply.headers.get("x-ratelimit-reset", "")
        if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdigit() and self.date:
            return int(reset) - self.date.timestamp() + 1
        if reply.status == 429 or in_graphql or b"rate limit" in body.lower():
            return 60.0 * (1 << min(self._limits_in_a_row, 4))
        return None


def refusal(status: int, message: str) -> Refused:
    """The most specific error for GitHub's status and words."""
    for words, kind in REFUSALS.items():
        if re.search(words, message, re.IGNORECASE):
            return kind(status, message)
    return (NotFound if status in (404, 410) else Refused)(status, message)


def _why(body: bytes) -> str:
    """GitHub's message, with the details that a 422 keeps in `errors`."""
    try:
        said = json.loads(body)
        details = [
            one if isinstance(one, str) else one.get("message") or f"{one['field']} {one['code']}"
            for one in said.get("errors", [])
        ]
        return "; ".join([said["message"], *details])[:300]
    except (ValueError, TypeError, KeyError, AttributeError):
        return "no reason given"
