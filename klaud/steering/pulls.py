"""The commands that work on a pull request."""

from klaud.github.pulls import PullRequest
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.desk import LastBump, Order
from klaud.records.ledger import Ledger
from klaud.report.standing import Standing, hold_reason
from klaud.steering.families import ignore, is_open, request
from klaud.steering.orders import VERBS, obeying
from klaud.steering.situation import Answered, Asked
from klaud.steering.versions import is_version

REOPENING = ("retry", "resume", "control", "bisect")
"""On a closed bump, these ask for the same image in a new pull request."""


def on_pull(ledger: Ledger, asked: Asked, pull: PullRequest) -> Answered:
    verb, situation, desk = asked.verb, asked.situation, ledger.desk
    live = next((bump for bump in situation.live.values() if bump.pr == pull.number), None)
    if pull.from_fork:
        return ledger, [say("steer.fork", label=situation.settings.labels.triage)]
    if verb == "status" and live:
        return ledger, list(Standing.of(live).lines)
    if pull.merged and verb != "ignore":
        return ledger, [say("steer.merged")]
    if verb == "allow-push" and pull.is_open:
        ledger = ledger.with_desk(pushable=tuple(sorted({*desk.pushable, pull.number})))
    if not live:
        for name, last in desk.last.items():
            if last.pr == pull.number and not pull.is_open:
                return _on_ended(ledger, asked, name, last)
        return _on_theirs(ledger, asked, pull)
    live = obeying(live, desk.orders, situation.now)
    if pull.is_open and is_open(live):
        refusal = _refusal(live, asked, pull)
        return (ledger, [refusal]) if refusal else _order(ledger, asked, live)
    if live.steering.adopted:
        return ledger, [say("steer.still-ending")]
    last = LastBump(pr=pull.number, pin=live.family.image, target=live.target)
    return _on_ended(ledger, asked, live.family.lead.name, last)


def _refusal(live: Bump, asked: Asked, pull: PullRequest) -> Message | None:
    verb, situation = asked.verb, asked.situation
    if pull.head not in live.commits and verb != "allow-push":
        return say("steer.moved", label=situation.settings.labels.adopt)
    outdated = not situation.still_pins(live.family.lead.name, live.family.image)
    if outdated and verb in (*REOPENING, "rebase", "accept"):
        return say("steer.pin-changed")
    if verb == "rebase" and live.base == situation.commit and not live.steering.adopted:
        return say("steer.up-to-date")
    return None


def _order(ledger: Ledger, asked: Asked, live: Bump) -> Answered:
    """Store the command for the bump's next turn, if it changes anything."""
    names, version = list(live.family.names), next(iter(asked.arguments), None)
    if version and not is_version(live.target, version):
        return ignore(ledger, asked, names, version)
    obeyed, line = VERBS[asked.verb](live, asked.by, asked.situation.now)
    if obeyed == live:
        return ledger, [line]
    order = Order(key=asked.key, candidate=live.id, verb=asked.verb, by=asked.by)
    ledger, more = ledger.with_desk(orders=(*ledger.desk.orders, order)), list[Message]()
    if asked.verb == "ignore" and not live.steering.adopted:
        ledger, more = ignore(ledger, asked, names, version)
    return ledger, [line, *more]


def _on_ended(ledger: Ledger, asked: Asked, name: str, last: LastBump) -> Answered:
    """Answer on one of klaud's pull requests that is closed, or is about to be."""
    situation = asked.situation
    if asked.verb == "ignore":
        return ignore(ledger, asked, [name], next(iter(asked.arguments), None))
    if asked.verb not in REOPENING:
        hold = ledger.hold_on(name, last.target, situation.now)
        return ledger, [say("steer.ended"), *([hold_reason(hold)] if hold else [])]
    if not situation.still_pins(name, last.pin):
        return ledger, [say("steer.pin-changed")]
    asking, lines = request(ledger, asked, situation.families[name], last.target, last.pr)
    if asking != ledger and asked.verb in ("control", "bisect"):
        lines.append(say(f"steer.{asked.verb}-anew"))
    return asking, lines


def _on_theirs(ledger: Ledger, asked: Asked, pull: PullRequest) -> Answered:
    """Answer on someone's pull request that klaud has not taken up, or is done with."""
    verb, judged, label = asked.verb, ledger.desk.judged, asked.situation.settings.labels.adopt
    if verb == "allow-push" and pull.is_open:
        return ledger, [say("steer.may-push")]
    if not pull.is_open or label not in pull.labels:
        return ledger, [say("steer.not-adopted", label=label)]
    if verb in ("retry", "resume"):
        others = {number: head for number, head in judged.items() if number != pull.number}
        return ledger.with_desk(judged=others), [say("steer.looking-again")]
    if verb in ("stop", "ignore"):
        return ledger.with_desk(judged=judged | {pull.number: pull.head}), [say("steer.letting-go")]
    lines = {"rebase": "their-branch", "accept": "nothing-to-accept"}
    return ledger, [say(f"steer.{lines.get(verb, 'not-testing')}")]
