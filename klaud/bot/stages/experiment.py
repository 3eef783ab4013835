"""Follows a confirming, control or probe run. Whatever becomes of it, the bump goes on."""

from klaud.bot.actions import Action, CreateScratch, Note, Rerun
from klaud.bot.context import Context
from klaud.bot.policy import follow
from klaud.bot.policy.cleanup import stop_runs
from klaud.bot.stages import benchmark
from klaud.bot.stages.run import watch
from klaud.evidence.experiments import over_budget
from klaud.evidence.snapshot import Snapshot
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump
from klaud.results.trials import with_control, with_repeat


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    trial = bump.current
    if trial.evidence:
        given_up = Note(trial.evidence[0], bump.with_current(state="stopped").but(wait=None))
        return stop_runs(bump, seen, [seen.run] if seen.run else []) or given_up
    if trial.branch and not trial.launched_at and not await context.github.git.head(trial.branch):
        return CreateScratch(say("step.probe-branch", branch=trial.branch), trial.branch)
    if action := await watch(context, bump, seen, benchmark.read):
        return action
    assert seen.run, "`watch` waits until there is one"
    return follow.see_through(bump, seen, seen.run) or conclude(bump, seen, seen.run)


def conclude(bump: Bump, seen: Snapshot, run: Run) -> Action:
    trial, failures = bump.current, bump.current.triage.failures
    if run.conclusion == "success":
        gaps = trial.comparison.gaps if trial.comparison else ()
        return follow.await_uploads(bump, seen, run, gaps) or _passed(bump, seen, run)
    # Meeting the very failure that is in doubt is this run's answer, whatever its log blames.
    sought = {failure.signature for failure in bump.attempt.triage.failures}
    # Any other failure may be a flake until it comes again.
    repeated = {failure.signature for rerun in trial.reruns for failure in rerun.failures}
    unrelated = all(
        f.signature not in sought
        and (f.retry if f.verdict == "infra" else f.signature not in repeated)
        for f in failures
    )
    spent = trial.retries >= seen.settings.budgets.retries or over_budget(bump, seen.settings)
    if unrelated and not spent:
        again = Rerun(say("step.again", run=run.id), "retry", needs_room=True)
        return follow.retry(bump, seen, run, again)
    failed = bump.with_current(state="failed").but(wait=None)
    return Note(say("step.experiment-failed", run=run.id), failed)


def _passed(bump: Bump, seen: Snapshot, run: Run) -> Note:
    """Add what the run measured to the sweep's comparison."""
    trial, sweep = bump.current, bump.attempt.comparison
    if sweep and trial.comparison and trial.purpose == Purpose.CONFIRM:
        bump = bump.with_attempt(comparison=with_repeat(sweep, trial.comparison, seen.settings))
    if sweep and trial.comparison and trial.purpose == Purpose.CONTROL:
        bump = bump.with_attempt(comparison=with_control(sweep, trial.comparison, seen.settings))
    return Note(say("step.passed", run=run.id), bump.with_current(state="passed").but(wait=None))
