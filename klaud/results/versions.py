"""Decides whether the engine that a run's servers name is the one in the image under test.

A result's `image` only repeats what the workflow was given. A launcher may have started another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from klaud.engines.origin import ExpectedVersion, expected_version, version_of
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.known.engines import ENGINES, title_of
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.recipes.unmoved import UnmovedPin
from klaud.results.comparison import Comparison, EngineCheck
from klaud.results.sentences import joined
from klaud.results.verdict import MOST_MESSAGES

Fit = Literal["new", "either", "other", "unknown"]
"""A version is the new image's alone, the old image's too, not the new image's, or not known."""


@dataclass(frozen=True)
class Stated:
    """An engine version, and the log or result file that states it."""

    version: str
    file: str
    of_dynamo: bool = False
    """It is Dynamo's version, by which Dynamo's own images are tagged."""


@dataclass(frozen=True)
class Target:
    """The image that a run was meant to use in place of its family's."""

    family: Family
    image: Image
    unmoved: Sequence[UnmovedPin] = ()

    def fit(self, stated: Stated) -> Fit:
        engine, old_image = self.family.engine, Image.find(self.family.image)
        version = stated.version
        if stated.of_dynamo:
            # A recipe may install another Dynamo, so a difference proves nothing.
            tags = [Tag.parse(image.tag).release for image in (self.image, old_image) if image]
            is_own = "dynamo" in self.image.path and tags.count(version_of(version)) == 1
            return "new" if is_own and tags[0] and tags[0] == version_of(version) else "unknown"
        new = expected_version(engine, self.image)
        old = expected_version(engine, old_image) if old_image else None
        if not new:
            return "unknown"
        is_new, is_old = new.matches(version), old and old.matches(version)
        if is_new:
            return "either" if is_old else "new"
        if is_new is None:
            return "other" if is_old and old and old.commit and not new.commit else "unknown"
        # Other publishers tag with a version of their own, as `lmcache/vllm-openai` does.
        official = engine in ENGINES and self.image.path.startswith(ENGINES[engine].images)
        # A build may also state its release candidate's number, or 0.0.0 for none.
        number = found.release if (found := version_of(version)) else ()
        official &= any(number) and bool(new.release and new.release.release != number)
        by_commit = ExpectedVersion(commit=new.commit).matches(version) is False
        return "other" if official or is_old or by_commit else "unknown"

    def pins_of(self, recipe: str) -> list[UnmovedPin]:
        """The unmoved pins that could keep this recipe on the old image."""
        others = {point.recipe for point in self.family.points} - {recipe}
        return [pin for pin in self.unmoved if pin.file not in others]


def with_versions(
    comparison: Comparison, target: Target, stated: Mapping[str, Sequence[Stated]]
) -> Comparison:
    """Adds what the servers said of themselves. `stated` has a key for each recipe that ran."""
    engine, tag = title_of(target.family.engine), target.image.tag
    fits = {one: target.fit(one) for found in stated.values() for one in found}
    proven = [recipe for recipe, found in stated.items() if any(fits[s] == "new" for s in found)]
    wrong = {one.version: one for one, fit in reversed(fits.items()) if fit == "other"}
    doubts = {pin: None for r in stated if r not in proven for pin in target.pins_of(r)}
    gaps: list[Message] = [
        say("results.other-engine", engine=engine, version=one.version, file=one.file, tag=tag)
        for one in wrong.values()
    ]
    if wrong and doubts:
        gaps[0] = joined([gaps[0], next(iter(doubts)).message])
    elif doubts:
        gaps += [say("results.engine-unproven", pin=pin.message) for pin in doubts]
    check = EngineCheck(
        engine=engine,
        verdict="mismatch" if wrong else "unproven" if doubts else "accepted",
        versions=tuple(sorted({one.version for one in fits if not one.of_dynamo}))[:MOST_MESSAGES],
        recipes=len(stated),
        matching=sum(any(fits[s] in ("new", "either") for s in found) for found in stated.values()),
    )
    if not gaps:
        return comparison.but(engine=check)
    # A lost upload is worth a rerun, and may bring the missing log with it.
    first = [*gaps, *comparison.gaps] if wrong else [*comparison.gaps, *gaps]
    shortfall = "wrong" if wrong else comparison.shortfall or "wrong"
    return comparison.but(engine=check, gaps=tuple(first[:MOST_MESSAGES]), shortfall=shortfall)
