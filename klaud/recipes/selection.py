"""How a dispatched run is asked to measure only some of a family's points."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from klaud.config.workflows import Dispatched
from klaud.recipes.family import Family, Point


@dataclass(frozen=True)
class Selection:
    family: Family
    wanted: Sequence[Point]
    arguments: str
    """The text for `{selection}`."""
    selected: Sequence[Point]
    """The points that `arguments` runs: the wanted ones, and any that it cannot leave out."""

    @property
    def values(self) -> dict[str, str]:
        """The values of the placeholders in a workflow's inputs."""
        return {
            "family": self.family.name,
            "families": " ".join(map(shlex.quote, self.family.names)),
            "selection": self.arguments,
            "concurrencies": " ".join(concurrencies_of(self.wanted)),
            "points": json.dumps([point.identity for point in self.wanted], separators=(",", ":")),
        }

    def runs(self, how: Dispatched) -> tuple[Point, ...]:
        """Return the points that this workflow will run, which is what the run costs.

        A workflow that is sent none of the placeholders is taken to run every point.
        """
        sent = " ".join(how.inputs.values())
        if "{points}" in sent:
            return tuple(self.wanted)
        if "{selection}" in sent:
            return tuple(self.selected)
        if "{concurrencies}" in sent:
            return at_same_concurrency(self.family, self.wanted)
        return self.family.points


def concurrencies_of(points: Sequence[Point]) -> list[str]:
    return list(map(str, sorted({point.concurrency for point in points})))


def at_same_concurrency(family: Family, points: Sequence[Point]) -> tuple[Point, ...]:
    """Return all of the family's points that have the concurrency of one of these."""
    wanted = {point.concurrency for point in points}
    return tuple(point for point in family.points if point.concurrency in wanted)
