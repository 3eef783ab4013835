"""Reads a run: triage for failed jobs, results for a green one."""

from klaud.bot.assess import assess
from klaud.bot.context import Context
from klaud.bot.snapshot import Snapshot
from klaud.bot.spend import node_hours
from klaud.bot.steps import Step, note
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.candidate import Candidate
from klaud.triage.run import triage_run


async def examine(context: Context, candidate: Candidate, seen: Snapshot, run: Run) -> Step:
    attempt, family, settings = candidate.attempt, candidate.family, context.settings
    triage = await triage_run(context.github, run, seen.jobs, settings, attempt.triage.failures)
    comparison = None
    reason = say("step.triaged", run=run.id, failed=len(triage.failures))
    if seen.run_ended and run.conclusion == "success":
        comparison = await assess(context, candidate, run, seen.jobs)
        # A job that may fail without failing the run leaves a gap, if it matters.
        triage = triage.but(failures=())
        reason = say("step.collected", run=run.id, points=len(comparison.rows))
    examined = candidate.with_attempt(
        examined=seen.run_state,
        triage=triage,
        comparison=comparison,
        node_hours=node_hours(seen.all_jobs, family, settings),
    )
    return note(examined, reason)
