"""Which tags may follow a pin, by their names alone."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from klaud.config.images import FamilyRules
from klaud.images.tags import ARCHITECTURES, NIGHTLY_WORDS, Tag, Variant, variant_of

NO_VERSION, NO_DATE = Version("0"), datetime.min.replace(tzinfo=UTC)
CUDA = re.compile(r"cu(?:da)?(\d\d)\.?(\d?)[\d.]*")


def successors(pin: Tag, tags: Iterable[Tag], rules: FamilyRules) -> list[Tag]:
    """Newest first. For a nightly these are releases, whose dates have yet to be checked."""
    limits = SpecifierSet(rules.versions)
    allowed = [
        tag
        for tag in later(pin, tags)
        if keeps_variant(pin, tag) or tag.variant in heirs(pin, rules)
        if not tag.version or limits.contains(tag.version, prereleases=True)
    ]
    allowed.sort(key=lambda tag: (_order(tag), _likeness(pin, tag), tag.text), reverse=True)
    return allowed


def later(pin: Tag, tags: Iterable[Tag]) -> list[Tag]:
    """The tags of any variant that come after the pin."""
    if pin.kind == "nightly":
        return [tag for tag in tags if tag.kind == "release" and tag.maturity == pin.maturity]
    return [
        tag
        for tag in tags
        if tag.kind == pin.kind != "other" and _order(tag) > _order(pin)
        # A shorter number, such as `v0.16`, floats over the releases that it starts.
        if tag.maturity >= pin.maturity and _parts(tag) >= _parts(pin)
        if bool(tag.version) == bool(pin.version)
    ]


def below(failed: Tag, ranked: list[Tag]) -> list[Tag]:
    """The tags that rank under one, which may itself be gone from the registry by now."""
    if failed.kind == "nightly" and failed in ranked:
        return ranked[ranked.index(failed) + 1 :]
    return [tag for tag in ranked if tag.kind == failed.kind and _order(tag) < _order(failed)]


def nightlies(pin: Tag, tags: Sequence[Tag]) -> list[Tag]:
    """In no order, since some carry no date in their names."""
    return [
        tag
        for tag in tags
        if tag.kind == "nightly" and tag.text != pin.text
        if (tag.variant == pin.variant if pin.kind == "nightly" else keeps_variant(tag, pin))
    ]


def keeps_variant(pin: Tag, tag: Tag) -> bool:
    """A `cu13` nightly is kept by `-cu130`, and one for one architecture by a release for all."""
    if pin.kind != "nightly" or tag.kind == "nightly":
        return pin.variant == tag.variant
    (cuda, words), (new_cuda, new_words) = _split(pin.variant), _split(tag.variant)
    same_cuda = new_cuda.startswith(cuda) if cuda else not new_cuda
    return same_cuda and new_words in (words, words - set(ARCHITECTURES.values()))


def heirs(pin: Tag, rules: FamilyRules) -> list[Variant]:
    """The variants that config lets take over from the pin's, each from the one before."""
    found: list[Variant] = []
    for _ in rules.successors:
        for old, new in rules.successors.items():
            retired = Tag("", "release", variant_of(old))
            applies = keeps_variant(pin, retired) or retired.variant in found
            found += [variant_of(new)] if applies and variant_of(new) not in found else []
    return found


def _split(variant: Variant) -> tuple[str, Variant]:
    marks = [found for word in variant if (found := CUDA.fullmatch(word))]
    cuda = "".join(marks[0].groups()) if marks else ""
    return cuda, variant - NIGHTLY_WORDS - {found[0] for found in marks}


def _order(tag: Tag) -> tuple[Version, datetime]:
    return tag.version or NO_VERSION, tag.date or NO_DATE


def _parts(tag: Tag) -> int:
    return min(len(tag.version.release), 3) if tag.version else 0


def _likeness(pin: Tag, tag: Tag) -> tuple[bool, int, bool, int]:
    """Decides between two spellings of one version."""
    cuda = _split(tag.variant)[0]
    same_prefix = pin.text.startswith("v") == tag.text.startswith("v")
    return keeps_variant(pin, tag), len(pin.variant & tag.variant), same_prefix, -int(cuda or 0)
