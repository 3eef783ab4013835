"""Which tag comes next."""

import re
from collections.abc import Iterable

from packaging.version import Version

RELEASE = re.compile(r"v?(?P<version>\d+\.\d+\.\d+(?:rc\d+)?(?:\.post\d+)?)(?P<variant>-.+)?")


def release_of(tag: str) -> tuple[Version, str] | None:
    """A release tag's version and variant."""
    found = RELEASE.fullmatch(tag)
    return (Version(found["version"]), found["variant"] or "") if found else None


def newest_release(current: str, tags: Iterable[str]) -> str | None:
    """The newest later release of the same variant. Only an rc may move to an rc."""
    if not (pinned := release_of(current)):
        return None
    version, variant = pinned
    later = [
        (release[0], tag)
        for tag in tags
        if (release := release_of(tag)) and release[1] == variant and release[0] > version
        if version.is_prerelease or not release[0].is_prerelease
    ]
    return max(later)[1] if later else None
