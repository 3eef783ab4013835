"""Checks from services other than Actions, where a pull request's checks are the sweep."""

from klaud.bot.actions import Action, Advance, Note, end, wait, wait_at_most
from klaud.bot.policy.cleanup import LISTING_DELAY, all_listed_at
from klaud.config.settings import Settings
from klaud.evidence.snapshot import Snapshot, trigger_of
from klaud.messages import say
from klaud.recipes.jobnames import kind_of
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome


def needs_results(settings: Settings) -> bool:
    """A repository with ordinary checks need not upload results, unless its config says it does."""
    return settings.sweep.trigger != "checks" or "results" in settings.model_fields_set


def note_runs(bump: Bump, seen: Snapshot) -> Action | None:
    """Remember each run, so that a red one still counts when a listing leaves it out."""
    listed = bump.current.listed
    new = [run.id for run in seen.runs if run.id not in listed and run.head == bump.current.head]
    if not new or trigger_of(bump.current, seen.settings) != "checks":
        return None
    return Note(say("step.listed", count=len(new)), bump.with_current(listed=(*listed, *new)))


def from_outside(bump: Bump, seen: Snapshot) -> Action | None:
    """Return None once no further check can appear, and those from outside have passed."""
    if trigger_of(bump.current, seen.settings) != "checks":
        return None
    for check in seen.checks:
        if check.completed and check.conclusion not in ("success", "neutral", "skipped"):
            cause = say("end.check-failed", name=check.name, url=check.url)
            return end(bump.with_attempt(state="failed"), Outcome.INCONCLUSIVE, cause, seen.now)
    for name in (check.name for check in seen.checks if not check.completed):
        limit = seen.settings.waits.run
        waiting = wait_at_most(bump, Awaits.RUN, say("wait.check", name=name), seen.now, limit)
        return waiting or end(
            bump, Outcome.INFRA_FAILED, say("end.check-late", name=name), seen.now
        )
    # One check's end often starts the next.
    due = max([all_listed_at(bump), *(run.updated_at + LISTING_DELAY for run in seen.runs)])
    return (
        wait(bump, Awaits.GITHUB, say("wait.more-checks"), seen.now, due)
        if seen.now < due
        else None
    )


def without_run(bump: Bump, seen: Snapshot) -> Action | None:
    """Judge a pull request whose only telling checks come from outside."""
    telling = [check for check in seen.checks if kind_of(check.name, seen.settings.jobs).uses_gpus]
    if seen.run or needs_results(seen.settings):
        return None
    if all(check.conclusion in ("neutral", "skipped") for check in telling):
        return None
    passed = Advance(say("step.checks-passed"), bump.with_attempt(state="passed"))
    return from_outside(bump, seen) or passed
