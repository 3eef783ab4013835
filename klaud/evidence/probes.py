"""The point that a bisection runs, and whether its probes make an image good or bad."""

from klaud.config.settings import Settings
from klaud.evidence.failures import failed_points
from klaud.evidence.points import cheapest
from klaud.evidence.snapshot import Snapshot
from klaud.recipes.family import Point
from klaud.records.attempt import Attempt
from klaud.records.bisection import Bisection, Probed
from klaud.records.bump import Bump, Ending
from klaud.results.trials import judge_probe, probe_point

MOST_PROBES = 3
"""Of one image."""


def point_to_probe(bump: Bump, ending: Ending, seen: Snapshot) -> Point | None:
    """Return the cheapest point that shows the fault, if the fault is established."""
    if not ending.blamed or any(one.category == "stale-patch" for one in ending.failures):
        return None
    if ending.failures:
        return cheapest(failed_points(ending.failures, bump, seen) or bump.family.points)
    comparison = bump.attempt.comparison
    return probe_point(comparison, bump.family, seen.settings) if comparison else None


def judge(
    bump: Bump, search: Bisection, probes: list[Attempt], settings: Settings
) -> Probed | None:
    """Return None while the image needs another probe."""
    sweep, points = bump.attempt.comparison, {point.key: point for point in bump.family.points}
    if search.signatures:
        failures = [failure for run in probes for failure in run.triage.failures]
        same = [failure for failure in failures if failure.signature in search.signatures]
        if any(run.state == "passed" for run in probes):
            return "good"
        if len(same) > 1 or any(failure.confidence == "firm" for failure in same):
            return "bad"
    elif sweep and (measured := [run.comparison for run in probes if run.comparison]):
        match judge_probe(sweep, points[search.point], measured, settings):
            case "good" | "bad" as result:
                return result
    failed = sum(run.state == "failed" for run in probes)
    return "skipped" if failed > 1 or len(probes) >= MOST_PROBES else None
