"""What the posts look like."""

from typing import Annotated

from pydantic import Field

from klaud.config.section import Section
from klaud.messages import Language


class Report(Section):
    languages: Annotated[list[Language], Field(min_length=1)] = ["en", "zh"]
    """The first is shown, the second folded."""
    title_prefix: str = "[klaud]"
    """Starts each pull request's title."""
