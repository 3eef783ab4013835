"""What a run's failures prove. An image is blamed only on evidence that repeated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from klaud.bot.actions import Action, Note, Rerun, end, wait
from klaud.bot.policy.experiments import begin_control, made, obstacle, over_budget
from klaud.bot.policy.follow import retry
from klaud.bot.policy.points import cheapest
from klaud.bot.policy.snapshot import Snapshot
from klaud.github.actions import Run
from klaud.messages import Message, say
from klaud.recipes.family import Point
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import CONFIRMING, Attempt, PassedJob, Purpose
from klaud.records.bump import Bump
from klaud.records.ledger import Hold
from klaud.records.stages import Awaits, Outcome
from klaud.report.causes import describe
from klaud.report.figures import moment
from klaud.triage.failure import UNREAD, Failure
from klaud.triage.jobs import point_of

MOST_CONFIRMS = 4
"""Reruns of one attempt to see whether a failure repeats. Each may meet another flake."""


@dataclass(frozen=True)
class Cluster:
    """What is known of the cluster since a failure first came."""

    passed: Sequence[PassedJob] = ()
    """The GPU jobs of other runs that began since then, and passed."""
    earlier: Hold | None = None
    """From an earlier pull request for the same image that failed in the same way."""


def occurrences(failure: Failure, bump: Bump, seen: Snapshot) -> list[Failure]:
    """Return this attempt's failures with the same cause, apart from those that a rerun cured."""
    attempt, rules = bump.attempt, seen.settings.triage
    # With its logs unread, any failure looks like any other.
    if failure.rule == UNREAD or (failure.bare and failure.notes):
        return [failure]
    jobs = (*seen.jobs, *seen.other_jobs)
    cured = {point_of(job.name, rules) for job in jobs if job.conclusion == "success"}
    earlier = [one for rerun in attempt.reruns for one in rerun.failures]
    found = [
        one for one in earlier if point_of(one.job, rules) not in cured - _point(failure, seen)
    ]
    return [
        other
        for other in {one.job_id: one for one in (*found, *attempt.triage.failures)}.values()
        if _is_alike(failure, other, seen)
    ]


def _is_alike(failure: Failure, other: Failure, seen: Snapshot) -> bool:
    """Tell whether both have one cause. A bare exit code matches only itself on the same point."""
    comparable = not failure.bare or _point(other, seen) == _point(failure, seen)
    return comparable and other.signature == failure.signature


def _point(failure: Failure, seen: Snapshot) -> set[str]:
    return {point_of(failure.job, seen.settings.triage)}


def has_repeated(failure: Failure, bump: Bump, seen: Snapshot) -> bool:
    """Tell whether the cause came on two runners, or in a job and its rerun."""
    now = {one.job_id for one in bump.attempt.triage.failures}
    same = occurrences(failure, bump, seen)
    return any(other.runner != failure.runner or other.job_id not in now for other in same)


def established(bump: Bump, seen: Snapshot) -> Action | None:
    """Mark the attempt failed as soon as no further run could clear the commit."""
    attempt = bump.attempt
    before = [a for a in bump.attempts[-2:-1] if a.image == attempt.image and attempt.repair]
    # A failure that a repair did not cure has been through all of this already.
    uncured = [failure for earlier in before for failure in earlier.to_repair]
    asked = bump.steering.control and not obstacle(bump, seen.settings, Purpose.CONTROL)
    firm = [f for f in attempt.triage.failures if _is_firm(f) and not _failed_alike(bump, [f])]
    sure = [
        failure
        for failure in attempt.triage.failures
        if failure.signature in attempt.explained
        or any(_is_alike(failure, other, seen) for other in uncured)
        or (failure in firm and not asked and has_repeated(failure, bump, seen))
    ]
    inherited = before[0].cleared_by if before else None
    return _failed(bump, seen, sure, inherited) if sure else None


def _is_firm(failure: Failure) -> bool:
    return failure.verdict == "code" and failure.confidence == "firm"


