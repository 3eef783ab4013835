"""What one bump's runs teach the others: repairs, sound and broken images, failing clusters.

These are dated facts. Config turns them into holds when they are read, so learning needs nothing
but the bump's record, and learning it again changes nothing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Self, TypeVar

from klaud.images.reference import Image, same_image
from klaud.images.tags import Tag
from klaud.recipes.edits import SetPin, SettingEdit
from klaud.records.attempt import Attempt, Purpose, Repair
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_BUMP, Outcome
from klaud.triage.failure import Failure
from klaud.values import Value

MOST_LESSONS = 60
MOST_FACTS = 150
BROKEN_BUILD = frozenset({"kernel-crash", "image-contents", "engine-bug"})
"""The categories of failure that lie in the image, so that siblings would meet them too."""
PREVIOUS_TAG = "previous-tag"
BARE_TAG = "bare-tag"
MOVE_COMPANION = "move-companion"
SWITCH_BACKEND = "switch-backend"
WORKAROUND = "workaround"
RESTORE_SPEED = "restore-speed"
TAKEN_BACK = (SWITCH_BACKEND, WORKAROUND)
"""If the failure survives one of these remedies, the next repair undoes it."""


class Fact(Value):
    at: datetime


F = TypeVar("F", bound=Fact)


class Lesson(Fact):
    """The repairs that answered one signature, as they stood when smoke passed."""

    family: str
    pr: int | None
    engine: str
    hardware: str
    clusters: tuple[str, ...]
    shapes: tuple[str, ...]
    """The deployments that it changed: model, precision, workload and topology."""
    repair: Repair
    from_sweep: bool = False
    """The failure came in the full sweep, so a sibling's smoke run cannot disprove it."""

    @property
    def by_model(self) -> bool:
        return self.repair.remedy == "model"


class Pass(Fact):
    """A family's run passed, and so did not need any repair but those in `repaired`."""

    family: str
    engine: str
    image: str
    hardware: str
    clusters: tuple[str, ...]
    by_digest: bool
    swept: bool
    repaired: tuple[str, ...]
    """The signatures of the failures that it had repairs for."""

    def disproves(self, lesson: Lesson) -> bool:
        repair = lesson.repair
        if self.at <= lesson.at:
            return False
        if repair.remedy == BARE_TAG:
            return self.by_digest and set(self.clusters) <= set(lesson.clusters)
        # A family that lacks a refused flag passes without its repair, and that proves nothing.
        return (
            not repair.any_hardware
            and repair.signature not in self.repaired
            and (self.swept or not lesson.from_sweep)
            and (self.engine, self.hardware) == (lesson.engine, lesson.hardware)
            and engine_version(self.image) == engine_version(repair.image)
        )


class KeptRepair(Fact):
    """A repair that can cost performance, in a validated bump. A later image may not need it."""

    family: str
    pr: int | None
    repair: Repair


class Proof(Fact):
    """The image passed smoke on this hardware."""

    image: str
    hardware: str


class Crash(Fact):
    image: str
    hardware: str
    family: str
    pr: int | None
    quote: str
    spreads: bool
    """False if it holds only the family that gave the image up."""


class Strike(Fact):
    """An infrastructure failure that a bump has not got past."""

    bump: str
    cluster: str
    signature: str
    category: str


class Release(Fact):
    """A maintainer asked for this family, so earlier crashes and strikes no longer hold it."""

    family: str


class Lessons(Value):
    repairs: tuple[Lesson, ...] = ()
    proofs: tuple[Proof, ...] = ()
    crashes: tuple[Crash, ...] = ()
    strikes: tuple[Strike, ...] = ()
    releases: tuple[Release, ...] = ()
    passes: tuple[Pass, ...] = ()
    kept: tuple[KeptRepair, ...] = ()

    def learning(self, *bumps: Bump) -> Self:
        def found(facts: Callable[[Bump], Iterable[F]]) -> list[F]:
            return [fact for bump in bumps for fact in facts(bump)]

        passes = _merged(self.passes, found(_passes), lambda p: (p.family, p.swept), MOST_LESSONS)
        repairs = _merged(self.repairs, found(_lessons), _lesson_key, MOST_LESSONS)
        return self.but(
            repairs=tuple(one for one in repairs if not any(p.disproves(one) for p in passes)),
            passes=passes,
            kept=_merged(
                self.kept, found(_kept), lambda k: (k.family, k.repair.signature), MOST_LESSONS
            ),
            proofs=_merged(self.proofs, found(_proofs), lambda p: (p.image, p.hardware)),
            crashes=_merged(self.crashes, found(_crashes), lambda c: (c.family, c.image)),
            strikes=_merged(
                self.strikes, found(_strikes), lambda s: (s.bump, s.cluster, s.signature)
            ),
        )

    def since(self, moment: datetime) -> Self:
        """Leave out the repairs that were learned before `moment`."""
        return self.but(repairs=tuple(one for one in self.repairs if one.at >= moment))

    def proves(self, image: str, hardware: str) -> bool:
        return any(p.hardware == hardware and same_image(p.image, image) for p in self.proofs)

    def releasing(self, family: str, now: datetime) -> Self:
        release = Release(at=now, family=family)
        return self.but(releases=_merged(self.releases, [release], lambda r: r.family))

    def binds(self, fact: Fact, family: str) -> bool:
        return not any(r.family == family and r.at >= fact.at for r in self.releases)


