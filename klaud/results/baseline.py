"""Finds the old image's published numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta

import aiohttp

from klaud.config.results import BaselineSource
from klaud.config.settings import Settings
from klaud.errors import EditRefused, InputError
from klaud.github.client import GitHub
from klaud.images.reference import Image, same_image
from klaud.messages import Message, say
from klaud.recipes.family import Family, Point
from klaud.recipes.files import Files
from klaud.recipes.formats.yamltext import entry_text
from klaud.recipes.lines import code_lines
from klaud.results import video
from klaud.results.collect import collect, format_for
from klaud.results.dashboard import Dashboard
from klaud.results.format import Format
from klaud.results.measurements import (
    Baseline,
    Measurement,
    Reference,
    ReferenceScore,
    Results,
    Score,
    Upload,
    counted,
    remarks,
    short,
)

ARTIFACTS_KEPT = timedelta(days=90)
MOST_RUNS = 5


async def find_baseline(
    family: Family, files: Files, settings: Settings, session: aiohttp.ClientSession, github: GitHub
) -> Baseline:
    """Reads the old image's numbers from the configured source. An outage raises ServiceError."""
    source, form = settings.baseline, format_for(settings, family.name, family.points)
    match source.source:
        case "dashboard":
            return await _from_dashboard(family, form, source, session, github)
        case "artifacts":
            return await _from_artifacts(family, form, settings, github)
        case "file":
            return _from_file(family, form, source.path_for(family.name), files)
        case "control":
            return Baseline(image=family.image, note=say("results.by-control"))
    return Baseline(image=family.image, note=say("results.no-source"))


def freeze(points: Sequence[Point], image: str | None, rows: Results, form: Format) -> Baseline:
    """Builds a baseline from the rows of `image` at these points. With None, of any image."""

    def is_old(row: Measurement | Score) -> bool:
        return image is None or same_image(row.image or "", image)

    published = defaultdict[str, list[Measurement]](list)
    for row in rows.measurements:
        published[form.key(row.identity)].append(row)
    listed = Counter(form.key(point.identity) for point in points)
    # A family that lists no points is measured at those of its baseline.
    labels = form.labels(points) or {k: form.label(v[0].identity) for k, v in published.items()}
    found, misses = dict[str, Measurement](), []
    for key, label in labels.items():
        own = counted([row for row in published[key] if is_old(row)], 1, rows.reran)
        if why := _why_not(own, published[key], listed[key]):
            misses.append((label, why))
        else:
            found[key] = own[0]
    family_keys = {form.family_key(point.identity) for point in points}
    retired = {
        form.label(row.identity): None
        for key, others in published.items()
        for row in others
        if key not in labels and is_old(row) and form.family_key(row.identity) in family_keys
    }
    runs = {row.run for row in found.values()}

    def is_old_eval(score: Score) -> bool:
        """An eval that names no image counts if the other rows of its run name the old one."""
        if score.image or (image is None and not published):
            return is_old(score)
        return bool(runs) and (score.run in runs or not score.run or runs == {""})

    return Baseline(
        image=image or "",
        date=max((row.date for row in found.values()), default="") or None,
        runs=tuple(sorted(runs - {""})[-MOST_RUNS:]),
        columns=tuple(
            metric
            for metric in form.metrics
            if metric.role != "hidden" and any(r.metrics.get(metric.name) for r in found.values())
        ),
        measurements=tuple(
            Reference(
                id=short(key),
                label=labels[key],
                metrics={name: value for name, value in row.metrics.items() if value},
                dataset=row.dataset,
                failed_percent=row.failed_percent or 0,
                completed=0 if row.requests else row.completed,
            )
            for key, row in found.items()
        ),
        scores=_scores(points, list(filter(is_old_eval, rows.scores)), rows.reran, form),
        misses=remarks(misses),
        retired=tuple(retired),
        note=rows.problems[0] if rows.problems and not found else None,
    )


def _why_not(own: list[Measurement], published: list[Measurement], listed: int) -> Message | None:
    if not published:
        return say("results.unpublished")
    if not own:
        other = published[-1].image
        return say("results.published-other", image=other) if other else say("results.unnamed")
    if len(own) > 1 or listed > 1:
        return say("results.ambiguous")
    return None if any(own[0].metrics.values()) else say("results.no-old-numbers")


def _scores(
    points: Sequence[Point], scores: Sequence[Score], reran: bool, form: Format
) -> tuple[ReferenceScore, ...]:
    shapes, label = {form.eval_shape(p.identity) for p in points}, form.eval_labeller(points)
    grouped = defaultdict[tuple[str, str, str], list[Score]](list)
    for score in scores:
        if not points or form.eval_shape(score.identity) in shapes:
            grouped[form.eval_key(score.identity), score.task, score.workload].append(score)
    references = []
    for (key, task, workload), same in grouped.items():
        one, *others = counted(same, 1, reran)
        references.append(
            ReferenceScore(
                id=short(key),
                label=label(one.identity),
                task=task,
                workload=workload,
                score=None if others else one.score,
                stderr=one.stderr,
            )
        )
    return tuple(references)


