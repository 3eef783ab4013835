"""Reads a run: triage for failed jobs, results for a green one."""

from klaud.bot.context import Context
from klaud.bot.policy.snapshot import Snapshot
from klaud.bot.policy.spend import node_hours
from klaud.bot.policy.steps import Step, note
from klaud.bot.stages.assess import assess
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.triage.context import cured_of, with_context
from klaud.triage.failure import Failure, by_cause
from klaud.triage.run import triage_run

# A record is read and written whole, so of one cause only so many jobs keep all their evidence.
IN_FULL = 20


async def examine(context: Context, candidate: Bump, seen: Snapshot, run: Run) -> Step:
    attempt, family, settings = candidate.attempt, candidate.family, context.settings
    triage = await triage_run(context.github, run, seen.jobs, settings, attempt.triage.failures)
    comparison = None
    reason = say("step.triaged", run=run.id, failed=len(triage.failures))
    if seen.run_ended and run.conclusion == "success":
        comparison = await assess(context, candidate, run, seen.jobs)
        # A job that may fail without failing the run leaves a gap, if it matters.
        triage = triage.but(failures=())
        reason = say("step.collected", run=run.id, points=len(comparison.rows))
    elif triage.failures:
        failures = await with_context(
            context.github,
            run,
            seen.all_jobs,
            triage.failures,
            settings,
            context.state.ledger.flakes,
        )
        triage = triage.but(failures=_abridged(failures))
    await _remember_cures(context, candidate, seen)
    examined = candidate.with_attempt(
        examined=seen.run_state,
        triage=triage,
        comparison=comparison,
        node_hours=node_hours(seen.all_jobs, family, settings),
    )
    return note(examined, reason)


def _abridged(failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
    repeats = {failure.job_id for group in by_cause(failures) for failure in group[IN_FULL:]}
    return tuple(
        one.but(evidence=one.evidence[:1], tests=(), explanation={}, next_step={})
        if one.job_id in repeats
        else one
        for one in failures
    )


async def _remember_cures(context: Context, candidate: Bump, seen: Snapshot) -> None:
    earlier = [failure for rerun in candidate.attempt.reruns for failure in rerun.failures]
    if (cured := cured_of(earlier, seen.jobs)) and context.state.has_ledger:
        await context.amend(
            lambda ledger: ledger.but(flakes=ledger.flakes.with_cured(cured, context.now))
        )
