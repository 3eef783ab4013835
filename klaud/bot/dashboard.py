"""Keeps the one dashboard issue."""

from datetime import timedelta

from klaud.bot.context import Context
from klaud.bot.intake.queue import Backlog
from klaud.bot.state.journal import LEASE
from klaud.github.errors import Refused, Unanswered
from klaud.github.pulls import Issue
from klaud.records.desk import Lease
from klaud.records.ledger import Ledger
from klaud.report import dashboard
from klaud.steering.parse import MARKER

FIRST_LINE = f"{MARKER}dashboard -->"
# A repository that has issues turned off is not asked again on every pass.
AFTER_REFUSAL = timedelta(days=1)


async def keep_dashboard(context: Context, backlog: Backlog) -> bool:
    """True if it changed, or in a dry run would."""
    state, pulls = context.state, context.github.pulls
    board = dashboard.Board(
        live=state.candidates,
        ledger=state.ledger,
        admissions=backlog.admissions,
        problems=list(state.unreadable.values()),
        now=context.now,
    )
    body = f"{FIRST_LINE}\n{dashboard.body(board, context.settings)}"
    issue = await _current(context)
    if issue and issue.body.split() == body.split():
        return False
    if context.dry_run:
        return True
    if issue:
        await pulls.edit_issue(issue.number, body)
        return True
    return await _open(context, body)


async def _current(context: Context) -> Issue | None:
    """None if it was deleted or transferred, or if its number is now someone else's issue."""
    number = context.state.ledger.desk.dashboard
    issue = await context.github.pulls.issue(number) if number else None
    # GitHub redirects to a transferred issue, whose new number means another issue here.
    if not issue or issue.number != number:
        return None
    own = issue.body.startswith(FIRST_LINE) or issue.author == await context.github.login()
    return issue if own else None


async def _open(context: Context, body: str) -> bool:
    """Under a lease, so that no crash or race leaves two."""
    before = context.state.ledger.desk
    issue = await _find(context)
    if not issue:
        if before.opening and context.now < before.opening.expires:
            return False
        lease = Lease(holder=context.services.holder, expires=context.now + LEASE)

        def leased(ledger: Ledger) -> Ledger:
            now = ledger.desk.dashboard, ledger.desk.opening
            unchanged = now == (before.dashboard, before.opening)
            return ledger.with_desk(opening=lease) if unchanged else ledger

        await context.amend(leased)
        if context.state.ledger.desk.opening != lease:
            return False
        try:
            issue = await context.github.pulls.open_issue(context.settings.dashboard.title, body)
        except Unanswered:
            if not (issue := await _find(context)):
                raise
        except Refused:
            later = lease.but(expires=context.now + AFTER_REFUSAL)
            await context.amend(lambda ledger: ledger.with_desk(opening=later))
            raise
    number = issue.number
    await context.amend(lambda ledger: ledger.with_desk(dashboard=number, opening=None))
    if issue.body.split() != body.split():
        await context.github.pulls.edit_issue(number, body)
    return True


async def _find(context: Context) -> Issue | None:
    issues = await context.github.pulls.issues_by(await context.github.login())
    return next((issue for issue in issues if issue.body.startswith(FIRST_LINE)), None)