def in_doubt(bump: Bump, seen: Snapshot) -> list[Failure]:
    """Return the failures for which it matters whether the cluster worked meanwhile."""
    attempt, failures = bump.attempt, bump.attempt.triage.failures
    repeated = [failure for failure in failures if has_repeated(failure, bump, seen)]
    if doubtful := [failure for failure in repeated if failure.verdict != "infra"]:
        return doubtful
    if lasting := [failure for failure in failures if _is_lasting(failure)]:
        return lasting
    only_infra = all(failure.verdict == "infra" for failure in failures)
    return repeated if only_infra and attempt.retries >= seen.settings.budgets.retries else []


def _is_lasting(failure: Failure) -> bool:
    return failure.verdict == "infra" and not failure.retry


def span(failures: Sequence[Failure], bump: Bump, seen: Snapshot) -> tuple[datetime, datetime]:
    """Return when the first job with one of these causes began, and when the last one ended."""
    ids = {other.job_id for one in failures for other in occurrences(one, bump, seen)}
    jobs = [job for job in seen.all_jobs if job.id in ids]
    began = min((job.started_at for job in jobs if job.started_at), default=seen.now)
    return began, max((job.completed_at for job in jobs if job.completed_at), default=seen.now)


def after_failure(bump: Bump, seen: Snapshot, run: Run, cluster: Cluster) -> Action:
    """Decide what follows a run that has ended with failures that are not established."""
    attempt, failures = bump.attempt, bump.attempt.triage.failures
    if doubts := in_doubt(bump, seen):
        infra = doubts[0].verdict == "infra"
        conclude = _blame_infra if infra else _without_clearing
        return _clear(bump, seen, doubts, cluster) or conclude(bump, seen, run, doubts)
    if doubtful := [failure for failure in failures if failure.verdict != "infra"]:
        if not (why := _confirm_obstacle(bump, seen)):
            return retry(bump, seen, run, _confirm(doubtful))
        cause = say("end.unconfirmed", failure=describe(doubtful))
        return end(bump, Outcome.INFRA_FAILED, cause, seen.now, failures=failures, evidence=(why,))
    if attempt.retries >= seen.settings.budgets.retries:
        return _blame_infra(bump, seen, run, failures)
    reason = say("step.retry", failure=describe(failures))
    return retry(bump, seen, run, Rerun(reason, "retry", needs_room=True))


def _confirm(failures: Sequence[Failure]) -> Rerun:
    return Rerun(say("step.confirm", failure=describe(failures)), "confirm", needs_room=True)


def _confirm_obstacle(bump: Bump, seen: Snapshot) -> Message | None:
    if (count := bump.attempt.count(*CONFIRMING)) >= MOST_CONFIRMS:
        return say("evidence.confirms-spent", count=count)
    return over_budget(bump, seen.settings)


def _clear(bump: Bump, seen: Snapshot, doubts: list[Failure], cluster: Cluster) -> Action | None:
    """Try to show that the cluster worked between two of the failures."""
    if _failed_alike(bump, doubts):
        # Whatever passes for other families, this one is broken without the new image too.
        return None
    controls, (_, last) = made(bump, Purpose.CONTROL), span(doubts, bump, seen)
    passed = [job for job in cluster.passed if _is_beside(job, doubts, bump, seen)]
    if bump.steering.control or (doubts[0].verdict == "infra" and not cluster.earlier):
        # Other families passing is no answer to a maintainer who asked for a control. Nor does it
        # outweigh a log that names the infrastructure, once.
        passed = [job for job in passed if job.is_control]
    if between := [job for job in passed if job.began < last]:
        return _failed(bump, seen, doubts, max(between, key=lambda job: job.is_control))
    if _confirm_obstacle(bump, seen) or any(failure.already_failing for failure in doubts):
        return None
    # The outage may simply have ended since, so the image must fail once more.
    if passed:
        return _confirm(doubts)
    if controls or obstacle(bump, seen.settings, Purpose.CONTROL):
        return None
    point = cheapest(failed_points(doubts, bump, seen)) or cheapest(bump.family.points)
    return begin_control(bump, bump.base or seen.base, filter(None, [point]))