def fails_in_patch(failure: Failure, bump: Bump) -> bool:
    """Say whether the family's own patch did not apply, or the error arose in a patched file."""
    innermost = f"/{failure.frames[0]}" if failure.frames else ""
    in_patched = any(innermost.endswith(f"/{file}") for file in bump.patched)
    return failure.category == "stale-patch" or in_patched


def engine_version(image: str) -> str:
    """Return the release that a tag names, whatever its variant, or else the tag itself."""
    tag = Image.parse(image).tag
    return str(Tag.parse(tag).release or tag)


def _merged(
    known: Iterable[F], found: Iterable[F], key: Callable[[F], Hashable], most: int = MOST_FACTS
) -> tuple[F, ...]:
    """Keep the newest fact of each key, and of those the `most` newest."""
    kept = {key(fact): fact for fact in known}
    for fact in found:
        if key(fact) not in kept or fact.at > kept[key(fact)].at:
            kept[key(fact)] = fact
    return tuple(sorted(kept.values(), key=lambda fact: (fact.at, str(key(fact))))[-most:])


def _lesson_key(lesson: Lesson) -> Hashable:
    repair = lesson.repair
    if repair.remedy == BARE_TAG:
        return lesson.clusters
    return (
        repair.image,
        repair.signature,
        lesson.hardware,
        () if repair.any_hardware else lesson.shapes,
    )


