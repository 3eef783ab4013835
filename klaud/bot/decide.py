"""The next step for one bump, as a pure function of its record, a snapshot and the config."""

from klaud.bot.cleanup import all_listed_at, clean_up, stand_down
from klaud.bot.judge import judge
from klaud.bot.snapshot import Snapshot, by_label
from klaud.bot.steps import Step, Verb, end, note, wait, wait_at_most
from klaud.config.settings import Settings
from klaud.github.pulls import PullRequest
from klaud.messages import say
from klaud.records.candidate import Candidate
from klaud.records.stages import AWAITS_MAINTAINER, Outcome, Stage

GATES = {
    Stage.PINNED: Verb.PIN_IMAGE,
    Stage.PREFLIGHT: Verb.PREFLIGHT,
    Stage.CHECKED: Verb.CHECK_EDITS,
    Stage.BASELINE: Verb.FREEZE_BASELINE,
    Stage.CAPACITY: Verb.CHECK_CAPACITY,
}


def decide(candidate: Candidate, seen: Snapshot, settings: Settings) -> Step:
    if step := _overtaken(candidate, seen, settings):
        return step
    if candidate.ending and candidate.outcome not in AWAITS_MAINTAINER:
        return clean_up(candidate, candidate.ending, seen, settings)
    if candidate.stage == Stage.SELECTED:
        return note(candidate.advanced(seen.now), say("step.selected", image=candidate.target))
    if candidate.stage in GATES:
        return Step(GATES[candidate.stage], say(f"stage.{candidate.stage}"))
    if step := _branch(candidate):
        return step
    if not seen.pull:
        return Step(Verb.OPEN_PULL, say("step.gates-passed"))
    if candidate.ending:
        return _rest(candidate, seen, seen.pull, settings)
    if candidate.stage == Stage.CHANGELOG:
        return Step(Verb.ADD_CHANGELOG, say("step.smoke-passed"))
    if candidate.stage in (Stage.VERIFIED, Stage.READY):
        return _conclude(candidate, seen, seen.pull)
    if candidate.attempt.state == "failed":
        stop = stand_down(candidate, seen, settings) or _to_draft(seen.pull)
        return stop or Step(Verb.REPAIR, say("step.code-failure"))
    if not candidate.attempt.launched_at:
        return _launch(candidate, seen, seen.pull, settings)
    if not seen.run:
        return _await_start(candidate, seen, seen.pull, settings)
    return judge(candidate, seen, seen.run, settings)


def _overtaken(candidate: Candidate, seen: Snapshot, settings: Settings) -> Step | None:
    """What people did comes before anything that klaud had in mind."""
    pull, outcome = seen.pull, candidate.outcome
    if outcome in (Outcome.HANDED_OFF, Outcome.MERGED):
        return None
    if pull and settings.labels.handoff in pull.labels:
        cause = say("end.handoff-label", label=settings.labels.handoff)
        return end(candidate, Outcome.HANDED_OFF, cause, seen.now)
    if pull and pull.head not in candidate.commits:
        return end(candidate, Outcome.HANDED_OFF, say("end.pushed", commit=pull.head[:8]), seen.now)
    if pull and pull.merged:
        return end(candidate, Outcome.MERGED, say("end.merged"), seen.now)
    if outcome and outcome not in AWAITS_MAINTAINER:
        return None
    if pull and not pull.is_open:
        return end(candidate, Outcome.CLOSED, say("end.closed"), seen.now)
    if seen.pin_moved:
        return end(candidate, Outcome.SUPERSEDED, say("end.superseded"), seen.now)
    return None


def _branch(candidate: Candidate) -> Step | None:
    """Brings the branch up to the record's edits."""
    if candidate.head != candidate.pushed:
        return Step(Verb.PUSH, say("step.push", commit=(candidate.head or "")[:8]))
    if candidate.derived < len(candidate.edits):
        return Step(Verb.DERIVE, say("step.new-edits"))
    return None


def _launch(candidate: Candidate, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    reason = say(f"step.start-{candidate.attempt.phase}")
    if not by_label(candidate.attempt, settings):
        return Step(Verb.DISPATCH, reason)
    if pull.head != candidate.head:
        then = Outcome.HANDED_OFF, say("end.pushed", commit=pull.head[:8])
        return wait_at_most(candidate, say("wait.head"), seen.now, settings.waits.start, then)
    if pull.mergeable is False:
        return Step(Verb.DERIVE, say("step.conflict"))
    if pull.draft and settings.sweep.drafts == "skipped":
        return Step(Verb.MARK_READY, say("step.no-draft-sweeps"))
    if pull.labels & settings.sweep.labels:
        # A maintainer asked first, and two sweep labels at once fail.
        launched = candidate.with_attempt(launched_at=seen.now, head=candidate.head)
        return note(launched, say("step.label-present"))
    return Step(Verb.ADD_LABEL, reason)


def _await_start(
    candidate: Candidate, seen: Snapshot, pull: PullRequest, settings: Settings
) -> Step:
    """No run is listed, so none is running that a new commit could cancel."""
    cause = say("end.no-dispatched-run")
    if by_label(candidate.attempt, settings):
        cause = say("end.no-labelled-run")
        conflicts = pull.mergeable is False and pull.head == candidate.head
        if conflicts and seen.now >= all_listed_at(candidate):
            return Step(Verb.DERIVE, say("step.conflict"))
    then = Outcome.BLOCKED, cause
    return wait_at_most(candidate, say("wait.start"), seen.now, settings.waits.start, then)


def _conclude(candidate: Candidate, seen: Snapshot, pull: PullRequest) -> Step:
    comparison = candidate.attempt.comparison
    if comparison and comparison.regressions:
        cause = say("end.regressed", worst=comparison.regressions[0])
        return _to_draft(pull) or end(candidate, Outcome.REGRESSED, cause, seen.now)
    commit = candidate.attempt.head or ""
    if candidate.stage == Stage.VERIFIED:
        return note(candidate.advanced(seen.now, commit=commit), say("step.verified"))
    if pull.draft:
        return Step(Verb.MARK_READY, say("step.verified"))
    cause = say("end.validated", points=len(candidate.family.points), commit=commit[:8])
    return end(candidate, Outcome.VALIDATED, cause, seen.now)


def _to_draft(pull: PullRequest) -> Step | None:
    return None if pull.draft else Step(Verb.MARK_DRAFT, say("step.not-ready"))


def _rest(candidate: Candidate, seen: Snapshot, pull: PullRequest, settings: Settings) -> Step:
    """Keeps a validated pull request mergeable, without starting another sweep."""
    if candidate.ending and not candidate.ending.cleaned:
        return note(candidate.with_ending(announced=True, cleaned=True), say("step.report"))
    conflicts = pull.mergeable is False and pull.head == candidate.head
    if candidate.outcome == Outcome.VALIDATED and conflicts:
        labels = pull.labels & settings.sweep.labels
        if labels and not settings.sweep.skip_marker:
            return Step(Verb.REMOVE_LABEL, say("step.conflict"), subject=min(labels))
        return Step(Verb.DERIVE, say("step.conflict"))
    return wait(candidate, say("wait.maintainer"), seen.now, None)
