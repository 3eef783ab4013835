"""Compares result files on disk, as the bot would a full sweep's artifacts."""

from collections.abc import Sequence
from pathlib import Path

from klaud.config.settings import Settings
from klaud.errors import InputError
from klaud.messages import say
from klaud.recipes.family import Family, Point
from klaud.results.baseline import freeze
from klaud.results.collect import format_for, read_paths
from klaud.results.comparison import Comparison
from klaud.results.expected import Expected
from klaud.results.format import Format
from klaud.results.inferencex import InferenceX
from klaud.results.matching import compare
from klaud.results.measurements import Results
from klaud.results.native.format import Native
from klaud.results.verdict import MOST_MESSAGES


def compare_files(
    baselines: Sequence[Path],
    paths: Sequence[Path],
    settings: Settings,
    family: Family | None = None,
    old_image: str | None = None,
    new_image: str | None = None,
) -> Comparison:
    form = format_for(settings, family.name if family else None, family.points if family else ())
    before, after = read_paths(baselines, form), read_paths(paths, form)
    if isinstance(form, InferenceX) and not family and not _has_rows(before, after):
        form = Native(settings, None, ())
        before, after = read_paths(baselines, form), read_paths(paths, form)
    if not _has_rows(before, after):
        why = [*after.problems, *before.problems, "They hold no rows."][0]
        raise InputError(f"No results in {', '.join(map(str, [*baselines, *paths][:3]))}. {why}")
    points = family.points if family else _points(before, after, form)
    baseline = freeze(points, old_image, before, form)
    # Evals and benchmarks come in files of their own, and only one kind may have been given.
    if not family and not after.scores:
        baseline = baseline.but(scores=())
    elif not family and not after.measurements:
        baseline = baseline.but(measurements=())
    comparison = compare(Expected(points, points, new_image), after, baseline, form, settings)
    unsaid = [problem for problem in before.problems[:MOST_MESSAGES] if problem != baseline.note]
    if not new_image:
        unsaid += [say("results.same-image", image=one) for one in _unchanged(before, after, form)]
    unread = comparison.unread + len(before.problems)
    return comparison.but(footnotes=(*comparison.footnotes, *unsaid), unread=unread)


def _has_rows(*sides: Results) -> bool:
    return any(side.measurements or side.scores for side in sides)


def _unchanged(before: Results, after: Results, form: Format) -> list[str]:
    """The first few images that a point names on both sides."""
    old, new = (
        {(row.image, form.key(row.identity)) for row in side.measurements if row.image}
        for side in (before, after)
    )
    return sorted({image for image, _ in old & new})[:3]


def _points(before: Results, after: Results, form: Format) -> list[Point]:
    """The points measured, and those that the baseline has for the same model and hardware."""
    family_keys = {form.family_key(row.identity) for row in after.measurements}
    rows = [row for row in before.measurements if form.family_key(row.identity) in family_keys]
    if not after.measurements and not after.scores:
        rows = before.measurements
    identities = {form.key(row.identity): row.identity for row in [*rows, *after.measurements]}
    points = [
        Point(identity=one, label=form.label(one), concurrency=_concurrency(one.get("conc", "")))
        for one in identities.values()
    ]
    return sorted(points, key=lambda point: (point.identity.get("workload", ""), point.concurrency))


def _concurrency(written: str) -> int:
    return int(written) if written.isdecimal() else 0
