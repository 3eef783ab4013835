"""Starts a bump over with the tag before a broken build."""

from dataclasses import replace
from typing import Protocol

from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.editcheck import check_edits
from klaud.records.attempt import Repair
from klaud.records.bump import Bump
from klaud.records.lessons import BARE_TAG, PREVIOUS_TAG
from klaud.remedies.holds import crash_hold
from klaud.remedies.lessons import with_lessons
from klaud.remedies.notes import with_notes
from klaud.remedies.pins import without_digests
from klaud.remedies.situation import Repaired, Situation, with_refusal

MOST_STEPS_BACK = 3


class OlderImages(Protocol):
    async def images(self) -> list[Image]:
        """List the eligible images between the pin and the one that failed, newest first."""

    async def plan(self, image: Image) -> Situation | Message:
        """Pin and preflight a fresh bump to the image, or say what stops it."""


async def fall_back(
    situation: Situation, bump: Bump, signature: str, older: OlderImages
) -> Repaired | Bump:
    """Move the bump to the newest older image that can be used, noting why others cannot."""
    for image in (await older.images())[:MOST_STEPS_BACK]:
        planned = await _plan(situation, image, older)
        if isinstance(planned, Message):
            bump = with_refusal(bump, say("repair.refused-image", image=str(image), why=planned))
            continue
        fresh, diff_hash = planned
        repair = Repair(
            remedy=PREVIOUS_TAG,
            reason=say("repair.previous-tag", failed=bump.image.tag, previous=image.tag),
            edits=fresh.edits,
            signature=signature,
            image=bump.target,
            diff_hash=diff_hash,
            files=fresh.files,
        )
        # The broken image's edits go with it: they answered its flags and its faults.
        restarted = bump.but(
            target=fresh.target,
            digest=fresh.digest,
            edits=fresh.edits,
            derived=0,
            preflight=fresh.preflight,
            taught=fresh.taught,
            notes=fresh.notes,
            upstream=None,
        )
        return Repaired(restarted, repair)
    return bump


async def _plan(
    situation: Situation, image: Image, older: OlderImages
) -> tuple[Bump, str] | Message:
    """Return a checked bump to the image and the hash of its diff, or what stops it."""
    family, settings = situation.bump.family, situation.settings
    if crash := crash_hold(family, str(image), situation.lessons, settings, situation.now):
        return crash.reason
    planned = await older.plan(image)
    if isinstance(planned, Message):
        return planned
    fresh = planned.bump
    if any(a.repair and a.repair.remedy == BARE_TAG for a in situation.bump.attempts):
        fresh = fresh.but(edits=(*fresh.edits, *without_digests(fresh.edits)))
    try:
        fresh = await with_lessons(replace(planned, bump=fresh))
        fresh = await with_notes(replace(planned, bump=fresh))
        checked = check_edits(fresh.edits, family, planned.files, planned.layout, settings)
    except EditRefused as refusal:
        return say("end.edit", why=str(refusal))
    return fresh.but(files=tuple(sorted(checked.changes))), checked.diff_hash
