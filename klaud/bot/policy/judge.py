"""What a run's state means for its attempt: wait, pass, retry, repair or end."""

from datetime import datetime

from klaud.bot.policy.labels import label_removed
from klaud.bot.policy.snapshot import Snapshot, by_label, uses_gpus
from klaud.bot.policy.stall import blame_stall, watch_stalls
from klaud.bot.policy.steps import Step, Verb, end, note, wait, wait_at_most
from klaud.config.settings import Settings
from klaud.github.actions import Run
from klaud.messages import Message, say
from klaud.records.attempt import Attempt, RunRef
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.triage.failure import Failure

LOST_RESULTS = frozenset({"results.expired", "results.bad-file"})
"""The run made these, and it is no fault of the bump that they cannot be read."""


def judge(candidate: Bump, seen: Snapshot, run: Run, settings: Settings) -> Step:
    attempt, steering = candidate.attempt, candidate.steering
    if attempt.run and attempt.run.id == run.id and run.attempt < attempt.run.attempt:
        then = Outcome.INFRA_FAILED, say("end.no-rerun", run=run.id)
        return wait_at_most(candidate, say("wait.start"), seen.now, settings.waits.start, then)
    if attempt.run != (ref := RunRef(id=run.id, attempt=run.attempt, url=run.url)):
        return note(candidate.following(ref), say("step.follow", run=run.id))
    if attempt.examined != seen.run_state:
        return Step(Verb.EXAMINE, say("step.examine", run=run.id))
    cut_short = seen.run_ended and run.conclusion != "success"
    if cut_short and (step := blame_stall(candidate) or label_removed(candidate, seen, settings)):
        return step
    if attempt.triage.cancelled_by == "person" and not (steering.resumed or steering.stalled):
        return end(candidate, Outcome.HANDED_OFF, say("end.cancelled", run=run.id), seen.now)
    # The commit must change, so whatever still runs on it is wasted.
    if needs_repair(attempt):
        return note(candidate.with_attempt(state="failed"), say("step.code-failure"))
    if not seen.run_ended:
        stall = watch_stalls(candidate, seen, run, settings)
        return stall or _await_end(candidate, seen, run, settings)
    if cut_short and (steering.retry or steering.resumed):
        if steering.rebase:
            return note(_afresh(candidate, settings), say("step.asked"))
        return Step(Verb.RERUN, say("step.asked"), subject=run.id)
    if attempt.triage.failures:
        return _retry(candidate, seen, run, settings)
    if attempt.triage.cancelled_by == "preemption":
        return _resume(candidate, seen, run, settings)
    if not attempt.comparison:
        cause = say("end.no-jobs", run=run.id, conclusion=str(run.conclusion))
        return end(candidate, Outcome.BLOCKED, cause, seen.now)
    if attempt.comparison.gaps:
        return _await_results(candidate, seen, run, settings, attempt.comparison.gaps[0])
    passed = candidate.with_attempt(state="passed").advanced(seen.now)
    return note(passed, say("step.passed", run=run.id))


def needs_repair(attempt: Attempt) -> tuple[Failure, ...]:
    """The `code` failures, then unexplained ones that a rerun has already met."""
    failures = attempt.triage.failures
    before = {failure.signature for rerun in attempt.reruns for failure in rerun.failures}
    # With its server logs gone, any failure looks like any other.
    read = [f for f in failures if all(why.key != "triage.expired" for why in f.notes)]
    repeated = [f for f in read if f.verdict == "unknown" and f.signature in before]
    return (*(f for f in failures if f.verdict == "code"), *repeated)


def summary(failure: Failure) -> Message:
    quote = failure.evidence[0].text[:200] if failure.evidence else failure.job
    return say("end.failure", category=failure.category, quote=quote)


def without_remedy(candidate: Bump, now: datetime) -> Bump:
    """Only `code` evidence that the old image does not share may call an image incompatible."""
    failures = needs_repair(candidate.attempt)
    failures = tuple(sorted(failures, key=lambda failure: bool(failure.already_failing)))
    first = failures[0]
    blamed = first.verdict == "code" and not first.already_failing
    outcome = Outcome.INCOMPATIBLE if blamed else Outcome.INCONCLUSIVE
    key = "end.already-failing" if first.already_failing else f"end.{outcome}"
    cause = say(key, failure=summary(first))
    return candidate.ended(outcome, cause, now, failures)


