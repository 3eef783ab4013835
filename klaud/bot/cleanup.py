"""Stopping work: before a repair is pushed, and when a bump ends."""

from datetime import datetime, timedelta

from klaud.bot.snapshot import Snapshot
from klaud.bot.spend import node_hours
from klaud.bot.steps import Step, Verb, note, wait
from klaud.config.settings import Settings
from klaud.messages import say
from klaud.records.candidate import Candidate, Ending
from klaud.records.stages import Outcome

LISTING_DELAY = timedelta(minutes=3)
# GitHub itself terminates cancelled jobs after five minutes.
CANCEL_PATIENCE = timedelta(minutes=10)


def all_listed_at(candidate: Candidate) -> datetime:
    """When every run that klaud has started will show in listings."""
    if candidate.triggered_at:
        return candidate.triggered_at + LISTING_DELAY
    return candidate.timeline[0].began


def clean_up(candidate: Candidate, ending: Ending, seen: Snapshot, settings: Settings) -> Step:
    pull = seen.pull
    if ending.outcome == Outcome.HANDED_OFF:
        if pull and pull.is_open:
            return wait(candidate, say("wait.maintainer"), seen.now, None)
        return Step(Verb.FINISH, ending.cause)
    if pull and not ending.announced:
        return Step(Verb.ANNOUNCE, ending.cause)
    if step := stand_down(candidate, seen, settings):
        return step
    if pull and pull.is_open and ending.outcome != Outcome.CLOSED:
        return Step(Verb.CLOSE, ending.cause)
    return Step(Verb.FINISH, ending.cause)


def stand_down(candidate: Candidate, seen: Snapshot, settings: Settings) -> Step | None:
    """Cancels owned runs, sees every job end, then takes the sweep labels off."""
    going = [run for run in seen.runs if not run.completed]
    for run in going:
        asked = candidate.cancelled.get(run.id)
        if not asked or seen.now >= asked + CANCEL_PATIENCE:
            return Step(Verb.CANCEL, say("step.cancel", run=run.id), subject=run.id)
    if going or (seen.run and not seen.run_ended):
        asked = max(candidate.cancelled.values(), default=seen.now)
        until = asked + CANCEL_PATIENCE if candidate.cancelled else None
        return wait(candidate, say("wait.jobs-end"), seen.now, until)
    if seen.now < all_listed_at(candidate):
        return wait(candidate, say("wait.jobs-end"), seen.now, all_listed_at(candidate))
    if seen.run:
        spent = node_hours(seen.all_jobs, candidate.family, settings)
        if spent != candidate.attempt.node_hours:
            return note(candidate.with_attempt(node_hours=spent), say("step.count-hours"))
    # A closed pull request stays as the maintainer left it, and a merge may reuse its label.
    if seen.pull and seen.pull.is_open and (labels := seen.pull.labels & settings.sweep.labels):
        return Step(Verb.REMOVE_LABEL, say("step.stop-sweeps"), subject=min(labels))
    return None
