"""Reads commands from GitHub, and stores their answers."""

from datetime import timedelta

from klaud.bot.context import Context
from klaud.bot.intake.queue import Backlog, Queue
from klaud.bot.intake.select import choices, named_choice
from klaud.bot.shared import Shared
from klaud.github.pulls import Comment
from klaud.records.ledger import Ledger
from klaud.steering.answer import answer, look_ups
from klaud.steering.lapsed import Lapsed
from klaud.steering.parse import commands_in, may_hold_commands
from klaud.steering.situation import Heard, Situation

FIRST_LOOK = timedelta(hours=1)
# GitHub can list a comment late, so the cursor stays this far behind.
OVERLAP = timedelta(minutes=10)
# Moving the cursor is a write. Without a command it waits until half a page has piled up.
BACKLOG = 50


async def forget_lapsed(context: Context, shared: Shared) -> None:
    desk, label = context.state.ledger.desk, context.settings.labels.adopt
    if lapsed := Lapsed.of(desk, shared.pulls, context.base.families, label):
        await context.amend(lapsed.dropped_from)


async def take_commands(context: Context, shared: Shared) -> None:
    desk, now = context.state.ledger.desk, context.now
    since = desk.cursor or now - FIRST_LOOK
    cursor = max(since, now - OVERLAP)
    comments = await context.github.pulls.comments_since(since)
    new = [c for c in comments if c.created_at >= since and desk.is_new(c.id, c.created_at)]
    heard = await _hear(context, shared, new)
    if not heard and desk.cursor and sum(c.updated_at < cursor for c in comments) < BACKLOG:
        return
    situation = await _situation(context, shared, heard)

    def answered(ledger: Ledger) -> Ledger:
        for one in heard:
            ledger = answer(ledger, one, situation)
        return ledger.but(desk=ledger.desk.read_up_to(cursor))

    await context.amend(answered)


async def _hear(context: Context, shared: Shared, comments: list[Comment]) -> list[Heard]:
    pulls, dashboard = context.github.pulls, context.state.ledger.desk.dashboard
    heard, writers = [], dict[str, bool]()
    for comment in (one for one in comments if may_hold_commands(one.body)):
        if comment.author not in writers:
            writers[comment.author] = await pulls.may_write(comment.author)
        if commands := commands_in(comment.body, trusted=writers[comment.author]):
            pull = shared.pulls.get(comment.number)
            if not pull and comment.number != dashboard:
                pull = await pulls.find(comment.number)
            heard.append(Heard(comment, commands, writers[comment.author], pull))
    return heard


async def _situation(context: Context, shared: Shared, heard: list[Heard]) -> Situation:
    families, queue = context.base.families, Queue(context, shared, Backlog())
    wanted = look_ups(heard, families)
    unnamed = await choices(context, [families[name] for name, image in wanted if not image])
    return Situation(
        families=families,
        commit=context.base.commit,
        live={name: bump for bump in context.state.bumps for name in bump.family.names},
        admissions={choice.family.name: await queue.admit(choice) for choice in unnamed},
        named={(n, to): await named_choice(context, families[n], to) for n, to in wanted if to},
        settings=context.settings,
        now=context.now,
    )
