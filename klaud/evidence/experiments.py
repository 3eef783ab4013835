"""When klaud may spend GPUs to settle a doubt, and what stays unknown when it may not."""

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.results import trials
from klaud.results.comparison import Comparison
from klaud.results.summary import evidence

MOST = {Purpose.CONFIRM: 3, Purpose.CONTROL: 6}
"""Runs about one sweep. They are more than the measurements needed, since some may fail."""


def made(bump: Bump, purpose: Purpose) -> list[Attempt]:
    """Return the experiments of one purpose that concern the last attempt."""
    return [e for e in bump.experiments if e.purpose == purpose and e.about == len(bump.attempts)]


def over_budget(bump: Bump, settings: Settings) -> Message | None:
    limit = settings.experiments.node_hours
    return say("evidence.budget", limit=f"{limit:g}") if bump.experiment_hours >= limit else None


def obstacle(bump: Bump, settings: Settings, purpose: Purpose) -> Message | None:
    """Say why no run of this purpose can be dispatched, if none can."""
    if not settings.smoke.enabled and settings.sweep.trigger != "dispatch":
        return say("evidence.no-workflow")
    if settings.build and purpose != Purpose.CONFIRM:
        return say("evidence.needs-build")
    allowed = settings.experiments.control or settings.baseline.source == "control"
    if purpose == Purpose.CONTROL and not (allowed or bump.steering.control):
        return say("evidence.controls-off")
    return over_budget(bump, settings)


def sweep_obstacle(bump: Bump, settings: Settings, purpose: Purpose) -> Message | None:
    """Say why no further run of this purpose can check the sweep's numbers, if none can."""
    runs = made(bump, purpose)
    if purpose == Purpose.CONTROL and bump.steering.control:
        return obstacle(bump, settings, purpose)
    for run in runs:
        if run.state == "stopped" and run.evidence:
            return say("evidence.given-up", why=run.evidence[0])
    if len(runs) >= MOST[purpose] or sum(run.state == "failed" for run in runs) > 1:
        return say("evidence.runs-spent", count=len(runs))
    return obstacle(bump, settings, purpose)


def evidence_of(bump: Bump, settings: Settings) -> tuple[Message, ...]:
    """Say what the verdict rests on, and what kept klaud from settling the remaining doubts."""
    comparison = bump.attempt.comparison or Comparison()
    controlled = any(run.state == "passed" for run in made(bump, Purpose.CONTROL))
    settled = controlled and not trials.needs_control(comparison, settings)
    open_doubts = {
        Purpose.CONFIRM: comparison.needs_confirming,
        Purpose.CONTROL: bump.steering.control
        or (bool(comparison.regressions) and not settled)
        or (comparison.is_blind and settings.baseline.source == "control"),
    }
    why = [
        sweep_obstacle(bump, settings, purpose)
        for purpose, is_open in open_doubts.items()
        if is_open
    ]
    unread = () if bump.attempt.comparison else bump.attempt.evidence
    return evidence(comparison), *unread, *{str(one): one for one in why if one}.values()
