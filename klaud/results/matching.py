"""Matches a run's results to the family's points and the baseline, and finds what is missing."""

from collections import Counter, defaultdict

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.results.comparison import Comparison, Row, Shortfall
from klaud.results.evals import Evals
from klaud.results.expected import Expected, Tally
from klaud.results.format import Format
from klaud.results.limits import limits_for
from klaud.results.measurements import (
    Baseline,
    Measurement,
    Reference,
    Results,
    counted,
    remarks,
    short,
)
from klaud.results.trials import with_repeat
from klaud.results.verdict import MOST_MESSAGES, judge

MOST_NAMES = 5


def compare(
    expected: Expected,
    results: Results,
    baseline: Baseline,
    form: Format,
    settings: Settings,
    smoke: Comparison | None = None,
) -> Comparison:
    """Judges a run. `smoke`, a run of the same image and edits, counts as a measurement."""
    matched = _Matcher(expected, results, baseline, form, settings).comparison()
    if smoke:
        return with_repeat(matched, smoke, settings, "smoke")
    return judge(matched, settings.regression)


class _Matcher:
    def __init__(
        self,
        expected: Expected,
        results: Results,
        baseline: Baseline,
        form: Format,
        settings: Settings,
    ) -> None:
        self.expected, self.results, self.baseline = expected, results, baseline
        self.form, self.settings = form, settings
        self.limits = {m.name: limits_for(m, settings.regression) for m in form.metrics}
        self.labels = form.labels(expected.points)
        self.misses = {point: miss.reason for miss in baseline.misses for point in miss.points}
        self.missing = say("results.missing")
        if results.problems:
            self.missing = say("results.and", one=self.missing, other=results.problems[0])
        elif results.unmatched:
            hint = say("results.no-artifact", names=", ".join(results.unmatched[:MOST_NAMES]))
            self.missing = say("results.and", one=self.missing, other=hint)
        self.tally = Tally()
        self.ids = {form.key(point.identity): short(point.key) for point in expected.points}
        self.missing_ids: list[str] = []
        self.evals = Evals(expected, results, baseline, form, settings, self.tally)
        self.dataset_assumed = False

    def comparison(self) -> Comparison:
        rows, demanded = self._rows()
        evals = self.evals.rows()
        lacks_evals = self.expected.full and self.baseline.scores and not evals
        if lacks_evals and self.evals.none_planned():
            # The repository no longer evaluates this family, and no rerun would change that.
            names = [f"{one.label} {one.task}" for one in self.baseline.scores]
            self.tally.uncompared += [(name, say("results.no-evals")) for name in names]
            lacks_evals = False
        gaps = [
            *self._other_head(),
            *(say("results.gap", point=point, why=why) for point, why in self.tally.unproven),
            *([say("results.no-evals")] if lacks_evals else []),
            *([] if demanded or evals else [say("results.empty")]),
        ]
        age = self.baseline.age(self.expected.now) if self.expected.now else None
        return Comparison(
            full=self.expected.full,
            baseline_days=None if age is None else age.days,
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
            uncompared=remarks(self.tally.no_baseline, True) + remarks(self.tally.uncompared),
            gaps=tuple(gaps[:MOST_MESSAGES]),
            shortfall=self._shortfall() if gaps else None,
            missing=tuple(self.missing_ids),
            unread=len(self.results.problems),
            footnotes=(
                *self.results.problems[:MOST_MESSAGES],
                *map(say, self.form.footnotes(self.expected.demanded)),
            ),
            dataset_assumed=self.dataset_assumed,
            image_assumed=self.baseline.image_assumed,
        )

    def _shortfall(self) -> Shortfall:
        causes, form = self.results.causes, self.form
        family_keys = {form.family_key(point.identity) for point in self.expected.points}
        # A row at a point that the family lacks is probably the missing one, wrongly labelled.
        strays = bool(self.missing_ids) and any(
            form.family_key(one.identity) in family_keys
            and form.key(one.identity) not in self.labels
            for one in self.results.measurements
        )
        if self._other_head() or len(self.tally.unproven) > self.tally.absent or strays:
            return "wrong"
        if "damaged" in causes:
            return "damaged"
        # Beside results that were read, a file of another kind is seldom the missing one.
        unknown = "unknown" in causes and not self.results.measurements
        return "wrong" if unknown or "unreadable" in causes else "lost"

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
        same = Counter(
            (self.form.key(p.identity), p.recipe, p.variant) for p in self.expected.points
        )
        alike = {key: count for (key, _, _), count in reversed(same.most_common())}
        if not any(point.identity for point in self.expected.points):
            # A family that lists no points must repeat those of its baseline.
            self.labels = {key: self.form.label(of[0].identity) for key, of in measured.items()}
            demanded = listed = Counter(self.labels.keys())
            ran = set(map(short, measured))
            lost = [one for one in references.values() if one.id not in ran and self.expected.full]
            for reference in lost:
                self.tally.add_absent(reference.label, self.missing)
        total = demanded.total() + len(self.tally.unproven)
        rows = []
        for key in listed:
            found = counted(measured[key], listed[key], self.results.reran, alike.get(key, 1))
            if len(found) > listed[key]:
                self.tally.unproven.append((self.labels[key], say("results.duplicate")))
                continue
            # Smoke may run more points than it must.
            for number in range(max(demanded[key], len(found))):
                label = self.labels[key] + (f" ({number + 1})" if listed[key] > 1 else "")
                if number >= len(found):
                    self.tally.add_absent(label, self.missing)
                    self.missing_ids.append(self.ids[key])
                elif row := self._row(label, key, found[number], references.get(short(key))):
                    rows.append(row)
        return rows, total

    def _row(self, label: str, key: str, found: Measurement, old: Reference | None) -> Row | None:
        foreign = self.expected.foreign(found, self.results.manifest, self.form)
        if why := foreign or self._unusable(found, old):
            self.tally.unproven.append((label, why))
            return None
        shown = [m for m in self.form.metrics if m.role != "hidden" or self.limits[m.name]]
        new = {m.name: value for m in shown if (value := found.metrics.get(m.name))}
        before = self._comparable(label, key, found, old)
        row = Row(
            label=label,
            id=self.ids.get(key, ""),
            curve=found.workload,
            new=new,
            old={name: value for name, value in before.items() if name in new},
            errors=found.errors,
            failed_percent=found.failed_percent,
            old_failed_percent=old.failed_percent if old and before else 0,
        )
        for metric in shown:
            limits = self.limits[metric.name]
            if before and limits.relative and metric.name in new and metric.name not in before:
                self.tally.no_baseline.append(
                    (label, say("results.no-old-metric", metric=metric.title))
                )
            elif metric.name not in new and limits.ceiling:
                self.tally.uncompared.append((label, say("results.unchecked", metric=metric.title)))
            elif metric.name not in new and metric.name in self.form.usual(found.identity):
                self.tally.uncompared.append((label, say("results.unstated", metric=metric.title)))
        return row

    def _unusable(self, found: Measurement, old: Reference | None) -> Message | None:
        """Why the result is unusable: a number that has a limit is broken or gone."""
        numbers = [found.metrics.get(m.name) for m in self.form.metrics if m.role == "gated"]
        if (found.metrics or self.form.usual(found.identity)) and not any(numbers):
            return say("results.no-numbers")
        required = self.form.required(found.identity)
        for metric in self.form.metrics:
            owed = metric.name in found.metrics or (old and metric.name in old.metrics)
            needed = metric.name in required or (owed and self.limits[metric.name])
            if needed and not found.metrics.get(metric.name):
                return say("results.bad-number", metric=metric.title)
        # SGLang's benchmark counts only the requests that completed.
        share = 1 - (self.settings.regression.failed_requests or 100) / 100
        if old and not found.requests and 0 < found.completed < old.completed * share:
            return say("results.fewer-requests", new=found.completed, old=old.completed)
        return None

    def _comparable(
        self, label: str, key: str, found: Measurement, old: Reference | None
    ) -> dict[str, float]:
        if not old:
            why = self.baseline.note or self.misses.get(self.labels[key])
            self.tally.no_baseline.append((label, why or say("results.unpublished")))
            return {}
        if old.dataset and old.dataset != found.dataset:
            why = say("results.other-dataset", old=old.dataset, new=found.dataset or "?")
            self.tally.no_baseline.append((label, why))
            return {}
        # The stalest pins' artifacts have expired, and not comparing would miss their regressions.
        self.dataset_assumed |= bool(found.dataset and not old.dataset)
        return old.metrics
