"""Which source an image was built from. A ref is a release's version, or a commit."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from packaging.version import InvalidVersion, Version

from klaud.images.reference import Image
from klaud.images.tags import Tag

COMMIT = re.compile(r"[0-9a-f]{7,40}")
NAMED = {"sglang": "sgl", "vllm": "vllm", "trt": "tensorrt-llm"}


def ref_in_tag(engine: str, image: Image) -> str | None:
    # An image that only holds the engine, as Dynamo's do, is tagged with a version of its own.
    if NAMED.get(engine, engine) not in image.path or re.search("dynamo|atom|llm-d", image.path):
        return None
    tag = Tag.parse(image.tag)
    return str(tag.release) if tag.release else tag.commit if tag.kind == "nightly" else None


def ref_in_labels(engine: str, labels: Mapping[str, str]) -> str | None:
    names = [f"ai.{engine}.build.commit", "org.opencontainers.image.revision"]
    return next((labels[name] for name in names if COMMIT.fullmatch(labels.get(name, ""))), None)


def version_of(ref: str | None) -> Version | None:
    """None for a commit, even one that is all digits."""
    try:
        return Version(ref) if ref and "." in ref else None
    except InvalidVersion:
        return None


def git_ref(ref: str) -> str:
    version = version_of(ref)
    return f"v{version.public}" if version else quote(ref, safe="")
