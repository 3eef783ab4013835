"""Where a bump stands, for the pull request's body: its stages and its changes."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from klaud.messages import Message, say
from klaud.recipes.edits import (
    AppendEntry,
    DropSetting,
    Edit,
    RenameSetting,
    SetPin,
    SetSetting,
    SettingEdit,
)
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_BUMP, GROUPS, ORDER, Outcome, Stage

DONE, RUNNING, AHEAD = "✅", "⏳", "▫️"


@dataclass(frozen=True)
class Group:
    name: str
    stages: list[tuple[str, Stage]]
    """Each with its sign."""

    @property
    def done(self) -> int:
        return sum(sign == DONE for sign, _ in self.stages)


@dataclass(frozen=True)
class Change:
    """One edit, however many files it is made in."""

    kind: Message
    names: list[str]
    value: str | None
    files: list[str]


def sign_of(outcome: Outcome) -> str:
    """Red is kept for what the bump is to blame for."""
    if outcome in (Outcome.VALIDATED, Outcome.MERGED):
        return DONE
    return "❌" if outcome in (*FAULT_OF_BUMP, Outcome.REGRESSED) else "⏹️"


def groups(candidate: Bump) -> list[Group]:
    reached = ORDER.index(candidate.stage)
    current = RUNNING
    if outcome := candidate.outcome:
        current = "⏹️" if sign_of(outcome) == DONE else sign_of(outcome)
        reached += candidate.stage == Stage.READY
    signs = dict(zip(ORDER, [DONE] * reached + [current] + [AHEAD] * len(ORDER), strict=False))
    return [Group(name, [(signs[s], s) for s in stages]) for name, stages in GROUPS.items()]


def last_news(candidate: Bump) -> datetime:
    """Elapsed time is counted to here and not to now, so that a quiet pass edits nothing."""
    visit, wait = candidate.timeline[-1], candidate.wait
    if candidate.ending:
        return candidate.ending.at
    return max(visit.ended or visit.began, wait.since if wait else visit.began)


def elapsed(candidate: Bump) -> timedelta:
    return last_news(candidate) - candidate.timeline[0].began


def changes(candidate: Bump) -> list[Change]:
    """A later edit of one place replaces an earlier one."""
    latest = {(edit.kind, edit.file, getattr(edit, "path", ())): edit for edit in candidate.edits}
    grouped: dict[tuple[str, str | None, str], Change] = {}
    for edit in latest.values():
        kind, name, value = _described(edit, candidate.family.name)
        # Pins that get one value are one change, whatever their keys.
        key = kind.key, value, "" if isinstance(edit, SetPin) else name
        change = grouped.setdefault(key, Change(kind, [], value, []))
        change.names.extend({name} - {"", *change.names})
        change.files.extend({edit.file} - {*change.files})
    return list(grouped.values())


def _described(edit: Edit, family: str) -> tuple[Message, str, str | None]:
    match edit:
        case SetPin():
            # The stage's facts hold the whole digest.
            value = re.sub(r"(@sha256:\w{12})\w+", r"\1…", edit.value)
            # A key such as `version` means little without the one above it.
            above = [key for key in edit.path[-2:-1] if isinstance(key, str) and key != family]
            return say("post.set"), ".".join([*above, edit.renamed or str(edit.path[-1])]), value
        case SetSetting():
            return say("post.set"), _spelled(edit, edit.setting.name), edit.value
        case RenameSetting():
            return say("post.rename"), _spelled(edit, edit.setting.name), _spelled(edit, edit.to)
        case DropSetting():
            return say("post.drop"), _spelled(edit, edit.setting.name), None
        case AppendEntry():
            return say("post.append"), "", None


def _spelled(edit: SettingEdit, name: str) -> str:
    return f"--{name.lstrip('-')}" if edit.setting.kind == "flag" else name
