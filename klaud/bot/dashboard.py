"""Keeps the one dashboard issue."""

from klaud.bot.context import Context
from klaud.bot.intake.queue import Backlog
from klaud.bot.writes.desk import DASHBOARD, put_dashboard
from klaud.github.pulls import Issue
from klaud.report import dashboard


async def keep_dashboard(context: Context, backlog: Backlog) -> bool:
    """Bring the dashboard up to date. Return whether it changed, or in a dry run would."""
    state = context.state
    board = dashboard.Board(
        live=state.bumps,
        ledger=state.ledger,
        admissions=backlog.admissions,
        problems=list(state.unreadable.values()),
        now=context.now,
    )
    body = f"{DASHBOARD}\n{dashboard.body(board, context.settings)}"
    issue = await _current(context)
    if issue and issue.body.split() == body.split():
        return False
    return context.dry_run or await put_dashboard(context, issue, body)


async def _current(context: Context) -> Issue | None:
    """Return the dashboard issue, unless it was deleted or transferred."""
    number = context.state.ledger.desk.dashboard
    issue = await context.github.pulls.issue(number) if number else None
    # GitHub redirects to a transferred issue, whose new number means another issue here.
    if not issue or issue.number != number:
        return None
    own = issue.body.startswith(DASHBOARD) or issue.author == await context.github.login()
    return issue if own else None
