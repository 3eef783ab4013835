"""The triage label: has the failure comment brought up to date whenever a run has ended."""

from klaud.bot.context import Context
from klaud.bot.failure_comment import comment_on_pull
from klaud.bot.state.journal import LEASE
from klaud.github.pulls import PullRequest
from klaud.records.desk import Explained, Lease
from klaud.records.ledger import Ledger


def asks(context: Context, pull: PullRequest) -> bool:
    labels = context.settings.labels
    return labels.triage in pull.labels and labels.handoff not in pull.labels


async def explain(context: Context, pull: PullRequest) -> bool:
    """True if there was news. Without any it costs one request."""
    runs = await context.github.actions.recent_runs(None, 100, head_sha=pull.head)
    ended = {run.id: run.attempt for run in runs if run.completed and run.conclusion != "skipped"}
    before = context.state.ledger.desk.explained.get(pull.number)
    if before and before.lease and context.now < before.lease.expires:
        return False
    if not ended or before == Explained(runs=ended):
        return False
    # Two passes at once would each find no comment, and each post one.
    leased = Explained(lease=Lease(holder=context.services.holder, expires=context.now + LEASE))
    if not await _replace(context, pull.number, before, leased):
        return False
    await comment_on_pull(context, pull)
    await _replace(context, pull.number, leased, Explained(runs=ended))
    return True


async def _replace(context: Context, number: int, old: Explained | None, new: Explained) -> bool:
    def replaced(ledger: Ledger) -> Ledger:
        explained = ledger.desk.explained
        unchanged = explained.get(number) == old
        return ledger.with_desk(explained=explained | {number: new}) if unchanged else ledger

    await context.amend(replaced)
    return context.state.ledger.desk.explained.get(number) == new
