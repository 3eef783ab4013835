"""One request to an OCI registry, with its login, retries and rate limit."""

import json
import os
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import tenacity
from yarl import URL

from klaud.images.details import LoginRefused, RegistryDown, RegistryError, RegistryLimited
from klaud.images.logins import REFRESH_TOKEN, VARIABLE, Login, find_login
from klaud.images.reference import Image, canonical_host
from klaud.network import failure_name

MANIFEST_TYPES = ", ".join(
    [
        "application/vnd.oci.image.index.v1+json",
        "application/vnd.docker.distribution.manifest.list.v2+json",
        "application/vnd.oci.image.manifest.v1+json",
        "application/vnd.docker.distribution.manifest.v2+json",
    ]
)
TIMEOUT = aiohttp.ClientTimeout(total=45)
LONGEST_WAIT = 60
# For a limit that names no time, and for a refused login, which could lock the account if repeated.
PAUSE = 15 * 60


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    next_page: URL | None

    def json(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.body))
        except (ValueError, TypeError):
            raise RegistryError("The registry's reply is not a JSON object") from None


class Requests:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        sleep: Callable[[float], Awaitable[None]],
        monotonic: Callable[[], float],
    ) -> None:
        self._session, self._sleep, self._monotonic = session, sleep, monotonic
        self._logins: dict[str, Login | None] = {}
        self._authorizations: dict[tuple[str, str], str] = {}
        self._paused: dict[tuple[str, bool], tuple[float, Exception]] = {}
        """Until when, and why. By host, and by whether only pulls are paused."""

    async def ask(self, image: Image, method: str, url: URL) -> Reply:
        """A reply with a status of 404 or below 400. Any other raises an error."""
        # Docker Hub's limit counts only these, so tags and digests can still be read.
        host, is_pull = _host(url), method == "GET" and "/manifests/" in url.path
        for key in {(host, False), (host, is_pull)} & self._paused.keys():
            until, why = self._paused[key]
            if self._monotonic() < until:
                raise why.with_traceback(None)
        retrying = tenacity.AsyncRetrying(
            sleep=self._sleep,
            stop=tenacity.stop_after_attempt(3),
            wait=_pause,
            retry=tenacity.retry_if_exception(_worth_retrying),
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._authorised, image, method, url)
        except RegistryLimited as limit:
            self._paused[host, is_pull] = (self._monotonic() + limit.seconds, limit)
            raise
        if reply.status < 400 or reply.status == 404:
            return reply
        said = f"{image.host} answered {reply.status} for {image.path}"
        if reply.status not in (401, 403):
            raise RegistryError(said)
        if login := self._logins.get(host):
            raise LoginRefused(f"{host} does not let the login in {login.source} read {image.path}")
        raise RegistryError(f"{said}. If it is private, put a login for {host} in {VARIABLE}")

    async def _authorised(self, image: Image, method: str, url: URL) -> Reply:
        key = (str(url.origin()), image.path)
        if key in self._authorizations:
            reply = await self._send(method, url, self._authorizations[key])
            if reply.status != 401:
                return reply
        # Start bare: nvcr.io answers an expired token with a realm that refuses anonymous use.
        reply = await self._send(method, url)
        if reply.status != 401:
            return reply
        # The login is that of the host that is asked, so a mirror never gets the registry's.
        login = self._logins[_host(url)] = await find_login(_host(url), os.environ)
        challenge = reply.headers.get("www-authenticate", "")
        if challenge.lower().startswith("basic") and login:
            self._authorizations[key] = login.basic
            return self._accepted(await self._send(method, url, login.basic), url, login)
        if not challenge.lower().startswith("bearer"):
            return reply
        grant = self._accepted(await self._ask_token(image, url, challenge, login), url, login)
        if grant.status != 200:
            return grant
        if not (token := grant.json().get("token") or grant.json().get("access_token")):
            raise RegistryError(f"{image.host} gave no token for {image.path}")
        self._authorizations[key] = f"Bearer {token}"
        return await self._send(method, url, self._authorizations[key])

    async def _ask_token(
        self, image: Image, url: URL, challenge: str, login: Login | None
    ) -> Reply:
        pairs = re.findall(r'(\w+)=(?:"([^"]*)"|([^,\s]*))', challenge)
        fields = {name: quoted or bare for name, quoted, bare in pairs}
        realm = url.join(URL(fields.get("realm", "")))
        if login and url.scheme == "https" and realm.scheme != "https":
            raise LoginRefused(f"{_host(url)} asks for its login without TLS, so klaud sent none")
        query = {"scope": f"repository:{image.path}:pull"}
        if "service" in fields:
            query["service"] = fields["service"]
        if login and login.user == REFRESH_TOKEN:
            form = {"grant_type": "refresh_token", "refresh_token": login.password}
            return await self._send("POST", realm, form=query | form | {"client_id": "klaud"})
        return await self._send("GET", realm.update_query(query), login.basic if login else None)

    def _accepted(self, reply: Reply, url: URL, login: Login | None) -> Reply:
        """Returns the reply to a request that carried the login, unless it refuses that login."""
        if login and reply.status == 401:
            refusal = LoginRefused(f"{_host(url)} refused the login in {login.source}")
            self._paused[_host(url), False] = (self._monotonic() + PAUSE, refusal)
            raise refusal
        return reply

    async def _send(
        self,
        method: str,
        url: URL,
        authorization: str | None = None,
        form: dict[str, str] | None = None,
    ) -> Reply:
        headers = {"accept": MANIFEST_TYPES}
        if authorization:
            # aiohttp drops it when a blob redirects to another host. It would not drop a form.
            headers["authorization"] = authorization
        try:
            async with self._session.request(
                method, url, headers=headers, data=form, allow_redirects=not form, timeout=TIMEOUT
            ) as got:
                link = got.links["next"]["url"] if "next" in got.links else None
                reply = Reply(
                    got.status, got.headers, await got.read(), URL(link) if link else None
                )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise RegistryDown(f"No answer from {url.host}: {failure_name(error)}") from None
        if reply.status == 429:
            advice = "" if self._logins.get(_host(url)) else f". A login in {VARIABLE} may raise it"
            message = f"{_host(url)} answered 429: its rate limit is used up{advice}"
            raise RegistryLimited(_retry_after(reply.headers), message)
        if reply.status >= 500:
            raise RegistryDown(f"{url.host} answered {reply.status}")
        return reply


def _host(url: URL) -> str:
    return canonical_host(url.host_port_subcomponent or "")


def _retry_after(headers: Mapping[str, str]) -> float:
    """The seconds to wait, from a Retry-After header that gives seconds or a date."""
    asked = headers.get("retry-after", "")
    try:
        if asked.isdigit():
            return float(asked)
        until, now = parsedate_to_datetime(asked), parsedate_to_datetime(headers["date"])
        return (until - now).total_seconds()
    except (ValueError, KeyError, TypeError):
        return PAUSE


def _worth_retrying(error: BaseException) -> bool:
    if isinstance(error, RegistryLimited):
        return error.seconds <= LONGEST_WAIT
    return isinstance(error, RegistryDown)


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, RegistryLimited):
        return max(error.seconds, 1)
    return float(2 ** (state.attempt_number - 1))
