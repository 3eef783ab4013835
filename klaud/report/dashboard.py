"""The dashboard issue's body. It shows stored times only, so it changes only with news."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.planning.choice import Admission, Status
from klaud.records.bump import Bump
from klaud.records.desk import hours_by_day
from klaud.records.ledger import Ledger, Summary
from klaud.records.stages import AWAITS_MAINTAINER, Outcome
from klaud.report.detail import FULL
from klaud.report.render import render_with
from klaud.report.standing import RUNNING, sign_of
from klaud.results.sentences import listed

# GitHub refuses a body of over 65,536 characters, however it counts them.
MOST_BYTES = 60_000
ROWS = (60, 30, 15, 6, 2, 0)
NAMES_A_GROUP = 5
RECENT = 15
DAYS = 7


@dataclass(frozen=True)
class Board:
    live: Sequence[Bump]
    ledger: Ledger
    admissions: Sequence[Admission]
    """Of the families that have no bump, in the order in which they would get one."""
    problems: Sequence[str]
    now: datetime


@dataclass(frozen=True)
class Row:
    """One bump."""

    summary: Summary
    reason: Message | None
    until: datetime | None

    @property
    def state(self) -> Message:
        if outcome := self.summary.outcome:
            return say("dashboard.state", sign=sign_of(outcome), name=say(f"outcome.{outcome}"))
        return say("dashboard.state", sign=RUNNING, name=say(f"stage.{self.summary.stage}"))


@dataclass
class Group:
    """Families that share a reason."""

    reason: Message
    detail: str | None
    """A link to someone else's work, or for stranded families their pin."""
    families: list[str]
    until: datetime | None = None
    targets: list[str] = field(default_factory=list)
    """Each family's next image. Empty text where it is not known."""


def body(board: Board, settings: Settings) -> str:
    """Write the dashboard, with each list cut to the most rows that let the whole fit."""
    ledger, desk = board.ledger, board.ledger.desk
    live = sorted(board.live, key=lambda bump: (bump.timeline[0].began, bump.id))
    rows: dict[str, list[Row]] = {"running": [], "waiting": [], "yours": []}
    for bump in live:
        rows[_section(bump)].append(_row(bump))
    # What has gone wrong comes before what only needs merging.
    rows["yours"].sort(key=lambda row: row.summary.outcome == Outcome.VALIDATED)
    holds = [hold for hold in ledger.holds if hold.active(board.now)]
    queued = [one for one in board.admissions if one.status == Status.WAITING]
    stranded = [one for one in board.admissions if one.status == Status.STRANDED]
    values = rows | {
        "overview": overview(live, ledger, board.now, len(queued)),
        "paused_by": desk.paused_by,
        "problems": board.problems,
        "queued": _grouped(queued),
        "holds": sorted(holds, key=lambda hold: (hold.until is None, hold.until, hold.family)),
        "ignored": sorted(desk.ignored.items()),
        "skipped": _skipped(ledger),
        "stranded": _grouped(stranded),
        "recent": ledger.recent[::-1][:RECENT],
        "ended": [Row(one, one.reason, None) for one in ledger.recent[::-1][:RECENT]],
        "spent": sorted(hours_by_day(live, desk.spent).items(), reverse=True)[:DAYS],
        "day_limit": settings.limits.node_hours_per_day,
        "flakes": ledger.flakes.by_runner(),
        "names": NAMES_A_GROUP,
    }
    for most in ROWS:
        text = render_with(FULL, "dashboard.md.j2", settings.report, most=most, **values)
        if len(text.encode()) <= MOST_BYTES:
            break
    return text


def overview(live: Iterable[Bump], ledger: Ledger, now: datetime, queued: int = 0) -> list[Message]:
    """The line that opens the dashboard, and the pause if there is one."""
    sections = [_section(bump) for bump in live]
    counts = {
        "yours": sections.count("yours"),
        "running": len(sections) - sections.count("yours"),
        "queued": queued,
        "held": sum(hold.active(now) for hold in ledger.holds),
    }
    parts = [say(f"dashboard.count-{name}", count=n) for name, n in counts.items() if n]
    if not counts["yours"]:
        parts.insert(0, say("dashboard.count-nothing"))
    lines = [say("dashboard.overview", parts=listed(parts))]
    if login := ledger.desk.paused_by:
        lines.append(say("wait.paused", login=login))
    return lines


def _section(bump: Bump) -> str:
    wait = bump.wait
    if bump.outcome in (*AWAITS_MAINTAINER, Outcome.HANDED_OFF) or (wait and not wait.deadline):
        return "yours"
    launched = bump.attempts and bump.current.launched_at
    return "running" if launched and not bump.error else "waiting"


def _row(bump: Bump) -> Row:
    summary, wait = Summary.of(bump), bump.wait
    reason = bump.caveats[-1] if bump.caveats else summary.reason
    if bump.outcome == Outcome.REGRESSED:
        summary, reason = summary.but(result=summary.reason), say("dashboard.regressed")
    if bump.error:
        reason = say("dashboard.error", error=bump.error)
    elif bump.outcome == Outcome.VALIDATED and not bump.caveats:
        reason = say("next.validated")
    return Row(summary, reason, wait.deadline if wait else None)


def _grouped(admissions: Iterable[Admission]) -> list[Group]:
    groups: dict[tuple[str, str | None], Group] = {}
    for one in admissions:
        family = one.choice.family
        detail = family.image if one.status == Status.STRANDED else one.url
        new = Group(one.reason, detail, [], one.until)
        group = groups.setdefault((str(one.reason), detail), new)
        group.families.append(family.name)
        group.targets.append(str(one.choice.target or ""))
    return list(groups.values())


def _skipped(ledger: Ledger) -> list[Group]:
    """The families and versions that maintainers told klaud to ignore."""
    desk = ledger.desk
    reasons = [(name, say("steer.ignored", login=by)) for name, by in desk.ignored.items()]
    for name, versions in desk.ignored_versions.items():
        reasons += [
            (name, say("plan.version-ignored", login=by, version=version))
            for version, by in versions.items()
        ]
    groups: dict[str, Group] = {}
    for name, reason in sorted(reasons, key=lambda pair: pair[0]):
        groups.setdefault(str(reason), Group(reason, None, [])).families.append(name)
    return list(groups.values())
