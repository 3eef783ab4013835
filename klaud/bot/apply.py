"""The executor: performs one step."""

from klaud.bot import branch, gates
from klaud.bot.baseline import freeze_baseline
from klaud.bot.examine import examine
from klaud.bot.journal import Journal
from klaud.bot.pinning import pin_image
from klaud.bot.preflight import preflight
from klaud.bot.publish import publish
from klaud.bot.repairing import repair
from klaud.bot.snapshot import Snapshot
from klaud.bot.steps import Step, Verb
from klaud.errors import ServiceError
from klaud.github.pulls import PullRequest
from klaud.records.stages import FAULT_OF_BUMP, Outcome

# These give the next version of the record, as a step of their own.
LOOKUPS = {
    Verb.PIN_IMAGE: pin_image,
    Verb.PREFLIGHT: preflight,
    Verb.CHECK_EDITS: gates.check,
    Verb.FREEZE_BASELINE: freeze_baseline,
    Verb.CHECK_CAPACITY: gates.check_capacity,
    Verb.ADD_CHANGELOG: branch.add_changelog,
    Verb.REPAIR: repair,
    Verb.DERIVE: branch.derive,
    Verb.PUSH: branch.push,
}
ONCE = {
    Verb.OPEN_PULL: "pull",
    Verb.DISPATCH: "dispatch",
    Verb.ADD_LABEL: "label",
    Verb.RERUN: "rerun",
}


async def apply(step: Step, journal: Journal, seen: Snapshot) -> Step:
    """Returns the step as it turned out."""
    context = journal.context
    if step.verb in LOOKUPS:
        try:
            result = await LOOKUPS[step.verb](context, journal.record)
        except ServiceError as error:
            if journal.record.commits:
                raise
            result = gates.await_service(context, journal.record, error)
        step = result
    elif step.verb == Verb.EXAMINE and seen.run:
        step = await examine(context, journal.record, seen, seen.run)
    elif step.verb in ONCE:
        await journal.once(ONCE[step.verb])
    elif step.verb == Verb.FINISH:
        await _finish(journal)
    elif seen.pull and not step.record:
        await _act_on(seen.pull, step, journal)
    journal.record = step.record or journal.record
    return step


async def _act_on(pull: PullRequest, step: Step, journal: Journal) -> None:
    """Writes that are safe to repeat."""
    github, record = journal.context.github, journal.record
    match step.verb, step.subject:
        case Verb.REMOVE_LABEL, str(label):
            await github.pulls.remove_label(pull.number, label)
        case Verb.CANCEL, int(run):
            await github.actions.cancel(run, force=run in record.cancelled)
            journal.record = record.but(cancelled=record.cancelled | {run: github.now})
        case Verb.MARK_READY | Verb.MARK_DRAFT, _:
            await github.pulls.set_draft(pull, step.verb == Verb.MARK_DRAFT)
        case Verb.ANNOUNCE, _:
            await publish(journal)
            journal.record = journal.record.with_ending(announced=True)
        case Verb.CLOSE, _:
            await github.pulls.close(pull.number)
        case _:
            raise NotImplementedError(step.verb)


async def _finish(journal: Journal) -> None:
    context, record = journal.context, journal.record
    if record.commits and record.outcome not in (*FAULT_OF_BUMP, Outcome.HANDED_OFF):
        await context.github.git.delete_branch(record.branch, record.commits)
    journal.record = record.with_ending(cleaned=True).but(wait=None, error=None)
    await publish(journal)
    await journal.save()
    record, store = journal.record, context.services.store
    if ending := record.ending:
        # The hold comes first: once the record is gone, only the hold keeps the bump away.
        context.state.ledger = await store.update_ledger(
            lambda ledger: ledger.closing(record, ending, context.settings.holds)
        )
    await store.archive(record)
