"""Image references, in Docker's spelling and enroot's."""

import re
from dataclasses import dataclass, replace

from klaud.errors import InputError

DOCKER_HUB = "docker.io"
HUB_ALIASES = ("index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")
# enroot and Apptainer write `docker://[USER@]` first.
SCHEME = re.compile(r"docker://(?:[\w$.-]+@)?", re.ASCII)
REFERENCE = re.compile(
    rf"(?P<name>(?:{SCHEME.pattern})?[A-Za-z0-9][\w.-]*(?::\d+(?=[/#]))?(?:[/#][\w.-]+)*)"
    r":(?P<tag>\w[\w.-]{0,127})"
    r"(?:@(?P<digest>sha256:[0-9a-f]{64}))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Image:
    name: str
    """As written, so that an edit keeps the spelling."""
    tag: str
    digest: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Image":
        if image := cls.find(text):
            return image
        raise InputError(f"{text!r} is not an image reference such as lmsysorg/sglang:v0.5.19")

    @classmethod
    def find(cls, text: str) -> "Image | None":
        """Parses a reference. None for an alias, a local file or anything else without a tag."""
        found = REFERENCE.fullmatch(text)
        return cls(**found.groupdict()) if found else None

    @property
    def repository(self) -> str:
        """The name in one spelling, for comparing."""
        first, slash, rest = SCHEME.sub("", self.name).replace("#", "/").partition("/")
        name = f"{canonical_host(first)}{slash}{rest}"
        return name.removeprefix(f"{DOCKER_HUB}/").removeprefix("library/")

    @property
    def host(self) -> str:
        first, slash, _ = self.repository.partition("/")
        is_host = "." in first or ":" in first or first == "localhost"
        return first if slash and is_host else DOCKER_HUB

    @property
    def path(self) -> str:
        """The name within its registry."""
        if self.host != DOCKER_HUB:
            return self.repository.partition("/")[2]
        return self.repository if "/" in self.repository else f"library/{self.repository}"

    def with_tag(self, tag: str) -> "Image":
        return Image(self.name, tag)

    def with_digest(self, digest: str | None) -> "Image":
        return replace(self, digest=digest)

    def same_name(self, other: "Image") -> bool:
        return self.repository == other.repository

    def spelled_like(self, other: "Image") -> "Image":
        return replace(self, name=other.name) if self.same_name(other) else self

    def __str__(self) -> str:
        return f"{self.name}:{self.tag}" + (f"@{self.digest}" if self.digest else "")


def canonical_host(host: str) -> str:
    """The host, with Docker Hub's several names reduced to one."""
    return DOCKER_HUB if host in HUB_ALIASES else host


def same_image(one: str, other: str) -> bool:
    """Whether two references name one image. Digests count when both give one."""
    a, b = Image.find(one), Image.find(other)
    if not a or not b:
        return one == other
    digests_agree = not a.digest or not b.digest or a.digest == b.digest
    return (a.repository, a.tag) == (b.repository, b.tag) and digests_agree
