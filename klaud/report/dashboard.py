"""The dashboard issue's body. It shows stored times only, so it changes only with news."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.desk import hours_by_day
from klaud.records.ledger import Ledger, Summary
from klaud.records.stages import AWAITS_MAINTAINER, Outcome
from klaud.report.detail import FULL
from klaud.report.render import render_with

# GitHub refuses a body of over 65,536 characters, however it counts them.
MOST_BYTES = 60_000
ROWS = (60, 30, 15, 6, 2, 0)
NAMES_A_ROW = 8
RECENT = 15
DAYS = 7


@dataclass(frozen=True)
class Board:
    live: Sequence[Bump]
    ledger: Ledger
    waiting: Sequence[tuple[str, Message, str | None]]
    """Family, reason and link."""
    stranded: Sequence[tuple[str, str, Message]]
    """Family, pin and reason."""
    problems: Sequence[str]
    now: datetime


@dataclass(frozen=True)
class Row:
    """One bump."""

    summary: Summary
    reason: Message | None
    until: datetime | None


@dataclass
class Group:
    """Families that share a reason."""

    reason: Message
    detail: str | None
    families: list[str]


def body(board: Board, settings: Settings) -> str:
    """Each list is cut to the most rows that let the whole fit."""
    ledger, desk = board.ledger, board.ledger.desk
    live = sorted(board.live, key=lambda candidate: (candidate.timeline[0].began, candidate.id))
    groups: dict[str, list[Row]] = {"running": [], "waiting": [], "yours": []}
    for candidate in live:
        groups[_section(candidate)].append(_row(candidate))
    holds = [hold for hold in ledger.holds if hold.active(board.now)]
    values = groups | {
        "paused_by": desk.paused_by,
        "problems": board.problems,
        "queued": _grouped(board.waiting),
        "holds": sorted(holds, key=lambda hold: (hold.until is None, hold.until, hold.family)),
        "ignored": sorted(desk.ignored.items()),
        "stranded": _grouped([(name, why, pin) for name, pin, why in board.stranded]),
        "recent": ledger.recent[::-1][:RECENT],
        "spent": sorted(hours_by_day(live, desk.spent).items(), reverse=True)[:DAYS],
        "day_limit": settings.limits.node_hours_per_day,
        "flakes": ledger.flakes.by_runner(),
        "names": NAMES_A_ROW,
    }
    for most in ROWS:
        text = render_with(FULL, "dashboard.md.j2", settings.report, most=most, **values)
        if len(text.encode()) <= MOST_BYTES:
            break
    return text


def _section(candidate: Bump) -> str:
    wait = candidate.wait
    if candidate.outcome in (*AWAITS_MAINTAINER, Outcome.HANDED_OFF) or (
        wait and not wait.deadline
    ):
        return "yours"
    running = not wait or wait.reason.key in ("wait.run", "wait.start", "wait.stalled")
    return "running" if running and not candidate.error else "waiting"


def _row(candidate: Bump) -> Row:
    summary, wait = Summary.of(candidate), candidate.wait
    reason = say("dashboard.error", error=candidate.error) if candidate.error else summary.reason
    return Row(summary, reason, wait.deadline if wait else None)


def _grouped(entries: Sequence[tuple[str, Message, str | None]]) -> list[Group]:
    groups: dict[tuple[str, str | None], Group] = {}
    for family, reason, detail in entries:
        groups.setdefault((str(reason), detail), Group(reason, detail, [])).families.append(family)
    return list(groups.values())
