"""Finds out what changed upstream between two images. What cannot be read is left out."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from klaud.engines.library import Library
from klaud.engines.origin import compare_url, git_ref, ref_in_tag, repository_url, version_of
from klaud.engines.package import Unreadable
from klaud.errors import ServiceError
from klaud.github.git import Git
from klaud.images.reference import Image
from klaud.images.registry import Registry
from klaud.images.tags import Tag
from klaud.known.description import Engine
from klaud.known.engines import ENGINES
from klaud.known.libraries import IN_IMAGES, IN_REQUIREMENTS
from klaud.recipes.family import Family
from klaud.records.upstream import Move, Release, Upstream

MOST_COMMITS = 30
# `cu130` is CUDA 13.0, `rocm720` is ROCm 7.2.0, and `rocm7.2.4` is spelled out.
TOOLKIT_WORDS = {"CUDA": r"cu(?:da)?(\d\d)([\d.]*)", "ROCm": r"rocm(\d)([\d.]*)"}
PRINTABLE = re.compile(r"[\w.+,<>=!~*-]{1,40}")


async def upstream_changes(
    library: Library, registry: Registry, family: Family, old: Image, new: Image
) -> Upstream:
    """The engine's releases between two images, and the libraries whose versions differ."""
    engine = ENGINES.get(family.engine)
    refs = [await library.ref_if_known(family, image) for image in (old, new)]
    before, after = [
        await _libraries(library, family, image, ref)
        for image, ref in zip((old, new), refs, strict=True)
    ]
    found = Upstream(moves=moves(before, after))
    if not engine or not refs[0] or not refs[1]:
        return found
    tags: list[str] = []
    with suppress(ServiceError):
        tags = await registry.tags(new)
    published = (ref_in_tag(engine.name, new.with_tag(tag)) for tag in tags)
    site = library.config.upstream
    return found.but(
        releases=releases_between(site, engine, refs[0], refs[1], published),
        compare_url=compare_url(site, engine, refs[0], refs[1]),
    )


async def upstream_commits(
    library: Library, git: Git, family: Family, good: Image, bad: Image
) -> tuple[str | None, tuple[str, ...]]:
    """A link to the commits between two images, and the id and subject of the first few."""
    start, end = [await library.ref_if_known(family, image) for image in (good, bad)]
    engine = ENGINES.get(family.engine)
    if not engine or not start or not end:
        return None, ()
    commits: list[tuple[str, str]] = []
    with suppress(ServiceError):
        commits = await git.commits(engine.repository, git_ref(start), git_ref(end), MOST_COMMITS)
    lines = tuple(f"{sha[:9]} {subject[:150]}" for sha, subject in commits)
    return compare_url(library.config.upstream, engine, start, end), lines


def releases_between(
    site: str, engine: Engine, old: str, new: str, published: Iterable[str | None]
) -> tuple[Release, ...]:
    """Oldest first. A commit has no place among releases, so only the new one is then known."""
    first, last = version_of(old), version_of(new)
    if not last or first == last:
        return ()
    between = {
        version
        for version in map(version_of, published)
        if first and version and first < version < last
        if last.is_prerelease or not version.is_prerelease
    }
    tags = f"{repository_url(site, engine)}/releases/tag"
    versions = map(str, [*sorted(between), last])
    return tuple(Release(version=one, url=f"{tags}/{git_ref(one)}") for one in versions)


def moves(old: Mapping[str, str], new: Mapping[str, str]) -> tuple[Move, ...]:
    """Only libraries that both images state: one that an image does not name may still be in it."""
    return tuple(
        Move(name=name, old=old[name], new=version)
        for name, version in new.items()
        if name in old and not _is_same(old[name], version)
    )


def library_versions(
    image: Image, environment: Mapping[str, str], requires: Mapping[str, str]
) -> dict[str, str]:
    """By library. The image's own word comes before its tag, and that before the engine's."""
    found = {}
    for name, pattern in TOOLKIT_WORDS.items():
        for word in sorted(Tag.parse(image.tag).variant):
            if spelled := re.fullmatch(pattern, word):
                rest = spelled[2] if "." in spelled[2] else "".join(f".{n}" for n in spelled[2])
                found[name] = spelled[1] + rest
    stated = {name: environment[key] for key, name in IN_IMAGES.items() if environment.get(key)}
    # An engine's metadata describes its CUDA build. A ROCm image brings its own libraries.
    if "ROCm" not in found | stated and "rocm" not in image.path:
        found |= {name: requires[key] for key, name in IN_REQUIREMENTS.items() if requires.get(key)}
    short = {name: re.sub(r"^([0-9a-f]{9})[0-9a-f]{31}$", r"\1", v) for name, v in stated.items()}
    return {name: value for name, value in (found | short).items() if PRINTABLE.fullmatch(value)}


def _is_same(one: str, other: str) -> bool:
    """A tag's `13.0` says nothing against a config's `13.0.1`."""
    short, long = sorted((one, other), key=len)
    return short == long or (short.count(".") < 2 and long.startswith(f"{short}."))


async def _libraries(
    library: Library, family: Family, image: Image, ref: str | None
) -> dict[str, str]:
    details, requires = await library.details(image, family.architecture), {}
    if ref and family.engine in ENGINES and library.config.enabled:
        with suppress(Unreadable):
            requires = (await library.surface(ENGINES[family.engine], ref)).requires
    return library_versions(image, details.environment if details else {}, requires)
