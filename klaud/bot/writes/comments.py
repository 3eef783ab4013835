"""Finds a comment of klaud's own, and posts or edits one."""

from collections.abc import Iterable

from klaud.github.client import GitHub
from klaud.github.pulls import Comment


async def own_comment(github: GitHub, comments: Iterable[Comment], start: str) -> Comment | None:
    """Return klaud's comment that starts so. Anyone can copy a marker, so the author must match."""
    for comment in comments:
        if comment.body.startswith(start) and comment.author == await github.login():
            return comment
    return None


async def upsert(github: GitHub, number: int, existing: int | None, body: str) -> int:
    """Edit the comment with the id `existing`, or else post a new one. Return its id."""
    if existing is None:
        return (await github.pulls.comment(number, body)).id
    await github.pulls.edit_comment(existing, body)
    return existing
