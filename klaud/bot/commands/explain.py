"""Keeps the failure comment current on pull requests that have the triage label."""

from klaud.bot.context import Context
from klaud.bot.failure_comment import comment_on_pull
from klaud.bot.writes.desk import swap
from klaud.bot.writes.once import once
from klaud.github.pulls import PullRequest
from klaud.records.desk import Explained, Lease


def asks(context: Context, pull: PullRequest) -> bool:
    labels = context.settings.labels
    return labels.triage in pull.labels and labels.handoff not in pull.labels


async def explain(context: Context, pull: PullRequest) -> bool:
    """Update the comment if a run has ended since, and return whether one had."""
    runs = await context.github.actions.recent_runs(None, 100, head_sha=pull.head)
    ended = {run.id: run.attempt for run in runs if run.completed and run.conclusion != "skipped"}
    before = context.state.ledger.desk.explained.get(pull.number)
    if not ended or before == Explained(runs=ended):
        return False

    async def store(lease: Lease | None, runs: dict[int, int] | None = None) -> bool:
        entry = {pull.number: Explained(runs=runs or {}, lease=lease)}
        return await swap(
            context,
            lambda desk: desk.explained.get(pull.number),
            lambda desk: desk.but(explained=desk.explained | entry),
        )

    async def write() -> bool:
        await comment_on_pull(context, pull)
        return await store(None, ended)

    async def find() -> None:
        """`write` looks for its own comments. The lease only keeps two passes from racing."""

    held = before.lease if before else None
    return context.dry_run or bool(await once(context, held, store, write, find))
