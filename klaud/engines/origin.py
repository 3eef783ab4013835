"""Which source an image was built from. A ref is a release's version, or a commit."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from packaging.version import InvalidVersion, Version

from klaud.images.details import Details
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.known.description import Engine
from klaud.known.engines import ENGINES, engines_in

COMMIT = re.compile(r"[0-9a-f]{7,40}")
# These images only hold the engine, and are tagged with a version of their own.
WRAPPERS = re.compile("dynamo|llm-d")
# NGC tags its own builds by year and month, as `25.10`.
FIRST_YEAR = 20


@dataclass(frozen=True)
class ExpectedVersion:
    """What an image says of the engine inside it."""

    release: Version | None = None
    commit: str | None = None

    def matches(self, stated: str) -> bool | None:
        """Whether a server that states this version is this build. None if that cannot be told."""
        version = version_of(stated)
        if not version:
            return None
        built = re.search(rf"(?:^|\.)g({COMMIT.pattern})", version.local or "")
        if built and self.commit:
            return built[1].startswith(self.commit) or self.commit.startswith(built[1])
        # A development build's number says little, and a post-release may state its base's.
        if not self.release or version.is_devrelease:
            return None
        if (version.release, version.pre) != (self.release.release, self.release.pre):
            return False
        if version.post == self.release.post:
            return True
        return None if version.post is None else False

    def __str__(self) -> str:
        return str(self.release or (self.commit or "")[:12])


def expected_version(
    engine: str, image: Image, details: Details | None = None
) -> ExpectedVersion | None:
    """The engine that an image should carry, by its tag and config. None if neither says."""
    tagged = ref_in_tag(engine, image)
    release = version_of(tagged)
    config = details.environment | details.labels if details else {}
    # The generic revision label may come from a base image, so it proves nothing here.
    commit = (None if release else tagged) or _commit_in(config, _commit_keys(engine))
    return ExpectedVersion(release, commit) if release or commit else None


def ref_in_tag(engine: str, image: Image) -> str | None:
    is_own = [one.name for one in engines_in(image.path)] == [engine]
    if WRAPPERS.search(image.path) or not (is_own if engine in ENGINES else engine in image.path):
        return None
    tag = Tag.parse(image.tag)
    if tag.release:
        return str(tag.release) if tag.release.major < FIRST_YEAR else None
    return tag.commit if tag.kind == "nightly" else None


def dynamo_in_tag(image: Image) -> str | None:
    """The version of Dynamo, if the image is one of its runtime images."""
    release = Tag.parse(image.tag).release if "ai-dynamo/" in image.path else None
    return str(release) if release else None


def ref_in_labels(engine: str, labels: Mapping[str, str]) -> str | None:
    return _commit_in(labels, [*_commit_keys(engine), "org.opencontainers.image.revision"])


def _commit_keys(engine: str) -> tuple[str, ...]:
    return ENGINES[engine].commit_keys if engine in ENGINES else ()


def _commit_in(values: Mapping[str, str], keys: Iterable[str]) -> str | None:
    return next((values[key] for key in keys if COMMIT.fullmatch(values.get(key, ""))), None)


def last_release(uploads: Mapping[Version, datetime | None], built: datetime) -> Version | None:
    """The highest final release that was out by the day on which a nightly was built."""
    out = (version for version, date in uploads.items() if date and date.date() <= built.date())
    return max((version for version in out if not version.is_prerelease), default=None)


def version_of(ref: str | None) -> Version | None:
    """Return the version that a ref names. A commit has none, even if it is all digits."""
    try:
        return Version(ref) if ref and "." in ref else None
    except InvalidVersion:
        return None


def git_ref(ref: str) -> str:
    version = version_of(ref)
    return f"v{version.public}" if version else quote(ref, safe="")


def repository_url(site: str, engine: Engine) -> str:
    return f"{site.rstrip('/')}/{engine.repository}"


def compare_url(site: str, engine: Engine, old: str, new: str) -> str | None:
    """The page of the commits between two refs, if they differ."""
    url = f"{repository_url(site, engine)}/compare/{git_ref(old)}...{git_ref(new)}"
    return url if old != new else None


def file_url(site: str, engine: Engine, ref: str, at: str) -> str:
    """Link to a line of upstream source. `at` is `path#Lline`, from the module's parent."""
    path = quote(engine.folder + at, safe="/#")
    return f"{repository_url(site, engine)}/blob/{git_ref(ref)}/{path}"
