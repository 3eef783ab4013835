"""Reads tags, digests and image configs from OCI registries."""

import hashlib
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import aiohttp
from yarl import URL

from klaud.images.details import Details, RegistryError, TagState
from klaud.images.reference import DOCKER_HUB, Image
from klaud.images.requests import Requests

PAGE = 1000


class Registry:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        mirrors: Mapping[str, str],
        sleep: Callable[[float], Awaitable[None]],
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._mirrors = mirrors
        self._ask = Requests(session, sleep, monotonic).ask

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
