"""Starts workflows."""

from klaud.bot.context import Context
from klaud.evidence.points import needs_evals, requested_points
from klaud.evidence.snapshot import workflow_of
from klaud.github.actions import Run
from klaud.github.client import GitHub
from klaud.github.errors import Refused
from klaud.recipes.workflows import dispatch_inputs
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump


async def dispatch(context: Context, bump: Bump) -> int | None:
    """Return the run's id, on servers that give it."""
    family, attempt = bump.family, bump.current
    settings, layout = context.settings, context.base.layout
    how, default = workflow_of(attempt, settings), context.repository.default_branch
    points = requested_points(attempt, family, settings)
    branch = default if attempt.purpose == Purpose.CONTROL else attempt.branch or bump.branch
    asked = family.members_with(points) or [family]
    values = {
        "sha": attempt.head or bump.commits[-1],
        "base": bump.base or "",
        "branch": branch,
        "pr": str(bump.pr),
        "file": " ".join(dict.fromkeys(one.file.removeprefix(layout.root) for one in asked)),
        "image": attempt.image,
        "built": bump.built or "",
        "token": bump.token,
        **layout.selection(family, points, evals=needs_evals(bump, settings)).values,
    }
    inputs = dispatch_inputs(how, await context.files(family), values)
    ref = default if how.ref == "default" else branch
    return await context.github.actions.dispatch(how.workflow, ref, inputs)


async def rerun_once(github: GitHub, run: Run) -> bool:
    """Rerun the failed jobs of a run that is no bump's. Return False if someone else just has."""
    try:
        await github.actions.rerun_failed(run.id)
    except Refused as refusal:
        if (now := await github.actions.run(run.id)) and now.attempt > run.attempt:
            return False
        raise Refused(refusal.status, f"{refusal}. A rerun needs `actions: write`.") from None
    return True
