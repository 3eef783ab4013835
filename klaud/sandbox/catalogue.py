"""The images in the sandbox's registry, and how the engine in each behaves."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from klaud.images.reference import Image

INDEX = "application/vnd.oci.image.index.v1+json"
MANIFEST = "application/vnd.oci.image.manifest.v1+json"


@dataclass
class Build:
    created: datetime | None
    architectures: tuple[str, ...] = ("amd64", "arm64")
    labels: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    contains: Collection[str] | None = None
    """The upstream commits in this build, oldest first. None if upstream cannot say."""

    sources: dict[str, str] = field(default_factory=dict)
    """More files of its engine, by their path from the engine's module."""
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """More flags that its engine declares, each with its choices."""

    removed_flags: frozenset[str] = frozenset()
    """Flags that are gone with no successor, spelled as `mem-fraction-static`."""
    renamed_flags: dict[str, str] = field(default_factory=dict)
    """The old name is refused, and the engine's source gives the new one."""
    renamed_values: dict[str, dict[str, str]] = field(default_factory=dict)
    """By flag: a choice that is refused, and the one that took its place."""
    fatal_variables: dict[str, str | None] = field(default_factory=dict)
    """Variables that stop the launch, each with its successor if it has one."""
    needs_variables: dict[str, str] = field(default_factory=dict)
    """A kernel fails to compile unless the recipe sets these."""
    needs_dynamo: str | None = None
    """An older Dynamo cannot call this engine."""
    most_memory: float = 1
    """A recipe with a higher memory fraction runs out of GPU memory."""
    least_memory: float = 0
    """A recipe with a lower one has no room for the KV cache."""
    largest_graph: int | None = None
    """Capturing a CUDA graph for a larger batch runs out of GPU memory."""
    refuses_digest: bool = False
    """The launcher cannot import this image as `tag@sha256`."""
    crashes: bool = False
    """The server crashes, whatever the recipe says."""
    crash: str = "RuntimeError: CUDA error: an illegal memory access was encountered"
    """The error that it crashes with."""
    only_on: frozenset[str] = frozenset()
    """The hardware on which it crashes. Empty means all."""
    breaks_builds: bool = False
    """A Dockerfile that starts from it does not build."""
    speed: float = 1


def same_tag(one: str, other: str) -> bool:
    first, second = Image.find(one), Image.find(other)
    return bool(first and second and (first.path, first.tag) == (second.path, second.tag))


class Catalogue:
    def __init__(self) -> None:
        self.builds: dict[str, dict[str, Build]] = {}
        """By the name within the registry, then by tag."""
        self.documents: dict[str, bytes] = {}
        """Manifests and config blobs, by digest."""

    def publish(self, reference: str, build: Build) -> Build:
        image = Image.parse(reference)
        self.builds.setdefault(image.path, {})[image.tag] = build
        return build

    def withdraw(self, reference: str) -> None:
        image = Image.parse(reference)
        del self.builds[image.path][image.tag]

    def find(self, reference: str) -> Build | None:
        image = Image.find(reference)
        return self.builds.get(image.path, {}).get(image.tag) if image else None

    def digest(self, tag: str, build: Build) -> str:
        """Return the digest of the build's index, and store the documents that it names."""
        manifests = []
        for architecture in build.architectures:
            platform = {"architecture": architecture, "os": "linux"}
            variables = [f"{name}={value}" for name, value in build.environment.items()]
            runtime = {"Labels": {"version": tag, **build.labels}, "Env": variables}
            dated = {"created": build.created.isoformat()} if build.created else {}
            config = platform | dated | {"config": runtime}
            manifest = {"schemaVersion": 2, "mediaType": MANIFEST, "config": self._keep(config)}
            manifests.append(self._keep(manifest) | {"mediaType": MANIFEST, "platform": platform})
        index = {"schemaVersion": 2, "mediaType": INDEX, "manifests": manifests}
        return str(self._keep(index)["digest"])

    def _keep(self, document: dict[str, Any]) -> dict[str, Any]:
        content = json.dumps(document).encode()
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        self.documents[digest] = content
        return {"digest": digest, "size": len(content)}
