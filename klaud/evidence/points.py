"""Which of a family's points a run measures."""

from collections.abc import Iterable
from posixpath import dirname

from klaud.config.settings import Settings
from klaud.recipes.family import Family, Point
from klaud.recipes.jobnames import runs_eval
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump


def cheapest(points: Iterable[Point]) -> Point | None:
    return min(points, key=lambda point: (point.nodes, point.concurrency), default=None)


def smoke_points(family: Family, settings: Settings) -> tuple[Point, ...]:
    """Return the points that smoke must pass. Recipes in one folder count as one kind."""
    if settings.smoke.points == "each-deployment":
        return family.smoke_points
    kinds: dict[str, list[Point]] = {}
    for point in family.points:
        kinds.setdefault(dirname(point.recipe or ""), []).append(point)
    return tuple(filter(None, map(cheapest, kinds.values())))


def required_points(attempt: Attempt, family: Family, settings: Settings) -> tuple[Point, ...]:
    """Return the points for which the run must have a result."""
    if attempt.purpose == Purpose.SMOKE:
        return smoke_points(family, settings)
    return tuple(point for point in family.points if point.key in attempt.points) or family.points


def requested_points(attempt: Attempt, family: Family, settings: Settings) -> tuple[Point, ...]:
    """Return the points to ask for. A repair is first tried on those that it should cure."""
    keys = {point.key for point in required_points(attempt, family, settings)}
    return tuple(point for point in family.points if point.key in {*keys, *attempt.failed_points})


def needs_evals(bump: Bump, settings: Settings) -> bool:
    """Tell whether the current run has evals. An experiment has them only if one is in doubt."""
    attempt, is_control = bump.attempt, bump.current.purpose == Purpose.CONTROL
    if not bump.experimenting or (is_control and settings.baseline.source == "control"):
        return True
    if is_control and attempt.comparison and any(row.flag for row in attempt.comparison.evals):
        return True
    return any(runs_eval(failure.job, settings.jobs) for failure in attempt.triage.failures)
