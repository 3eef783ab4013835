"""What klaud has read about images. It is stored, because reading a manifest counts as a pull."""

import re
from datetime import datetime
from typing import Self

from klaud.images.details import Details
from klaud.images.tags import Tag
from klaud.values import Value

KEPT = 500
# Reproducible builds claim 1970 or 1980.
EARLIEST_YEAR = 2015
TOOLKITS = {"CUDA": r"cu(?:da)?(\d\d)", "ROCm": r"rocm(\d+(?=\.|\d\d$)|\d\d$|\d)"}
TOOLKIT_VARIABLES = {"CUDA_VERSION": "CUDA", "ROCM_VERSION": "ROCm"}


class ImageFacts(Value):
    date: datetime
    """When it was built or, if nothing says, when klaud first saw it."""
    guessed: bool = False
    """The date is when klaud first saw it, so the image may be much older."""
    digest: str = ""
    architectures: tuple[str, ...] = ()
    """Empty if unknown."""
    toolkit: str = ""
    """Such as `CUDA 13`. Empty if unknown."""

    @classmethod
    def of(cls, tag: Tag, details: Details, now: datetime) -> Self:
        built = details.created if details.created and details.created.tzinfo else None
        date = built if built and built.year >= EARLIEST_YEAR else tag.date
        return cls(
            date=date or now,
            guessed=not date,
            digest=details.digest,
            architectures=details.architectures,
            toolkit=toolkit_of(tag, details.environment),
        )


class KnownImages(Value):
    images: dict[str, ImageFacts] = {}
    ancestry: dict[str, bool | None] = {}
    """Whether a release contains a nightly's commit. None, in old records, means unknown."""

    def adding(self, news: "KnownImages") -> Self:
        """A copy with `news` added, less the oldest entries beyond the limit."""
        images = {ref: one for ref, one in self.images.items() if ref not in news.images}
        return self.but(
            images=dict([*images.items(), *news.images.items()][-KEPT:]),
            ancestry=dict([*self.ancestry.items(), *news.ancestry.items()][-KEPT:]),
        )


def toolkit_of(tag: Tag, environment: dict[str, str]) -> str:
    """The major version of CUDA or ROCm, from the image's environment or else its tag."""
    for variable, name in TOOLKIT_VARIABLES.items():
        if major := re.match(r"\d+", environment.get(variable, "")):
            return f"{name} {major[0]}"
    for name, pattern in TOOLKITS.items():
        for word in sorted(tag.variant):
            if major := re.match(pattern, word):
                return f"{name} {major[1]}"
    return ""
