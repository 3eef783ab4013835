"""Performs each kind of write, and notes it in the record. All but the effects can be repeated."""

from contextlib import suppress
from functools import singledispatch

from klaud.bot import actions as do
from klaud.bot.policy.labels import status_labels
from klaud.bot.writes.journal import Journal
from klaud.bot.writes.posts import publish
from klaud.evidence.snapshot import Snapshot
from klaud.github.errors import CannotCancel, Refused
from klaud.github.pulls import PullRequest
from klaud.records.stages import FAULT_OF_BUMP, Outcome

EFFECTS = {do.OpenPull: "pull", do.Dispatch: "dispatch", do.AddSweepLabel: "label"}


@singledispatch
async def perform(write: do.Write, journal: Journal, seen: Snapshot) -> None:
    match write:
        case do.Comment():
            await journal.once("comment", write.key)
        case do.Rerun():
            await journal.once("rerun", write.kind, write.job)
        case do.OpenPull() | do.Dispatch() | do.AddSweepLabel():
            await journal.once(EFFECTS[type(write)])
        case _:
            assert seen.pull, "the other writes concern an existing pull request"
            await _change_pull(write, journal, seen.pull)


async def _change_pull(write: do.Write, journal: Journal, pull: PullRequest) -> None:
    pulls, settings = journal.context.github.pulls, journal.context.settings
    match write:
        case do.RemoveLabel():
            await pulls.remove_label(pull.number, write.label)
        case do.ShowStatus():
            for old in sorted(pull.labels & status_labels(settings) - {write.label}):
                await pulls.remove_label(pull.number, old)
            if write.label not in pull.labels:
                await pulls.add_label(pull.number, write.label)
        case do.MarkReady() | do.MarkDraft():
            await pulls.set_draft(pull, isinstance(write, do.MarkDraft))
        case do.RequestReviews():
            teams = [name for name in settings.report.reviewers if "/" in name]
            logins = [name for name in settings.report.reviewers if name not in teams]
            # A reviewer who has left the repository must not hold the bump back.
            with suppress(Refused):
                await pulls.request_reviewers(pull.number, logins, teams)
            journal.record = journal.record.steered(reviewers_asked=True)
        case do.Close():
            await pulls.close(pull.number)
        case _:
            raise NotImplementedError(write)


@perform.register
async def _commit(write: do.Commit, journal: Journal, seen: Snapshot) -> None:
    bump, git = write.record, journal.context.github.git
    commit = await git.commit(
        write.message, write.changes, parents=write.parents, on=write.on, modes=write.modes
    )
    if bump.experimenting:
        journal.record = bump.with_current(head=commit)
        return
    # A sweep that a conflict kept from starting will run on the new commit.
    if bump.attempts and bump.attempt.launched_at and bump.attempt.state == "open":
        bump = bump.with_attempt(head=commit).but(wait=None)
    journal.record = bump.but(commits=(*bump.commits, commit))


@perform.register
async def _push(write: do.Push, journal: Journal, seen: Snapshot) -> None:
    bump, git = journal.record, journal.context.github.git
    commit = bump.commits[-1]
    try:
        if write.head is None:
            await git.create_branch(bump.branch, commit)
        elif write.head != commit:
            await git.fast_forward(bump.branch, commit)
    except Refused:
        # If someone else has pushed meanwhile, the next decision sees that.
        if await git.head(bump.branch) == write.head:
            raise
        return
    journal.record = bump.but(pushed=commit, triggered_at=journal.context.now if bump.pr else None)


@perform.register
async def _create_scratch(write: do.CreateScratch, journal: Journal, seen: Snapshot) -> None:
    await journal.context.github.git.create_branch(write.branch, journal.record.current.head or "")


@perform.register
async def _delete_scratch(write: do.DeleteScratch, journal: Journal, seen: Snapshot) -> None:
    probes = journal.record.experiments
    heads = [probe.head for probe in probes if probe.branch == write.branch and probe.head]
    await journal.context.github.git.delete_branch(write.branch, heads)
    left = [probe.but(branch=None) if probe.branch == write.branch else probe for probe in probes]
    journal.record = journal.record.but(experiments=tuple(left))


@perform.register
async def _cancel(write: do.Cancel, journal: Journal, seen: Snapshot) -> None:
    bump, github = journal.record, journal.context.github
    # The wait for the run's end has a limit of its own.
    with suppress(CannotCancel):
        await github.actions.cancel(write.run, force=write.run in bump.cancelled)
    journal.record = bump.but(cancelled=bump.cancelled | {write.run: github.now})


@perform.register
async def _announce(write: do.Announce, journal: Journal, seen: Snapshot) -> None:
    bump, ledger = journal.record, journal.context.state.ledger
    closed = ledger.closing(bump, bump.ending, seen.settings.holds) if bump.ending else ledger
    hold = closed.hold_on(bump.family.name, bump.target, seen.now)
    journal.record = bump.with_ending(until=hold and hold.until)
    await publish(journal)
    journal.record = journal.record.with_ending(announced=True)


@perform.register
async def _finish(write: do.Finish, journal: Journal, seen: Snapshot) -> None:
    context, bump = journal.context, journal.record
    for scratch in filter(None, (probe.branch for probe in bump.experiments)):
        await perform(do.DeleteScratch(write.reason, scratch), journal, seen)
    kept = bump.steering.adopted or bump.outcome in (*FAULT_OF_BUMP, Outcome.HANDED_OFF)
    if bump.commits and not kept:
        await context.github.git.delete_branch(bump.branch, bump.commits)
    journal.record = journal.record.with_ending(cleaned=True).but(wait=None, error=None)
    await publish(journal)
    await journal.save()
    bump = journal.record
    if ending := bump.ending:
        # The hold comes first: once the record is gone, only the hold keeps the bump away.
        await context.amend(lambda ledger: ledger.closing(bump, ending, context.settings.holds))
    await context.services.store.archive(bump)
