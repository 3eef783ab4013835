"""What a comment's commands change on the ledger, and klaud's reply. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import get_close_matches

from klaud.config.settings import Settings
from klaud.github.pulls import Comment, PullRequest
from klaud.messages import Message, say
from klaud.planning.choice import Choice
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.desk import LastBump, Order, Reply, Request
from klaud.records.ledger import Ledger
from klaud.records.stages import AWAITS_MAINTAINER, Outcome
from klaud.steering.orders import VERBS, obeying
from klaud.steering.parse import Command

MOST_COMMANDS = 20
BURST = timedelta(hours=1)
ON_DASHBOARD = {
    "bump": (1, 2),
    "release": (1,),
    "ignore": (1,),
    "pause": (0,),
    "resume": (0,),
}
"""How many arguments each takes."""

Answered = tuple[Ledger, Message]


@dataclass(frozen=True)
class Heard:
    comment: Comment
    commands: Sequence[Command]
    may_write: bool
    pull: PullRequest | None
    """None on an issue."""


@dataclass(frozen=True)
class Situation:
    families: Mapping[str, Family]
    commit: str
    """The head of the default branch, which `families` are from."""
    live: Mapping[str, Bump]
    """By family."""
    choices: Mapping[tuple[str, ...], Choice]
    """By the arguments of each `bump` that names a family."""
    settings: Settings
    now: datetime

    def still_pins(self, name: str, image: str) -> bool:
        return name in self.families and self.families[name].image == image


def answer(ledger: Ledger, heard: Heard, situation: Situation) -> Ledger:
    """With the commands carried out and their reply stored. A second time changes nothing."""
    comment, desk = heard.comment, ledger.desk
    if not desk.is_new(comment.id, comment.created_at):
        return ledger
    reply = Reply(
        key=str(comment.id), number=comment.number, url=comment.url, at=comment.created_at
    )
    if heard.pull and situation.settings.labels.handoff in heard.pull.labels:
        reply = reply.but(sent=True)
    elif not heard.may_write:
        # Anyone can comment, so a flood of commands must not get a flood of replies.
        told = any(
            other.refused == comment.author and reply.at - other.at < BURST
            for other in desk.replies
        )
        refusal = say("steer.no-access", login=comment.author)
        reply = reply.but(lines=(refusal,), refused=comment.author, sent=told)
    elif len(heard.commands) > MOST_COMMANDS:
        reply = reply.but(lines=(say("steer.too-many", most=MOST_COMMANDS),))
    else:
        for index, command in enumerate(heard.commands):
            if command.verb == "help":
                reply = reply.but(help=True)
            elif mistake := _mistake(command, heard, ledger, situation.settings):
                reply = reply.but(lines=(*reply.lines, mistake), help=True)
            else:
                carry_out = _on_pull if heard.pull else _on_dashboard
                ledger, line = carry_out(ledger, command, f"{comment.id}.{index}", heard, situation)
                reply = reply.but(lines=(*reply.lines, line))
    return ledger.with_desk(replies=(*ledger.desk.replies, reply))


def _mistake(command: Command, heard: Heard, ledger: Ledger, settings: Settings) -> Message | None:
    verb = command.verb
    if verb not in VERBS and verb not in ON_DASHBOARD:
        if near := get_close_matches(verb, [*VERBS, *ON_DASHBOARD, "help"], 1):
            return say("steer.mistyped", verb=verb, near=near[0])
        return say("steer.unknown", verb=verb)
    if not heard.pull and verb not in ON_DASHBOARD:
        return say("steer.not-here", verb=verb)
    # With no dashboard, any issue will do.
    on_dashboard = heard.comment.number == ledger.desk.dashboard or not settings.dashboard.enabled
    if verb not in VERBS if heard.pull else not on_dashboard:
        return say("steer.on-dashboard", verb=verb)
    if len(command.arguments) not in ((0,) if heard.pull else ON_DASHBOARD[verb]):
        return say("steer.arguments", verb=verb)
    return None


def _on_pull(
    ledger: Ledger, command: Command, key: str, heard: Heard, situation: Situation
) -> Answered:
    pull, verb, by, desk = heard.pull, command.verb, heard.comment.author, ledger.desk
    assert pull
    if pull.from_fork:
        return ledger, say("steer.fork", label=situation.settings.labels.triage)
    if pull.merged and verb != "ignore":
        return ledger, say("steer.merged")
    if verb == "allow-push" and pull.is_open:
        ledger = ledger.with_desk(pushable=tuple(sorted({*desk.pushable, pull.number})))
    live = next((c for c in situation.live.values() if c.pr == pull.number), None)
    if not live:
        for name, last in desk.last.items():
            if last.pr == pull.number and not pull.is_open:
                return _on_ended(ledger, verb, key, by, name, last, situation)
        return _on_theirs(ledger, verb, pull, situation.settings)
    live = obeying(live, desk.orders, situation.now)
    name = live.family.name
    if not pull.is_open or live.outcome not in (None, *AWAITS_MAINTAINER, Outcome.HANDED_OFF):
        if live.steering.adopted:
            return ledger, say("steer.still-ending")
        last = LastBump(pr=pull.number, pin=live.family.image, target=live.target)
        return _on_ended(ledger, verb, key, by, name, last, situation)
    if pull.head not in live.commits and verb != "allow-push":
        return ledger, say("steer.moved", label=situation.settings.labels.adopt)
    if verb in ("retry", "resume", "rebase", "accept") and not situation.still_pins(
        name, live.family.image
    ):
        return ledger, say("steer.pin-changed")
    if verb == "rebase" and live.base == situation.commit and not live.steering.adopted:
        return ledger, say("steer.up-to-date")
    obeyed, line = VERBS[verb](live, by, situation.now)
    if obeyed == live:
        return ledger, line
    order = Order(key=key, candidate=live.id, verb=verb, by=by)
    ledger = ledger.with_desk(orders=(*desk.orders, order))
    if verb == "ignore" and not live.steering.adopted:
        ledger, ignoring = _ignore(ledger, name, by)
        line = say("steer.both", first=line, second=ignoring)
    return ledger, line


def _on_ended(
    ledger: Ledger, verb: str, key: str, by: str, name: str, last: LastBump, situation: Situation
) -> Answered:
    """On one of klaud's pull requests that is closed, or about to be."""
    family = situation.families.get(name)
    if verb == "ignore":
        return _ignore(ledger, name, by)
    if verb not in ("retry", "resume"):
        return ledger, say("steer.ended")
    if not family or family.image != last.pin:
        return ledger, say("steer.pin-changed")
    return _request(ledger, key, family, last.target, situation, replacing=last.pr)


