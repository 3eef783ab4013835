"""Gives the verdict on a green sweep's numbers, after the runs that can settle any doubt."""

from klaud.bot.actions import Action, Advance, Note, end, wait_at_most
from klaud.bot.context import Context
from klaud.bot.policy import experiments
from klaud.bot.policy.cleanup import return_to_draft
from klaud.bot.policy.snapshot import Snapshot
from klaud.bot.stages.repair import after_regression
from klaud.bot.state.store import BRANCH
from klaud.config.settings import Settings
from klaud.github.git import blob_id
from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome
from klaud.report.chart import draw
from klaud.results import trials
from klaud.results.collect import format_for
from klaud.results.comparison import Comparison
from klaud.results.summary import evidence

MOST = {Purpose.CONFIRM: 3, Purpose.CONTROL: 6}
"""Runs about one sweep. They are more than the measurements needed, since some may fail."""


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
    control = wanted and not _obstacle(bump, settings, Purpose.CONTROL)
    can_wait = accepted or (control and trials.cluster_may_be_slower(comparison, settings))
    suspects = () if can_wait else trials.suspects(comparison, family)
    if suspects and not _obstacle(bump, settings, Purpose.CONFIRM):
        again = Attempt(purpose=Purpose.CONFIRM, image=bump.target, head=bump.head)
        reason = say("step.needs-confirming", count=len(suspects))
        return _await_outage(bump, seen) or Note(reason, experiments.begin(bump, again, suspects))
    if control:
        points = trials.control_points(comparison, family, settings)
        return _await_outage(bump, seen) or experiments.begin_control(bump, seen.base, points)
    return None


def _await_outage(bump: Bump, seen: Snapshot) -> Action | None:
    """After an outage has spoilt one experiment, keep the next from meeting the same outage."""
    for run in bump.experiments[-1:]:
        verdicts = {failure.verdict for failure in run.triage.failures}
        if run.about == len(bump.attempts) and verdicts == {"infra"} and not bump.steering.control:
            reason, limit = say("wait.after-outage"), seen.settings.waits.outage
            return wait_at_most(bump, Awaits.CLUSTER, reason, seen.now, limit)
    return None


def _obstacle(bump: Bump, settings: Settings, purpose: Purpose) -> Message | None:
    runs = experiments.made(bump, purpose)
    if purpose == Purpose.CONTROL and bump.steering.control:
        return experiments.obstacle(bump, settings, purpose)
    for run in runs:
        if run.state == "stopped" and run.evidence:
            return say("evidence.given-up", why=run.evidence[0])
    if len(runs) >= MOST[purpose] or sum(run.state == "failed" for run in runs) > 1:
        return say("evidence.runs-spent", count=len(runs))
    return experiments.obstacle(bump, settings, purpose)


def evidence_of(bump: Bump, settings: Settings) -> tuple[Message, ...]:
    """Say what the verdict rests on, and what kept klaud from settling the remaining doubts."""
    comparison = bump.attempt.comparison or Comparison()
    controlled = any(run.state == "passed" for run in experiments.made(bump, Purpose.CONTROL))
    settled = controlled and not trials.needs_control(comparison, settings)
    open_doubts = {
        Purpose.CONFIRM: comparison.needs_confirming,
        Purpose.CONTROL: bump.steering.control
        or (bool(comparison.regressions) and not settled)
        or (comparison.is_blind and settings.baseline.source == "control"),
    }
    why = [
        _obstacle(bump, settings, purpose) for purpose, is_open in open_doubts.items() if is_open
    ]
    unread = () if bump.attempt.comparison else bump.attempt.evidence
    return evidence(comparison), *unread, *{str(one): one for one in why if one}.values()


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
