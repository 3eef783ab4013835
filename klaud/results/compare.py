"""Sets a run's results beside the baseline: what is missing, and what got worse."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from klaud.config.settings import Settings
from klaud.github.actions import Job
from klaud.images.reference import same_image
from klaud.messages import Message, say
from klaud.recipes.family import Identity, Point
from klaud.results import gate
from klaud.results.comparison import Comparison, EvalRow, Level, Row
from klaud.results.format import Format
from klaud.results.measurements import (
    Baseline,
    Measurement,
    Reading,
    Reference,
    ReferenceScore,
    Results,
    Score,
    remarks,
    short,
    standing,
)

__all__ = ["MOST_MESSAGES", "Comparison", "Expected", "compare"]

# Of each kind of sentence. The rows and remarks still hold every point.
MOST_MESSAGES = 10


@dataclass(frozen=True)
class Expected:
    """What a run must show."""

    points: Sequence[Point]
    """The family's, which give labels and tell its evals from others."""
    demanded: Sequence[Point]
    image: str | None = None
    head: str | None = None
    jobs: Sequence[Job] = ()
    full: bool = True
    """A full sweep must have its evals, and only it can regress."""


def compare(
    expected: Expected,
    results: Results,
    baseline: Baseline,
    form: Format,
    settings: Settings,
    smoke: Comparison | None = None,
) -> Comparison:
    return _Comparer(expected, results, baseline, form, settings, smoke).comparison()


def _concurrencies_in(job_name: str) -> list[str]:
    """Going by the `c48` or `c4x8x16` in its name."""
    lists = re.findall(r"\bc(\d+(?:x\d+)*)\b", job_name)
    return [value for found in lists for value in found.split("x")]


