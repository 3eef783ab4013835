"""Starts a bump over with the tag before a broken build."""

from klaud.bot.context import Context
from klaud.bot.intake.select import earlier_targets
from klaud.bot.repairs.lessons import known, with_lessons
from klaud.bot.stages.pinning import pin_image
from klaud.bot.stages.preflight import preflight
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.editcheck import check_edits
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.records.lessons import BARE_TAG, PREVIOUS_TAG
from klaud.repair.holding import crash_hold
from klaud.repair.pins import without_digests

MOST_STEPS_BACK = 3


async def fall_back(
    context: Context, candidate: Bump, signature: str
) -> tuple[tuple[Repair, Bump] | None, list[Message]]:
    """The repair and the record with its new target, and why any tag was passed over."""
    passed_over: list[Message] = []
    earlier = await earlier_targets(context, candidate.family, candidate.image)
    for image in earlier[:MOST_STEPS_BACK]:
        planned = await _planned(context, candidate, image)
        if isinstance(planned, Message):
            passed_over.append(say("repair.refused-image", image=str(image), why=planned))
            continue
        fresh, diff_hash = planned
        repair = Repair(
            remedy=PREVIOUS_TAG,
            reason=say("repair.previous-tag", failed=candidate.image.tag, previous=image.tag),
            edits=fresh.edits,
            signature=signature,
            image=candidate.target,
            diff_hash=diff_hash,
            files=fresh.files,
        )
        # The broken image's edits go with it: they answered its flags and its faults.
        restarted = candidate.but(
            target=fresh.target,
            digest=fresh.digest,
            edits=fresh.edits,
            derived=0,
            preflight=fresh.preflight,
            taught=fresh.taught,
        )
        return (repair, restarted), passed_over
    return None, passed_over


async def _planned(context: Context, candidate: Bump, image: Image) -> tuple[Bump, str] | Message:
    """A bump to this image taken through the gates, and the hash of its diff; or what stops it."""
    family, settings, now = candidate.family, context.settings, context.now
    if hold := context.state.ledger.hold_on(family.name, str(image), now):
        return hold.cause
    if crash := crash_hold(family, str(image), known(context), settings, now):
        return crash.reason
    fresh = Bump.select(family, image, settings.branch_prefix, now).advanced(now)
    for gate in (pin_image, preflight):
        step = await gate(context, fresh)
        if not step.record or step.record.ending or step.record.wait:
            return step.reason
        fresh = step.record
    if any(a.repair and a.repair.remedy == BARE_TAG for a in candidate.attempts):
        fresh = fresh.but(edits=(*fresh.edits, *without_digests(fresh.edits)))
    fresh = await with_lessons(context, fresh)
    files = await context.files(family)
    try:
        checked = check_edits(fresh.edits, family, files, context.base.layout, settings)
    except EditRefused as refusal:
        return say("end.edit", why=str(refusal))
    return fresh.but(files=tuple(sorted(checked.changes))), checked.diff_hash
