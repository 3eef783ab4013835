"""What follows a failed run. An image is blamed only on evidence that repeated."""

from collections.abc import Sequence
from dataclasses import dataclass

from klaud.bot.actions import Action, Note, Rerun, end, wait
from klaud.bot.policy.experiments import begin_control
from klaud.bot.policy.follow import retry
from klaud.evidence.experiments import made, obstacle, over_budget
from klaud.evidence.failures import (
    failed_alike,
    failed_points,
    has_repeated,
    how_often,
    in_doubt,
    is_alike,
    is_beside,
    is_firm,
    is_lasting,
    span,
)
from klaud.evidence.points import cheapest
from klaud.evidence.snapshot import Snapshot
from klaud.github.actions import Run
from klaud.messages import Message, say
from klaud.records.attempt import CONFIRMING, PassedJob, Purpose
from klaud.records.bump import Bump
from klaud.records.ledger import Hold
from klaud.records.stages import Awaits, Outcome
from klaud.report.causes import describe
from klaud.report.figures import moment
from klaud.triage.failure import Failure

MOST_CONFIRMS = 4
"""Reruns of one attempt to see whether a failure repeats. Each may meet another flake."""


@dataclass(frozen=True)
class Cluster:
    """What is known of the cluster since a failure first came."""

    passed: Sequence[PassedJob] = ()
    """The GPU jobs of other runs that began since then, and passed."""
    earlier: Hold | None = None
    """From an earlier pull request for the same image that failed in the same way."""


def established(bump: Bump, seen: Snapshot) -> Action | None:
    """Mark the attempt failed as soon as no further run could clear the commit."""
    attempt = bump.attempt
    before = [a for a in bump.attempts[-2:-1] if a.image == attempt.image and attempt.repair]
    # A failure that a repair did not cure has been through all of this already.
    uncured = [failure for earlier in before for failure in earlier.to_repair]
    asked = bump.steering.control and not obstacle(bump, seen.settings, Purpose.CONTROL)
    firm = [f for f in attempt.triage.failures if is_firm(f) and not failed_alike(bump, [f])]
    sure = [
        failure
        for failure in attempt.triage.failures
        if failure.signature in attempt.explained
        or any(is_alike(failure, other, seen) for other in uncured)
        or (failure in firm and not asked and has_repeated(failure, bump, seen))
    ]
    inherited = before[0].cleared_by if before else None
    return _failed(bump, seen, sure, inherited) if sure else None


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
    if failed_alike(bump, doubts):
        # Whatever passes for other families, this one is broken without the new image too.
        return None
    controls, (_, last) = made(bump, Purpose.CONTROL), span(doubts, bump, seen)
    passed = [job for job in cluster.passed if is_beside(job, doubts, bump, seen)]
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


def _without_clearing(bump: Bump, seen: Snapshot, run: Run, doubts: list[Failure]) -> Action:
    known = any(failure.already_failing for failure in doubts)
    if not (known or bump.attempt.count("confirm-later") or over_budget(bump, seen.settings)):
        due = run.updated_at + seen.settings.waits.outage
        if seen.now < due:
            return wait(bump, Awaits.CLUSTER, say("wait.outage", run=run.id), seen.now, due)
        return Rerun(_confirm(doubts).reason, "confirm-later", needs_room=True)
    if control := failed_alike(bump, doubts):
        cause = say("end.already-failing", failure=describe(doubts))
        line = say("evidence.control-failed", run=control.run.id if control.run else 0)
        failures, evidence = tuple(doubts), (how_often(doubts[0], bump, seen), line)
        return end(
            bump, Outcome.INCONCLUSIVE, cause, seen.now, failures=failures, evidence=evidence
        )
    return _failed(bump, seen, doubts, None)


def _blame_infra(bump: Bump, seen: Snapshot, run: Run, failures: Sequence[Failure]) -> Action:
    failure, everything = describe(failures), bump.attempt.triage.failures
    evidence = [how_often(failures[0], bump, seen)]
    if (control := failed_alike(bump, failures)) and control.run:
        evidence.append(say("evidence.control-failed", run=control.run.id))
    outcome = Outcome.INFRA_FAILED
    cause = say("end.infra-failed", retries=bump.attempt.retries, failure=failure)
    if is_lasting(failures[0]):
        outcome, cause = Outcome.BLOCKED, say("end.blocked", failure=failure)
    return end(bump, outcome, cause, seen.now, failures=everything, evidence=tuple(evidence))


def _failed(
    bump: Bump, seen: Snapshot, failures: Sequence[Failure], cleared_by: PassedJob | None
) -> Action:
    """Hand these failures to the repair stage, with the evidence that they are the commit's."""
    attempt = bump.attempt
    sure = [one for one in failures if one.signature in attempt.explained or is_firm(one)]
    first = (sure or failures)[0]
    evidence = [how_often(first, bump, seen)]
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
