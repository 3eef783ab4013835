"""Matches the version that a maintainer names against an image."""

from klaud.images.reference import Image
from klaud.images.tags import Tag


def is_version(reference: str, word: str) -> bool:
    """Whether `word` is the image, its tag, or its version in any variant."""
    image = Image.parse(reference)
    if (whole := Image.find(word)) and whole.name == image.name:
        word = whole.tag
    named, tag = Tag.parse(word), Tag.parse(image.tag)
    bare = named.kind == tag.kind == "release" and not named.variant
    return word == image.tag or (bare and named.version == tag.version)
