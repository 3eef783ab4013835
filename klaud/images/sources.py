"""Where the facts for choosing a tag come from: the registries, or a file."""

from collections.abc import Awaitable, Callable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pydantic import TypeAdapter, ValidationError

from klaud.errors import InputError, KlaudError
from klaud.images.details import LoginRefused, RegistryError
from klaud.images.facts import ImageFacts, KnownImages, toolkit_of
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.values import Value

if TYPE_CHECKING:
    from klaud.images.registry import Registry

Ancestry = Callable[[str, str, str], Awaitable[bool | None]]
"""Whether, in an engine's repository, a version contains a commit. None if it cannot say."""


class TagSource(Protocol):
    now: datetime

    async def tags(self, image: Image) -> list[str]: ...

    async def facts(self, image: Image, architecture: str) -> ImageFacts | None: ...

    async def contains(self, engine: str, version: str, commit: str) -> bool | None: ...


class Registries:
    """Asks the registries. Within one pass it asks for nothing twice, even if that fails."""

    def __init__(
        self,
        registry: "Registry",
        now: datetime,
        known: KnownImages,
        ancestry: Ancestry | None = None,
    ) -> None:
        self.now = now
        self.news = KnownImages(images={}, ancestry={})
        self._registry, self._known, self._ancestry = registry, known, ancestry
        self._listings: dict[str, list[str]] = {}
        self._seen: dict[str, ImageFacts | None] = {}
        self._unanswered: set[str] = set()
        self._failed: dict[str, KlaudError] = {}

    async def tags(self, image: Image) -> list[str]:
        name = image.repository
        if name not in self._listings and name not in self._failed:
            try:
                self._listings[name] = await self._registry.tags(image)
            except (RegistryError, LoginRefused) as error:
                self._failed[name] = error
        if name in self._failed:
            raise self._failed[name]
        return self._listings[name]

    async def facts(self, image: Image, architecture: str) -> ImageFacts | None:
        """What is known of a tag. For one that is gone, that is what klaud last read."""
        key = f"{image.repository}:{image.tag}"
        if key not in self._seen and key not in self._failed:
            try:
                self._seen[key] = await self._look(key, image, architecture)
            except (RegistryError, LoginRefused) as error:
                self._failed[key] = error
        if key in self._failed:
            raise self._failed[key]
        return self._seen[key]

    async def contains(self, engine: str, version: str, commit: str) -> bool | None:
        key = f"{engine} {version} {commit}"
        answer = self.news.ancestry.get(key, self._known.ancestry.get(key))
        if answer is not None or not self._ancestry or key in self._unanswered:
            return answer
        answer = await self._ancestry(engine, version, commit)
        if answer is None:
            # An image can be published before its git tag, so the next pass asks again.
            self._unanswered.add(key)
        else:
            self.news.ancestry[key] = answer
        return answer

    async def _look(self, key: str, image: Image, architecture: str) -> ImageFacts | None:
        known = self._known.images.get(key)
        if known and await self._registry.digest(image) in (known.digest, None):
            return known
        if details := await self._registry.details(image, architecture):
            self.news.images[key] = ImageFacts.of(Tag.parse(image.tag), details, self.now)
        return self.news.images.get(key)


class Listed(Value):
    tag: str
    first_seen: date | datetime


class TagFile:
    """Reads tags from a file of `{repository: [{"tag", "first_seen"}]}`, with no network."""

    def __init__(self, path: Path, now: datetime) -> None:
        self.now, self._path = now, path
        try:
            text = path.read_text("utf-8-sig")
            listed = TypeAdapter(dict[str, list[Listed]]).validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{part}: " for part in first["loc"][:3])
            raise InputError(f"{path}: {where}{first['msg']}") from None
        except (OSError, UnicodeError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', 'not UTF-8')}") from None
        self._dates = {
            Image(name, "").repository: {one.tag: one.first_seen for one in tags}
            for name, tags in listed.items()
        }

    async def tags(self, image: Image) -> list[str]:
        if image.repository not in self._dates:
            raise RegistryError(f"{self._path.name} does not list {image.repository}")
        return list(self._dates[image.repository])

    async def facts(self, image: Image, architecture: str) -> ImageFacts | None:
        tag, seen = Tag.parse(image.tag), self._dates[image.repository].get(image.tag)
        if not seen:
            return None
        moment = datetime.fromisoformat(seen.isoformat())
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        return ImageFacts(date=tag.date or moment, toolkit=toolkit_of(tag, {}))

    async def contains(self, engine: str, version: str, commit: str) -> bool | None:
        return None