def since_restart(attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """Return the attempts that were made with the bump's present image."""
    starts = [i for i, a in enumerate(attempts) if a.repair and a.repair.remedy == PREVIOUS_TAG]
    return attempts[max(starts, default=0) :]


def _targets(bump: Bump) -> list[str]:
    """Return the image of each attempt."""
    targets, target = [], bump.target
    for attempt in reversed(bump.attempts):
        targets.append(target)
        target = (attempt.repair and attempt.repair.image) or target
    return targets[::-1]


def standing_repairs(attempts: Sequence[Attempt]) -> dict[str, Repair]:
    """Return the repairs that the last attempt still has, as one repair for each signature."""
    answers: dict[str, Repair] = {}
    for repair in (attempt.repair for attempt in attempts if attempt.repair):
        if repair.remedy in TAKEN_BACK:
            answers = {s: r for s, r in answers.items() if not _names(r) & _names(repair)}
        before = answers.get(repair.signature)
        if repair.remedy == PREVIOUS_TAG:
            answers = {s: r for s, r in answers.items() if r.remedy == BARE_TAG}
        elif before and before.remedy not in TAKEN_BACK:
            answers[repair.signature] = repair.but(
                edits=(*before.edits, *repair.edits),
                costs_performance=before.costs_performance or repair.costs_performance,
                any_hardware=before.any_hardware and repair.any_hardware,
            )
        else:
            answers[repair.signature] = repair
    return answers


def _names(repair: Repair) -> set[str]:
    return {edit.setting.name for edit in repair.edits if isinstance(edit, SettingEdit)}


def _lessons(bump: Bump) -> Iterator[Lesson]:
    family, attempts = bump.family, bump.attempts
    for index, attempt in enumerate(attempts):
        if not (attempt.purpose == Purpose.SMOKE and attempt.state == "passed"):
            continue
        returned = _signatures(a for a in attempts[index:] if a.state == "failed")
        in_sweep = _signatures(a for a in attempts[:index] if a.purpose == Purpose.SWEEP)
        for answer in standing_repairs(attempts[: index + 1]).values():
            # Unless the launcher said that it refuses digests, a mirror may just have caught up.
            guessed = answer.remedy == BARE_TAG and not answer.any_hardware
            # A smoke run that passes does not show that the speed is back.
            guessed |= answer.remedy == RESTORE_SPEED
            if guessed or answer.signature in returned or not attempt.launched_at:
                continue
            files = {edit.file for edit in answer.edits}
            yield Lesson(
                at=attempt.launched_at,
                family=family.name,
                pr=bump.pr,
                engine=family.engine,
                hardware=family.hardware,
                clusters=family.clusters,
                shapes=tuple(sorted({p.shape for p in family.points if p.recipe in files})),
                repair=answer,
                from_sweep=answer.signature in in_sweep,
            )


def _signatures(attempts: Iterable[Attempt]) -> set[str]:
    return {failure.signature for attempt in attempts for failure in attempt.triage.failures}


def _passes(bump: Bump) -> Iterator[Pass]:
    family = bump.family
    pins = {(edit.file, edit.path): edit.value for edit in bump.edits if isinstance(edit, SetPin)}
    attempts = since_restart(bump.attempts)
    for index, attempt in enumerate(attempts):
        if attempt.purpose != Purpose.BUILD and attempt.state == "passed" and attempt.launched_at:
            repairs = (*bump.taught, *standing_repairs(attempts[: index + 1]).values())
            yield Pass(
                at=attempt.launched_at,
                family=family.name,
                engine=family.engine,
                image=bump.target,
                hardware=family.hardware,
                clusters=family.clusters,
                by_digest=any("@sha256:" in pin for pin in pins.values()),
                swept=attempt.purpose == Purpose.SWEEP,
                repaired=tuple(sorted({repair.signature for repair in repairs})),
            )


def _kept(bump: Bump) -> Iterator[KeptRepair]:
    if bump.ending and bump.outcome in (Outcome.VALIDATED, Outcome.MERGED):
        for repair in (*bump.taught, *standing_repairs(bump.attempts).values()):
            # A flag that the engine refused will not come back.
            if repair.costs_performance and not repair.any_hardware:
                yield KeptRepair(
                    at=bump.ending.at, family=bump.family.name, pr=bump.pr, repair=repair
                )


def _proofs(bump: Bump) -> Iterator[Proof]:
    for attempt, target in zip(bump.attempts, _targets(bump), strict=True):
        if attempt.phase == "smoke" and attempt.state == "passed" and attempt.launched_at:
            image = str(Image.parse(target).with_digest(None))
            hardware = bump.family.hardware
            yield Proof(at=attempt.launched_at, image=image, hardware=hardware)


def _crashes(bump: Bump) -> Iterator[Crash]:
    """Yield a crash for each image that the bump has given up."""
    attempts, targets = bump.attempts, _targets(bump)
    for index, attempt in enumerate(attempts):
        broken = [
            failure
            for failure in attempt.triage.failures
            if failure.verdict == "code" and failure.category in BROKEN_BUILD
            if not failure.already_failing and not fails_in_patch(failure, bump)
        ]
        last = index == len(attempts) - 1
        ended = last and bump.outcome in FAULT_OF_BUMP and bump.ending and bump.ending.blamed
        replaced = not last and targets[index + 1] != targets[index]
        if attempt.launched_at and (replaced or (ended and broken)):
            failures = broken or attempt.triage.failures
            ending = bump.ending if last else None
            yield Crash(
                at=ending.at if ending else attempt.launched_at,
                image=targets[index],
                hardware=bump.family.hardware,
                family=bump.family.name,
                pr=bump.pr,
                quote=_quote(failures[0]) if failures else "",
                spreads=bool(broken and (ending or attempt.blamed)),
            )


def _quote(failure: Failure) -> str:
    return (failure.evidence[0].text if failure.evidence else failure.signature)[:200]


def _strikes(bump: Bump) -> Iterator[Strike]:
    """Yield the infrastructure failures that no rerun has got past yet."""
    if not bump.attempts or bump.attempt.state != "open":
        return
    attempt, ending = bump.attempt, bump.ending
    if ending:
        at, failures = ending.at, ending.failures
    elif attempt.reruns:
        at, failures = attempt.reruns[-1].at, attempt.reruns[-1].failures
    else:
        return
    for failure in failures:
        for cluster in _clusters(bump, failure) if failure.verdict == "infra" else ():
            yield Strike(
                at=at,
                bump=bump.id,
                cluster=cluster,
                signature=failure.signature,
                category=failure.category,
            )


def _clusters(bump: Bump, failure: Failure) -> tuple[str, ...]:
    """Return the cluster that the runner is named after, or else all of the family's."""
    clusters = bump.family.clusters
    named = tuple(c for c in clusters if c.rpartition(":")[2] in (failure.runner or ""))
    return named or clusters
