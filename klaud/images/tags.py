"""What a tag says: its version, variant, date and commit."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from packaging.version import Version

from klaud.known.engines import ENGINES

DATE = re.compile(
    r"(?<![\d.])(20\d\d)([-.]?)(\d\d)\2(\d\d)(?:t?(\d\d)(\d\d)(?:\d\d)?)?(?![a-z\d.])"
)
COMMIT = re.compile(r"(?<![a-z\d.])g?([0-9a-f]{7,40})(?![a-z\d.])")
# Words whose number is part of the variant, and never the version.
PLATFORM = re.compile(
    r"(?<![a-z\d])(cu|cuda|cudnn|rocm|ubuntu|ubi|debian|alpine|py|python|pytorch|torch)"
    r"(?:[-_]release)?(?:[-_](?=\d+\.\d))?(\d+(?:\.\d+)*)"
)
VERSION = re.compile(
    r"(?<![\d.])(?P<release>(?:(?<![a-z])v)?\d+(?:\.\d+)+|^v\d+|(?<![a-z])b\d{4,})"
    r"(?:[-.]?(?P<stage>alpha|beta|rc|dev|a(?=\d)|b(?=\d))\.?(?P<number>\d*))?"
    r"(?:[-.]post(?P<post>\d*)|(?<=\d)\.pre(?P<pre>\d+))?(?![a-z\d.])"
)
GPU_BUILD = re.compile(r"-b\d00")
ARCHITECTURES = {"amd64": "amd64", "x64": "amd64", "arm64": "arm64", "aarch64": "arm64"}
NIGHTLY_WORDS = frozenset(["nightly", "dev", "main", "daily"])
VARIANT_WORD = re.compile(
    rf"{PLATFORM.pattern}|cuda|rocm|python|cpu|gpu|xpu|tpu|hpu|npu|gaudi\d?|neuron|intel|amd|nvidia"
    r"|mi\d{2,3}[xa]?|gfx\w+|[cr]dna\d|sm\d+a?|g?[abh]\d00|[ahl][1-4]0s?|[lt]4|rtx\d*"
    r"|ampere|ada|hopper|grace|blackwell|instinct|vulkan|igpu|sdk|min|distroless|openeuler"
    r"|amd64|arm64|linux|runtime|devel|base|slim|full|server|release|efa|ubuntu|alpine"
    r"|jammy|noble|focal|bookworm|bullseye|trixie|"
    + "|".join(word for engine in ENGINES.values() for word in engine.tag_words)
)
Kind = Literal["release", "build", "nightly", "other"]
Variant = frozenset[str]


@dataclass(frozen=True)
class Tag:
    text: str
    kind: Kind
    """A `build` is a vendor's dated one. `other` is a model, feature or floating tag."""
    variant: Variant
    version: Version | None = None
    date: datetime | None = None
    commit: str | None = None

    @staticmethod
    @lru_cache(maxsize=65_536)
    def parse(text: str, more_words: frozenset[str] = frozenset()) -> "Tag":
        rest, date = _cut_date(text.lower())
        rest, commit = _cut_commit(rest)
        platforms = [word + number for word, number in PLATFORM.findall(rest)]
        rest, version = _cut_version(PLATFORM.sub("", rest))
        variant = variant_of(rest) | set(platforms)
        is_known = not unknown_words(variant - more_words)
        is_nightly = bool(variant & NIGHTLY_WORDS)
        kind: Kind = "other"
        if is_known and commit:
            kind = "nightly" if is_nightly and not version else "other"
        elif is_known and date:
            kind = "build"
        elif is_known and version and not is_nightly:
            kind = "release"
        return Tag(text, kind, variant, version, date, commit)

    @property
    def release(self) -> Version | None:
        """The version, if the tag is that very release. A dated build only starts from its own."""
        return self.version if self.kind == "release" else None

    @property
    def stage(self) -> str | None:
        """`dev`, `a`, `b` or `rc`. None for a final release."""
        if not self.version or not self.version.is_prerelease:
            return None
        return self.version.pre[0] if self.version.pre else "dev"


def unknown_words(variant: Variant) -> list[str]:
    return sorted(word for word in variant - NIGHTLY_WORDS if not VARIANT_WORD.fullmatch(word))


def variant_of(text: str) -> Variant:
    words = re.findall(r"[a-z\d][a-z\d.]*", text.lower().replace("x86_64", "amd64"))
    return frozenset(ARCHITECTURES.get(word, word) for word in words)


def _cut_date(text: str) -> tuple[str, datetime | None]:
    for found in DATE.finditer(text):
        year, _, month, day, hour, minute = found.groups("0")
        with suppress(ValueError):
            date = datetime(int(year), int(month), int(day), int(hour), int(minute), tzinfo=UTC)
            return _without(text, found), date
    return text, None


def _cut_commit(text: str) -> tuple[str, str | None]:
    found = COMMIT.search(text)
    return (_without(text, found), found[1]) if found else (text, None)


def _cut_version(text: str) -> tuple[str, Version | None]:
    # `-b200` is a GPU, not the two-hundredth beta.
    text = GPU_BUILD.sub(r"-\g<0>", text)
    if not (found := VERSION.search(text)):
        return text, None
    # `b4589` is a build number, as llama.cpp counts them.
    spelled = found["release"].removeprefix("b")
    spelled += f"{found['stage']}{found['number']}" if found["stage"] else ""
    spelled += "" if found["post"] is None else f".post{found['post']}"
    spelled += f".dev{found['pre']}" if found["pre"] else ""
    with suppress(ValueError):
        return _without(text, found), Version(spelled)
    return text, None


def _without(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]}-{text[found.end() :]}"
