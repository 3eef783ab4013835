"""Starts the current attempt's workflow."""

from klaud.bot.context import Context
from klaud.bot.policy.snapshot import workflow_of
from klaud.recipes.workflows import dispatch_inputs
from klaud.records.bump import Bump


async def dispatch(context: Context, candidate: Bump) -> int | None:
    """The run's id, on servers that give it."""
    family, attempt = candidate.family, candidate.attempt
    how = workflow_of(attempt, context.settings)
    points = family.points
    if attempt.phase == "smoke":
        # A repair is first tried on the points that it should cure.
        points = (*family.smoke_points, *(p for p in points if p.key in attempt.failed_points))
    values = {
        "sha": candidate.commits[-1],
        "base": candidate.base or "",
        "branch": candidate.branch,
        "pr": str(candidate.pr),
        "family": family.name,
        "file": family.file.removeprefix(context.base.layout.root),
        "image": candidate.target,
        **context.base.layout.selection(family, points).values,
        "token": candidate.token,
    }
    inputs = dispatch_inputs(how, await context.files(family), values)
    ref = context.repository.default_branch if how.ref == "default" else candidate.branch
    return await context.github.actions.dispatch(how.workflow, ref, inputs)