class _Comparer:
    def __init__(
        self,
        expected: Expected,
        results: Results,
        baseline: Baseline,
        form: Format,
        settings: Settings,
        smoke: Comparison | None,
    ) -> None:
        self.expected, self.results, self.baseline = expected, results, baseline
        self.form, self.settings, self.smoke = form, settings, smoke
        self.limits = {m.name: gate.limits_for(m, settings.regression) for m in form.metrics}
        self.labels = form.labels(expected.points)
        self.eval_label = form.eval_labeller(expected.points)
        self.misses = {point: miss.reason for miss in baseline.misses for point in miss.points}
        self.old_scores = defaultdict[tuple[str, str], list[ReferenceScore]](list)
        for one in baseline.scores:
            self.old_scores[one.id, one.task].append(one)
        self.missing = say("results.missing")
        if results.problems:
            self.missing = say("results.and", one=self.missing, other=results.problems[0])
        self.unproven: list[tuple[str, Message]] = []
        self.uncompared: list[tuple[str, Message]] = []
        self.findings: list[gate.Finding] = []
        self.dataset_assumed = False

    def comparison(self) -> Comparison:
        rows, demanded = self._rows()
        evals = self._evals()
        lacks_evals = self.expected.full and self.baseline.scores and not evals
        gaps = [
            *self._other_head(),
            *(say("results.gap", point=point, why=why) for point, why in self.unproven),
            *([say("results.no-evals")] if lacks_evals else []),
            *([] if demanded or evals else [say("results.empty")]),
        ]
        ranked = sorted(self.findings, key=lambda one: (one.level != "fail", -one.severity))
        decides = [one.message for one in ranked if one.level == "fail" and self.expected.full]
        notes = [one.message for one in ranked[len(decides) :]]
        return Comparison(
            expected=max(demanded, len(rows)),
            columns=tuple(
                metric
                for metric in self.form.metrics
                if (metric.role != "hidden" or self.limits[metric.name])
                and any(metric.name in row.new for row in rows)
            ),
            rows=tuple(rows),
            evals=tuple(evals),
            unproven=remarks(self.unproven),
            uncompared=remarks(self.uncompared),
            gaps=tuple(gaps[:MOST_MESSAGES]),
            regressions=tuple(decides[:MOST_MESSAGES]),
            notes=tuple(notes[:MOST_MESSAGES]),
            footnotes=(
                *self.results.problems[:MOST_MESSAGES],
                *map(say, self.form.footnotes(self.expected.demanded)),
            ),
            dataset_assumed=self.dataset_assumed,
        )

    def _other_head(self) -> list[Message]:
        manifest, head = self.results.manifest, self.expected.head
        if manifest and manifest.head and head and manifest.head != head:
            return [say("results.other-head", commit=manifest.head[:8], head=head[:8])]
        return []

    def _rows(self) -> tuple[list[Row], int]:
        measured = defaultdict[str, list[Measurement]](list)
        for one in self.results.measurements:
            measured[self.form.key(one.identity)].append(one)
        references = {one.id: one for one in self.baseline.measurements}
        listed = Counter(self.form.key(point.identity) for point in self.expected.points)
        demanded = Counter(self.form.key(point.identity) for point in self.expected.demanded)
        if not listed:
            # A family that lists no points must repeat those of its baseline.
            self.labels = {key: self.form.label(of[0].identity) for key, of in measured.items()}
            demanded = listed = Counter(self.labels.keys())
            ran = set(map(short, measured))
            lost = [one for one in references.values() if one.id not in ran and self.expected.full]
            self.unproven += [(one.label, self.missing) for one in lost]
        total = demanded.total() + len(self.unproven)
        rows = []
        for key in listed:
            found = standing(measured[key], listed[key], self.results.reran)
            if len(found) > listed[key]:
                self.unproven.append((self.labels[key], say("results.duplicate")))
                continue
            # Smoke may run more points than it must.
            for number in range(max(demanded[key], len(found))):
                label = self.labels[key] + (f" ({number + 1})" if listed[key] > 1 else "")
                if number >= len(found):
                    self.unproven.append((label, self.missing))
                elif row := self._row(label, key, found[number], references.get(short(key))):
                    rows.append(row)
        return rows, total

    def _row(self, label: str, key: str, found: Measurement, old: Reference | None) -> Row | None:
        if why := self._foreign(found) or self._unusable(found, old):
            self.unproven.append((label, why))
            return None
        shown = [m for m in self.form.metrics if m.role != "hidden" or self.limits[m.name]]
        new = {m.name: value for m in shown if (value := found.metrics.get(m.name))}
        before = self._comparable(label, key, found, old)
        row = Row(
            label=label,
            curve=found.workload,
            new=new,
            old={name: value for name, value in before.items() if name in new},
            errors=found.errors,
        )
        flags: dict[str, Level] = {}
        for metric in shown:
            limits = self.limits[metric.name]
            if before and limits.relative and metric.name in new and metric.name not in before:
                self.uncompared.append((label, say("results.no-old-metric", metric=metric.title)))
            elif metric.name not in new and limits.ceiling:
                self.uncompared.append((label, say("results.unchecked", metric=metric.title)))
            elif metric.name not in new and metric.role == "gated":
                self.uncompared.append((label, say("results.unstated", metric=metric.title)))
            if finding := gate.judge_metric(row, metric, limits, self.smoke):
                flags[metric.name] = self._flag(finding)
        return row.but(flags=flags)

    def _flag(self, finding: gate.Finding) -> Level:
        self.findings.append(finding)
        return finding.level if self.expected.full else "note"

    def _foreign(self, found: Reading) -> Message | None:
        """Why this is not a result of the commit and image under test."""
        image, head, manifest = self.expected.image, self.expected.head, self.results.manifest
        if image and found.image and not same_image(found.image, image):
            return say("results.other-image", image=found.image)
        if image and not found.image and isinstance(found, Measurement):
            return say("results.no-image")
        commit = found.commit
        if head and commit is not None and not (len(commit) >= 7 and head.startswith(commit)):
            return say("results.other-commit", commit=commit[:8])
        planned = manifest.fingerprints if manifest else None
        if planned and found.fingerprint and found.fingerprint not in planned:
            return say("results.other-recipe")
        return None

    def _unusable(self, found: Measurement, old: Reference | None) -> Message | None:
        """A gated number that is broken, or that only the old image gave, may hide a regression."""
        numbers = [found.metrics.get(m.name) for m in self.form.metrics if m.role == "gated"]
        if numbers and not any(numbers):
            return say("results.no-numbers")
        for metric in self.form.metrics:
            owed = metric.name in found.metrics or (old and metric.name in old.metrics)
            needed = metric.name in self.form.required or (owed and self.limits[metric.name])
            if needed and not found.metrics.get(metric.name):
                return say("results.bad-number", metric=metric.title)
        return None

    def _comparable(
        self, label: str, key: str, found: Measurement, old: Reference | None
    ) -> dict[str, float]:
        if not old:
            why = self.baseline.note or self.misses.get(self.labels[key])
            self.uncompared.append((label, why or say("results.unpublished")))
            return {}
        if old.dataset and old.dataset != found.dataset:
            why = say("results.other-dataset", old=old.dataset, new=found.dataset or "?")
            self.uncompared.append((label, why))
            return {}
        # Not comparing would blind the gate for the stalest pins, whose artifacts have expired.
        self.dataset_assumed |= bool(found.dataset and not old.dataset)
        return old.metrics

    def _evals(self) -> list[EvalRow]:
        form, points = self.form, self.expected.points
        shapes = {form.eval_shape(point.identity) for point in points}
        workloads = defaultdict[str, list[str]](list)
        for point in points:
            workloads[form.eval_key(point.identity)].append(point.identity.get("workload", ""))
        place = {form.eval_key(point.identity): number for number, point in enumerate(points)}
        scored = defaultdict[tuple[str, str, str], list[Score]](list)
        for score in self.results.scores:
            if not points or form.eval_shape(score.identity) in shapes:
                scored[form.eval_key(score.identity), score.workload, score.task].append(score)
        rows, proven = [], dict[tuple[str, str], list[Identity]]()
        for key, workload, task in sorted(
            scored, key=lambda at: (place.get(at[0], len(points)), at)
        ):
            # An eval that names no workload may have run at any point of its deployment.
            room = workloads[key].count(workload) or len(workloads[key]) or 1
            found = standing(scored[key, workload, task], room, self.results.reran)
            if len(found) > room:
                label = self.eval_label(found[0].identity)
                self._unproven_eval(f"{label} {task}", say("results.duplicate"))
                continue
            usable = []
            for score in found:
                label = self.eval_label(score.identity)
                if (why := self._foreign(score)) or score.score is None:
                    self._unproven_eval(f"{label} {task}", why or say("results.no-score"))
                    continue
                row = EvalRow(label=label, task=task, new=score.score)
                if (old := self._old_score(key, score)) and old.score:
                    margin = gate.eval_margin(old.stderr, score.stderr, self.settings.regression)
                    row = row.but(old=old.score, margin=margin)
                else:
                    self.uncompared.append((f"{label} {task}", say("results.no-old-score")))
                finding = gate.judge_eval(row, self.settings.regression)
                rows.append(row.but(flag=self._flag(finding) if finding else None))
                usable.append(score.identity)
            proven[key, workload] = max(proven.get((key, workload), []), usable, key=len)
        evaluated = [identity for same in proven.values() for identity in same]
        if self.expected.full and form.has_evals:
            self._demand_evals(evaluated)
        return rows

    def _old_score(self, key: str, score: Score) -> ReferenceScore | None:
        """The dashboard's evals name no workload, so a deployment's only score serves for any."""
        same = self.old_scores[short(key), score.task]
        exact = [one for one in same if one.workload == score.workload] or same
        return exact[0] if len(exact) == 1 else None

    def _unproven_eval(self, label: str, why: Message) -> None:
        """Smoke demands no eval, so there a bad one is only shown."""
        (self.unproven if self.expected.full else self.uncompared).append((label, why))

    def _demand_evals(self, evaluated: list[Identity]) -> None:
        """Each planned eval needs a result of its own."""
        if manifest := self.results.manifest:
            left = Counter(map(self.form.eval_key, evaluated))
            planned = [
                (self.eval_label(choices[0]), list(map(self.form.eval_key, choices)))
                for choices in manifest.evals
            ]
        else:
            left = Counter(identity.get("conc", "") for identity in evaluated)
            planned = [
                (job.name, [*(_concurrencies_in(job.name) or left), ""])
                for job in self._eval_jobs()
            ]
        # Those with the least choice go first.
        for label, choices in sorted(planned, key=lambda one: len(one[1])):
            key = next((choice for choice in choices if left[choice]), None)
            if key is None:
                self.unproven.append((label, say("results.no-eval")))
            else:
                left[key] -= 1

    def _eval_jobs(self) -> list[Job]:
        """An empty matrix leaves one skipped job, which names no point and plans nothing."""
        patterns = self.settings.jobs
        return [
            job
            for job in self.expected.jobs
            if re.search(patterns.evals, job.name)
            and re.search(patterns.benchmark, job.name)
            and (job.conclusion != "skipped" or _concurrencies_in(job.name))
        ]
