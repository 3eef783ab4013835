"""Where engine sources come from, and what a fatal finding does."""

from typing import Annotated, Literal

from pydantic import Field

from klaud.config.section import Count, Section

Url = Annotated[str, Field(pattern=r"^(https?|file)://[^\s<>()\[\]]+$")]


class Preflight(Section):
    enabled: bool = True
    """Check recipes against the new engine's source, and move the Dynamo pin."""
    on_fatal: Literal["stop", "continue"] = "stop"
    """When the engine would refuse a setting that klaud cannot fix: end the bump, or run it."""
    index: Url | None = None
    """The package index that serves the engines' and Dynamo's wheels. By default, pip's own."""
    upstream: Url = "https://github.com"
    """The site that hosts the engines' repositories, for nightly images and for links."""
    releases_back: Count = 8
    """How many releases before the target may be read in search of a replacement."""
