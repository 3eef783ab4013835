"""The checks that cost no GPU: before the pull request opens, and before each launch."""

from klaud.bot.context import Context
from klaud.bot.steps import Step, end, note, wait_at_most
from klaud.errors import ServiceError
from klaud.messages import say
from klaud.recipes.gate import check_edits
from klaud.recipes.yamltext import EditRefused
from klaud.records.candidate import Candidate
from klaud.records.stages import Outcome
from klaud.results.baseline import find_baseline


async def pin_image(context: Context, candidate: Candidate) -> Step:
    image, architecture = candidate.image, candidate.family.architecture
    details = await context.services.registry.details(image, architecture)
    if not details or image.digest not in (None, details.digest):
        cause = say("end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    if architecture not in details.architectures:
        cause = say("end.architecture", image=candidate.target, architecture=architecture)
        return end(candidate, Outcome.INCOMPATIBLE, cause, context.now)
    pinned = candidate.but(digest=details.digest).advanced(context.now, digest=details.digest)
    return note(pinned, say("step.pinned", digest=details.digest[:19]))


async def preflight(context: Context, candidate: Candidate) -> Step:
    layout, files = context.base.layout, await context.files(candidate.family)
    family = layout.with_demand(candidate.family, files)
    by_digest = context.settings.images.pin == "digest"
    pin = candidate.image.with_digest(candidate.digest if by_digest else None)
    edits = tuple(layout.image_edits(family, files, pin))
    planned = candidate.but(family=family, edits=edits).advanced(context.now)
    return note(planned, say("step.planned", edits=len(edits)))


async def check(context: Context, candidate: Candidate) -> Step:
    family, files = candidate.family, await context.files(candidate.family)
    try:
        checked = check_edits(candidate.edits, family, files, context.base.layout, context.settings)
    except EditRefused as refusal:
        return end(candidate, Outcome.BLOCKED, say("end.edit", why=str(refusal)), context.now)
    changed = tuple(sorted(checked.changes))
    passed = candidate.but(files=changed).advanced(context.now, diff=checked.diff_hash)
    return note(passed, say("step.checked", files=len(changed)))


async def freeze_baseline(context: Context, candidate: Candidate) -> Step:
    family, services = candidate.family, context.services
    files = await context.files(family)
    baseline = await find_baseline(
        family, files, context.settings, services.session, context.github
    )
    points = len(baseline.measurements)
    frozen = candidate.but(baseline=baseline).advanced(context.now, points=str(points))
    return note(frozen, say("step.baseline", points=points))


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