def _from_file(family: Family, form: Format, path: str, files: Files) -> Baseline:
    if not files.exists(path):
        return Baseline(image=family.image, note=say("results.no-file", file=path))
    rows = Results()
    form.read({path: files.read(path).encode()}, Upload(), rows)
    form.settle(rows)
    readings = [*rows.measurements, *rows.scores]
    assumed = bool(readings) and not form.names_image and not any(row.image for row in readings)
    if assumed:
        rows.assume_image(family.image)
    baseline = freeze(family.points, family.image, rows, form)
    return baseline.but(sources=(path,), image_assumed=assumed)


async def _from_artifacts(
    family: Family, form: Format, settings: Settings, github: GitHub
) -> Baseline:
    """Reads the newest green sweep that has the family. A sweep may cover only some families."""
    branch = (await github.repository()).default_branch
    since = (github.now - ARTIFACTS_KEPT).astimezone(UTC)
    runs = await github.actions.runs(
        settings.sweep.workflow,
        branch=branch,
        status="success",
        created=f">={since:%Y-%m-%dT%H:%M:%SZ}",
    )
    # A fork's pull request can come from a branch of the same name.
    green = [
        r for r in runs if r.conclusion == "success" and not r.event.startswith("pull_request")
    ]
    for run in reversed(green[-settings.baseline.runs :]):
        rows = await collect(github, run, form)
        unnamed = any(not row.image for row in rows.measurements or rows.scores)
        if unnamed and not form.names_image and await _was_pinned(family, run.head, github):
            rows.assume_image(family.image)
        baseline = freeze(family.points, family.image, rows, form)
        if baseline.measurements or (baseline.scores and not rows.measurements):
            date = f"{run.created_at:%Y-%m-%d}"
            return baseline.but(date=date, runs=(run.url,), sources=(f"{run.url}#artifacts",))
    return Baseline(image=family.image, note=say("results.no-sweep", branch=branch))


async def _was_pinned(family: Family, commit: str, github: GitHub) -> bool:
    """Whether the family had its present image at an earlier commit."""
    entry, image = (await github.git.entries(commit)).get(family.file), Image.find(family.image)
    if not entry or not image:
        return False
    try:
        text = entry_text((await github.git.blob(entry.sha)).decode(errors="replace"), family.entry)
    except (EditRefused, InputError):
        return False
    pin = re.compile(rf"(?<![\w.-]){re.escape(image.digest or image.tag)}(?![\w.-])")
    return any(pin.search(line) for _, line in code_lines(text))


async def _from_dashboard(
    family: Family,
    form: Format,
    source: BaselineSource,
    session: aiohttp.ClientSession,
    github: GitHub,
) -> Baseline:
    if family.points and family.points[0].identity.get("workload") == video.WORKLOAD:
        return Baseline(image=family.image, note=say("results.no-video"))
    prefix = family.points[0].identity.get("model", "") if family.points else ""
    dashboard, rows = Dashboard(source, session), Results()
    if (published := await dashboard.benchmarks(prefix)) is None:
        return Baseline(image=family.image, note=say("results.unknown-model", model=prefix))
    form.add({"benchmarks": published}, Upload(), rows)
    if runs := freeze(family.points, family.image, rows, form).runs:
        form.add({"evaluations": await dashboard.evaluations(prefix)}, Upload(), rows)
        rows.scores = [score for score in rows.scores if score.run]
    if any(point.identity.get("workload") == "agentic" for point in family.points):
        await _name_datasets(rows, prefix, runs, form, github)
    # Most of the rows are other families', and so are their faults.
    rows.problems.clear()
    return freeze(family.points, family.image, rows, form).but(sources=tuple(dashboard.sources))


async def _name_datasets(
    rows: Results, model: str, runs: Sequence[str], form: Format, github: GitHub
) -> None:
    """Adds each row's dataset, which the dashboard omits, from the artifacts of its run."""
    ours = re.escape((await github.repository()).html_url) + r"/actions/runs/(\d+)"
    datasets: dict[tuple[str, str], str | None] = {}
    for url in runs:
        found = re.fullmatch(ours, url)
        if found and (run := await github.actions.run(int(found[1]))):
            produced = await collect(github, run, form, only=f"bmk_agentic_{model}")
            datasets |= {(url, form.key(r.identity)): r.dataset for r in produced.measurements}
    rows.measurements = [
        replace(row, dataset=row.dataset or datasets.get((row.run, form.key(row.identity))))
        for row in rows.measurements
    ]
