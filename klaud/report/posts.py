"""Everything that klaud says on a pull request, from the record alone.

Nothing here reads the clock, so a post changes only when its record does.
"""

from klaud.config.settings import Settings
from klaud.messages import say
from klaud.recipes.changelog import engine_name
from klaud.records.candidate import Candidate
from klaud.records.stages import GROUPS
from klaud.report.render import render


def marker(candidate: Candidate, key: str) -> str:
    """The first line of a comment, by which klaud finds it again."""
    return f"<!-- klaud:{candidate.id}:{key} -->"


def title(candidate: Candidate, settings: Settings) -> str:
    family = candidate.family
    goal = say(
        "post.title", family=family.name, engine=engine_name(family), tag=candidate.image.tag
    )
    both = " / ".join(goal.text(language) for language in settings.report.languages)
    return f"{settings.report.title_prefix} {both}".strip()[:256]


def body(candidate: Candidate, settings: Settings) -> str:
    return render("body.md.j2", settings.report, c=candidate, groups=GROUPS)


def comments(candidate: Candidate, settings: Settings) -> dict[str, str]:
    """By key, in the order they are posted."""
    texts = {}
    repairs = 0
    for number, attempt in enumerate(candidate.attempts, 1):
        repairs += attempt.repair is not None
        if attempt.launched_at:
            values = {"attempt": attempt, "repairs": repairs, "budgets": settings.budgets}
            texts[f"attempt-{number}"] = render("attempt.md.j2", settings.report, **values)
    if candidate.ending:
        key = f"closing-{candidate.ending.outcome}"
        texts[key] = render("closing.md.j2", settings.report, c=candidate, ending=candidate.ending)
    return {key: f"{marker(candidate, key)}\n{text}" for key, text in texts.items()}
