"""Engine surfaces and companion metadata, each fetched once and then kept."""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar
from urllib.parse import quote

import platformdirs
from packaging.version import Version
from pydantic import ValidationError

from klaud.config.preflight import Preflight
from klaud.engines.companion import PACKAGE, PAIRED, PROJECT, REPOSITORY, Declaration
from klaud.engines.comparison import Comparison
from klaud.engines.findings import Item
from klaud.engines.origin import (
    dynamo_in_tag,
    git_ref,
    last_release,
    ref_in_labels,
    ref_in_tag,
    repository_url,
    version_of,
)
from klaud.engines.package import Package, Unreadable
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.errors import ServiceError
from klaud.images.details import Details
from klaud.images.reference import Image
from klaud.images.registry import Registry
from klaud.images.tags import Tag
from klaud.known.description import Engine
from klaud.known.engines import ENGINES
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.values import Value

if TYPE_CHECKING:
    from klaud.engines.index import Index

V = TypeVar("V", bound=Value)

# Raise the number when the readers learn something, so that kept surfaces are read again.
FOLDER = "engines/5"


class Cache(Protocol):
    """Keeps files that never change from one run to the next."""

    async def kept(self, path: str) -> bytes | None: ...

    async def keep(self, path: str, content: bytes, message: str) -> None: ...


class CacheFolder:
    """The user's cache folder. Each index has its own, as two may differ on one wheel."""

    def __init__(self, index: "Index", upstream: str) -> None:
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
    """Fetches sources. Its methods raise Unreadable, and it remembers failures for one pass."""

    def __init__(
        self,
        config: Preflight,
        registry: Registry | None = None,
        cache: Cache | None = None,
        *,
        keeps: bool = True,
    ) -> None:
        """Without a cache it uses the user's cache folder."""
        self.config = config
        self._registry = registry
        self._cache = cache or CacheFolder(self._index, config.upstream)
        self._keeps = keeps
        self._seen: dict[str, Value | Unreadable] = {}
        self._images: dict[tuple[str, str], Details | None] = {}
        self._lock = asyncio.Lock()

    @cached_property
    def _index(self) -> "Index":
        # Its libraries are slow to import, and most passes download nothing.
        from klaud.engines.index import Index

        return Index(self.config.index)

    async def ref(self, engine: str, image: Image, architecture: str) -> str:
        """The version or commit of the engine in an image."""
        found = ref_in_tag(engine, image) or await self._ref_by_dynamo(engine, image)
        if not found and (details := await self.details(image, architecture)):
            found = ref_in_labels(engine, details.environment | details.labels)
        if not found:
            raise Unreadable(say("preflight.why-unnamed"))
        return found

    async def ref_if_known(self, family: Family, image: Image) -> str | None:
        with suppress(Unreadable):
            return await self.ref(family.engine, image, family.architecture)
        return None

    async def details(self, image: Image, architecture: str) -> Details | None:
        """An image's config, asked for once because a registry counts it as a pull."""
        key = (str(image), architecture)
        if self._registry and key not in self._images:
            self._images[key] = None
            with suppress(ServiceError):
                self._images[key] = await self._registry.details(image, architecture)
        return self._images.get(key)

    async def carried_version(self, family: Family, image: Image) -> Version | None:
        """The engine's release in an image. For a later build, the last release before it."""
        if release := version_of(ref_in_tag(family.engine, image)):
            return release
        tag, package = Tag.parse(image.tag), ENGINES[family.engine].package
        if tag.kind not in ("nightly", "build") or not package or dynamo_in_tag(image):
            return None
        if tag.kind == "build":
            return tag.version
        details = None if tag.date else await self.details(image, family.architecture)
        built = tag.date or (details and details.created)
        with suppress(Unreadable):
            wheels = await asyncio.to_thread(self._index.wheels, package)
            dates = {version: link.upload_time for version, link in wheels.items()}
            return last_release(dates, built) if built else None
        return None

    async def file(self, engine: Engine, ref: str, path: str) -> bytes | None:
        """One file of a version, such as `vllm/envs.py`. None if that version lacks it."""
        return await self.file_in(engine.repository, git_ref(ref), engine.folder + path)

    async def file_in(self, repository: str, tag: str, path: str) -> bytes | None:
        """One file of any upstream repository, at a git tag, branch or commit."""
        return await asyncio.to_thread(self._file, repository, tag, path)

    async def surface(self, engine: Engine, ref: str) -> Surface:
        return await self._once(f"{engine.name}-{ref}", Surface, lambda: self._read(engine, ref))

    def comparison(self, new: Surface, old: Surface | None) -> Comparison:
        return Comparison(new, old, upstream=self.config.upstream)

    async def compare(
        self, engine: Engine, new: Surface, old: Surface | None, items: Sequence[Item]
    ) -> Comparison:
        """A comparison with as many earlier releases as it takes to explain the items."""
        comparison = self.comparison(new, old)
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

    async def declaration_at(self, commit: str) -> Declaration:
        """What a commit of Dynamo declares. Empty if that cannot be read."""
        with suppress(Unreadable):
            content = await self.file_in(REPOSITORY, commit, PROJECT)
            return Declaration.of(content or b"", PROJECT)
        return Declaration()

    async def _releases_between(
        self, engine: Engine, old: Surface | None, new: Surface
    ) -> list[Version]:
        """List the releases between two refs, newest first. A commit sets no bound."""
        if not engine.package or READERS[engine.name].by_file:
            return []
        try:
            versions = await asyncio.to_thread(self._index.wheels, engine.package)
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

    async def _ref_by_dynamo(self, engine: str, image: Image) -> str | None:
        """A runtime image of Dynamo is built with the engine that its wheel declares."""
        version = version_of(dynamo_in_tag(image))
        with suppress(Unreadable):
            if version and engine in PAIRED and version in await self.companions():
                return (await self.declaration(version)).pins.get(PAIRED[engine])
        return None

    def _file(self, repository: str, tag: str, path: str) -> bytes | None:
        site = self.config.upstream.rstrip("/")
        return self._index.file(f"{site}/{repository}/raw/{quote(f'{tag}/{path}', safe='/%')}")

    def _read(self, engine: Engine, ref: str) -> Surface:
        reader = READERS[engine.name]
        if reader.by_file:
            fetch = partial(self._file, engine.repository, git_ref(ref))
            return reader.read(Package.from_files(engine, fetch), ref)
        url = f"{repository_url(self.config.upstream, engine)}/archive/{git_ref(ref)}.zip"
        # An image can come out before its wheel does. The release's git tag then serves.
        if engine.package and (version := version_of(ref)):
            with suppress(Unreadable, KeyError):
                url = self._index.wheels(engine.package)[version].url_without_fragment
        with self._index.download(url) as file:
            return reader.read(file, ref)

    async def _once(self, name: str, kind: type[V], read: Callable[[], V]) -> V:
        async with self._lock:
            if name not in self._seen:
                try:
                    self._seen[name] = await self._cached(name, kind, read)
                except Unreadable as error:
                    self._seen[name] = error
        found = self._seen[name]
        if isinstance(found, Unreadable):
            raise found
        assert isinstance(found, kind)
        return found

    async def _cached(self, name: str, kind: type[V], read: Callable[[], V]) -> V:
        path = f"{FOLDER}/{name}.json"
        if kept := await self._cache.kept(path):
            with suppress(ValidationError):
                return kind.model_validate_json(kept)
        value = await asyncio.to_thread(read)
        if self._keeps:
            content = value.model_dump_json(exclude_defaults=True).encode()
            await self._cache.keep(path, content, f"Keep what {name} declares")
        return value
