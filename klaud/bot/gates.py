"""The checks that cost no GPU: before the pull request opens, and before each launch."""

from klaud.bot.context import Context
from klaud.bot.steps import Step, end, note, wait_at_most
from klaud.errors import ServiceError
from klaud.messages import say
from klaud.recipes.gate import check_edits
from klaud.recipes.yamltext import EditRefused
from klaud.records.candidate import Candidate
from klaud.records.stages import Outcome


async def check(context: Context, candidate: Candidate) -> Step:
    family, files = candidate.family, await context.files(candidate.family)
    try:
        checked = check_edits(candidate.edits, family, files, context.base.layout, context.settings)
    except EditRefused as refusal:
        return end(candidate, Outcome.BLOCKED, say("end.edit", why=str(refusal)), context.now)
    changed = tuple(sorted(checked.changes))
    passed = candidate.but(files=changed).advanced(context.now, diff=checked.diff_hash)
    return note(passed, say("step.checked", files=len(changed)))


async def check_capacity(context: Context, candidate: Candidate) -> Step:
    cleared = note(candidate.advanced(context.now), say("step.gates-passed"))
    return await held_back(context, candidate) or cleared


async def held_back(context: Context, candidate: Candidate) -> Step | None:
    """Why GPUs must not be spent on this bump right now, if they must not."""
    digest = await context.services.registry.digest(candidate.image)
    if digest != candidate.digest:
        cause = say("end.tag-moved" if digest else "end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    return None


def await_service(context: Context, candidate: Candidate, error: ServiceError) -> Step:
    """Before the pull request opens, an outage must not hold a place in the queue for ever."""
    reason = say("wait.service", error=str(error))
    then = Outcome.BLOCKED, say("end.service", error=str(error))
    return wait_at_most(candidate, reason, context.now, context.settings.waits.service, then)
