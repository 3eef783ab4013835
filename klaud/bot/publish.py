"""Brings the pull request's body and comments up to the record. Unchanged posts cost nothing."""

from klaud.bot.effects import posted
from klaud.bot.journal import Journal
from klaud.github.errors import Refused
from klaud.records.candidate import Post
from klaud.records.stages import Outcome
from klaud.report import posts


async def publish(journal: Journal) -> None:
    record, context = journal.record, journal.context
    if not record.pr or record.intent or record.outcome == Outcome.HANDED_OFF or context.dry_run:
        return
    texts = posts.comments(record, context.settings)
    for key in list(texts):
        if not await _bring_up_to_date(journal, key, texts[key]):
            await journal.once("comment", key)
            # Later posts link to this one.
            texts = posts.comments(journal.record, context.settings)
    if record.steering.adopted:
        return
    record = journal.record
    title, body = posts.title(record, context.settings), posts.body(record, context.settings)
    if record.pr and record.posts.get("body") != Post.of(record.pr, title + body):
        await journal.save()
        await context.github.pulls.describe(record.pr, title, body)
        journal.record = posted(record, "body", record.pr, title + body)


async def _bring_up_to_date(journal: Journal, key: str, text: str) -> bool:
    """False if there is no such comment: it was never posted, or someone has deleted it."""
    post = journal.record.posts.get(key)
    if not post:
        return False
    if post != Post.of(post.id, text) and not key.startswith(posts.NEVER_EDITED):
        await journal.save()
        try:
            await journal.context.github.pulls.edit_comment(post.id, text)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return False
        journal.record = posted(journal.record, key, post.id, text)
    return True
