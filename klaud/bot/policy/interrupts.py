"""What comes before any stage: what people did, and changes on the default branch."""

from datetime import datetime

from klaud.bot.actions import Action, Comment, DeleteScratch, Note, end, queue_notice, wait
from klaud.bot.policy.cleanup import clean_up, return_to_draft, stop_runs, stop_work
from klaud.bot.policy.labels import sweep_label, sweep_labels
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Awaits, Outcome, Stage


def interrupt(bump: Bump, seen: Snapshot) -> Action | None:
    if action := _overtaken(bump, seen):
        return action
    if bump.ending and bump.outcome not in AWAITS_MAINTAINER:
        return clean_up(bump, bump.ending, seen)
    for key, text in bump.steering.notices.items():
        if key not in bump.posts:
            return Comment(text, key)
    for probe in bump.experiments:
        if probe.branch and probe.state != "open":
            return DeleteScratch(say("step.probe-over", branch=probe.branch), probe.branch)
    if bump.steering.halt:
        return _halted(bump, seen)
    if seen.family and is_redefined(bump, seen):
        stopping = stop_work(bump, seen) or return_to_draft(bump, seen)
        return stopping or _start_over(bump, seen, seen.family)
    return None


def is_redefined(bump: Bump, seen: Snapshot) -> bool:
    """Tell whether the default branch has changed the family since the bump was planned."""
    return bool(bump.definition and seen.definition and bump.definition != seen.definition)


def _overtaken(bump: Bump, seen: Snapshot) -> Action | None:
    pull, handoff, now = seen.pull, seen.settings.labels.handoff, seen.now
    if bump.outcome in (Outcome.HANDED_OFF, Outcome.MERGED):
        return None
    if pull and handoff in pull.labels:
        return end(bump, Outcome.HANDED_OFF, say("end.handoff-label", label=handoff), now)
    if pull and pull.head not in bump.commits and not bump.steering.adopted:
        return end(bump, Outcome.HANDED_OFF, say("end.pushed", commit=pull.head[:8]), now)
    if pull and pull.merged:
        return end(bump, Outcome.MERGED, say("end.merged"), now)
    if bump.outcome and bump.outcome not in AWAITS_MAINTAINER:
        return None
    if pull and not pull.is_open:
        return end(bump, Outcome.CLOSED, say("end.closed"), now, keeps_pull=True)
    return None if seen.family else end(bump, Outcome.SUPERSEDED, say("end.superseded"), now)


def _halted(bump: Bump, seen: Snapshot) -> Action:
    """Stop the runs. The sweep label stays on, so that `resume` reruns only what is missing."""
    if bump.steering.halt == "label":
        if sweep_labels(seen):
            return Note(say("step.label-present"), bump.steered(halt=None).but(wait=None))
        reason = say("wait.label-removed", label=sweep_label(bump, seen.settings))
        return wait(bump, Awaits.PERSON, reason, seen.now)
    if not bump.steering.idle:
        idle = Note(say("wait.stopped"), bump.steered(idle=True))
        return stop_runs(bump, seen, seen.runs) or idle
    return wait(bump, Awaits.PERSON, say("wait.stopped"), seen.now)


def _start_over(bump: Bump, seen: Snapshot, family: Family) -> Action:
    fresh, reason = (
        started_over(bump, family, seen.now),
        say("step.redefined", commit=seen.base[:8]),
    )
    key = f"redefined-{seen.base[:8]}"
    return (bump.pr and queue_notice(fresh, key, reason)) or Note(reason, fresh)


def started_over(bump: Bump, family: Family, now: datetime) -> Bump:
    """Go back to the first check, since nothing that has run proves the family as it is now."""
    while bump.attempts and bump.current.state == "open":
        bump = bump.with_current(state="stopped")
    return bump.entering(Stage.PINNED, now).but(
        family=family,
        definition=None,
        edits=(),
        derived=0,
        taught=(),
        bisection=None,
        postponed=None,
        ending=None,
        caveats=(),
        steering=bump.steering.restarted().but(accepted_by=None),
    )
