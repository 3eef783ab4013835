"""What one bump's runs teach the others: repairs, sound and broken images, failing clusters.

These are dated facts. Config turns them into holds when they are read, so learning needs nothing
but the bump's record, and learning it again changes nothing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Self, TypeVar

from klaud.images.reference import Image, same_image
from klaud.images.tags import Tag
from klaud.records.attempt import Attempt, Repair
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_BUMP
from klaud.triage.failure import Failure
from klaud.values import Value

MOST_LESSONS = 60
MOST_FACTS = 150
BROKEN_BUILD = frozenset({"kernel-crash", "image-contents", "engine-bug"})
"""Categories of failure that lie in the image, and so await every sibling."""
PREVIOUS_TAG = "previous-tag"
BARE_TAG = "bare-tag"
MOVE_COMPANION = "move-companion"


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

    @property
    def by_model(self) -> bool:
        return self.repair.remedy == "model"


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

    def learning(self, *bumps: Bump) -> Self:
        def found(facts: Callable[[Bump], Iterable[F]]) -> list[F]:
            return [fact for bump in bumps for fact in facts(bump)]

        return self.but(
            repairs=_merged(self.repairs, found(_lessons), _lesson_key, MOST_LESSONS),
            proofs=_merged(self.proofs, found(_proofs), lambda p: (p.image, p.hardware)),
            crashes=_merged(self.crashes, found(_crashes), lambda c: (c.family, c.image)),
            strikes=_merged(
                self.strikes, found(_strikes), lambda s: (s.bump, s.cluster, s.signature)
            ),
        )

    def proves(self, image: str, hardware: str) -> bool:
        return any(p.hardware == hardware and same_image(p.image, image) for p in self.proofs)

    def releasing(self, family: str, now: datetime) -> Self:
        release = Release(at=now, family=family)
        return self.but(releases=_merged(self.releases, [release], lambda r: r.family))

    def binds(self, fact: Fact, family: str) -> bool:
        return not any(r.family == family and r.at >= fact.at for r in self.releases)


def engine_version(image: str) -> str:
    """One release is one engine in all its variants. Any other tag stands for itself."""
    tag = Image.parse(image).tag
    return str(Tag.parse(tag).release or tag)


def _merged(
    known: Iterable[F], found: Iterable[F], key: Callable[[F], Hashable], most: int = MOST_FACTS
) -> tuple[F, ...]:
    """The newest fact of each key, and of those the newest few."""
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
    """The attempts with the present image. What failed with another has not been tried with it."""
    starts = [i for i, a in enumerate(attempts) if a.repair and a.repair.remedy == PREVIOUS_TAG]
    return attempts[max(starts, default=0) :]


def _targets(bump: Bump) -> list[str]:
    """The image of each attempt. A repair records the one that it answered."""
    targets, target = [], bump.target
    for attempt in reversed(bump.attempts):
        targets.append(target)
        target = (attempt.repair and attempt.repair.image) or target
    return targets[::-1]


def _lessons(bump: Bump) -> Iterator[Lesson]:
    family, answers = bump.family, dict[str, Repair]()
    for attempt in bump.attempts:
        if repair := attempt.repair:
            if repair.remedy == PREVIOUS_TAG:
                answers = {s: r for s, r in answers.items() if r.remedy == BARE_TAG}
            elif before := answers.get(repair.signature):
                answers[repair.signature] = repair.but(
                    edits=(*before.edits, *repair.edits),
                    costs_performance=before.costs_performance or repair.costs_performance,
                    any_hardware=before.any_hardware and repair.any_hardware,
                )
            else:
                answers[repair.signature] = repair
        if attempt.repair and attempt.state == "passed" and attempt.launched_at:
            for answer in answers.values():
                files = {edit.file for edit in answer.edits}
                shapes = {point.shape for point in family.points if point.recipe in files}
                yield Lesson(
                    at=attempt.launched_at,
                    family=family.name,
                    pr=bump.pr,
                    engine=family.engine,
                    hardware=family.hardware,
                    clusters=family.clusters,
                    shapes=tuple(sorted(shapes)),
                    repair=answer,
                )


def _proofs(bump: Bump) -> Iterator[Proof]:
    for attempt, target in zip(bump.attempts, _targets(bump), strict=True):
        if attempt.phase == "smoke" and attempt.state == "passed" and attempt.launched_at:
            image = str(Image.parse(target).with_digest(None))
            hardware = bump.family.hardware
            yield Proof(at=attempt.launched_at, image=image, hardware=hardware)


def _crashes(bump: Bump) -> Iterator[Crash]:
    """An image counts as crashed once its bump has given it up."""
    attempts, targets = bump.attempts, _targets(bump)
    for index, attempt in enumerate(attempts):
        broken = [
            failure
            for failure in attempt.triage.failures
            if failure.verdict == "code" and failure.category in BROKEN_BUILD
            if not failure.already_failing
        ]
        last = index == len(attempts) - 1
        ended = last and bump.outcome in FAULT_OF_BUMP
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
                spreads=bool(broken),
            )


def _quote(failure: Failure) -> str:
    return (failure.evidence[0].text if failure.evidence else failure.signature)[:200]


def _strikes(bump: Bump) -> Iterator[Strike]:
    """None for a flake: once a rerun has got past a failure, it says nothing of the cluster."""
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
    """The one that the runner is named after, or else all that the family runs on."""
    clusters = bump.family.clusters
    named = tuple(c for c in clusters if c.rpartition(":")[2] in (failure.runner or ""))
    return named or clusters
