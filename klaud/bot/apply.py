"""The executor: performs one step."""

from klaud.bot.intake import adopt
from klaud.bot.policy.labels import status_labels
from klaud.bot.policy.snapshot import Snapshot
from klaud.bot.policy.steps import SPENDS_GPUS, WRITES, Step, Verb, wait_at_most
from klaud.bot.shared import Shared
from klaud.bot.stages import branch, gates
from klaud.bot.stages.baseline import freeze_baseline
from klaud.bot.stages.examine import examine
from klaud.bot.stages.pinning import pin_image
from klaud.bot.stages.preflight import preflight
from klaud.bot.stages.publish import publish
from klaud.bot.stages.repair import next_repair
from klaud.bot.state.journal import Journal
from klaud.errors import ServiceError
from klaud.github.errors import Refused
from klaud.github.pulls import PullRequest
from klaud.messages import say
from klaud.records.stages import FAULT_OF_BUMP, GROUPS, Outcome

# These give the next version of the record, as a step of their own.
LOOKUPS = {
    Verb.PIN_IMAGE: pin_image,
    Verb.PREFLIGHT: preflight,
    Verb.CHECK_EDITS: gates.check,
    Verb.FREEZE_BASELINE: freeze_baseline,
    Verb.CHECK_CAPACITY: gates.pass_capacity,
    Verb.ADD_CHANGELOG: branch.add_changelog,
    Verb.PUSH: branch.push,
}
ONCE = {
    Verb.OPEN_PULL: "pull",
    Verb.DISPATCH: "dispatch",
    Verb.ADD_LABEL: "label",
}


async def apply(step: Step, journal: Journal, seen: Snapshot, shared: Shared) -> Step:
    """Returns the step as it turned out."""
    context = journal.context
    try:
        if step.needs_room:
            step = await gates.held_back(context, shared, journal.record) or step
        if step.verb in WRITES:
            if context.dry_run:
                return step
            # Whoever reads the record after a crash must know why the write was made.
            await journal.save()
        step = await _perform(step, journal, seen)
    except ServiceError as error:
        # Before there is a branch, an outage is a wait that ends. After, it closes nothing.
        record = journal.record
        if record.ending or (record.commits and record.stage not in GROUPS["gates"]):
            raise
        step = gates.await_service(context, journal.record, error)
    if step.verb in SPENDS_GPUS:
        shared.launched()
    journal.record = step.record or journal.record
    return step


async def _perform(step: Step, journal: Journal, seen: Snapshot) -> Step:
    context, record = journal.context, journal.record
    if step.verb in LOOKUPS:
        return await LOOKUPS[step.verb](context, record)
    if step.verb in (Verb.REPAIR, Verb.DERIVE):
        return await _edit(step.verb, journal)
    if step.verb == Verb.EXAMINE and seen.run:
        return await examine(context, record, seen, seen.run)
    if step.verb == Verb.RERUN:
        return await _rerun(step, journal)
    if step.verb in ONCE:
        await journal.once(ONCE[step.verb])
    elif step.verb == Verb.NOTIFY:
        await journal.once("comment", str(step.subject))
    elif step.verb == Verb.FINISH:
        await _finish(journal)
    elif seen.pull and not step.record:
        await _act_on(seen.pull, step, journal)
    return step


async def _rerun(step: Step, journal: Journal) -> Step:
    """403 means "not yet" as well as "never", so only a refusal that lasts ends the bump."""
    try:
        await journal.once("rerun")
    except Refused as refusal:
        if refusal.status != 403:
            raise
        context, why = (
            journal.context,
            say("rerun.refused", run=str(step.subject), why=str(refusal)),
        )
        limit = context.settings.waits.start
        return wait_at_most(journal.record, why, context.now, limit, (Outcome.BLOCKED, why))
    return step


async def _edit(verb: Verb, journal: Journal) -> Step:
    """Plans or commits edits: on the default branch, or on an adopted pull request's own."""
    context, record = journal.context, journal.record
    if not record.steering.adopted:
        if verb == Verb.REPAIR:
            return await next_repair(journal)
        return await branch.derive(context, record.steered(rebase=False))
    journal.context = await adopt.authors_context(context, record)
    try:
        if verb == Verb.REPAIR:
            return await next_repair(journal)
        return await adopt.commit_edits(journal.context, record)
    finally:
        journal.context = context


async def _act_on(pull: PullRequest, step: Step, journal: Journal) -> None:
    """Writes that are safe to repeat."""
    github, record = journal.context.github, journal.record
    match step.verb, step.subject:
        case Verb.REMOVE_LABEL, str(label):
            await github.pulls.remove_label(pull.number, label)
        case Verb.SHOW_STATUS, str(label):
            for old in sorted(pull.labels & status_labels(journal.context.settings) - {label}):
                await github.pulls.remove_label(pull.number, old)
            if label not in pull.labels:
                await github.pulls.add_label(pull.number, label)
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
    kept = record.steering.adopted or record.outcome in (*FAULT_OF_BUMP, Outcome.HANDED_OFF)
    if record.commits and not kept:
        await context.github.git.delete_branch(record.branch, record.commits)
    journal.record = record.with_ending(cleaned=True).but(wait=None, error=None)
    await publish(journal)
    await journal.save()
    record, store = journal.record, context.services.store
    if ending := record.ending:
        # The hold comes first: once the record is gone, only the hold keeps the bump away.
        await context.amend(lambda ledger: ledger.closing(record, ending, context.settings.holds))
    await store.archive(record)
