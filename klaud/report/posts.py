"""Everything that klaud says on a pull request, from the record alone.

Nothing here reads the clock, so a post changes only when its record does.
"""

from dataclasses import dataclass
from urllib.parse import quote

from klaud.config.report import Report, filled
from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.recipes.changelog import engine_name
from klaud.records.attempt import Attempt
from klaud.records.bump import Bump, Ending
from klaud.records.stages import AWAITS_MAINTAINER, FAULT_OF_BUMP, Outcome
from klaud.report import markdown, progress
from klaud.report.detail import FULL
from klaud.report.render import render, render_with
from klaud.results.comparison import Comparison

LONGEST_TITLE = 256
SIGNS = {
    "running": "⏳",
    "passed": "✅",
    "noted": "✅",
    "uncompared": "⚠️",
    "regressed": "❌",
    "failed": "❌",
    "unproven": "⚠️",
    "interrupted": "⚠️",
    "stopped": "⏹️",
}
NEVER_EDITED = "use-"
"""Starts the key of a command to another bot, which must be given once."""


@dataclass(frozen=True)
class Entry:
    """An attempt, as the thread tells it."""

    key: str
    attempt: Attempt
    name: Message
    status: str
    links: list[tuple[str, str]]
    """Label and address of each link that config adds to its run."""
    url: str | None
    """Of its comment, once posted."""

    @property
    def sign(self) -> str:
        return SIGNS[self.status]

    @property
    def verdict(self) -> Message:
        return say(f"post.{self.status}")


def marker(candidate: Bump, key: str) -> str:
    """The first line of a comment, by which klaud finds it again."""
    return f"<!-- klaud:{candidate.id}:{key} -->"


def title(candidate: Bump, settings: Settings) -> str:
    """Long names are shortened, so that both languages keep their place."""
    family, report = candidate.family, settings.report
    for width in (LONGEST_TITLE, 60, 30):
        name, tag = (_shortened(part, width) for part in (family.name, candidate.image.tag))
        goal = say("post.title", family=name, engine=engine_name(family), tag=tag)
        both = " / ".join(goal.text(language, markdown.plain) for language in report.languages)
        if len(whole := f"{report.title_prefix} {both}".strip()) <= LONGEST_TITLE:
            break
    return whole[:LONGEST_TITLE]


def body(candidate: Bump, settings: Settings) -> str:
    return render("body.md.j2", settings.report, **_scope(candidate, settings))


def comments(candidate: Bump, settings: Settings) -> dict[str, str]:
    """By key, in the order they are posted."""
    report, ending, texts = settings.report, candidate.ending, {}
    entries, scope = _entries(candidate, settings), _scope(candidate, settings)
    if candidate.steering.adopted and (candidate.attempts or ending):
        # The body is its author's.
        texts["summary"] = body(candidate, settings)
    for entry in entries:
        texts[entry.key] = render("attempt.md.j2", report, entry=entry, **scope)
    if ending:
        closing = {"ending": ending, "next_step": _next_step(candidate, ending)}
        texts[f"closing-{ending.outcome}"] = render("closing.md.j2", report, **closing, **scope)
    marked = {key: f"{marker(candidate, key)}\n{text}" for key, text in texts.items()}
    return marked | _use_comment(candidate, report)


def comparison(results: Comparison, settings: Settings) -> str:
    """The tables alone: in one language, with nothing folded or left out."""
    status = verdict(results)
    report = settings.report.model_copy(update={"languages": settings.report.languages[:1]})
    heading = say("post.heading", name=say("post.comparison"), status=say(f"post.{status}"))
    values = {"results": results, "sign": SIGNS[status], "heading": heading}
    return render_with(FULL, "compare.md.j2", report, **values)


def verdict(results: Comparison) -> str:
    """A key of SIGNS."""
    if results.gaps:
        return "unproven"
    if results.regressions:
        return "regressed"
    if results.is_blind:
        return "uncompared"
    return "noted" if results.notes or results.errors else "passed"


def _scope(candidate: Bump, settings: Settings) -> dict[str, object]:
    outcome = candidate.outcome
    repairs = [*candidate.taught, *(a.repair for a in candidate.attempts if a.repair)]
    return {
        "c": candidate,
        "budgets": settings.budgets,
        "entries": _entries(candidate, settings),
        "sign": progress.sign_of(outcome) if outcome else progress.RUNNING,
        "standing": say(f"outcome.{outcome}" if outcome else f"stage.{candidate.stage}"),
        "results": candidate.attempt.comparison if candidate.attempts else None,
        "groups": progress.groups(candidate),
        "changes": progress.changes(candidate),
        "elapsed": progress.elapsed(candidate),
        "as_of": progress.last_news(candidate),
        "repairs": repairs,
    }


def _entries(candidate: Bump, settings: Settings) -> list[Entry]:
    entries, repairs = [], 0
    for number, attempt in enumerate(candidate.attempts, 1):
        key, repairs = f"attempt-{number}", repairs + (attempt.repair is not None)
        if attempt.repair:
            name = say("post.repair", number=repairs, budget=settings.budgets.repairs)
        else:
            again = attempt.phase == "smoke" and number > 1
            name = say("post.smoke-again" if again else f"post.{attempt.phase}")
        values = {k: quote(v, safe="") for k, v in _placeholders(candidate, attempt).items()}
        links = [(one.label, filled(one.url, values)) for one in settings.report.links]
        post = candidate.posts.get(key)
        url = f"{candidate.pr_url}#issuecomment-{post.id}" if post else None
        status = _status(attempt, candidate.ending, number == len(candidate.attempts))
        if attempt.launched_at:
            entries.append(Entry(key, attempt, name, status, links if attempt.run else [], url))
    return entries


def _status(attempt: Attempt, ending: Ending | None, current: bool) -> str:
    """Only evidence against the bump reads as a failure."""
    if attempt.comparison:
        return verdict(attempt.comparison)
    if attempt.state == "failed" or (current and ending and ending.outcome in FAULT_OF_BUMP):
        return "failed"
    if attempt.state == "open" and current and not ending:
        return "running"
    verdicts = {failure.verdict for failure in attempt.triage.failures}
    return "failed" if "code" in verdicts else "interrupted" if verdicts else "stopped"


def _next_step(candidate: Bump, ending: Ending) -> Message:
    if ending.outcome not in (*AWAITS_MAINTAINER, Outcome.MERGED):
        if not ending.cleaned:
            return say("next.cleaning")
        if candidate.steering.adopted:
            return say("next.adopted")
    return say(f"next.{ending.outcome}")


def _use_comment(candidate: Bump, report: Report) -> dict[str, str]:
    """With no marker and no translation: another bot reads it."""
    if candidate.outcome != Outcome.VALIDATED or not report.use_comment:
        return {}
    values = {k: markdown.plain(v) for k, v in _placeholders(candidate, candidate.attempt).items()}
    return {NEVER_EDITED + values["run"]: filled(report.use_comment, values)}


def _placeholders(candidate: Bump, attempt: Attempt) -> dict[str, str]:
    return {
        "run": str(attempt.run.id) if attempt.run else "",
        "pr": str(candidate.pr),
        "sha": attempt.head or "",
        "family": candidate.family.name,
    }


def _shortened(name: str, width: int) -> str:
    return name if len(name) <= width else f"{name[: width - 1]}…"
