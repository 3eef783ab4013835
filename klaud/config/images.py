"""Which images to pick and how to write them."""

from typing import Literal

from klaud.config.section import Section


class Images(Section):
    pin: Literal["digest", "tag"] = "digest"
    """Write `tag@sha256:…`, or the bare tag. The digest is checked before each run either way."""
    mirrors: dict[str, str] = {}
    """Registry host (or `*` for all) to the base URL that serves it."""


class FamilyRules(Section):
    ignore: bool = False
    """Never bump these families."""
    target: str | None = None
    """Bump to exactly this image instead of choosing a tag."""
