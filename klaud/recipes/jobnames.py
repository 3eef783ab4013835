"""Reads a job's name by the `jobs` settings: what kind of job it is, and which points it runs."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from fnmatch import fnmatchcase

from klaud.config.workflows import Jobs
from klaud.recipes.family import MEMBER, Family, Point


class JobKind(StrEnum):
    BENCHMARK = "benchmark"
    CANARY = "canary"
    """A benchmark that must pass before the others start."""
    EVAL = "eval"
    """An eval that measures no speed."""
    OTHER = "other"
    """It uses no GPU."""

    @property
    def uses_gpus(self) -> bool:
        return self != JobKind.OTHER


def kind_of(name: str, jobs: Jobs) -> JobKind:
    if not re.search(jobs.benchmark, name):
        return JobKind.OTHER
    if jobs.canary and re.search(jobs.canary, name):
        return JobKind.CANARY
    if re.search(jobs.eval_only or jobs.evals, name):
        return JobKind.EVAL
    return JobKind.BENCHMARK


def runs_eval(name: str, jobs: Jobs) -> bool:
    """Whether this GPU job runs an eval, alone or after its benchmark."""
    kind = kind_of(name, jobs)
    return kind == JobKind.EVAL or (kind.uses_gpus and bool(re.search(jobs.evals, name)))


def concurrencies_in(name: str, jobs: Jobs) -> list[int]:
    """The concurrencies that the name states, in its order."""
    return [
        int(number)
        for found in re.finditer(jobs.concurrency, name)
        for number in re.findall(r"\d+", found[min(1, found.re.groups)] or "")
    ]


def points_in(name: str, points: Sequence[Point], jobs: Jobs) -> list[Point]:
    """The points that fit the name. Empty if it states no concurrency that one of them has.

    Where the name does not tell two points apart, both are returned.
    """
    named = set(concurrencies_in(name, jobs))
    fitting = [point for point in _of_named_member(name, points) if point.concurrency in named]
    for field, value in _fields_in(name, jobs):
        # A value that no point has is a misreading, and must not hide the job's points.
        fitting = [p for p in fitting if fnmatchcase(p.identity.get(field, ""), value)] or fitting
    return fitting


def families_in(name: str, group: Family, jobs: Jobs) -> set[str]:
    """Return the members that a job may have run, or none if its name fits all of several."""
    points = points_in(name, group.points, jobs) or _of_named_member(name, group.points)
    found = {member.name for member in group.members_with(points)}
    return set() if 1 < len(found) == len(group.members) else found


def _of_named_member(name: str, points: Sequence[Point]) -> Sequence[Point]:
    """Narrow a group's points to the member that the job's name gives, or else describes."""
    if not points or MEMBER not in points[0].identity:
        return points
    members = {point.identity[MEMBER] for point in points}
    named = {one for one in members if re.search(rf"(?<![\w.-]){re.escape(one)}(?![\w-])", name)}
    if named:
        return [point for point in points if point.identity[MEMBER] == max(named, key=len)]
    words = set(re.findall(r"[\w.]+", name.lower()))
    for field in ("model", "precision", "hardware"):
        points = [point for point in points if point.identity.get(field) in words] or points
    return points


def _fields_in(name: str, jobs: Jobs) -> Iterator[tuple[str, str]]:
    for field, readings in jobs.fields.items():
        for pattern, value in readings.items():
            if found := re.search(pattern, name):
                yield field, found.expand(value)
                break
