"""The commands that name families, or concern klaud as a whole. They work on the dashboard."""

from collections.abc import Collection, Sequence
from datetime import datetime
from difflib import get_close_matches
from fnmatch import fnmatchcase

from klaud.messages import Message, say
from klaud.planning.choice import Status
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.desk import Order, Request
from klaud.records.ledger import Ledger
from klaud.records.stages import AWAITS_MAINTAINER, Outcome
from klaud.report.dashboard import overview
from klaud.report.standing import Standing
from klaud.steering.situation import Answered, Asked, Situation
from klaud.steering.versions import is_version

# Each family costs reads of a registry, which rations them.
MOST_LOOKED_UP = 25
MOST_NAMED = 8


def matching(pattern: str, families: Collection[str]) -> list[str]:
    if pattern in families:
        return [pattern]
    return [name for name in families if fnmatchcase(name, pattern)]


def on_dashboard(ledger: Ledger, asked: Asked) -> Answered:
    situation = asked.situation
    if asked.verb == "pause":
        return ledger.with_desk(paused_by=asked.by), [say("steer.paused")]
    if asked.verb == "resume":
        return ledger.with_desk(paused_by=None), [say("steer.unpaused")]
    if not asked.arguments:
        return ledger, overview(
            {bump.id: bump for bump in situation.live.values()}.values(), ledger, situation.now
        )
    pattern, *rest = asked.arguments
    names, word = matching(pattern, situation.families), rest[0] if rest else None
    if not names:
        return ledger, [_no_family(pattern, situation.families)]
    if asked.verb == "ignore":
        return ignore(ledger, asked, names, word)
    if asked.verb == "release":
        return _release(ledger, names, situation.now)
    if len(names) > MOST_LOOKED_UP:
        return ledger, [say("steer.too-wide", count=len(names), most=MOST_LOOKED_UP)]
    if asked.verb == "status":
        return ledger, [_status(name, situation) for name in names]
    lines = []
    for name in names:
        # A glob is no decision about each family that it happens to match.
        if name != pattern and (login := ledger.desk.ignored.get(name)):
            lines.append(_about(name, say("steer.ignored", login=login)))
        else:
            ledger, said = _bump(ledger, asked, situation.families[name], word)
            lines += said
    return ledger, lines


def request(
    ledger: Ledger, asked: Asked, family: Family, target: str, replacing: int | None = None
) -> Answered:
    """Put a bump first in the queue. `replacing` is the closed pull request that asked for it."""
    live = asked.situation.live.get(family.name)
    if live and is_open(live) and not (replacing and live.pr == replacing):
        if live.pr:
            return ledger, [say("steer.busy", family=family.name, pr=live.pr)]
        return ledger, [say("steer.selected", family=family.name, image=live.target)]
    ledger = _without_holds(ledger, family.name, asked.situation.now)
    wanted = Request(
        # Ending a bump drops the request with its key, so each family of a glob needs its own.
        key=f"{asked.key}.{family.name}",
        pin=family.image,
        target=target,
        control=asked.verb == "control",
        bisect=asked.verb == "bisect",
    )
    line = say("steer.requested", family=family.name, image=target)
    if login := ledger.desk.paused_by:
        line = say("steer.both", first=line, second=say("wait.paused", login=login))
    return ledger.with_desk(requests=ledger.desk.requests | {family.name: wanted}), [line]


def ignore(ledger: Ledger, asked: Asked, names: Sequence[str], version: str | None) -> Answered:
    """Open no more bumps of these families, or none to this version.

    A bump that has no pull request yet is ended. One that has is left to its own thread.
    """
    desk, lines = ledger.desk, []
    if version:
        more = {n: desk.ignored_versions.get(n, {}) | {version: asked.by} for n in names}
        desk = desk.but(ignored_versions=desk.ignored_versions | more)
        lines.append(say("steer.ignoring-version", family=_listed(names), version=version))
    else:
        desk = desk.but(ignored=desk.ignored | dict.fromkeys(names, asked.by))
        lines.append(say("steer.ignoring", family=_listed(names)))

    def concerns(name: str, target: str) -> bool:
        return name in names and (not version or is_version(target, version))

    orders = list(desk.orders)
    for name, live in asked.situation.live.items():
        ordered = any(one.candidate == live.id and one.verb == "ignore" for one in orders)
        going = live.outcome in (None, *AWAITS_MAINTAINER) and not ordered
        if going and concerns(name, live.target):
            if live.pr:
                lines.append(say("steer.goes-on", pr=live.pr))
            else:
                orders.append(Order(key=asked.key, candidate=live.id, verb="ignore", by=asked.by))
    requests = {n: one for n, one in desk.requests.items() if not concerns(n, one.target)}
    desk = desk.but(orders=tuple(orders), requests=requests)
    return ledger.but(desk=desk), lines[: 1 + MOST_LOOKED_UP]


def is_open(bump: Bump) -> bool:
    """Whether klaud is still working on the bump, or its pull request waits for a maintainer."""
    return bump.outcome in (None, *AWAITS_MAINTAINER, Outcome.HANDED_OFF)


def _bump(ledger: Ledger, asked: Asked, family: Family, image: str | None) -> Answered:
    name, situation = family.name, asked.situation
    choice = situation.named[name, image] if image else situation.admissions[name].choice
    if choice.target:
        return request(ledger, asked, family, str(choice.target))
    if image or choice.barred or family.problem:
        return ledger, [_about(name, choice.reason)]
    return ledger, [say("steer.no-target", family=name, why=choice.reason)]


def _status(name: str, situation: Situation) -> Message:
    if live := situation.live.get(name):
        verdict = Standing.of(live).lines[0]
        return _about(name, say("steer.in-pull", state=verdict, pr=live.pr) if live.pr else verdict)
    admission = situation.admissions[name]
    if target := admission.choice.target:
        why = say("steer.starts-now") if admission.status == Status.READY else admission.reason
        return _about(name, say("steer.next-image", image=target.tag, why=why))
    return _about(name, admission.reason)


def _release(ledger: Ledger, names: Sequence[str], now: datetime) -> Answered:
    for name in names:
        ledger = _without_holds(ledger, name, now)
    versions = {n: found for n, found in ledger.desk.ignored_versions.items() if n not in names}
    released = ledger.with_desk(ignored_versions=versions)
    return released, [say("steer.released", family=_listed(names))]


def _without_holds(ledger: Ledger, family: str, now: datetime) -> Ledger:
    """Lift the family's holds. One that keeps a branch lapses, so that a pass deletes both."""
    holds = [
        hold.but(until=now) if hold.family == family else hold
        for hold in ledger.holds
        if hold.family != family or hold.branch
    ]
    ignored = {name: by for name, by in ledger.desk.ignored.items() if name != family}
    released = ledger.but(holds=tuple(holds), lessons=ledger.lessons.releasing(family, now))
    return released.with_desk(ignored=ignored)


def _no_family(word: str, families: Collection[str]) -> Message:
    lowered = word.lower().strip("*")
    containing = [name for name in families if lowered in name.lower()]
    if near := containing[:3] or get_close_matches(lowered, list(families), 3):
        return say("steer.mistyped-family", family=word, near=", ".join(near))
    return say("steer.no-family", family=word)


def _about(name: str, message: Message) -> Message:
    return say("steer.about", family=name, message=message)


def _listed(names: Sequence[str]) -> str | Message:
    shown = ", ".join(names[:MOST_NAMED])
    left = len(names) - MOST_NAMED
    return say("steer.and-others", names=shown, count=left) if left > 0 else shown
