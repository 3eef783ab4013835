"""Engine surfaces and companion metadata, each fetched once and then kept."""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar
from urllib.parse import quote

import platformdirs
from packaging.version import Version
from pydantic import ValidationError

from klaud.config.preflight import Preflight
from klaud.engines.companion import PACKAGE, Declaration
from klaud.engines.comparison import Comparison
from klaud.engines.findings import Item
from klaud.engines.index import Index
from klaud.engines.origin import git_ref, ref_in_labels, ref_in_tag, repository_url, version_of
from klaud.engines.package import Unreadable
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.errors import ServiceError
from klaud.images.reference import Image
from klaud.images.registry import Registry
from klaud.known.description import Engine
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.values import Value

V = TypeVar("V", bound=Value)

# Raise the number when the readers learn something, so that kept surfaces are read again.
FOLDER = "engines/3"


class Shelf(Protocol):
    """Files that never change."""

    async def kept(self, path: str) -> bytes | None: ...

    async def keep(self, path: str, content: bytes, message: str) -> None: ...


class CacheFolder:
    """In the user's cache, apart for each index: two may serve different wheels by one name."""

    def __init__(self, index: Index, upstream: str) -> None:
        self._index, self._upstream = index, upstream

    async def kept(self, path: str) -> bytes | None:
        with suppress(OSError):
            return self._file(path).read_bytes()
        return None

    async def keep(self, path: str, content: bytes, message: str) -> None:
        file = self._file(path)
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

    def _file(self, path: str) -> Path:
        source = repr((sorted(self._index.settings.items()), self._upstream))
        key = hashlib.sha256(source.encode()).hexdigest()[:12]
        return platformdirs.user_cache_path("klaud") / key / path


class Library:
    """Its methods raise Unreadable. It also remembers failures, so it should last one pass."""

    def __init__(
        self,
        config: Preflight,
        registry: Registry | None = None,
        shelf: Shelf | None = None,
        *,
        keeps: bool = True,
    ) -> None:
        """Without a shelf it uses the user's cache folder."""
        self.config = config
        self._registry = registry
        self._index = Index(config.index)
        self._shelf = shelf or CacheFolder(self._index, config.upstream)
        self._keeps = keeps
        self._seen: dict[str, Value | Unreadable] = {}
        self._lock = asyncio.Lock()

    async def ref(self, engine: str, image: Image, architecture: str) -> str:
        found = ref_in_tag(engine, image)
        if not found and self._registry:
            with suppress(ServiceError):
                details = await self._registry.details(image, architecture)
                found = ref_in_labels(engine, details.labels) if details else None
        if not found:
            raise Unreadable(say("preflight.why-unnamed"))
        return found

    async def ref_if_known(self, family: Family, image: Image) -> str | None:
        with suppress(Unreadable):
            return await self.ref(family.engine, image, family.architecture)
        return None

    async def file(self, engine: Engine, ref: str, path: str) -> bytes | None:
        """One file of a version, such as `vllm/envs.py`. None if that version lacks it."""
        return await asyncio.to_thread(self._file, engine, ref, engine.folder + path)

    async def surface(self, engine: Engine, ref: str) -> Surface:
        return await self._once(f"{engine.name}-{ref}", Surface, lambda: self._read(engine, ref))

    async def compare(
        self, engine: Engine, new: Surface, old: Surface | None, items: Sequence[Item]
    ) -> Comparison:
        """With as many earlier releases as it takes to explain the items."""
        comparison = Comparison(new, old, upstream=self.config.upstream)
        if not any(map(comparison.wants_history, items)):
            return comparison
        for version in await self._releases_between(engine, old, new):
            with suppress(Unreadable):
                comparison = comparison.including(await self.surface(engine, str(version)))
            if not any(map(comparison.wants_history, items)):
                break
        return comparison

    async def companions(self) -> list[Version]:
        return list(await asyncio.to_thread(self._index.wheels, PACKAGE))

    async def declaration(self, version: Version) -> Declaration:
        def read() -> Declaration:
            return Declaration.of(self._index.metadata(self._index.wheels(PACKAGE)[version]))

        return await self._once(f"{PACKAGE}-{version}", Declaration, read)

    async def _releases_between(
        self, engine: Engine, old: Surface | None, new: Surface
    ) -> list[Version]:
        """Newest first. A commit has no place among releases, so it sets no bound."""
        try:
            versions = await asyncio.to_thread(self._index.wheels, engine.name)
        except Unreadable:
            return []
        floor, ceiling = version_of(old.ref if old else None), version_of(new.ref)
        between = [
            version
            for version in versions
            if not version.is_prerelease and not version.local
            if (not floor or floor < version) and (not ceiling or version < ceiling)
        ]
        return sorted(between, reverse=True)[: self.config.releases_back]

    def _file(self, engine: Engine, ref: str, path: str) -> bytes | None:
        repository = repository_url(self.config.upstream, engine)
        return self._index.file(f"{repository}/raw/{git_ref(ref)}/{quote(path)}")

    def _read(self, engine: Engine, ref: str) -> Surface:
        url = f"{repository_url(self.config.upstream, engine)}/archive/{git_ref(ref)}.zip"
        # An image can come out before its wheel does. The release's git tag then serves.
        if version := version_of(ref):
            with suppress(Unreadable, KeyError):
                url = self._index.wheels(engine.name)[version].url_without_fragment
        with self._index.download(url) as file:
            return READERS[engine.name].read(file, ref)

    async def _once(self, name: str, kind: type[V], read: Callable[[], V]) -> V:
        async with self._lock:
            if name not in self._seen:
                try:
                    self._seen[name] = await self._shelved(name, kind, read)
                except Unreadable as error:
                    self._seen[name] = error
        found = self._seen[name]
        if isinstance(found, Unreadable):
            raise found
        assert isinstance(found, kind)
        return found

    async def _shelved(self, name: str, kind: type[V], read: Callable[[], V]) -> V:
        path = f"{FOLDER}/{name}.json"
        if kept := await self._shelf.kept(path):
            with suppress(ValidationError):
                return kind.model_validate_json(kept)
        value = await asyncio.to_thread(read)
        if self._keeps:
            content = value.model_dump_json(exclude_defaults=True).encode()
            await self._shelf.keep(path, content, f"Keep what {name} declares")
        return value
