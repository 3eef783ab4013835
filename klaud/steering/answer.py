"""Checks the commands of a comment, carries them out on the ledger, and stores the reply."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from difflib import get_close_matches

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.records.desk import Reply
from klaud.records.ledger import Ledger
from klaud.steering.families import MOST_LOOKED_UP, matching, on_dashboard
from klaud.steering.orders import VERBS
from klaud.steering.parse import Command
from klaud.steering.pulls import on_pull
from klaud.steering.situation import Asked, Heard, Situation

MOST_COMMANDS = 20
BURST = timedelta(hours=1)
ON_PULL = dict.fromkeys([*VERBS, "status"], "") | {"ignore": "[VERSION]"}
ON_DASHBOARD = {
    "bump": "FAMILY [IMAGE]",
    "release": "FAMILY",
    "ignore": "FAMILY [VERSION]",
    "status": "[FAMILY]",
    "pause": "",
    "resume": "",
}
"""The arguments of each command. Those in brackets may be left out."""


def answer(ledger: Ledger, heard: Heard, situation: Situation) -> Ledger:
    """Carry out the commands and store the reply. Answering a comment twice changes nothing."""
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
        ledger, reply = _carry_out(ledger, reply, heard, situation)
    return ledger.with_desk(replies=(*ledger.desk.replies, reply))


def look_ups(heard: Iterable[Heard], families: Collection[str]) -> set[tuple[str, str | None]]:
    """The families whose next image the answers need, each with the image that was named."""
    wanted: set[tuple[str, str | None]] = set()
    for one in heard:
        obeyed = one.may_write and not one.pull and len(one.commands) <= MOST_COMMANDS
        for command in one.commands if obeyed else []:
            if command.verb in ("bump", "status") and command.arguments:
                pattern, *rest = command.arguments
                names, image = matching(pattern, families), rest[0] if rest else None
                wanted |= {(name, image) for name in names if len(names) <= MOST_LOOKED_UP}
    return wanted


def _carry_out(
    ledger: Ledger, reply: Reply, heard: Heard, situation: Situation
) -> tuple[Ledger, Reply]:
    for index, command in enumerate(heard.commands):
        if command.verb == "help":
            reply = reply.but(help=True)
        elif command.verb not in ON_PULL | ON_DASHBOARD:
            near = get_close_matches(command.verb, [*ON_PULL, *ON_DASHBOARD, "help"], 1)
            line = say("steer.unknown", verb=command.verb)
            if near:
                line = say("steer.mistyped", verb=command.verb, near=near[0])
            reply = reply.but(lines=(*reply.lines, line), help=reply.help or not near)
        elif mistake := _mistake(command, heard, ledger, situation.settings):
            reply = reply.but(lines=(*reply.lines, mistake))
        else:
            key, by = f"{reply.key}.{index}", heard.comment.author
            asked = Asked(command.verb, command.arguments, key, by, situation)
            pull = heard.pull
            ledger, lines = on_pull(ledger, asked, pull) if pull else on_dashboard(ledger, asked)
            reply = reply.but(lines=(*reply.lines, *lines))
    return ledger, reply


def _mistake(command: Command, heard: Heard, ledger: Ledger, settings: Settings) -> Message | None:
    """Why a known command cannot be carried out in this place or with these arguments."""
    verb, dashboard = command.verb, ledger.desk.dashboard
    if not heard.pull and verb not in ON_DASHBOARD:
        return say("steer.not-here", verb=verb)
    # With no dashboard, any issue will do.
    at_dashboard = heard.comment.number == dashboard or not settings.dashboard.enabled
    if verb not in ON_PULL if heard.pull else not at_dashboard:
        key = "steer.on-dashboard-at" if dashboard else "steer.on-dashboard"
        return say(key, verb=verb, number=dashboard or 0)
    usage = (ON_PULL if heard.pull else ON_DASHBOARD)[verb]
    words, given = usage.split(), command.arguments
    if not sum(not word.startswith("[") for word in words) <= len(given) <= len(words):
        return say("steer.usage" if usage else "steer.arguments", verb=verb, usage=usage)
    version = dict(zip(words, given, strict=False)).get("[VERSION]")
    if version and not any(map(str.isdigit, version)):
        return say("steer.not-a-version", word=version)
    return None
