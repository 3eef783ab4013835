"""Which images to pick and how to write them."""

import re
from datetime import timedelta
from typing import Annotated, Literal

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from pydantic import AfterValidator

from klaud.config.section import Duration, Section


def _limits_versions(text: str) -> str:
    try:
        SpecifierSet(text)
    except InvalidSpecifier:
        raise ValueError("expected version limits such as `<0.6, !=0.5.20`") from None
    return text


def _has_a_tag(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w./#:@$-]*:\w[\w.-]*(@sha256:[0-9a-f]{64})?", text):
        raise ValueError("expected an image such as lmsysorg/sglang:v0.5.19")
    return text


class Images(Section):
    pin: Literal["digest", "tag"] = "digest"
    """Write `tag@sha256:…`, or the bare tag. The digest is checked before each run either way."""
    mirrors: dict[str, str] = {}
    """Registry host (or `*` for all) to the base URL that serves it."""
    variant_words: list[str] = []
    """More words that name a variant. A tag with a word that klaud does not know is taken for a
    model or feature build, and is left alone."""


class FamilyRules(Section):
    ignore: bool = False
    """Never bump these families."""
    target: Annotated[str, AfterValidator(_has_a_tag)] | None = None
    """Bump to exactly this image instead of choosing a tag."""
    versions: Annotated[str, AfterValidator(_limits_versions)] = ""
    """Limits on the new version, such as `<0.6, !=0.5.20`."""
    follow_nightlies: bool = False
    """Move to the newest nightly, and not only to releases."""
    successors: dict[str, str] = {}
    """The words that take over in a retired variant, as in `cu129: cu130`. Its other words stay.
    The plain tag is `""`."""
    min_age: Duration = timedelta(days=1)
    """How old an image must be. With no date, its age runs from when klaud first saw it."""
    same_toolkit: bool = True
    """Refuse another major version of CUDA or ROCm, unless config changed the variant."""
