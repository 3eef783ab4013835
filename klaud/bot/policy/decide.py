"""The next step for one bump, as a pure function of its record, a snapshot and the config."""

from klaud.bot.policy.cleanup import all_listed_at, clean_up, stand_down, stop_runs
from klaud.bot.policy.judge import judge
from klaud.bot.policy.labels import (
    label_removed,
    respect_choice,
    show_status,
    sweep_label,
    sweep_labels,
)
from klaud.bot.policy.snapshot import Snapshot, by_label
from klaud.bot.policy.steps import Step, Verb, end, note, notice, wait, wait_at_most
from klaud.config.settings import Settings
from klaud.github.pulls import PullRequest
from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Outcome, Stage

GATES = {
    Stage.PINNED: Verb.PIN_IMAGE,
    Stage.PREFLIGHT: Verb.PREFLIGHT,
    Stage.CHECKED: Verb.CHECK_EDITS,
    Stage.BASELINE: Verb.FREEZE_BASELINE,
    Stage.CAPACITY: Verb.CHECK_CAPACITY,
}


def decide(candidate: Bump, seen: Snapshot, settings: Settings) -> Step:
    step = _overtaken(candidate, seen, settings) or _next(candidate, seen, settings)
    # The status label changes only where a bump stops, and just before a sweep label goes on.
    if step.verb in (Verb.WAIT, Verb.FINISH, Verb.ADD_LABEL):
        return show_status(candidate, seen, settings) or step
    return step


def _next(candidate: Bump, seen: Snapshot, settings: Settings) -> Step:
    steering, pull = candidate.steering, seen.pull
    if candidate.ending and candidate.outcome not in AWAITS_MAINTAINER:
        return clean_up(candidate, candidate.ending, seen, settings)
    for key, text in steering.notices.items():
        if key not in candidate.posts:
            return Step(Verb.NOTIFY, text, subject=key)
    if steering.halt:
        return _halted(candidate, seen, settings)
    if candidate.stage == Stage.SELECTED:
        return note(candidate.advanced(seen.now), say("step.selected", image=candidate.target))
    if steering.adopted and (step := _adopted(candidate, seen, settings)):
        return step
    if candidate.stage in GATES:
        return Step(GATES[candidate.stage], say(f"stage.{candidate.stage}"))
    if step := _branch(candidate):
        return step
    if not pull:
        return Step(Verb.OPEN_PULL, say("step.gates-passed"))
    if candidate.ending:
        return _rest(candidate, seen, pull, settings)
    if candidate.stage == Stage.CHANGELOG:
        return Step(Verb.ADD_CHANGELOG, say("step.smoke-passed"))
    if candidate.stage in (Stage.VERIFIED, Stage.READY):
        return _conclude(candidate, seen, pull, settings)
    if step := respect_choice(candidate, seen, settings):
        return step
    if candidate.attempt.state == "failed":
        stop = stand_down(candidate, seen, settings) or _to_draft(candidate, pull)
        return stop or Step(Verb.REPAIR, say("step.code-failure"))
    if not candidate.attempt.launched_at:
        return _launch(candidate, seen, pull, settings)
    if not seen.run:
        return _await_start(candidate, seen, pull, settings)
    return judge(candidate, seen, seen.run, settings)


