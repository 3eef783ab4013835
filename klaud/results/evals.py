"""Sets a run's eval scores beside the baseline's, and finds the evals that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from klaud.config.settings import Settings
from klaud.github.actions import Job
from klaud.messages import Message, say
from klaud.recipes.family import Identity
from klaud.recipes.jobnames import concurrencies_in, runs_eval
from klaud.results.comparison import EvalRow
from klaud.results.expected import Expected, Tally
from klaud.results.format import Format
from klaud.results.limits import eval_margin
from klaud.results.measurements import (
    Baseline,
    ReferenceScore,
    Results,
    Score,
    counted,
    short,
)


class Evals:
    def __init__(
        self,
        expected: Expected,
        results: Results,
        baseline: Baseline,
        form: Format,
        settings: Settings,
        tally: Tally,
    ) -> None:
        self.expected, self.results, self.baseline = expected, results, baseline
        self.form, self.settings, self.tally = form, settings, tally
        self.eval_label = form.eval_labeller(expected.points)
        self.old_scores = defaultdict[tuple[str, str], list[ReferenceScore]](list)
        for one in baseline.scores:
            self.old_scores[one.id, one.task].append(one)

    def rows(self) -> list[EvalRow]:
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
            found = counted(scored[key, workload, task], room, self.results.reran)
            if len(found) > room:
                label = self.eval_label(found[0].identity)
                self._unproven_eval(f"{label} {task}", say("results.duplicate"))
                continue
            usable = []
            for score in found:
                if row := self._row(key, score):
                    rows.append(row)
                    usable.append(score.identity)
            proven[key, workload] = max(proven.get((key, workload), []), usable, key=len)
        evaluated = [identity for same in proven.values() for identity in same]
        if self.expected.full and form.has_evals:
            self._demand_evals(evaluated)
        if self.expected.full and form.repeats_evals and scored:
            found_tasks = {(short(key), task) for key, _, task in scored}
            for old in self.baseline.scores:
                if (old.id, old.task) not in found_tasks:
                    self.tally.add_absent(f"{old.label} {old.task}", say("results.missing"))
        return rows

    def none_planned(self) -> bool:
        """Whether the run's jobs show that it was never meant to run an eval."""
        return self.form.names_eval_jobs and bool(self.expected.jobs) and not self._eval_jobs()

    def _row(self, key: str, score: Score) -> EvalRow | None:
        label, old = self.eval_label(score.identity), self._old_score(key, score)
        name = f"{label} {score.task}"
        why = self.expected.foreign(score, self.results.manifest, self.form)
        if why or score.score is None:
            self._unproven_eval(name, why or say("results.no-score"))
            return None
        row = EvalRow(label=label, task=score.task, new=score.score, stderr=score.stderr)
        if old and old.score is not None:
            margin = eval_margin(old.stderr, score.stderr, self.settings.regression)
            return row.but(old=old.score, margin=margin)
        if not score.score:
            self._unproven_eval(name, say("results.zero-score"))
            return None
        self.tally.no_baseline.append((name, say("results.no-old-score")))
        return row

    def _old_score(self, key: str, score: Score) -> ReferenceScore | None:
        """Finds the baseline's score. The dashboard gives no workload, so any may have to do."""
        same = self.old_scores[short(key), score.task]
        exact = [one for one in same if one.workload == score.workload] or same
        return exact[0] if len(exact) == 1 else None

    def _unproven_eval(self, label: str, why: Message) -> None:
        """Records an unusable eval. It is a gap only in a full sweep, as smoke needs no eval."""
        (self.tally.unproven if self.expected.full else self.tally.uncompared).append((label, why))

    def _demand_evals(self, evaluated: list[Identity]) -> None:
        """Records a gap for each planned eval that has no result of its own."""
        if manifest := self.results.manifest:
            found = Counter(map(self.form.eval_key, evaluated))
            planned = [
                (self.eval_label(choices[0]), list(map(self.form.eval_key, choices)))
                for choices in manifest.evals
            ]
        else:
            found = Counter(identity.get("conc", "") for identity in evaluated)
            planned = [
                (job.name, [*map(str, concurrencies_in(job.name, self.settings.jobs) or found), ""])
                for job in self._eval_jobs()
            ]
        for number in _unserved([choices for _, choices in planned], found):
            self.tally.add_absent(planned[number][0], say("results.no-eval"))

    def _eval_jobs(self) -> list[Job]:
        """The jobs that should run an eval, without the skipped one that an empty matrix leaves."""
        patterns = self.settings.jobs
        return [
            job
            for job in self.expected.jobs
            if runs_eval(job.name, patterns)
            and (job.conclusion != "skipped" or concurrencies_in(job.name, patterns))
        ]


def _unserved(plans: Sequence[Sequence[str]], results: Counter[str]) -> list[int]:
    """The plans left over when as many as possible get a result at one of their choices."""
    takers = defaultdict[str, list[int]](list)

    def serve(number: int, tried: set[str]) -> bool:
        for key in plans[number]:
            if key in tried:
                continue
            tried.add(key)
            # A plan that holds this result may be content with another.
            if len(takers[key]) >= results[key]:
                moved = next((other for other in takers[key] if serve(other, tried)), None)
                if moved is None:
                    continue
                takers[key].remove(moved)
            takers[key].append(number)
            return True
        return False

    return [number for number in range(len(plans)) if not serve(number, set())]
