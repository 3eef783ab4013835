"""Brings the pull request's body and comments up to the record. Unchanged posts cost nothing."""

from klaud.bot.effects import posted
from klaud.bot.journal import Journal
from klaud.records.candidate import Post
from klaud.records.stages import Outcome
from klaud.report import posts


async def publish(journal: Journal) -> None:
    record, context = journal.record, journal.context
    if not record.pr or record.intent or record.outcome == Outcome.HANDED_OFF or context.dry_run:
        return
    for key, text in posts.comments(record, context.settings).items():
        post = journal.record.posts.get(key)
        if not post:
            await journal.once("comment", key)
        elif post != Post.of(post.id, text):
            await journal.save()
            await context.github.pulls.edit_comment(post.id, text)
            journal.record = posted(journal.record, key, post.id, text)
    title, body = posts.title(record, context.settings), posts.body(record, context.settings)
    if journal.record.posts.get("body") != Post.of(record.pr, title + body):
        await journal.save()
        await context.github.pulls.describe(record.pr, title, body)
        journal.record = posted(journal.record, "body", record.pr, title + body)
