"""The writes that belong to no live bump. Their leases are kept on the ledger."""

from collections.abc import Callable, Iterable
from datetime import timedelta

from klaud.bot.context import Context
from klaud.bot.writes.comments import own_comment, upsert
from klaud.bot.writes.once import once
from klaud.github.errors import Refused
from klaud.github.pulls import Issue, PullRequest
from klaud.records.desk import Desk, Lease, Reply
from klaud.records.ledger import Hold
from klaud.report.render import render
from klaud.steering.parse import MARKER

DASHBOARD = f"{MARKER}dashboard -->"
# A repository that has issues turned off is not asked again on every pass.
AFTER_REFUSAL = timedelta(days=1)


async def swap(
    context: Context, part: Callable[[Desk], object], change: Callable[[Desk], Desk]
) -> bool:
    """Change a part of the desk, unless another pass has changed that part since it was read."""
    read = context.state.ledger.desk
    await context.amend(
        lambda now: now.but(desk=change(now.desk)) if part(now.desk) == part(read) else now
    )
    return part(context.state.ledger.desk) == part(change(read))


async def send(context: Context, reply: Reply) -> bool:
    """Post a reply once. Return True if it has just been found or posted."""
    github, marker = context.github, f"{MARKER}reply:{reply.key} -->"
    body = f"{marker}\n{render('reply.md.j2', context.settings.report, reply=reply)}"

    def own(desk: Desk) -> list[Reply]:
        return [one for one in desk.replies if one.key == reply.key]

    async def mark(**changes: object) -> bool:
        def marked(desk: Desk) -> Desk:
            every = [one.but(**changes) if one.key == reply.key else one for one in desk.replies]
            return desk.but(replies=tuple(every))

        return await swap(context, own, marked)

    async def find() -> int | None:
        found = await own_comment(github, await github.pulls.comments_since(reply.at), marker)
        return found.id if found else None

    async def write() -> int:
        try:
            return await upsert(github, reply.number, None, body)
        except Refused as refusal:
            # A locked or deleted thread will never take it.
            await mark(sent=refusal.status != 401)
            raise

    if own(context.state.ledger.desk) != [reply]:
        return False
    sent = await once(context, reply.lease, lambda lease: mark(lease=lease), write, find)
    return bool(sent) and await mark(sent=True)


async def find_dashboard(context: Context) -> Issue | None:
    issues = await context.github.pulls.issues_by(await context.github.login())
    return next((issue for issue in issues if issue.body.startswith(DASHBOARD)), None)


async def put_dashboard(context: Context, issue: Issue | None, body: str) -> bool:
    """Edit the dashboard, or open it once. Return False while another pass may be opening it."""
    if not issue and (issue := await find_dashboard(context) or await _open(context, body)):
        number = issue.number
        await context.amend(lambda ledger: ledger.with_desk(dashboard=number, opening=None))
    if issue and issue.body.split() != body.split():
        await context.github.pulls.edit_issue(issue.number, body)
    return issue is not None


async def _open(context: Context, body: str) -> Issue | None:
    async def store(lease: Lease | None) -> bool:
        return await swap(
            context, lambda desk: (desk.dashboard, desk.opening), lambda d: d.but(opening=lease)
        )

    async def write() -> Issue:
        return await context.github.pulls.open_issue(context.settings.dashboard.title, body)

    try:
        held = context.state.ledger.desk.opening
        return await once(context, held, store, write, lambda: find_dashboard(context))
    except Refused:
        await store(Lease(holder=context.services.holder, expires=context.now + AFTER_REFUSAL))
        raise


async def release(context: Context, hold: Hold, pulls: Iterable[PullRequest]) -> None:
    """Delete a lapsed hold's branch. A short hold stays on record, so that the next can double."""
    # Deleting the branch would close a pull request that someone has reopened.
    if hold.branch and hold.head and all(pull.branch != hold.branch for pull in pulls):
        await context.github.git.delete_branch(hold.branch, [hold.head])
    await context.amend(lambda ledger: ledger.lapsing(hold))
