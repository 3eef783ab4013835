"""Stopping work: before the commit changes, and when a bump ends."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from klaud.bot.actions import (
    Action,
    Announce,
    Cancel,
    Close,
    Finish,
    MarkDraft,
    Note,
    RemoveLabel,
    wait,
    waiting_since,
)
from klaud.evidence.snapshot import JOBS_SETTLE, Snapshot, is_their_sweep
from klaud.evidence.spend import node_hours
from klaud.github.actions import Run
from klaud.messages import say
from klaud.records.bump import Bump, Ending
from klaud.records.stages import Awaits, Outcome

LISTING_DELAY = timedelta(minutes=3)
# GitHub itself terminates cancelled jobs after five minutes.
CANCEL_PATIENCE = timedelta(minutes=10)
CANCEL_LIMIT = timedelta(hours=2)


def all_listed_at(bump: Bump) -> datetime:
    """Return the time by which every run that klaud has started shows in listings."""
    return bump.triggered_at + LISTING_DELAY if bump.triggered_at else bump.timeline[0].began


def clean_up(bump: Bump, ending: Ending, seen: Snapshot) -> Action:
    pull, labels = seen.pull, seen.settings.labels
    own_and_open = pull and pull.is_open and not bump.steering.adopted
    if ending.outcome == Outcome.HANDED_OFF:
        # The adoption label asks klaud to test what a person has made of its branch.
        asked = pull and pull.labels & {labels.adopt, labels.handoff} == {labels.adopt}
        if own_and_open and not (pull and asked and pull.head not in bump.commits):
            return wait(bump, Awaits.PERSON, say("wait.maintainer"), seen.now)
        return Finish(ending.cause)
    if pull and not ending.announced:
        return Announce(ending.cause)
    last = Close if own_and_open and not ending.keeps_pull else Finish
    return stop_work(bump, seen) or last(ending.cause)


def stop_work(bump: Bump, seen: Snapshot) -> Action | None:
    """Cancel the bump's runs, see every job end, and then take the sweep labels off."""
    steering, pull = bump.steering, seen.pull
    if is_their_sweep(bump, seen.settings) and (bump.ending or not steering.may_push):
        return stop_runs(bump, seen, [run for run in seen.runs if run.event == "workflow_dispatch"])
    if action := stop_runs(bump, seen, seen.runs):
        return action
    # A closed pull request stays as the maintainer left it, and a merge may reuse its label.
    if pull and pull.is_open and (labels := pull.labels & seen.settings.sweep.labels):
        return RemoveLabel(say("step.stop-sweeps"), min(labels))
    return None


def stop_runs(bump: Bump, seen: Snapshot, runs: Sequence[Run]) -> Action | None:
    """Return None once the runs have ended, no other can appear, and their hours are counted."""
    if action := cancel_runs(bump, seen, runs):
        return action
    if seen.now < all_listed_at(bump):
        return wait(bump, Awaits.CANCELLATION, say("wait.jobs-end"), seen.now, all_listed_at(bump))
    if seen.run and (spent := node_hours(bump, seen)) != bump.current.node_hours:
        return Note(say("step.count-hours"), bump.with_current(node_hours=spent))
    return None


def cancel_runs(bump: Bump, seen: Snapshot, runs: Sequence[Run]) -> Action | None:
    going = [run.id for run in runs if not run.completed and run.id not in bump.abandoned]
    asked = [run for run in going if run in bump.cancelled]
    if asked and seen.now >= waiting_since(bump, Awaits.CANCELLATION, seen.now) + CANCEL_LIMIT:
        reason = say("step.cannot-cancel", run=asked[0])
        given_up = bump.but(abandoned=(*bump.abandoned, asked[0]), caveats=(*bump.caveats, reason))
        return Note(reason, given_up)
    for run in going:
        if run not in asked or seen.now >= bump.cancelled[run] + CANCEL_PATIENCE:
            return Cancel(say("step.cancel", run=run), run)
    ends = [bump.cancelled[run] + CANCEL_PATIENCE for run in going]
    if seen.run and seen.run in runs and seen.run.completed and not seen.run_ended:
        ends.append(seen.run.updated_at + JOBS_SETTLE)
    if until := max(ends, default=None):
        return wait(bump, Awaits.CANCELLATION, say("wait.jobs-end"), seen.now, until)
    return None


def return_to_draft(bump: Bump, seen: Snapshot) -> Action | None:
    if not seen.pull or seen.pull.draft or bump.steering.adopted:
        return None
    return MarkDraft(say("step.not-ready"))
