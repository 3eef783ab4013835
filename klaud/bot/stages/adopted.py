"""Where someone else's pull request takes another path. Its branch and its state are theirs."""

from klaud.bot.actions import Action, Advance, Derive, MarkReady, Note, end, queue_notice, wait
from klaud.bot.context import Context
from klaud.bot.policy import interrupts
from klaud.bot.policy.labels import sweep_labels
from klaud.bot.policy.room import image_changed
from klaud.bot.stages import benchmark, branch, changelog, ready
from klaud.bot.stages.preflight import refuse
from klaud.bot.stages.situation import under_edits
from klaud.errors import EditRefused
from klaud.evidence.snapshot import Snapshot
from klaud.messages import Message, say
from klaud.recipes.changelog import is_changelog
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER, Awaits, Outcome, Stage


def interrupt(bump: Bump, seen: Snapshot) -> Action | None:
    pull, labels, now = seen.pull, seen.settings.labels, seen.now
    alive = not bump.outcome or bump.outcome in AWAITS_MAINTAINER
    if pull and pull.is_open and alive and labels.handoff not in pull.labels:
        if labels.adopt not in pull.labels:
            cause = say("end.withdrawn", label=labels.adopt)
            return end(bump.steered(halt="withdrawn"), Outcome.HANDED_OFF, cause, now)
        # An author's new head gets a record of its own.
        if pull.head not in bump.commits:
            return end(bump, Outcome.SUPERSEDED, say("end.pushed", commit=pull.head[:8]), now)
        if interrupts.is_redefined(bump, seen):
            return end(bump, Outcome.SUPERSEDED, say("end.redefined", commit=seen.base[:8]), now)
    return interrupts.interrupt(bump, seen)


async def derive(context: Context, bump: Bump, seen: Snapshot, asked: Derive) -> Action:
    """Commit on top of the author's branch, once a maintainer has allowed that."""
    if asked.conflict or bump.derived == len(bump.edits):
        return _ask_author(bump, seen, "their-conflict", say("wait.their-conflict"))
    if not bump.steering.may_push and (repair := bump.attempt.repair):
        return _ask_author(bump, seen, "push-repair", say("wait.push-repair", repair=repair.reason))
    if not bump.steering.may_push:
        return _ask_author(bump, seen, "push-changelog", say("wait.push-changelog"))
    authors = await under_edits(context, bump)
    try:
        checked = await branch.check(authors, bump.family, bump.edits)
    except EditRefused as refusal:
        return refuse(bump, seen, refusal)
    files = tuple(sorted({*bump.files, *checked.changes}))
    derived = bump.but(derived=len(bump.edits), files=files).noting(diff=checked.diff_hash)
    message = branch.commit_message(bump, seen, context.repository.default_branch)
    return branch.commit(asked.reason, derived, message, checked, authors.base, bump.head)


async def await_room(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return Advance(say("step.adopted"), bump, needs_room=not sweep_labels(seen))


async def begin(context: Context, bump: Bump, seen: Snapshot) -> Action:
    """Go straight to a sweep that someone has already started."""
    if not (on := sweep_labels(seen)):
        return Advance(say("step.adopted"), bump.noting(pr=str(bump.pr)))
    sweeping = bump.entering(Stage.SWEEP, seen.now).attempting(Attempt(purpose=Purpose.SWEEP))
    return Note(say("step.label-present"), sweeping.steered(label=min(on)))


async def add_changelog(context: Context, bump: Bump, seen: Snapshot) -> Action:
    if any(is_changelog(path, seen.settings, context.base.layout) for path in bump.files):
        return Advance(say("step.changelog"), bump)
    return await changelog.step(context, bump, seen)


async def sweep(context: Context, bump: Bump, seen: Snapshot) -> Action:
    action = await benchmark.step(context, bump, seen)
    if isinstance(action, MarkReady):
        return _ask_author(bump, seen, "their-draft", say("wait.their-draft"))
    return action


async def validate(context: Context, bump: Bump, seen: Snapshot) -> Action:
    return image_changed(bump, seen, await context.tag_state(bump)) or ready.validate(bump, seen)


def _ask_author(bump: Bump, seen: Snapshot, about: str, request: Message) -> Action:
    asking = queue_notice(bump, f"{about}-{len(bump.attempts)}", request)
    return asking or wait(bump, Awaits.PERSON, request, seen.now)
