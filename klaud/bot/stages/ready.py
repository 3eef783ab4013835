"""Marks the pull request ready for review, and calls the bump validated."""

from klaud.bot.actions import Action, MarkReady, RemoveLabel, RequestReviews, end
from klaud.bot.context import Context
from klaud.bot.policy.labels import sweep_labels
from klaud.bot.policy.room import image_changed
from klaud.evidence.experiments import evidence_of
from klaud.evidence.snapshot import Snapshot
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    tag = await context.tag_state(bump)
    return image_changed(bump, seen, tag) or hand_over(bump, seen) or validate(bump, seen)


def hand_over(bump: Bump, seen: Snapshot) -> Action | None:
    if seen.pull and seen.pull.draft:
        # Where drafts are skipped, marking ready with the label on would sweep again.
        if seen.settings.sweep.drafts == "skipped" and (on := sweep_labels(seen)):
            return RemoveLabel(say("step.stop-sweeps"), min(on))
        return MarkReady(say("step.verified"))
    if seen.settings.report.reviewers and not bump.steering.reviewers_asked:
        return RequestReviews(say("step.verified"))
    return None


def validate(bump: Bump, seen: Snapshot) -> Action:
    points, commit = len(bump.family.points), (bump.attempt.head or "")[:8]
    cause = say("end.validated", points=points, commit=commit)
    if login := bump.steering.accepted_by:
        cause = say("end.accepted", points=points, commit=commit, login=login)
    if not bump.attempt.comparison:
        cause = say("end.checks-passed", commit=commit)
    lines = evidence_of(bump, seen.settings)
    # Unless a regression was accepted, these runs refute what an earlier bisection found.
    judged = bump.steered(control=False).but(bisection=bump.bisection if login else None)
    return end(judged, Outcome.VALIDATED, cause, seen.now, evidence=lines)