def out_of_repairs(candidate: Bump, now: datetime) -> Bump:
    failures = needs_repair(candidate.attempt)
    cause = say("end.repairs-exhausted", repairs=candidate.repairs, failure=summary(failures[0]))
    return candidate.ended(Outcome.REPAIRS_EXHAUSTED, cause, now, failures)


def _afresh(candidate: Bump, settings: Settings) -> Bump:
    """A rerun would test the old head, without whatever the rebase was asked for."""
    attempt = candidate.attempt
    again = Attempt(purpose=attempt.purpose, failed_points=attempt.failed_points)
    stopped = candidate.with_attempt(state="stopped").attempting(again)
    return stopped.steered(relabel=by_label(attempt, settings)).but(wait=None)


def _await_end(candidate: Bump, seen: Snapshot, run: Run, settings: Settings) -> Step:
    jobs = [job for job in seen.jobs if uses_gpus(job, settings)]
    statuses = {job.status for job in jobs}
    if "queued" in statuses and "in_progress" not in statuses:
        then = Outcome.NO_CAPACITY, say("end.no-runner", run=run.id)
        reason = say("wait.runner", run=run.id)
        return wait_at_most(candidate, reason, seen.now, settings.waits.capacity, then)
    then = Outcome.INFRA_FAILED, say("end.run-too-long", run=run.id)
    return wait_at_most(candidate, say("wait.run", run=run.id), seen.now, settings.waits.run, then)


def _retry(candidate: Bump, seen: Snapshot, run: Run, settings: Settings) -> Step:
    attempt, failures = candidate.attempt, candidate.attempt.triage.failures
    if lasting := tuple(failure for failure in failures if not failure.retry):
        cause = say("end.blocked", failure=summary(lasting[0]))
        return end(candidate, Outcome.BLOCKED, cause, seen.now, lasting)
    if attempt.retries >= settings.budgets.retries:
        # No verdict on the image: an unexplained failure seen once may be infrastructure too.
        cause = say("end.infra-failed", retries=attempt.retries, failure=summary(failures[0]))
        return end(candidate, Outcome.INFRA_FAILED, cause, seen.now, failures)
    due = run.updated_at + settings.waits.retry * 2**attempt.retries
    if seen.now < due:
        return wait(candidate, say("wait.retry", run=run.id), seen.now, due)
    return Step(Verb.RERUN, say("step.retry", failure=summary(failures[0])), subject=run.id)


def _resume(candidate: Bump, seen: Snapshot, run: Run, settings: Settings) -> Step:
    count = candidate.attempt.preemptions
    if count >= settings.budgets.preemptions:
        return end(candidate, Outcome.NO_CAPACITY, say("end.preempted", count=count), seen.now)
    due = run.updated_at + settings.waits.preemption
    if seen.now < due:
        return wait(candidate, say("wait.preempted", run=run.id), seen.now, due)
    return Step(Verb.RERUN, say("step.resume", run=run.id), subject=run.id)


def _await_results(
    candidate: Bump, seen: Snapshot, run: Run, settings: Settings, gap: Message
) -> Step:
    """Artifacts can be listed late, so they are read once more before a green run is doubted."""
    due = run.updated_at + settings.waits.start
    if seen.now < due:
        return wait(candidate, say("wait.results", gap=gap), seen.now, due)
    if candidate.wait and candidate.wait.reason.key == "wait.results":
        again = candidate.with_attempt(examined="").but(wait=None)
        return note(again, say("step.examine", run=run.id))
    unproven, comparison = candidate.with_attempt(state="failed"), candidate.attempt.comparison
    for problem in comparison.footnotes if comparison else ():
        if problem.key in LOST_RESULTS:
            cause = say("end.results-lost", problem=problem)
            return end(unproven, Outcome.INFRA_FAILED, cause, seen.now)
    return end(unproven, Outcome.INCONCLUSIVE, say("end.unproven", gap=gap), seen.now)
