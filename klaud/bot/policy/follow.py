"""Starts a run of any purpose, and follows it until it has something to say."""

from collections.abc import Sequence

from klaud.bot.actions import (
    Action,
    AddSweepLabel,
    Derive,
    Dispatch,
    MarkReady,
    Note,
    RemoveLabel,
    Rerun,
    end,
    wait,
    wait_at_most,
)
from klaud.bot.policy.cleanup import all_listed_at
from klaud.bot.policy.experiments import give_up
from klaud.bot.policy.labels import label_removed, sweep_labels
from klaud.bot.policy.stall import count_stalls, watch_stalls
from klaud.evidence.snapshot import Snapshot, is_their_sweep, trigger_of, uses_gpus
from klaud.github.actions import Run
from klaud.github.pulls import PullRequest
from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose, RunRef
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome

NO_RUN = {"dispatch": "end.no-dispatched-run", "label": "end.no-labelled-run"}


def start(bump: Bump, seen: Snapshot, pull: PullRequest) -> Action | None:
    """Launch the current attempt and find its run. Return None once klaud follows that run."""
    attempt, run = bump.current, seen.run
    if not attempt.launched_at:
        return _launch(bump, seen, pull)
    if not run:
        return _await_start(bump, seen, pull)
    if attempt.run and attempt.run.id == run.id and run.attempt < attempt.run.attempt:
        cause = say("end.no-rerun", run=run.id)
        return await_github(bump, seen) or end(bump, Outcome.INFRA_FAILED, cause, seen.now)
    if attempt.run != (ref := RunRef(id=run.id, attempt=run.attempt, url=run.url)):
        return Note(say("step.follow", run=run.id), bump.following(ref))
    return None


def await_github(bump: Bump, seen: Snapshot) -> Action | None:
    return wait_at_most(bump, Awaits.GITHUB, say("wait.start"), seen.now, seen.settings.waits.start)


def _launch(bump: Bump, seen: Snapshot, pull: PullRequest) -> Action:
    steering, on, attempt = bump.steering, sweep_labels(seen), bump.current
    if steering.relabel and on:
        return RemoveLabel(say("step.asked"), min(on))
    if steering.relabel:
        return Note(say("step.asked"), bump.steered(relabel=False))
    trigger = trigger_of(attempt, seen.settings)
    # Checks run once for each commit, so another sweep needs another commit.
    swept = any(one.purpose == Purpose.SWEEP and one.head == bump.head for one in bump.attempts)
    again = trigger == "checks" and swept and not steering.adopted
    # With a sweep label on, a push would cancel the sweep that a maintainer started.
    if again or (steering.rebase and not on and not bump.experimenting):
        return Derive(say("step.asked"), needs_room=trigger == "checks")
    if trigger == "dispatch":
        return Dispatch(say(f"step.start-{attempt.purpose}", image=attempt.image), needs_room=True)
    if pull.head != bump.head:
        limit, cause = seen.settings.waits.start, say("end.pushed", commit=pull.head[:8])
        waiting = wait_at_most(bump, Awaits.GITHUB, say("wait.head"), seen.now, limit)
        return waiting or end(bump, Outcome.HANDED_OFF, cause, seen.now)
    return _launch_on_pull(bump, seen, pull)


def _launch_on_pull(bump: Bump, seen: Snapshot, pull: PullRequest) -> Action:
    sweep, on = seen.settings.sweep, sweep_labels(seen)
    # A conflict does not stop a sweep that someone has started on their own pull request.
    if pull.mergeable is False and not (seen.runs and is_their_sweep(bump, seen.settings)):
        return Derive(say("step.conflict"), conflict=True, needs_room=bool(on))
    if pull.draft and sweep.drafts == "skipped":
        return MarkReady(say("step.no-draft-sweeps"), needs_room=True)
    if sweep.trigger == "label" and not on:
        return AddSweepLabel(say("step.start-sweep"), needs_room=True)
    # The checks start by themselves. So has the sweep if a maintainer added its label first.
    launched = bump.with_attempt(launched_at=seen.now, head=bump.head).but(wait=None)
    steering = bump.steering.restarted().but(label=bump.steering.label or min(on, default=None))
    if sweep.trigger == "checks":
        return Note(
            say("step.start-checks"), launched.but(steering=steering, triggered_at=seen.now)
        )
    return Note(say("step.label-present"), launched.but(steering=steering))


def _await_start(bump: Bump, seen: Snapshot, pull: PullRequest) -> Action:
    """Wait for the run to be listed. None is running that a new commit could cancel."""
    trigger = trigger_of(bump.current, seen.settings)
    if action := label_removed(bump, seen):
        return action
    conflicts = trigger != "dispatch" and pull.mergeable is False and pull.head == bump.head
    if conflicts and seen.now >= all_listed_at(bump):
        return Derive(say("step.conflict"), conflict=True, needs_room=True)
    cause = say(NO_RUN.get(trigger, "end.no-checks"))
    # Runs that finished with no GPU job show that the trigger works and the names are misread.
    if names := ", ".join(sorted({job.name for job in seen.all_jobs})[:8]):
        cause = say("end.no-gpu-job", pattern=seen.settings.jobs.benchmark, names=names)
    return await_github(bump, seen) or end(bump, Outcome.BLOCKED, cause, seen.now)


