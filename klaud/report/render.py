"""Renders a template once per language, with the second language folded."""

import re
from functools import lru_cache
from importlib.resources import files
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from klaud.config.report import Report
from klaud.messages import Language, Message, say
from klaud.report import causes, figures, markdown
from klaud.report.detail import Detail, fitted

LANGUAGE_NAMES = {"en": "English", "zh": "中文"}
FILTERS = {
    "text": markdown.text,
    "code": markdown.code,
    "fenced": markdown.fenced,
    "link": markdown.link,
    "source": markdown.source,
    "cell": figures.cell,
    "change": figures.change,
    "day": figures.day,
    "digest": figures.digest,
    "distinct": figures.distinct,
    "explain": causes.explain,
    "duration": figures.duration,
    "figure": figures.figure,
    "flagged": figures.flagged,
    "moment": figures.moment,
    "repeated": figures.repeated,
    "score": figures.score,
    "tag": figures.tag,
    "when": figures.day_and_time,
}
# Code blocks stay as they are. Elsewhere one blank line is enough, and no space follows 。 or ：.
SPACING = re.compile(r"(^(`{3,}).*?^\2$)|(\n\n)\n+|([。：]) +", re.MULTILINE | re.DOTALL)


@lru_cache(maxsize=8)
def _environment(overrides: tuple[tuple[str, str], ...]) -> jinja2.Environment:
    folder = files("klaud.templates") / "posts"

    def source(name: str) -> str | None:
        builtin = (file for file in folder.iterdir() if file.name == name.removeprefix("builtin/"))
        if name in dict(overrides):
            return dict(overrides)[name]
        return next((file.read_text(encoding="utf-8") for file in builtin), None)

    # A repository's template lays out text. It gets no way to run code.
    kind = ImmutableSandboxedEnvironment if overrides else jinja2.Environment
    environment = kind(
        loader=jinja2.FunctionLoader(source),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS
    return environment


def render(template: str, report: Report, **values: Any) -> str:
    """Render a post with as much detail as fits GitHub's size limit."""
    return fitted(lambda detail: render_with(detail, template, report, **values))


def render_with(detail: Detail, template: str, report: Report, **values: Any) -> str:
    """Render at one level of detail. `first` is false in a folded language, which has no tables."""

    def in_language(language: Language) -> str:
        def t(message: str | Message, /, **args: Any) -> str:
            found = say(message, **args) if isinstance(message, str) else message
            return found.text(language, markdown.text)

        scope = {"t": t, "first": language == report.languages[0], "detail": detail}
        scope |= {"say": say, **values}
        try:
            text = (
                _environment(tuple(report.templates.items())).get_template(template).render(scope)
            )
        except Exception as error:
            if not report.templates:
                raise
            # A slip in a repository's template must not cost it a report.
            text = _environment(()).get_template(template).render(scope)
            text += "\n\n" + t("post.bad-template", error=f"{type(error).__name__}: {error}"[:200])
        return SPACING.sub(r"\1\3\4", text).strip()

    shown, *folded = report.languages
    folds = [
        f"<details><summary>{LANGUAGE_NAMES[other]}</summary>\n\n{in_language(other)}\n\n</details>"
        for other in folded
    ]
    return "\n\n".join([in_language(shown), *folds])
