"""What a search for the first bad image found, with a bug report for the engine's maintainers."""

from dataclasses import dataclass
from typing import Self

from klaud.recipes.changelog import engine_name
from klaud.records.attempt import Purpose
from klaud.records.bisection import Bisection, Culprit
from klaud.records.bump import Bump, Ending


@dataclass(frozen=True)
class Search:
    good: str
    bad: str
    untested: int
    """How many images lie between the two. With none, `bad` is the first bad image."""
    culprit: Culprit | None
    probes: int
    point: str
    """The label of the point that was run."""
    engine: str
    hardware: str
    log: str
    """The lines that show the crash. Empty for a regression."""

    @classmethod
    def of(cls, bump: Bump, bisection: Bisection, ending: Ending) -> Self:
        good, bad = bisection.bounds()
        point = next((one for one in bump.family.points if one.key == bisection.point), None)
        shown = [one for one in ending.failures if one.signature in bisection.signatures]
        excerpts = shown[0].excerpt(8).values() if shown else []
        return cls(
            good=bisection.images[good],
            bad=bisection.images[bad],
            untested=bad - good - 1,
            culprit=bisection.culprit,
            probes=sum(run.purpose == Purpose.PROBE for run in bump.experiments),
            point=point.label if point else "",
            engine=engine_name(bump.family),
            hardware=bump.family.hardware or ", ".join(bump.family.clusters),
            log="\n".join(line.text[:300] for lines in excerpts for line in lines),
        )
