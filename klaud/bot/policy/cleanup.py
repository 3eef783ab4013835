"""Stopping work: before a repair is pushed, and when a bump ends."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from klaud.bot.policy.snapshot import Snapshot
from klaud.bot.policy.spend import node_hours
from klaud.bot.policy.steps import Step, Verb, note, wait
from klaud.config.settings import Settings
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.bump import Bump, Ending
from klaud.records.stages import Outcome

LISTING_DELAY = timedelta(minutes=3)
# GitHub itself terminates cancelled jobs after five minutes.
CANCEL_PATIENCE = timedelta(minutes=10)


def all_listed_at(candidate: Bump) -> datetime:
    """When every run that klaud has started will show in listings."""
    if candidate.triggered_at:
        return candidate.triggered_at + LISTING_DELAY
    return candidate.timeline[0].began


def clean_up(candidate: Bump, ending: Ending, seen: Snapshot, settings: Settings) -> Step:
    pull, adopted = seen.pull, candidate.steering.adopted
    if ending.outcome == Outcome.HANDED_OFF:
        # The adoption label asks klaud to test what a person has made of its branch.
        asked = pull and pull.labels & _asking(settings) == {settings.labels.adopt}
        taken_up = pull and asked and pull.head not in candidate.commits
        if pull and pull.is_open and not adopted and not taken_up:
            return wait(candidate, say("wait.maintainer"), seen.now, None)
        return Step(Verb.FINISH, ending.cause)
    if pull and not ending.announced:
        return Step(Verb.ANNOUNCE, ending.cause)
    if step := stand_down(candidate, seen, settings):
        return step
    # One that a maintainer closed and then reopened stays open.
    theirs = adopted or ending.cause.key == "end.closed"
    if pull and pull.is_open and not theirs:
        return Step(Verb.CLOSE, ending.cause)
    return Step(Verb.FINISH, ending.cause)


def _asking(settings: Settings) -> set[str]:
    return {settings.labels.adopt, settings.labels.handoff}


def stand_down(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    """Cancels owned runs, sees every job end, then takes the sweep labels off."""
    steering = candidate.steering
    if steering.their_sweep and (candidate.ending or not steering.may_push):
        dispatched = [run for run in seen.runs if run.event == "workflow_dispatch"]
        return stop_runs(candidate, seen, dispatched, settings)
    if step := stop_runs(candidate, seen, seen.runs, settings):
        return step
    # A closed pull request stays as the maintainer left it, and a merge may reuse its label.
    if seen.pull and seen.pull.is_open and (labels := seen.pull.labels & settings.sweep.labels):
        return Step(Verb.REMOVE_LABEL, say("step.stop-sweeps"), subject=min(labels))
    return None


def stop_runs(
    candidate: Bump, seen: Snapshot, runs: Sequence[Run], settings: Settings
) -> Step | None:
    """None once they have ended, no other can still appear, and their hours are counted."""
    if step := cancel_runs(candidate, seen, runs):
        return step
    if seen.now < all_listed_at(candidate):
        return wait(candidate, say("wait.jobs-end"), seen.now, all_listed_at(candidate))
    if seen.run:
        spent = node_hours(seen.all_jobs, candidate.family, settings)
        if spent != candidate.attempt.node_hours:
            return note(candidate.with_attempt(node_hours=spent), say("step.count-hours"))
    return None


def cancel_runs(candidate: Bump, seen: Snapshot, runs: Sequence[Run]) -> Step | None:
    going = [run for run in runs if not run.completed]
    for run in going:
        asked = candidate.cancelled.get(run.id)
        if not asked or seen.now >= asked + CANCEL_PATIENCE:
            return Step(Verb.CANCEL, say("step.cancel", run=run.id), subject=run.id)
    if going or (seen.run in runs and not seen.run_ended):
        asked = max(candidate.cancelled.values(), default=seen.now)
        until = asked + CANCEL_PATIENCE if candidate.cancelled else None
        return wait(candidate, say("wait.jobs-end"), seen.now, until)
    return None
