"""A validated or regressed bump waits for a maintainer. Meanwhile its verdict is kept true."""

from klaud.bot.actions import Action, Derive, Note, RemoveLabel, queue_notice, wait
from klaud.bot.policy.labels import sweep_labels
from klaud.bot.policy.room import image_changed
from klaud.evidence.snapshot import Snapshot
from klaud.github.actions import FAILED
from klaud.messages import say
from klaud.records.bump import Bump, Ending
from klaud.records.stages import Awaits, Outcome, Stage


def decide(bump: Bump, ending: Ending, seen: Snapshot) -> Action:
    if bump.steering.control:
        return Note(say("step.asked"), bump.entering(Stage.VERIFIED, seen.now).but(ending=None))
    if not ending.cleaned:
        return Note(say("step.report"), bump.with_ending(announced=True, cleaned=True))
    news = image_changed(bump, seen, seen.tag) or _failed_rerun(bump, seen) or _sync(bump, seen)
    return news or wait(bump, Awaits.PERSON, say("wait.maintainer"), seen.now)


def _failed_rerun(bump: Bump, seen: Snapshot) -> Action | None:
    if not (run := seen.proof) or run.conclusion not in FAILED:
        return None
    caveat = say("evidence.rerun-failed", run=run.id, attempt=run.attempt)
    doubted = bump.but(caveats=(*bump.caveats, caveat))
    return queue_notice(doubted, f"rerun-{run.id}-{run.attempt}", caveat)


def _sync(bump: Bump, seen: Snapshot) -> Action | None:
    """Keep the pull request mergeable, without starting or cancelling a sweep."""
    pull, steering = seen.pull, bump.steering
    conflicts = pull and pull.mergeable is False and pull.head == bump.head
    kept = bump.outcome == Outcome.VALIDATED and not (steering.cannot_push or steering.adopted)
    if not (steering.rebase or (kept and conflicts)) or any(not r.completed for r in seen.runs):
        return None
    reason = say("step.conflict" if conflicts else "step.asked")
    if (on := sweep_labels(seen)) and not seen.settings.sweep.skip_marker:
        return RemoveLabel(reason, min(on))
    return Derive(reason)
