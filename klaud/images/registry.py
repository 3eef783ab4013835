"""An anonymous client for OCI registries."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import aiohttp
import tenacity
from yarl import URL

from klaud.images.details import Details, RegistryDown, RegistryError, TagState
from klaud.images.reference import DOCKER_HUB, Image

MANIFEST_TYPES = ", ".join(
    [
        "application/vnd.oci.image.index.v1+json",
        "application/vnd.docker.distribution.manifest.list.v2+json",
        "application/vnd.oci.image.manifest.v1+json",
        "application/vnd.docker.distribution.manifest.v2+json",
    ]
)
PAGE = 1000
TIMEOUT = aiohttp.ClientTimeout(total=45)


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


class Registry:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        mirrors: Mapping[str, str],
        sleep: Callable[[float], Awaitable[None]],
    ) -> None:
        self._session = session
        self._mirrors = mirrors
        self._sleep = sleep
        self._tokens: dict[str, str] = {}

    async def tags(self, image: Image) -> list[str]:
        tags: dict[str, None] = {}
        listing = self._url(image, "tags/list").with_query(n=PAGE)
        url: URL | None = listing
        while url:
            reply = await self._ask(image, "GET", url)
            if reply.status == 404:
                raise RegistryError(f"{image.host} has no repository {image.path}")
            page = reply.json().get("tags") or []
            if all(tag in tags for tag in page):
                break
            tags |= dict.fromkeys(page)
            # Some servers honour `n` and `last` but send no Link.
            unlinked = listing.update_query(last=page[-1]) if len(page) == PAGE else None
            url = reply.next_page or unlinked
        return list(tags)

    async def digest(self, image: Image) -> str | None:
        """What the tag points at now, or None if it is gone. HEAD costs no pull."""
        url = self._url(image, f"manifests/{image.tag}")
        reply = await self._ask(image, "HEAD", url)
        if reply.status == 404:
            return None
        if digest := reply.headers.get("docker-content-digest"):
            return digest
        return f"sha256:{hashlib.sha256((await self._ask(image, 'GET', url)).body).hexdigest()}"

    async def tag_state(self, image: Image) -> TagState:
        """Whether the tag still exists, with the image's digest if it gives one. Never cached."""
        if not (digest := await self.digest(image)):
            return TagState.GONE
        return TagState.SAME if image.digest in (None, digest) else TagState.MOVED

    async def details(self, image: Image, architecture: str = "amd64") -> Details | None:
        """Platforms, and the labels and environment of the build for this architecture."""
        if not (digest := await self.digest(image)):
            return None
        manifest = await self._document(image, f"manifests/{digest}")
        try:
            builds = {
                entry["platform"]["architecture"]: entry["digest"]
                for entry in manifest.get("manifests", [])
                # Attestations are listed with the platform unknown/unknown.
                if entry.get("platform", {}).get("os") == "linux"
            }
            if builds:
                chosen = builds.get(architecture) or next(iter(builds.values()))
                manifest = await self._document(image, f"manifests/{chosen}")
            config = await self._document(image, f"blobs/{manifest['config']['digest']}")
            runtime = config.get("config") or {}
            return Details(
                digest=digest,
                architectures=tuple(builds) or (config["architecture"],),
                labels=runtime.get("Labels") or {},
                environment=dict(pair.partition("=")[::2] for pair in runtime.get("Env") or []),
                created=config.get("created"),
            )
        except (KeyError, ValueError):
            raise RegistryError(f"{image} is not a Linux container image") from None

    def _url(self, image: Image, path: str) -> URL:
        host = "registry-1.docker.io" if image.host == DOCKER_HUB else image.host
        base = self._mirrors.get(image.host) or self._mirrors.get("*") or f"https://{host}"
        return URL(f"{base.rstrip('/')}/v2/{image.path}/{path}")

    async def _document(self, image: Image, path: str) -> dict[str, Any]:
        reply = await self._ask(image, "GET", self._url(image, path))
        if reply.status == 404:
            raise RegistryError(f"{image.host} lists {image} but lacks {path}")
        return reply.json()

    async def _ask(self, image: Image, method: str, url: URL) -> Reply:
        retrying = tenacity.AsyncRetrying(
            sleep=self._sleep,
            stop=tenacity.stop_after_attempt(3),
            wait=tenacity.wait_exponential(),
            retry=tenacity.retry_if_exception_type(RegistryDown),
            reraise=True,
        )
        reply: Reply = await retrying(self._authorised, image, method, url)
        if reply.status >= 400 and reply.status != 404:
            raise RegistryError(f"{image.host} answered {reply.status} for {image.path}")
        return reply

    async def _authorised(self, image: Image, method: str, url: URL) -> Reply:
        if token := self._tokens.get(image.repository):
            reply = await self._send(method, url, token)
            if reply.status != 401:
                return reply
        # Start bare: nvcr.io answers an expired token with a realm that refuses anonymous use.
        reply = await self._send(method, url)
        challenge = reply.headers.get("www-authenticate", "")
        pairs = re.findall(r'(\w+)=(?:"([^"]*)"|([^,\s]*))', challenge)
        fields = {name: quoted or bare for name, quoted, bare in pairs}
        if reply.status != 401 or not challenge.lower().startswith("bearer"):
            return reply
        query = {"scope": f"repository:{image.path}:pull"}
        if "service" in fields:
            query["service"] = fields["service"]
        grant = await self._send("GET", url.join(URL(fields.get("realm", ""))).update_query(query))
        if grant.status != 200:
            return grant
        granted = grant.json()
        token = self._tokens[image.repository] = granted.get("token") or granted["access_token"]
        return await self._send(method, url, token)

    async def _send(self, method: str, url: URL, token: str | None = None) -> Reply:
        headers = {"accept": MANIFEST_TYPES}
        if token:
            # aiohttp drops it when a blob redirects to another host.
            headers["authorization"] = f"Bearer {token}"
        try:
            async with self._session.request(method, url, headers=headers, timeout=TIMEOUT) as got:
                link = got.links["next"]["url"] if "next" in got.links else None
                reply = Reply(
                    got.status, got.headers, await got.read(), URL(link) if link else None
                )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise RegistryDown(f"No answer from {url.host}: {type(error).__name__}") from None
        if reply.status >= 500:
            raise RegistryDown(f"{url.host} answered {reply.status}")
        return reply
