"""The images that were published between two others, for bisecting."""

from datetime import datetime

from klaud.images import policy
from klaud.images.reference import Image
from klaud.images.sources import TagSource
from klaud.images.tags import Tag

# Dating a tag that has no date in its name costs a pull from a small allowance.
MOST_UNDATED = 40


async def images_between(
    source: TagSource,
    old: Image,
    new: Image,
    architecture: str = "amd64",
    variant_words: frozenset[str] = frozenset(),
) -> list[Image]:
    """The releases and nightlies of the same variant between two images, oldest first.

    Neither end is included. Nightlies are left out if either end's date is unknown.
    """
    if not old.same_name(new):
        return []

    async def date_of(tag: Tag) -> datetime | None:
        if tag.date:
            return tag.date
        facts = await source.facts(new.with_tag(tag.text), architecture)
        return facts.date if facts and not facts.guessed else None

    first, last = (Tag.parse(image.tag, variant_words) for image in (old, new))
    tags = [Tag.parse(text, variant_words) for text in await source.tags(new)]
    releases = policy.between(first, last, tags)
    nightlies = policy.nightlies(last, tags) or policy.nightlies(first, tags)
    by_version = "nightly" not in (first.kind, last.kind)
    start = end = None
    if nightlies or not by_version:
        start, end = await date_of(first), await date_of(last)
    if not start or not end:
        return [new.with_tag(tag.text) for tag in releases if by_version]

    # The newest releases come last, and so are the last to be cut.
    found = [tag for tag in (*nightlies, *releases) if tag not in (first, last)]
    undated = [tag for tag in found if not tag.date][-MOST_UNDATED:]
    dates = {tag: await date_of(tag) for tag in found if tag.date or tag in undated}
    inside = {tag: date for tag, date in dates.items() if date and start < date < end}
    ordered = sorted(inside, key=lambda tag: (inside[tag], tag.text))
    if by_version and not any(tag.kind == "nightly" for tag in ordered):
        ordered = releases
    return [new.with_tag(tag.text) for tag in ordered]
