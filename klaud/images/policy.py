"""Which tags may follow a pin, by their names alone."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from operator import eq

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from klaud.config.images import FamilyRules
from klaud.images.tags import ARCHITECTURES, NIGHTLY_WORDS, Tag, Variant, variant_of

NO_VERSION, NO_DATE = Version("0"), datetime.min.replace(tzinfo=UTC)
CUDA = re.compile(r"cu(?:da)?(\d\d)\.?(\d?)[\d.]*")


def successors(pin: Tag, tags: Iterable[Tag], rules: FamilyRules) -> list[Tag]:
    """The tags that the rules let follow the pin, newest first.

    For a nightly these are releases, whose dates the caller must still check.
    """
    limits, others = SpecifierSet(rules.versions), successor_variants(pin, rules)
    allowed = [
        tag
        for tag in later(pin, tags)
        if keeps_variant(pin, tag) or tag.variant in others
        if not tag.version or limits.contains(tag.version, prereleases=True)
    ]
    allowed.sort(key=lambda tag: (_order(tag), _likeness(pin, tag), tag.text), reverse=True)
    return allowed


def later(pin: Tag, tags: Iterable[Tag]) -> list[Tag]:
    """The tags of any variant that come after the pin."""
    if pin.kind == "nightly":
        return [tag for tag in tags if tag.kind == "release" and not tag.stage]
    return [
        tag
        for tag in tags
        if tag.kind == pin.kind != "other" and _order(tag) > _order(pin)
        if tag.stage in (None, pin.stage) and bool(tag.version) == bool(pin.version)
        # A shorter number, such as `v0.16`, floats over the releases that it starts.
        if _parts(tag) >= _parts(pin)
    ]


def ahead(pin: Tag, tags: Iterable[Tag]) -> tuple[Tag, list[Tag]]:
    """The last tag of the pin's variant, and the closest tag of each higher version."""
    found = sorted(later(pin, tags), key=lambda tag: (_order(tag), _likeness(pin, tag), tag.text))
    last = [pin, *(tag for tag in found if keeps_variant(pin, tag))][-1]
    higher = (tag for tag in found if not tag.version or tag.version > _order(last)[0])
    return last, list(reversed({tag.version: tag for tag in higher}.values()))


def below(failed: Tag, ranked: list[Tag]) -> list[Tag]:
    """The tags that rank under one, which may itself be gone from the registry by now."""
    if failed.kind == "nightly" and failed in ranked:
        return ranked[ranked.index(failed) + 1 :]
    return [tag for tag in ranked if tag.kind == failed.kind and _order(tag) < _order(failed)]


def between(old: Tag, new: Tag, tags: Iterable[Tag]) -> list[Tag]:
    """One release or build for each version between two tags, in either's variant, oldest first.

    A nightly has no version, so it sets no bound: the caller must compare dates.
    """
    found = [
        tag
        for tag in (later(old, tags) if old.kind != "other" else [])
        if keeps_variant(old, tag) or keeps_variant(new, tag)
        if new.kind == "nightly" or (tag.kind == new.kind and _order(tag) < _order(new))
    ]
    found.sort(key=lambda tag: (_order(tag), _likeness(new, tag), tag.text))
    return list({_order(tag): tag for tag in found}.values())


def same_series(pin: Tag, one: Tag, other: Tag) -> bool:
    """Whether two versions start alike, up to the first number in which `one` leaves the pin."""
    if not one.version or not other.version:
        return False
    pinned = pin.version.release if pin.version else ()
    shared = len(list(takewhile(bool, map(eq, pinned, one.version.release))))
    return one.version.release[: shared + 1] == other.version.release[: shared + 1]


def nightlies(pin: Tag, tags: Sequence[Tag]) -> list[Tag]:
    """The other nightlies of the pin's variant, unsorted: some have no date in their names."""
    return [
        tag
        for tag in tags
        if tag.kind == "nightly" and tag.text != pin.text
        if (tag.variant == pin.variant if pin.kind == "nightly" else keeps_variant(tag, pin))
    ]


def keeps_variant(pin: Tag, tag: Tag) -> bool:
    """Whether the tag is of the pin's variant.

    A `-cu130` release counts for a `cu13` nightly, and a release for all architectures counts for
    a nightly for one.
    """
    if pin.kind != "nightly" or tag.kind == "nightly":
        return pin.variant == tag.variant
    (cuda, words), (new_cuda, new_words) = _split(pin.variant), _split(tag.variant)
    same_cuda = new_cuda.startswith(cuda) if cuda else not new_cuda
    return same_cuda and new_words in (words, words - set(ARCHITECTURES.values()))


def successor_variants(pin: Tag, rules: FamilyRules) -> set[Variant]:
    """The variants that config lets take over from the pin's, each from the one before.

    A rule replaces the words that it names and keeps the rest: `rocm700: rocm720` keeps `mi35x`.
    """
    steps = [(variant_of(old), variant_of(new)) for old, new in rules.successors.items()]
    found = {new for old, new in steps if keeps_variant(pin, Tag("", "release", old))}
    for _ in steps:
        found |= {
            (variant - old) | new
            for variant in (pin.variant, *found)
            for old, new in steps
            if old == variant or (old and old < variant)
        }
    return found


def renumbered(pin: Tag, tag: Tag) -> tuple[str, str] | None:
    """The old and the new word, if two variants differ only in a number: `cu129` and `cu130`."""
    match sorted(pin.variant - tag.variant), sorted(tag.variant - pin.variant):
        case [old], [new] if old.rstrip("0123456789.") == new.rstrip("0123456789."):
            return old, new
    return None


def _split(variant: Variant) -> tuple[str, Variant]:
    """A variant's CUDA version as digits, and its other words."""
    marks = [found for word in variant if (found := CUDA.fullmatch(word))]
    cuda = "".join(marks[0].groups()) if marks else ""
    return cuda, variant - NIGHTLY_WORDS - {found[0] for found in marks}


def _order(tag: Tag) -> tuple[Version, datetime]:
    return tag.version or NO_VERSION, tag.date or NO_DATE


def _parts(tag: Tag) -> int:
    return min(len(tag.version.release), 3) if tag.version else 0


def _likeness(pin: Tag, tag: Tag) -> tuple[bool, int, int, bool, int]:
    """How closely a tag resembles the pin. It ranks the spellings of one version."""
    cuda = _split(tag.variant)[0]
    same_prefix = pin.text.startswith("v") == tag.text.startswith("v")
    shared, added = len(pin.variant & tag.variant), len(tag.variant - pin.variant)
    return keeps_variant(pin, tag), shared, -added, same_prefix, -int(cuda or 0)
