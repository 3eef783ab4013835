"""Where a bump stands, for the pull request's body: its stages and its changes."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from klaud.images.reference import same_image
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
from klaud.records.stages import Stage, Visit
from klaud.report.standing import PASSED, RUNNING, STOPPED, sign_of

SKIPPED, AHEAD = "➖", "▫️"


@dataclass(frozen=True)
class Group:
    name: str
    stages: list[tuple[str, Stage]]
    """Each with its sign."""

    @property
    def done(self) -> int:
        return sum(sign == PASSED for sign, _ in self.stages)


@dataclass(frozen=True)
class Change:
    """One edit, however many files it is made in."""

    kind: Message
    names: list[str]
    value: str | None
    files: list[str]


def groups(bump: Bump) -> list[Group]:
    """The planned stages under their headings. A stage that did nothing gets no tick."""
    # A bisection follows the verdict, so it does not change how far the bump itself got.
    visits = [visit for visit in bump.timeline if visit.stage != Stage.BISECT]
    latest, current = {visit.stage: visit for visit in visits}, visits[-1].stage
    found: dict[str, Group] = {}
    reached = False
    for planned in bump.plan:
        stage = planned.stage
        if stage == Stage.BISECT:
            continue
        if stage == current:
            sign, reached = _current_sign(bump, stage), True
        elif reached:
            sign = AHEAD
        else:
            sign = PASSED if stage in latest and _did_work(bump, latest[stage]) else SKIPPED
        found.setdefault(planned.group, Group(planned.group, [])).stages.append((sign, stage))
    return list(found.values())


def _current_sign(bump: Bump, stage: Stage) -> str:
    ending = bump.ending or bump.postponed
    if not ending:
        return RUNNING
    sign = sign_of(ending.outcome)
    return STOPPED if sign == PASSED and stage != Stage.READY else sign


def _did_work(bump: Bump, visit: Visit) -> bool:
    if visit.stage == Stage.PREFLIGHT:
        return bool(bump.preflight and bump.preflight.was_checked)
    if visit.stage == Stage.BASELINE:
        return bool(bump.baseline and (bump.baseline.measurements or bump.baseline.scores))
    return "skipped" not in visit.facts


def last_news(bump: Bump) -> datetime:
    """When the bump last changed. Elapsed time ends here, so that a quiet pass edits nothing."""
    visit, wait = bump.timeline[-1], bump.wait
    if bump.ending:
        return bump.ending.at
    return max(visit.ended or visit.began, wait.since if wait else visit.began)


def elapsed(bump: Bump) -> timedelta:
    return last_news(bump) - bump.timeline[0].began


def changes(bump: Bump) -> list[Change]:
    """The edits as the body lists them. A later edit of one place replaces an earlier one."""
    latest = {(edit.kind, edit.file, getattr(edit, "path", ())): edit for edit in bump.edits}
    grouped: dict[tuple[str, str | None, str], Change] = {}
    for edit in latest.values():
        kind, name, value = _described(edit, bump)
        # Pins that get one value are one change, whatever their keys.
        key = kind.key, value, "" if isinstance(edit, SetPin) else name
        change = grouped.setdefault(key, Change(kind, [], value, []))
        change.names.extend({name} - {"", *change.names})
        change.files.extend({edit.file} - {*change.files})
    return list(grouped.values())


def _described(edit: Edit, bump: Bump) -> tuple[Message, str, str | None]:
    match edit:
        case SetPin():
            # A key such as `version` means little without the one above it.
            above = [key for key in edit.path[-2:-1] if isinstance(key, str)]
            keys = [key for key in above if key != bump.family.name]
            last = edit.renamed or edit.path[-1]
            name = ".".join([*keys, last] if isinstance(last, str) else keys)
            if same_image(edit.value, bump.target):
                return say("post.pin"), name, None
            return say("post.set"), name, re.sub(r"(@sha256:\w{12})\w+", r"\1…", edit.value)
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
