"""Brings the pull request's body and comments up to the record. Unchanged posts cost nothing."""

from klaud.bot.writes.comments import upsert
from klaud.bot.writes.effects import posted
from klaud.bot.writes.journal import Journal
from klaud.records.bump import Post
from klaud.records.stages import Outcome
from klaud.report import posts


async def publish(journal: Journal) -> None:
    record, context = journal.record, journal.context
    if not record.pr or record.intent or record.outcome == Outcome.HANDED_OFF:
        return
    texts = posts.comments(record, context.settings)
    for key in list(texts):
        post = journal.record.posts.get(key)
        if not post:
            await journal.once("comment", key)
            # Later posts link to this one.
            texts = posts.comments(journal.record, context.settings)
        elif post != Post.of(post.id, texts[key]) and not key.startswith(posts.NEVER_EDITED):
            await journal.save()
            await upsert(context.github, record.pr, post.id, texts[key])
            journal.record = posted(journal.record, key, post.id, texts[key])
    if record.steering.adopted:
        return
    record = journal.record
    title, body = posts.title(record, context.settings), posts.body(record, context.settings)
    if record.pr and record.posts.get("body") != Post.of(record.pr, title + body):
        await journal.save()
        await context.github.pulls.describe(record.pr, title, body)
        journal.record = posted(record, "body", record.pr, title + body)
