"""The next image for one pin, or the reason that there is none."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from klaud.config.images import FamilyRules
from klaud.images import policy
from klaud.images.details import LoginRefused
from klaud.images.facts import ImageFacts, toolkit_of
from klaud.images.reference import Image
from klaud.images.sources import TagSource
from klaud.images.tags import Tag, unknown_words
from klaud.messages import Message, say

# Each look at an image costs pulls from a small allowance.
MOST_TRIED = 12
MOST_UNDATED = 40
MOST_AHEAD = 3
# A fix for an old release can come out months after the next release, but hardly this long after.
STRAY_AGE = timedelta(days=180)


@dataclass(frozen=True)
class Pick:
    tag: str | None
    reason: Message
    stranded: bool = False
    """Waiting will not help: a person must pick the next image, or change the rules."""
    pinned_on: datetime | None = None
    predates_pin: bool = False
    """The newest release of the variant is older than the pinned nightly."""


@dataclass(frozen=True)
class Chooser:
    image: Image
    engine: str
    architecture: str
    rules: FamilyRules
    variant_words: frozenset[str]
    source: TagSource

    @property
    def pin(self) -> Tag:
        return Tag.parse(self.image.tag, self.variant_words)

    async def pick(self) -> Pick:
        """The newest tag that passes every check, or else the reason that the newest failed."""
        try:
            return await self._pick()
        except LoginRefused as refusal:
            return Pick(None, say("plan.login", error=str(refusal)), stranded=True)

    async def _pick(self) -> Pick:
        if self.pin.kind == "other":
            return Pick(None, self._why_special(), stranded=True)
        refusal = None
        async for verdict in self.verdicts():
            if verdict.tag:
                return verdict
            refusal = refusal or verdict
        tags = await self._tags()
        if refusal and refusal.predates_pin:
            return await self._retired(tags) or refusal
        stopped = refusal or self._limited(tags) or await self._retired(tags)
        return stopped or Pick(None, say("plan.current"))

    async def verdicts(self, below: str | None = None) -> AsyncIterator[Pick]:
        """Judges each tag that could follow the pin, best first, starting under `below`."""
        tags = await self._tags()
        following = self.rules.follow_nightlies and self.pin.kind != "build"
        nightlies = policy.nightlies(self.pin, tags) if following else []
        successors = policy.successors(self.pin, tags, self.rules)
        if not nightlies and not successors:
            return
        old = await self._facts(self.pin)
        since = self.pin.date or (old.date if old and not old.guessed else None)
        ranked = [*await self._after(since, nightlies), *successors]
        if below:
            ranked = policy.below(Tag.parse(below, self.variant_words), ranked)
        for _ in range(MOST_TRIED):
            if not ranked:
                return
            tag = ranked.pop(0)
            if not (new := await self._facts(tag)):
                continue
            if self._is_stray(tag, new, since, ranked):
                ranked = [other for other in ranked if not policy.same_series(self.pin, tag, other)]
                continue
            leaves_nightlies = (self.pin.kind, tag.kind) == ("nightly", "release")
            if leaves_nightlies and (loss := await self._loses_commits(tag, new, since)):
                # Older releases can only have less.
                yield replace(loss, stranded=not since or self.pin not in tags)
                return
            yield self._judged(tag, old, new, since)

    def _is_stray(
        self, tag: Tag, new: ImageFacts, since: datetime | None, rest: Sequence[Tag]
    ) -> bool:
        """Whether a higher number is far older than the pin, as a typo or an old scheme's is."""
        if not since or new.guessed or new.date + STRAY_AGE > since:
            return False
        # For a nightly, the last release that is left gives the reason why the pin stays.
        others = (other for other in rest if not policy.same_series(self.pin, tag, other))
        return self.pin.kind != "nightly" or any(others)

    def _judged(
        self, tag: Tag, old: ImageFacts | None, new: ImageFacts, since: datetime | None
    ) -> Pick:
        if misfit := misfit_of(self.pin, tag, old, new, self.architecture, self.rules):
            return Pick(None, misfit, stranded=True)
        if (old_enough := new.date + self.rules.min_age) > self.source.now:
            until = f"{old_enough:%Y-%m-%d %H:%M} UTC"
            return Pick(None, say("plan.young", tag=tag.text, until=until))
        why = "newer" if tag.kind == "release" else f"newer-{tag.kind}"
        if tag.kind == "release" and self.pin.kind == "nightly":
            why = "after-nightly"
        if tag.kind != "nightly" and not policy.keeps_variant(self.pin, tag):
            why = "successor"
        return Pick(tag.text, say(f"plan.{why}"), pinned_on=since)

    async def _loses_commits(
        self, tag: Tag, new: ImageFacts, since: datetime | None
    ) -> Pick | None:
        """Refuses a release that lacks the nightly's commit. Even a later release can lack it."""
        dated = since is not None and not new.guessed
        if since and not new.guessed and new.date.date() <= since.date():
            return Pick(None, say("plan.before-nightly", tag=tag.text), predates_pin=True)
        commit = self.pin.commit or ""
        contained = await self.source.contains(self.engine, str(tag.version), commit)
        if contained is False:
            return Pick(None, say("plan.lacks-commit", tag=tag.text, commit=commit[:8]))
        return None if contained or dated else Pick(None, say("plan.undated", tag=tag.text))

    async def _after(self, since: datetime | None, nightlies: Sequence[Tag]) -> list[Tag]:
        """The nightlies that were built after the pin, newest first."""
        dates = {tag: tag.date for tag in nightlies if tag.date}
        for tag in [tag for tag in nightlies if not tag.date][-MOST_UNDATED:]:
            if (seen := await self._facts(tag)) and not seen.guessed:
                dates[tag] = seen.date
        # Nightlies are cleaned up oldest first, so one that is gone is older than all that remain.
        is_gone = self.pin.kind == "nightly" and self.pin not in await self._tags()
        newer = [tag for tag, date in dates.items() if (date > since if since else is_gone)]
        return sorted(newer, key=lambda tag: (dates[tag], tag.text), reverse=True)

    def _limited(self, tags: Sequence[Tag]) -> Pick | None:
        limits, unlimited = self.rules.versions, self.rules.model_copy(update={"versions": ""})
        if limits and (barred := policy.successors(self.pin, tags, unlimited)):
            return Pick(None, say("plan.limited", tag=barred[0].text, limits=limits))
        return None

    async def _retired(self, tags: Sequence[Tag]) -> Pick | None:
        """Strands the pin if a higher version came out in other variants only.

        It must be newer than this variant's last tag, or it is a stray number. It must also have
        reached the minimum age, because the variants of one release take a while to appear.
        """
        last, ahead = policy.ahead(self.pin, tags)
        ended = await self._facts(last) if ahead else None
        for tag in ahead[:MOST_AHEAD]:
            seen = await self._facts(tag)
            if not seen or seen.date + self.rules.min_age > self.source.now:
                continue
            if not ended or ended.guessed or seen.date >= ended.date:
                return Pick(None, self._why_retired(tag), stranded=True)
        return None

    def _why_retired(self, tag: Tag) -> Message:
        if change := policy.renumbered(self.pin, tag):
            return say("plan.retired-variant", tag=tag.text, old=change[0], new=change[1])
        return say("plan.retired", tag=tag.text)

    def _why_special(self) -> Message:
        pin = self.pin
        words = unknown_words(pin.variant - self.variant_words)
        if len(words) == 1 and Tag.parse(pin.text, self.variant_words | {*words}).kind != "other":
            return say("plan.unknown-word", word=words[0])
        return say("plan.special")

    async def _tags(self) -> list[Tag]:
        return [Tag.parse(text, self.variant_words) for text in await self.source.tags(self.image)]

    async def _facts(self, tag: Tag) -> ImageFacts | None:
        return await self.source.facts(self.image.with_tag(tag.text), self.architecture)


def misfit_of(
    pin: Tag,
    tag: Tag,
    old: ImageFacts | None,
    new: ImageFacts,
    architecture: str,
    rules: FamilyRules,
) -> Message | None:
    """Why the runners that ran the old image may not run the new one."""
    if new.architectures and architecture not in new.architectures:
        return say("plan.architecture", tag=tag.text, architecture=architecture)
    before = old.toolkit if old else toolkit_of(pin, {})
    kept = policy.keeps_variant(pin, tag) or policy.keeps_variant(tag, pin)
    if rules.same_toolkit and kept and before and new.toolkit and before != new.toolkit:
        return say("plan.toolkit", tag=tag.text, old=before, new=new.toolkit)
    return None
