"""Choosing from tag lists alone. Listing tags is free, while reading an image counts as a pull."""

from datetime import UTC, datetime

from klaud.images.facts import ImageFacts, KnownImages, toolkit_of
from klaud.images.reference import Image
from klaud.images.sources import TagSource
from klaud.images.tags import Tag

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class ListedOnly:
    """Answers from the tag lists and from what earlier passes read, and guesses the rest."""

    def __init__(self, source: TagSource, known: KnownImages) -> None:
        self.now, self._source, self._known = source.now, source, known
        self.guesses = 0

    async def tags(self, image: Image) -> list[str]:
        return await self._source.tags(image)

    async def facts(self, image: Image, architecture: str) -> ImageFacts | None:
        if known := self._known.images.get(f"{image.repository}:{image.tag}"):
            return known
        if image.tag not in await self.tags(image):
            return None
        self.guesses += 1
        tag = Tag.parse(image.tag)
        return ImageFacts(date=tag.date or LONG_AGO, guessed=True, toolkit=toolkit_of(tag, {}))

    async def contains(self, engine: str, version: str, commit: str) -> bool | None:
        key = f"{engine} {version} {commit}"
        self.guesses += key not in self._known.ancestry
        return self._known.ancestry.get(key, True)
