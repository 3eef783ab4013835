"""Renders a template once per language, with the second language folded."""

from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from klaud.config.report import Report
from klaud.messages import Language, Message, say
from klaud.report import markdown

LANGUAGE_NAMES = {"en": "English", "zh": "中文"}


@cache
def _environment() -> jinja2.Environment:
    folder = files("klaud.templates") / "posts"
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"text": markdown.text, "code": markdown.code, "fenced": markdown.fenced}
    return environment


def render(template: str, report: Report, **values: Any) -> str:
    """A template sees `t(key or message, **args)`, and `first`, which is when to show tables."""

    def in_language(language: Language) -> str:
        def t(message: str | Message, /, **args: Any) -> str:
            found = say(message, **args) if isinstance(message, str) else message
            return found.text(language, markdown.text)

        first = language == report.languages[0]
        return _environment().get_template(template).render(t=t, first=first, **values).strip()

    shown, *folded = report.languages
    folds = [
        f"<details><summary>{LANGUAGE_NAMES[other]}</summary>\n\n{in_language(other)}\n\n</details>"
        for other in folded
    ]
    return "\n\n".join([in_language(shown), *folds])