def _on_theirs(ledger: Ledger, verb: str, pull: PullRequest, settings: Settings) -> Answered:
    """On someone's pull request that klaud has not taken up, or is done with."""
    judged = ledger.desk.judged
    if not pull.is_open or settings.labels.adopt not in pull.labels:
        if verb == "allow-push" and pull.is_open:
            return ledger, say("steer.may-push")
        return ledger, say("steer.not-adopted", label=settings.labels.adopt)
    if verb in ("retry", "resume"):
        others = {number: head for number, head in judged.items() if number != pull.number}
        return ledger.with_desk(judged=others), say("steer.looking-again")
    if verb in ("stop", "ignore"):
        return ledger.with_desk(judged=judged | {pull.number: pull.head}), say("steer.letting-go")
    lines = {"allow-push": "may-push", "rebase": "their-branch", "accept": "nothing-to-accept"}
    return ledger, say(f"steer.{lines[verb]}")


def _on_dashboard(
    ledger: Ledger, command: Command, key: str, heard: Heard, situation: Situation
) -> Answered:
    verb, by, families = command.verb, heard.comment.author, situation.families
    if verb == "pause":
        return ledger.with_desk(paused_by=by), say("steer.paused")
    if verb == "resume":
        return ledger.with_desk(paused_by=None), say("steer.unpaused")
    name, *image = command.arguments
    if not (family := families.get(name)):
        if near := get_close_matches(name.lower(), list(families), 1):
            return ledger, say("steer.mistyped-family", family=name, near=near[0])
        return ledger, say("steer.no-family", family=name)
    if verb == "ignore":
        return _ignore_family(ledger, name, key, by, situation)
    if verb == "release":
        return _released(ledger, name, situation.now), say("steer.released", family=name)
    choice = situation.choices[command.arguments]
    if choice.target:
        return _request(ledger, key, family, str(choice.target), situation)
    if image or choice.barred or family.problem:
        return ledger, choice.reason
    return ledger, say("steer.no-target", family=name, why=choice.reason)


def _request(
    ledger: Ledger,
    key: str,
    family: Family,
    target: str,
    situation: Situation,
    replacing: int | None = None,
) -> Answered:
    live = situation.live.get(family.name)
    going = live and live.outcome in (None, *AWAITS_MAINTAINER, Outcome.HANDED_OFF)
    if live and going and not (replacing and live.pr == replacing):
        if live.pr:
            return ledger, say("steer.busy", family=family.name, pr=live.pr)
        return ledger, say("steer.selected", family=family.name, image=live.target)
    ledger = _released(ledger, family.name, situation.now)
    request = Request(key=key, pin=family.image, target=target)
    requested = ledger.with_desk(requests=ledger.desk.requests | {family.name: request})
    line = say("steer.requested", family=family.name, image=target)
    if login := ledger.desk.paused_by:
        line = say("steer.both", first=line, second=say("wait.paused", login=login))
    return requested, line


def _ignore_family(ledger: Ledger, name: str, key: str, by: str, situation: Situation) -> Answered:
    """A bump that has no pull request yet gets none. One that has is left to its own thread."""
    ledger, line = _ignore(ledger, name, by)
    live = situation.live.get(name)
    if not live or live.outcome not in (None, *AWAITS_MAINTAINER):
        return ledger, line
    if live.pr:
        return ledger, say("steer.both", first=line, second=say("steer.goes-on", pr=live.pr))
    order = Order(key=key, candidate=live.id, verb="ignore", by=by)
    return ledger.with_desk(orders=(*ledger.desk.orders, order)), line


def _ignore(ledger: Ledger, family: str, by: str) -> Answered:
    desk = ledger.desk
    requests = {name: request for name, request in desk.requests.items() if name != family}
    ignoring = ledger.with_desk(ignored=desk.ignored | {family: by}, requests=requests)
    return ignoring, say("steer.ignoring", family=family)


def _released(ledger: Ledger, family: str, now: datetime) -> Ledger:
    """A hold that keeps a branch only lapses here: the pass then deletes both."""
    holds = [
        hold.but(until=now) if hold.family == family else hold
        for hold in ledger.holds
        if hold.family != family or hold.branch
    ]
    ignored = {name: by for name, by in ledger.desk.ignored.items() if name != family}
    released = ledger.but(holds=tuple(holds), lessons=ledger.lessons.releasing(family, now))
    return released.with_desk(ignored=ignored)