def _is_beside(job: PassedJob, doubts: list[Failure], bump: Bump, seen: Snapshot) -> bool:
    """Tell whether the job ran where the failures did. One faulty runner must clear itself."""
    runners = {other.runner or "" for one in doubts for other in occurrences(one, bump, seen)}
    if len(runners) == 1:
        return job.runner in runners
    return job.is_control or _pool(job.runner) in map(_pool, runners)


def _pool(runner: str) -> str:
    return re.sub(r"[\W_]*\d+$", "", runner)


def failed_points(failures: Sequence[Failure], bump: Bump, seen: Snapshot) -> list[Point]:
    points, jobs = bump.family.points, seen.settings.jobs
    return [point for failure in failures for point in points_in(failure.job, points, jobs)]


def _without_clearing(bump: Bump, seen: Snapshot, run: Run, doubts: list[Failure]) -> Action:
    known = any(failure.already_failing for failure in doubts)
    if not (known or bump.attempt.count("confirm-later") or over_budget(bump, seen.settings)):
        due = run.updated_at + seen.settings.waits.outage
        if seen.now < due:
            return wait(bump, Awaits.CLUSTER, say("wait.outage", run=run.id), seen.now, due)
        return Rerun(_confirm(doubts).reason, "confirm-later", needs_room=True)
    if control := _failed_alike(bump, doubts):
        cause = say("end.already-failing", failure=describe(doubts))
        line = say("evidence.control-failed", run=control.run.id if control.run else 0)
        failures, evidence = tuple(doubts), (_repeats(doubts[0], bump, seen), line)
        return end(
            bump, Outcome.INCONCLUSIVE, cause, seen.now, failures=failures, evidence=evidence
        )
    return _failed(bump, seen, doubts, None)


def _failed_alike(bump: Bump, failures: Sequence[Failure]) -> Attempt | None:
    signatures = {failure.signature for failure in failures}
    for control in made(bump, Purpose.CONTROL):
        if any(failure.signature in signatures for failure in control.triage.failures):
            return control
    return None


def _blame_infra(bump: Bump, seen: Snapshot, run: Run, failures: Sequence[Failure]) -> Action:
    failure, everything = describe(failures), bump.attempt.triage.failures
    evidence = [_repeats(failures[0], bump, seen)]
    if (control := _failed_alike(bump, failures)) and control.run:
        evidence.append(say("evidence.control-failed", run=control.run.id))
    outcome = Outcome.INFRA_FAILED
    cause = say("end.infra-failed", retries=bump.attempt.retries, failure=failure)
    if _is_lasting(failures[0]):
        outcome, cause = Outcome.BLOCKED, say("end.blocked", failure=failure)
    return end(bump, outcome, cause, seen.now, failures=everything, evidence=tuple(evidence))


def _failed(
    bump: Bump, seen: Snapshot, failures: Sequence[Failure], cleared_by: PassedJob | None
) -> Action:
    """Hand these failures to the repair stage, with the evidence that they are the commit's."""
    attempt = bump.attempt
    sure = [one for one in failures if one.signature in attempt.explained or _is_firm(one)]
    first = (sure or failures)[0]
    evidence = [_repeats(first, bump, seen)]
    if first.signature in attempt.explained:
        evidence.append(say("evidence.explained"))
    elif cleared_by:
        key = "evidence.control-passed" if cleared_by.is_control else "evidence.others-passed"
        evidence.append(say(key, runner=cleared_by.runner, at=moment(cleared_by.began)))
    elif not sure:
        evidence.append(say("evidence.not-cleared"))
    if bump.steering.control or not (sure or cleared_by):
        evidence += filter(None, [obstacle(bump, seen.settings, Purpose.CONTROL)])
    failed = bump.with_attempt(
        state="failed",
        established=tuple(dict.fromkeys(one.signature for one in (*sure, *failures))),
        cleared_by=cleared_by,
        blamed=bool(sure or cleared_by) and not all(one.already_failing for one in failures),
        evidence=tuple(evidence),
    )
    return Note(say("step.code-failure"), failed.but(wait=None))


def _repeats(failure: Failure, bump: Bump, seen: Snapshot) -> Message:
    same = occurrences(failure, bump, seen)
    return say("evidence.failed", times=len(same), runners=len({other.runner for other in same}))
