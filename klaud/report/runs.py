"""A bump's runs, as its posts list them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from klaud.config.report import filled
from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.records.attempt import CONFIRMING, Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_BUMP
from klaud.report.causes import explain
from klaud.results.comparison import Comparison
from klaud.triage.failure import by_cause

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
    "measured": "📏",
    "good": "✅",
    "bad": "❌",
    "skipped": "➖",
}


@dataclass(frozen=True)
class Entry:
    """A build, smoke run or sweep, which has a comment of its own."""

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

    @property
    def cause(self) -> Message | None:
        failures = self.attempt.triage.failures
        return explain(failures) if failures else None

    @property
    def explained(self) -> str | None:
        """The signature of the failures that `cause` describes."""
        causes = by_cause(self.attempt.triage.failures)
        return causes[0][0].signature if causes else None


@dataclass(frozen=True)
class RunRow:
    """One line of the table of everything that a bump has run."""

    name: Message
    image: str
    status: str
    at: datetime
    url: str | None
    node_hours: float
    built: str | None
    """The image that a build made."""

    @property
    def sign(self) -> str:
        return SIGNS[self.status]

    @property
    def verdict(self) -> Message:
        return say(f"post.{self.status}")


def verdict(results: Comparison) -> str:
    """What the results amount to, as a key of SIGNS."""
    if results.gaps:
        return "unproven"
    if results.regressions:
        return "regressed"
    if results.is_blind:
        return "uncompared"
    return "noted" if results.notes or results.errors or results.unread else "passed"


def entries(bump: Bump, settings: Settings) -> list[Entry]:
    found, repairs = [], 0
    for number, attempt in enumerate(bump.attempts, 1):
        key, repairs = f"attempt-{number}", repairs + (attempt.repair is not None)
        checks = attempt.purpose == Purpose.SWEEP and settings.sweep.trigger == "checks"
        name = say("post.checks" if checks else f"post.{attempt.purpose}")
        if attempt.repair:
            name = say("post.after-repair", run=name, number=repairs)
        values = {k: quote(v, safe="") for k, v in placeholders(bump, attempt).items()}
        links = [(one.label, filled(one.url, values)) for one in settings.report.links]
        post = bump.posts.get(key)
        url = f"{bump.pr_url}#issuecomment-{post.id}" if post else None
        status = _status(attempt, bump, last=number == len(bump.attempts))
        if attempt.launched_at:
            found.append(Entry(key, attempt, name, status, links if attempt.run else [], url))
    return found


def table(bump: Bump, listed: list[Entry]) -> list[RunRow]:
    rows = [row for one in listed for row in _rows(one.attempt, one.name, one.status)]
    for run in bump.experiments:
        rows += _rows(run, say(f"post.{run.purpose}"), _experiment_status(run, bump))
    return sorted(rows, key=lambda row: row.at)


def placeholders(bump: Bump, attempt: Attempt) -> dict[str, str]:
    return {
        "run": str(attempt.run.id) if attempt.run else "",
        "pr": str(bump.pr),
        "sha": attempt.head or "",
        "family": bump.family.name,
    }


def _rows(attempt: Attempt, name: Message, status: str) -> Iterator[RunRow]:
    """The run itself, then each rerun that was made to see whether a failure repeats."""
    trials = attempt.trials()
    splits = [rerun.spent for rerun in attempt.reruns if rerun.kind in CONFIRMING]
    spent = [0, *splits, attempt.node_hours]
    for number, trial in enumerate(trials, 1):
        last = number == len(trials)
        yield RunRow(
            name=name if number == 1 else say("post.confirm"),
            image=attempt.image,
            status=status if last else "failed",
            at=trial.at,
            url=trial.url,
            node_hours=(spent[number] - spent[number - 1]),
            built=attempt.built if last else None,
        )


def _status(attempt: Attempt, bump: Bump, *, last: bool) -> str:
    """A run is shown as failed only where there is evidence against the bump."""
    if attempt.comparison and (attempt.comparison.found or attempt.comparison.gaps):
        return verdict(attempt.comparison)
    if attempt.state in ("passed", "failed"):
        return attempt.state
    if last and bump.outcome in FAULT_OF_BUMP:
        return "failed"
    if attempt.state == "open" and last and not bump.ending:
        return "running"
    verdicts = {failure.verdict for failure in attempt.triage.failures}
    return "failed" if "code" in verdicts else "interrupted" if verdicts else "stopped"


def _experiment_status(run: Attempt, bump: Bump) -> str:
    if run.state == "open":
        return "stopped" if bump.ending else "running"
    if run.purpose == Purpose.PROBE and bump.bisection and run.image in bump.bisection.probed:
        return bump.bisection.probed[run.image]
    return "measured" if run.state == "passed" and run.comparison else run.state
