"""Decisions about labels: the one that shows the stage, and those that start a sweep."""

from klaud.bot.actions import Action, Note, RemoveLabel, ShowStatus, queue_notice
from klaud.bot.policy.cleanup import all_listed_at
from klaud.config.settings import Settings
from klaud.evidence.snapshot import Snapshot, trigger_of
from klaud.messages import say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Outcome, Stage

STOPPED = "stopped"
STATUSES = (Stage.BUILD, Stage.SMOKE, Stage.SWEEP, Stage.BISECT, STOPPED, *Outcome)


def status_labels(settings: Settings) -> frozenset[str]:
    """Return the labels by name, since people's labels may share their prefix."""
    return frozenset(f"{settings.labels.status}{status}" for status in STATUSES)


def show_status(bump: Bump, seen: Snapshot) -> Action | None:
    pull, labels = seen.pull, seen.settings.labels
    if not pull or not labels.status or bump.outcome == Outcome.HANDED_OFF:
        return None
    stages = [visit.stage for visit in bump.timeline if visit.stage in STATUSES] or [Stage.SMOKE]
    wanted = f"{labels.status}{bump.outcome or (STOPPED if bump.steering.halt else stages[-1])}"
    if pull.labels & status_labels(seen.settings) == {wanted}:
        return None
    if on := sweep_labels(seen):
        if any(not run.completed for run in seen.runs):
            return None
        if labels.status_starts_sweep:
            done = bump.outcome in AWAITS_MAINTAINER and not bump.steering.label
            return RemoveLabel(say("step.stop-sweeps"), min(on)) if done else None
    return ShowStatus(say("step.status", label=wanted), wanted)


def sweep_labels(seen: Snapshot) -> frozenset[str]:
    """Return the sweep labels that are on the pull request."""
    if not seen.pull or seen.settings.sweep.trigger != "label":
        return frozenset()
    return seen.pull.labels & seen.settings.sweep.labels


def sweep_label(bump: Bump, settings: Settings) -> str:
    """Return the sweep label to add: the maintainer's choice, or else the configured one."""
    return bump.steering.label or settings.sweep.label


def respect_choice(bump: Bump, seen: Snapshot) -> Action | None:
    """Let a maintainer's sweep label replace klaud's, now and after any repair."""
    on, chosen, own = sweep_labels(seen), bump.steering.label, seen.settings.sweep.label
    # klaud's own label is never on before the sweep.
    early = bump.attempt.purpose != Purpose.SWEEP and bump.attempt.state == "open"
    if not chosen and (others := on if early else on - {own}):
        return Note(say("step.label-present"), bump.steered(label=min(others)))
    if len(on) == 1 and chosen and chosen not in on:
        return Note(say("step.label-present"), bump.steered(label=min(on)))
    sweeping = bump.attempt.purpose == Purpose.SWEEP and bump.attempt.launched_at
    if sweeping and len(on) > 1 and own in on - {chosen}:
        return RemoveLabel(say("step.two-labels"), own)
    return None


def label_removed(bump: Bump, seen: Snapshot) -> Action | None:
    """Halt the bump if a maintainer took the label off, which means: no sweep for now."""
    if trigger_of(bump.current, seen.settings) != "label" or sweep_labels(seen):
        return None
    if seen.now < all_listed_at(bump):
        return None
    stopped = bump.with_attempt(state="stopped").attempting(Attempt(purpose=Purpose.SWEEP))
    halted = stopped.steered(halt="label", idle=True)
    reason = say("wait.label-removed", label=sweep_label(bump, seen.settings))
    return queue_notice(halted, f"label-{len(halted.attempts)}", reason)
