"""Everything that klaud says on a pull request, from the record alone.

Nothing here reads the clock, so a post changes only when its record does.
"""

from typing import Any

from klaud.config.report import Report, filled
from klaud.config.settings import Settings
from klaud.messages import say
from klaud.recipes.changelog import engine_name
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.report import markdown, progress, runs
from klaud.report.bisection import Search
from klaud.report.detail import FULL
from klaud.report.render import render, render_with
from klaud.report.runs import SIGNS, verdict
from klaud.report.standing import Standing
from klaud.report.view import BumpView
from klaud.results.comparison import Comparison

LONGEST_TITLE = 256
NEVER_EDITED = "use-"
"""Starts the key of a command to another bot, which must be given once."""


def marker(bump: Bump, key: str) -> str:
    """The first line of a comment, by which klaud finds it again."""
    return f"<!-- klaud:{bump.id}:{key} -->"


def title(bump: Bump, settings: Settings) -> str:
    """The title in every language. Long names are shortened so that all of them fit."""
    family, report = bump.family, settings.report
    for width in (LONGEST_TITLE, 60, 30):
        name, tag = (_shortened(part, width) for part in (family.name, bump.image.tag))
        goal = say("post.title", family=name, engine=engine_name(family), tag=tag)
        both = " / ".join(goal.text(language, markdown.plain) for language in report.languages)
        if len(whole := f"{report.title_prefix} {both}".strip()) <= LONGEST_TITLE:
            break
    return whole[:LONGEST_TITLE]


def body(bump: Bump, settings: Settings) -> str:
    return render("body.md.j2", settings.report, **_scope(bump, settings))


def comments(bump: Bump, settings: Settings) -> dict[str, str]:
    """Each comment's text by its key, in the order in which they are posted."""
    report, ending, texts = settings.report, bump.ending, {}
    scope = _scope(bump, settings)
    if bump.steering.adopted and (bump.attempts or ending):
        # The body belongs to the pull request's author.
        texts["summary"] = body(bump, settings)
    for entry in scope["entries"]:
        texts[entry.key] = render("attempt.md.j2", report, entry=entry, **scope)
    if ending:
        closing = {"ending": ending, "next_step": scope["summary"].next_step}
        texts[ending.post_key] = render("closing.md.j2", report, **closing, **scope)
    if ending and scope["search"]:
        texts["bisect"] = render("bisect.md.j2", report, ending=ending, **scope)
    if ending and bump.caveats:
        # An edit of the body would notify nobody.
        texts[f"doubt-{len(bump.caveats)}"] = render("doubt.md.j2", report, **scope)
    marked = {key: f"{marker(bump, key)}\n{text}" for key, text in texts.items()}
    return marked | _use_comment(bump, report)


def comparison(results: Comparison, settings: Settings) -> str:
    """The result tables for `klaud compare`, in one language and with nothing folded."""
    status = verdict(results)
    report = settings.report.model_copy(update={"languages": settings.report.languages[:1]})
    heading = say("post.heading", name=say("post.comparison"), status=say(f"post.{status}"))
    values = {"results": results, "sign": SIGNS[status], "heading": heading}
    return render_with(FULL, "compare.md.j2", report, **values)


def _scope(bump: Bump, settings: Settings) -> dict[str, Any]:
    """The variables of the templates. Repositories' own templates may use any of these names."""
    standing, entries = Standing.of(bump), runs.entries(bump, settings)
    ending, bisection = bump.ending, bump.bisection
    return {
        "bump": BumpView.of(bump),
        "c": bump,
        "summary": standing,
        "sign": standing.sign,
        "standing": standing.name,
        "budgets": settings.budgets,
        "entries": entries,
        "runs": runs.table(bump, entries),
        "search": Search.of(bump, bisection, ending) if bisection and ending else None,
        "results": bump.attempt.comparison if bump.attempts else None,
        "groups": progress.groups(bump),
        "changes": progress.changes(bump),
        "elapsed": progress.elapsed(bump),
        "as_of": progress.last_news(bump),
        "repairs": [*bump.taught, *(one.repair for one in bump.attempts if one.repair)],
    }


def _use_comment(bump: Bump, report: Report) -> dict[str, str]:
    """The configured command to another bot, which gets no marker and no translation."""
    if bump.outcome != Outcome.VALIDATED or not report.use_comment:
        return {}
    values = {k: markdown.plain(v) for k, v in runs.placeholders(bump, bump.attempt).items()}
    return {NEVER_EDITED + values["run"]: filled(report.use_comment, values)}


def _shortened(name: str, width: int) -> str:
    return name if len(name) <= width else f"{name[: width - 1]}…"
