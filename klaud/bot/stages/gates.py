"""The checks that cost no GPU: before the pull request opens, and before each launch."""

from klaud.bot.context import Context
from klaud.bot.policy.limits import Occupancy, next_day, overspent
from klaud.bot.policy.steps import Step, end, note, wait, wait_at_most
from klaud.bot.shared import Shared
from klaud.bot.stages.repair import known_lessons, situation_of
from klaud.errors import EditRefused, ServiceError
from klaud.messages import say
from klaud.recipes.editcheck import check_edits
from klaud.records.bump import Bump
from klaud.records.stages import Outcome
from klaud.remedies.holds import cluster_pause
from klaud.remedies.lessons import with_lessons


async def check(context: Context, candidate: Bump) -> Step:
    candidate = await with_lessons(await situation_of(context, candidate))
    family, files = candidate.family, await context.files(candidate.family)
    try:
        checked = check_edits(candidate.edits, family, files, context.base.layout, context.settings)
    except EditRefused as refusal:
        return end(candidate, Outcome.BLOCKED, say("end.edit", why=str(refusal)), context.now)
    changed = tuple(sorted(checked.changes))
    passed = candidate.but(files=changed).advanced(context.now, diff=checked.diff_hash)
    return note(passed, say("step.checked", files=len(changed)))


async def pass_capacity(context: Context, candidate: Bump) -> Step:
    """Reached only when nothing holds the bump back."""
    return note(candidate.advanced(context.now), say("step.gates-passed"))


async def held_back(context: Context, shared: Shared, candidate: Bump) -> Step | None:
    """Why GPUs must not be spent on this bump right now, if they must not."""
    state, settings, now = context.state, context.settings, context.now
    if login := state.ledger.desk.paused_by:
        return wait(candidate, say("wait.paused", login=login), now, None)
    if pause := cluster_pause(candidate.family, known_lessons(context), settings, now):
        return wait(candidate, pause.reason, now, pause.until)
    if reason := overspent(state, shared.running, settings, now):
        return wait(candidate, reason, now, next_day(now))
    if why := await shared.lack(context, candidate.family):
        then = Outcome.NO_CAPACITY, say("end.no-capacity", why=why)
        reason = say("wait.capacity", why=why)
        return wait_at_most(candidate, reason, now, settings.waits.capacity, then)
    others = (other for other in state.candidates if other.id != candidate.id)
    if why := Occupancy(others, settings, now).refusal(candidate.family):
        then = Outcome.NO_CAPACITY, say("end.no-capacity", why=why)
        return wait_at_most(candidate, say("wait.slot", why=why), now, settings.waits.run, then)
    digest = await context.services.registry.digest(candidate.image)
    if digest != candidate.digest:
        cause = say("end.tag-moved" if digest else "end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    return None


def await_service(context: Context, candidate: Bump, error: ServiceError) -> Step:
    """Before the pull request opens, an outage must not hold a place in the queue for ever."""
    reason = say("wait.service", error=str(error))
    then = Outcome.BLOCKED, say("end.service", error=str(error))
    return wait_at_most(candidate, reason, context.now, context.settings.waits.service, then)
