"""Decisions about labels: the one that shows the stage, and those that start a sweep."""

from klaud.bot.policy.cleanup import all_listed_at
from klaud.bot.policy.snapshot import Snapshot, by_label
from klaud.bot.policy.steps import Step, Verb, note, notice
from klaud.config.settings import Settings
from klaud.messages import say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, GROUPS, Outcome, Stage

STOPPED = "stopped"
STATUSES = (Stage.SMOKE, Stage.SWEEP, STOPPED, *Outcome)


def status_labels(settings: Settings) -> frozenset[str]:
    """By name, not by prefix: people's labels may share the prefix."""
    return frozenset(f"{settings.labels.status}{status}" for status in STATUSES)


def show_status(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    pull, prefix = seen.pull, settings.labels.status
    if not pull or not prefix or candidate.outcome == Outcome.HANDED_OFF:
        return None
    stage = Stage.SWEEP if candidate.stage in GROUPS["sweep"] else Stage.SMOKE
    wanted = f"{prefix}{candidate.outcome or (STOPPED if candidate.steering.halt else stage)}"
    if pull.labels & status_labels(settings) == {wanted}:
        return None
    if on := sweep_labels(seen, settings):
        if any(not run.completed for run in seen.runs):
            return None
        if settings.labels.status_starts_sweep:
            if candidate.outcome in AWAITS_MAINTAINER and not candidate.steering.label:
                return Step(Verb.REMOVE_LABEL, say("step.stop-sweeps"), subject=min(on))
            return None
    return Step(Verb.SHOW_STATUS, say("step.status", label=wanted), subject=wanted)


def sweep_labels(seen: Snapshot, settings: Settings) -> frozenset[str]:
    """Those that are on the pull request."""
    if not seen.pull or settings.sweep.trigger != "label":
        return frozenset()
    return seen.pull.labels & settings.sweep.labels


def sweep_label(candidate: Bump, settings: Settings) -> str:
    """The one to add."""
    return candidate.steering.label or settings.sweep.label


def respect_choice(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    """A maintainer's sweep label replaces klaud's, now and after any repair."""
    on, steering = sweep_labels(seen, settings), candidate.steering
    # klaud's own label is never on while smoke runs.
    smoking = candidate.attempt.phase == "smoke" and candidate.attempt.state == "open"
    if not steering.label and (others := on if smoking else on - {settings.sweep.label}):
        return note(candidate.steered(label=min(others)), say("step.label-present"))
    if len(on) == 1 and steering.label and steering.label not in on:
        return note(candidate.steered(label=min(on)), say("step.label-present"))
    sweeping = by_label(candidate.attempt, settings) and candidate.attempt.launched_at
    if sweeping and len(on) > 1 and settings.sweep.label in on - {steering.label}:
        return Step(Verb.REMOVE_LABEL, say("step.two-labels"), subject=settings.sweep.label)
    return None


def label_removed(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    """Taking the label off is a maintainer's way to say: no sweep for now."""
    if not by_label(candidate.attempt, settings) or sweep_labels(seen, settings):
        return None
    if seen.now < all_listed_at(candidate):
        return None
    stopped = candidate.with_attempt(state="stopped").attempting(Attempt(purpose=Purpose.SWEEP))
    halted = stopped.steered(halt="label", idle=True)
    reason = say("wait.label-removed", label=sweep_label(candidate, settings))
    return notice(halted, f"label-{len(halted.attempts)}", reason)