def _overtaken(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    """What people did comes before anything that klaud had in mind."""
    pull, outcome, labels = seen.pull, candidate.outcome, settings.labels
    adopted = candidate.steering.adopted
    if outcome in (Outcome.HANDED_OFF, Outcome.MERGED):
        return None
    if pull and labels.handoff in pull.labels:
        cause = say("end.handoff-label", label=labels.handoff)
        return end(candidate, Outcome.HANDED_OFF, cause, seen.now)
    pushed = say("end.pushed", commit=pull.head[:8]) if pull else None
    if pull and pushed and pull.head not in candidate.commits and not adopted:
        return end(candidate, Outcome.HANDED_OFF, pushed, seen.now)
    if pull and pull.merged:
        return end(candidate, Outcome.MERGED, say("end.merged"), seen.now)
    if outcome and outcome not in AWAITS_MAINTAINER:
        return None
    if pull and not pull.is_open:
        return end(candidate, Outcome.CLOSED, say("end.closed"), seen.now)
    if pull and adopted and labels.adopt not in pull.labels:
        cause = say("end.withdrawn", label=labels.adopt)
        return end(candidate.steered(halt="withdrawn"), Outcome.HANDED_OFF, cause, seen.now)
    if pull and pushed and pull.head not in candidate.commits:
        # An author's new head gets a record of its own.
        return end(candidate, Outcome.SUPERSEDED, pushed, seen.now)
    if seen.pin_moved:
        return end(candidate, Outcome.SUPERSEDED, say("end.superseded"), seen.now)
    return None


def _halted(candidate: Bump, seen: Snapshot, settings: Settings) -> Step:
    """The sweep label stays on through a `stop`, so that `resume` reruns only what is missing."""
    if candidate.steering.halt == "label":
        if sweep_labels(seen, settings):
            return note(candidate.steered(halt=None).but(wait=None), say("step.label-present"))
        reason = say("wait.label-removed", label=sweep_label(candidate, settings))
        return wait(candidate, reason, seen.now, None)
    if not candidate.steering.idle:
        idle = note(candidate.steered(idle=True), say("wait.stopped"))
        return stop_runs(candidate, seen, seen.runs, settings) or idle
    return wait(candidate, say("wait.stopped"), seen.now, None)


def _adopted(candidate: Bump, seen: Snapshot, settings: Settings) -> Step | None:
    """Where someone else's pull request takes another path than klaud's own."""
    stage, now, sweeping = candidate.stage, seen.now, sweep_labels(seen, settings)
    if stage in (Stage.PREFLIGHT, Stage.CHECKED):
        return note(candidate.advanced(now), say("step.authors-edits"))
    if stage in (Stage.CAPACITY, Stage.OPENED) and sweeping:
        following = candidate.entering(Stage.SWEEP, now).attempting(Attempt(purpose=Purpose.SWEEP))
        return note(following.steered(label=min(sweeping)), say("step.label-present"))
    if stage == Stage.OPENED:
        smoking = candidate.advanced(now, pr=str(candidate.pr)).attempting(
            Attempt(purpose=Purpose.SMOKE)
        )
        return note(smoking, say("step.adopted"))
    changelog = settings.changelog
    has_entry = changelog and any(path.endswith(changelog.file) for path in candidate.files)
    if stage == Stage.CHANGELOG and has_entry:
        sweep = candidate.advanced(now).attempting(Attempt(purpose=Purpose.SWEEP))
        return note(sweep, say("step.smoke-passed"))
    if candidate.derived < len(candidate.edits) and not candidate.steering.may_push:
        repair = candidate.attempt.repair
        why = (
            say("wait.push-repair", repair=repair.reason) if repair else say("wait.push-changelog")
        )
        return _ask_author(candidate, why, seen)
    return None


def _ask_author(candidate: Bump, reason: Message, seen: Snapshot) -> Step:
    key = f"{reason.key.removeprefix('wait.')}-{len(candidate.attempts)}"
    return notice(candidate, key, reason) or wait(candidate, reason, seen.now, None)


def _branch(candidate: Bump) -> Step | None:
    """Brings the branch up to the record's edits."""
    if candidate.head != candidate.pushed:
        return Step(Verb.PUSH, say("step.push", commit=(candidate.head or "")[:8]))
    if candidate.derived < len(candidate.edits):
        return Step(Verb.DERIVE, say("step.new-edits"))
    return None


def _launch(candidate: Bump, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    reason, steering = say(f"step.start-{candidate.attempt.phase}"), candidate.steering
    on = sweep_labels(seen, settings)
    if steering.relabel:
        if on:
            return Step(Verb.REMOVE_LABEL, say("step.asked"), subject=min(on))
        return note(candidate.steered(relabel=False), say("step.asked"))
    # With a sweep label on, a push would cancel the sweep that a maintainer started.
    if steering.rebase and not on:
        return Step(Verb.DERIVE, say("step.asked"))
    if not by_label(candidate.attempt, settings):
        return Step(Verb.DISPATCH, reason)
    if pull.head != candidate.head:
        then = Outcome.HANDED_OFF, say("end.pushed", commit=pull.head[:8])
        return wait_at_most(candidate, say("wait.head"), seen.now, settings.waits.start, then)
    # A conflict does not stop a sweep that is under way.
    if pull.mergeable is False and not (on and seen.runs and steering.adopted):
        return _resolve_conflict(candidate, seen, settings)
    if pull.draft and settings.sweep.drafts == "skipped":
        if steering.adopted:
            return _ask_author(candidate, say("wait.their-draft"), seen)
        return Step(Verb.MARK_READY, say("step.no-draft-sweeps"), may_launch=True)
    if on:
        # A maintainer asked first, and two sweep labels at once fail.
        launched = candidate.with_attempt(launched_at=seen.now, head=candidate.head)
        chosen = steering.restarted().but(label=steering.label or min(on))
        return note(launched.but(steering=chosen, wait=None), say("step.label-present"))
    return Step(Verb.ADD_LABEL, reason)


def _resolve_conflict(candidate: Bump, seen: Snapshot, settings: Settings) -> Step:
    if candidate.steering.adopted:
        return _ask_author(candidate, say("wait.their-conflict"), seen)
    return Step(Verb.DERIVE, say("step.conflict"), may_launch=bool(sweep_labels(seen, settings)))


def _await_start(candidate: Bump, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    """No run is listed, so none is running that a new commit could cancel."""
    cause = say("end.no-dispatched-run")
    if by_label(candidate.attempt, settings):
        cause = say("end.no-labelled-run")
        if step := label_removed(candidate, seen, settings):
            return step
        conflicts = pull.mergeable is False and pull.head == candidate.head
        if conflicts and seen.now >= all_listed_at(candidate):
            return _resolve_conflict(candidate, seen, settings)
    then = Outcome.BLOCKED, cause
    return wait_at_most(candidate, say("wait.start"), seen.now, settings.waits.start, then)


def _conclude(candidate: Bump, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    comparison, steering = candidate.attempt.comparison, candidate.steering
    if comparison and comparison.regressions and not steering.accepted_by:
        cause = say("end.regressed", worst=comparison.regressions[0])
        return _to_draft(candidate, pull) or end(candidate, Outcome.REGRESSED, cause, seen.now)
    commit = candidate.attempt.head or ""
    if candidate.stage == Stage.VERIFIED:
        return note(candidate.advanced(seen.now, commit=commit), say("step.verified"))
    if pull.draft and not steering.adopted:
        # Where drafts are skipped, marking ready with the label on would sweep again.
        if settings.sweep.drafts == "skipped" and (on := sweep_labels(seen, settings)):
            return Step(Verb.REMOVE_LABEL, say("step.stop-sweeps"), subject=min(on))
        return Step(Verb.MARK_READY, say("step.verified"))
    points, commit = len(candidate.family.points), commit[:8]
    cause = say("end.validated", points=points, commit=commit)
    if steering.accepted_by:
        cause = say("end.accepted", points=points, commit=commit, login=steering.accepted_by)
    return end(candidate, Outcome.VALIDATED, cause, seen.now)


def _to_draft(candidate: Bump, pull: PullRequest) -> Step | None:
    if pull.draft or candidate.steering.adopted:
        return None
    return Step(Verb.MARK_DRAFT, say("step.not-ready"))


def _rest(candidate: Bump, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    """Keeps a validated pull request mergeable, without starting or cancelling a sweep."""
    if candidate.ending and not candidate.ending.cleaned:
        return note(candidate.with_ending(announced=True, cleaned=True), say("step.report"))
    conflicts = pull.mergeable is False and pull.head == candidate.head
    due = candidate.steering.rebase or (candidate.outcome == Outcome.VALIDATED and conflicts)
    if due and not candidate.steering.adopted and all(run.completed for run in seen.runs):
        reason = say("step.conflict" if conflicts else "step.asked")
        if (on := sweep_labels(seen, settings)) and not settings.sweep.skip_marker:
            return Step(Verb.REMOVE_LABEL, reason, subject=min(on))
        return Step(Verb.DERIVE, reason)
    return wait(candidate, say("wait.maintainer"), seen.now, None)
