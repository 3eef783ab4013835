"""Gives the verdict on a green sweep's numbers, after the runs that can settle any doubt."""

from klaud.bot.actions import Action, Advance, Note, end, wait_at_most
from klaud.bot.context import Context
from klaud.bot.policy import experiments
from klaud.bot.policy.cleanup import return_to_draft
from klaud.bot.stages.repair import after_regression
from klaud.evidence.experiments import evidence_of, sweep_obstacle
from klaud.evidence.failures import is_firm
from klaud.evidence.snapshot import Snapshot
from klaud.github.git import blob_id
from klaud.messages import say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome
from klaud.records.state import BRANCH
from klaud.report.chart import draw
from klaud.results import trials
from klaud.results.collect import format_for
from klaud.results.comparison import Comparison


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    if action := settle_doubt(bump, seen) or await after_regression(context, bump, seen):
        return action
    if comparison := bump.attempt.comparison:
        axes = format_for(seen.settings, bump.family.name, bump.family.points).axes
        chart = draw(comparison, axes, seen.settings.report.languages)
        url = await _keep_chart(context, bump, chart) if chart else None
        bump = bump.with_attempt(comparison=comparison.but(chart=url))
    return decide(bump, seen)


def settle_doubt(bump: Bump, seen: Snapshot) -> Action | None:
    """Begin the next run that could change the verdict.

    Suspect points are measured again first, unless most points are slow. Then the old image runs
    first, since the cluster is the likelier cause.
    """
    comparison = bump.attempt.comparison or Comparison()
    family, settings = bump.family, seen.settings
    asked, accepted = bump.steering.control, bump.steering.accepted_by
    wanted = asked or (not accepted and trials.needs_control(comparison, settings))
    control = wanted and not sweep_obstacle(bump, settings, Purpose.CONTROL)
    can_wait = accepted or (control and trials.cluster_may_be_slower(comparison, settings))
    suspects = () if can_wait else trials.suspects(comparison, family)
    if suspects and not sweep_obstacle(bump, settings, Purpose.CONFIRM):
        again = Attempt(purpose=Purpose.CONFIRM, image=bump.target, head=bump.head)
        reason = say("step.needs-confirming", count=len(suspects))
        return _await_outage(bump, seen) or Note(reason, experiments.begin(bump, again, suspects))
    if control:
        points = trials.control_points(comparison, family, settings)
        return _await_outage(bump, seen) or experiments.begin_control(bump, seen.base, points)
    return None


def _await_outage(bump: Bump, seen: Snapshot) -> Action | None:
    """After a failed experiment, keep the next from meeting the same outage, in whatever words."""
    for run in bump.experiments[-1:]:
        failures = run.triage.failures if run.state != "passed" else ()
        may_be_outage = failures and not any(map(is_firm, failures))
        if run.about == len(bump.attempts) and may_be_outage and not bump.steering.control:
            reason, limit = say("wait.after-outage"), seen.settings.waits.outage
            return wait_at_most(bump, Awaits.CLUSTER, reason, seen.now, limit)
    return None


def decide(bump: Bump, seen: Snapshot) -> Action:
    comparison = bump.attempt.comparison
    if not comparison or not comparison.regressions or bump.steering.accepted_by:
        return Advance(say("step.verified"), bump.noting(commit=bump.attempt.head or ""))
    cause = say("end.regressed", worst=comparison.regressions[0])
    lines = evidence_of(bump, seen.settings)
    judged, blamed = bump.steered(control=False), comparison.confirmed
    regressed = end(judged, Outcome.REGRESSED, cause, seen.now, evidence=lines, blamed=blamed)
    return return_to_draft(bump, seen) or regressed


async def _keep_chart(context: Context, bump: Bump, chart: bytes) -> str:
    """Return its address. Named by content, it is safe to store twice and never stale in caches."""
    path = f"charts/{bump.timeline[0].began:%Y-%m}/{bump.id}-{blob_id(chart)[:8]}.svg"
    await context.services.store.keep(path, chart, f"{bump.family.name}: chart")
    # This form also works in a private repository, for whoever may read it.
    return f"{context.repository.html_url}/blob/{BRANCH}/{path}?raw=true"