def stopped_by_someone(bump: Bump, seen: Snapshot, run: Run) -> Action | None:
    """Deal with a run that klaud or a person has cut short."""
    steering, cut_short = bump.steering, seen.run_ended and run.conclusion != "success"
    if cut_short and (action := count_stalls(bump) or label_removed(bump, seen)):
        return action
    if bump.current.triage.cancelled_by == "person" and not (steering.resumed or steering.stalled):
        cause = say("end.cancelled", run=run.id)
        if bump.experimenting:
            return give_up(bump, cause)
        return end(bump, Outcome.HANDED_OFF, cause, seen.now)
    return None


def see_through(bump: Bump, seen: Snapshot, run: Run) -> Action | None:
    """Wait for the run to end, and rerun what never had its chance. None if it has a result."""
    attempt, steering, failures = bump.current, bump.steering, bump.current.triage.failures
    if not seen.run_ended:
        return watch_stalls(bump, seen, run) or _await_end(bump, seen, run)
    if run.conclusion == "success":
        return None
    if steering.retry or steering.resumed:
        if steering.rebase and not bump.experimenting:
            return Note(say("step.asked"), _afresh(bump, seen))
        return Rerun(say("step.asked"), "retry" if failures else "resume", needs_room=True)
    if failures:
        return _queue_again(bump, seen, run) if all(f.no_capacity for f in failures) else None
    if attempt.triage.cancelled_by == "preemption":
        return _resume(bump, seen, run)
    cause = say("end.no-jobs", run=run.id, conclusion=str(run.conclusion))
    return await_github(bump, seen) or end(bump, Outcome.BLOCKED, cause, seen.now)


def _afresh(bump: Bump, seen: Snapshot) -> Bump:
    """Begin a new attempt: a rerun would test the old head, without what the rebase brings."""
    attempt = bump.attempt
    again = Attempt(purpose=attempt.purpose, failed_points=attempt.failed_points)
    stopped = bump.with_attempt(state="stopped").attempting(again)
    return stopped.steered(relabel=trigger_of(attempt, seen.settings) == "label").but(wait=None)


def _await_end(bump: Bump, seen: Snapshot, run: Run) -> Action:
    settings, now, waits = seen.settings, seen.now, seen.settings.waits
    building = settings.build if bump.current.purpose == Purpose.BUILD else None
    statuses = {job.status for job in seen.jobs if uses_gpus(job, settings)}
    too_long = end(bump, Outcome.INFRA_FAILED, say("end.run-too-long", run=run.id), now)
    if run.id in bump.abandoned:
        return too_long
    if "queued" in statuses and "in_progress" not in statuses and not building:
        reason, cause = say("wait.runner", run=run.id), say("end.no-runner", run=run.id)
        waiting = wait_at_most(bump, Awaits.RUNNER, reason, now, waits.capacity)
        return waiting or end(bump, Outcome.NO_CAPACITY, cause, now)
    limit = building.timeout if building else waits.run
    return wait_at_most(bump, Awaits.RUN, say("wait.run", run=run.id), now, limit) or too_long


def _queue_again(bump: Bump, seen: Snapshot, run: Run) -> Action:
    """Rerun the jobs that GitHub dropped after a day in the queue, until the wait is over."""
    attempt = bump.current
    starts = [attempt.launched_at, *(r.at for r in attempt.reruns if r.kind != "resume")]
    if seen.now >= max(filter(None, starts)) + seen.settings.waits.capacity:
        return end(bump, Outcome.NO_CAPACITY, say("end.no-runner", run=run.id), seen.now)
    return Rerun(say("step.queue-again", run=run.id), "resume", needs_room=True)


def _resume(bump: Bump, seen: Snapshot, run: Run) -> Action:
    count = bump.current.preemptions
    if count >= seen.settings.budgets.preemptions:
        return end(bump, Outcome.NO_CAPACITY, say("end.preempted", count=count), seen.now)
    due = run.updated_at + seen.settings.waits.preemption
    if seen.now < due:
        return wait(bump, Awaits.RERUN, say("wait.preempted", run=run.id), seen.now, due)
    return Rerun(say("step.resume", run=run.id), "resume", needs_room=True)


def await_uploads(bump: Bump, seen: Snapshot, run: Run, gaps: Sequence[Message]) -> Action | None:
    """Artifacts can be listed late, so they are read once more before a green run is doubted."""
    due = run.updated_at + seen.settings.waits.start
    if gaps and seen.now < due:
        return wait(bump, Awaits.RESULTS, say("wait.results", gap=gaps[0]), seen.now, due)
    if gaps and bump.wait and bump.wait.awaits == Awaits.RESULTS:
        return Note(say("step.examine", run=run.id), bump.with_current(examined="").but(wait=None))
    return None


def retry(bump: Bump, seen: Snapshot, run: Run, rerun: Rerun) -> Action:
    """Rerun after a pause that doubles with each rerun of the same kind."""
    due = run.updated_at + seen.settings.waits.retry * 2 ** bump.current.count(rerun.kind)
    if seen.now < due:
        return wait(bump, Awaits.RERUN, say("wait.retry", run=run.id), seen.now, due)
    return rerun
