"""What the posts look like."""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator, Field

from klaud.config.section import Section
from klaud.messages import Language

PLACEHOLDERS = ("run", "pr", "sha", "family")


def _known_placeholders(text: str) -> str:
    for name in re.findall(r"\{(.*?)\}", text):
        if name not in PLACEHOLDERS:
            raise ValueError(f"no placeholder {{{name}}}; use {', '.join(PLACEHOLDERS)}")
    return text


def filled(text: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{(.*?)\}", lambda found: values[found[1]], text)


def _distinct(languages: list[Language]) -> list[Language]:
    return list(dict.fromkeys(languages))


def _valid_templates(templates: dict[str, str]) -> dict[str, str]:
    import jinja2  # Slow to import, and few configs override a template.

    known = sorted(file.name for file in (files("klaud.templates") / "posts").iterdir())
    for name, source in templates.items():
        if name not in known:
            raise ValueError(f"no template `{name}`; choose from {', '.join(known)}")
        try:
            jinja2.Environment().parse(source)
        except jinja2.TemplateSyntaxError as error:
            raise ValueError(f"line {error.lineno} of `{name}`: {error.message}") from None
    return templates


WithPlaceholders = Annotated[str, AfterValidator(_known_placeholders)]


class Link(Section):
    label: str
    """The link's text."""
    url: Annotated[WithPlaceholders, Field(pattern=r"^https?://\S+$")]
    """It may use `{run}`, `{pr}`, `{sha}` and `{family}`."""


class Report(Section):
    languages: Annotated[list[Language], Field(min_length=1), AfterValidator(_distinct)] = [
        "en",
        "zh",
    ]
    """The first is shown, the second folded."""
    title_prefix: str = "[klaud]"
    """Starts each pull request's title."""
    links: list[Link] = []
    """Shown beside each run, such as a visualiser of its results."""
    reviewers: list[Annotated[str, Field(pattern=r"^[\w.-]+(/[\w.-]+)?$")]] = []
    """Logins, or teams as `org/team`, asked to review a validated bump."""
    use_comment: WithPlaceholders | None = None
    """Posted once, on its own, after validation, such as `/use {run}`."""
    templates: Annotated[dict[str, str], AfterValidator(_valid_templates)] = {}
    """Jinja source that replaces a template, by file name. It can include `builtin/NAME`."""
