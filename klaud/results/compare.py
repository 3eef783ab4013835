"""Sets a run's results beside the baseline: what is missing, and what got worse."""

from collections import Counter, defaultdict

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.results import gate
from klaud.results.comparison import Comparison, Level, Row
from klaud.results.evals import Evals
from klaud.results.expected import Expected, Tally
from klaud.results.format import Format
from klaud.results.measurements import (
    Baseline,
    Measurement,
    Reference,
    Results,
    remarks,
    short,
    standing,
)

# Of each kind of sentence. The rows and remarks still hold every point.
MOST_MESSAGES = 10


def compare(
    expected: Expected,
    results: Results,
    baseline: Baseline,
    form: Format,
    settings: Settings,
    smoke: Comparison | None = None,
) -> Comparison:
    return _Comparer(expected, results, baseline, form, settings, smoke).comparison()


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
        self.misses = {point: miss.reason for miss in baseline.misses for point in miss.points}
        self.missing = say("results.missing")
        if results.problems:
            self.missing = say("results.and", one=self.missing, other=results.problems[0])
        self.tally = Tally(expected.full)
        self.evals = Evals(expected, results, baseline, form, settings, self.tally)
        self.dataset_assumed = False

    def comparison(self) -> Comparison:
        rows, demanded = self._rows()
        evals = self.evals.rows()
        lacks_evals = self.expected.full and self.baseline.scores and not evals
        gaps = [
            *self._other_head(),
            *(say("results.gap", point=point, why=why) for point, why in self.tally.unproven),
            *([say("results.no-evals")] if lacks_evals else []),
            *([] if demanded or evals else [say("results.empty")]),
        ]
        ranked = sorted(self.tally.findings, key=lambda one: (one.level != "fail", -one.severity))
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
            unproven=remarks(self.tally.unproven),
            uncompared=remarks(self.tally.uncompared),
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
            self.tally.unproven += [(one.label, self.missing) for one in lost]
        total = demanded.total() + len(self.tally.unproven)
        rows = []
        for key in listed:
            found = standing(measured[key], listed[key], self.results.reran)
            if len(found) > listed[key]:
                self.tally.unproven.append((self.labels[key], say("results.duplicate")))
                continue
            # Smoke may run more points than it must.
            for number in range(max(demanded[key], len(found))):
                label = self.labels[key] + (f" ({number + 1})" if listed[key] > 1 else "")
                if number >= len(found):
                    self.tally.unproven.append((label, self.missing))
                elif row := self._row(label, key, found[number], references.get(short(key))):
                    rows.append(row)
        return rows, total

    def _row(self, label: str, key: str, found: Measurement, old: Reference | None) -> Row | None:
        if why := self.expected.foreign(found, self.results.manifest) or self._unusable(found, old):
            self.tally.unproven.append((label, why))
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
                self.tally.uncompared.append(
                    (label, say("results.no-old-metric", metric=metric.title))
                )
            elif metric.name not in new and limits.ceiling:
                self.tally.uncompared.append((label, say("results.unchecked", metric=metric.title)))
            elif metric.name not in new and metric.role == "gated":
                self.tally.uncompared.append((label, say("results.unstated", metric=metric.title)))
            if finding := gate.judge_metric(row, metric, limits, self.smoke):
                flags[metric.name] = self.tally.flag(finding)
        return row.but(flags=flags)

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
            self.tally.uncompared.append((label, why or say("results.unpublished")))
            return {}
        if old.dataset and old.dataset != found.dataset:
            why = say("results.other-dataset", old=old.dataset, new=found.dataset or "?")
            self.tally.uncompared.append((label, why))
            return {}
        # Not comparing would blind the gate for the stalest pins, whose artifacts have expired.
        self.dataset_assumed |= bool(found.dataset and not old.dataset)
        return old.metrics
