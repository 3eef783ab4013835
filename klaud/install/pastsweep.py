"""Judges how well the config fits a past sweep: its jobs, its results and their baselines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

from klaud.config.settings import Settings
from klaud.config.workflows import Jobs
from klaud.evidence.spend import hours_of
from klaud.github.actions import Job, Run, latest
from klaud.images.reference import same_image
from klaud.install.findings import Finding, fail, ok, some, warn
from klaud.messages import Message, say
from klaud.recipes.family import Family, Point
from klaud.recipes.jobnames import JobKind, concurrencies_in, kind_of, points_in, runs_eval
from klaud.results.expected import Expected
from klaud.results.format import Format
from klaud.results.matching import compare
from klaud.results.measurements import Baseline, Results

LONG_JOB = timedelta(minutes=5)
NAMES_SHOWN = 3


def is_hosted(job: Job) -> bool:
    """Whether it ran on one of GitHub's standard runners, which have no GPU."""
    return (job.runner or "").startswith("GitHub Actions")


def looks_like_benchmark(job: Job) -> bool:
    """Whether it ran for long on the repository's own runner. This does not depend on config."""
    if not (job.runner and job.started_at and job.completed_at) or is_hosted(job):
        return False
    return job.completed_at - job.started_at >= LONG_JOB


def may_use_gpus(jobs: Sequence[Job], names: Jobs) -> bool:
    """Whether any job that ran is a GPU job by its name or by its runner."""
    named = (job for job in _ran(jobs) if kind_of(job.name, names).uses_gpus and not is_hosted(job))
    return any(named) or any(map(looks_like_benchmark, jobs))


def _ran(jobs: Sequence[Job]) -> list[Job]:
    return [job for job in latest(list(jobs)) if job.conclusion != "skipped"]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z\d.]+", text.lower()))


def _names(jobs: Sequence[Job]) -> str:
    return some((f'"{job.name}"' for job in jobs), NAMES_SHOWN)


@dataclass(frozen=True)
class GpuJob:
    job: Job
    kind: JobKind
    family: Family | None
    """The family that it most likely belongs to."""
    points: Sequence[Point]
    """Empty if its name gives none of that family's points."""


@dataclass(frozen=True)
class PastSweep:
    run: Run
    jobs: Sequence[Job]
    """Of every attempt."""
    artifacts: Sequence[str]
    results: Results
    form: Format
    families: Sequence[Family]
    at_commit: bool
    """Whether `families` are those of the run's commit, whose images the results must name."""
    settings: Settings

    @cached_property
    def gpu_jobs(self) -> list[GpuJob]:
        names, found = self.settings.jobs, []
        for job in _ran(self.jobs):
            if (kind := kind_of(job.name, names)).uses_gpus:
                family = self._family_of(job.name)
                points = points_in(job.name, family.points, names) if family else []
                found.append(GpuJob(job, kind, family, points))
        return found

    @cached_property
    def measured(self) -> list[Family]:
        """The families that the run's results belong to."""
        with_jobs = {one.family.name for one in self.gpu_jobs if one.family}
        found = [family for family in self.families if self._rows[family.name]]
        # Families can have the same points, and then the jobs tell which of them ran.
        taken = {key for one in found if one.name in with_jobs for key in self._keys(one)}
        return [
            family
            for family in found
            if family.name in with_jobs or (self._keys(family) - taken) & self._result_keys
        ]

    def list_jobs(self) -> Iterator[Finding]:
        """One line for each GPU job, and one for all the others."""
        for one in self.gpu_jobs:
            kind = one.kind.value
            if one.kind == JobKind.BENCHMARK and runs_eval(one.job.name, self.settings.jobs):
                kind = "both"
            points = some(point.label for point in one.points) or say("doctor.no-named-point")
            yield ok(
                "job",
                say(
                    "doctor.job",
                    name=one.job.name,
                    kind=say(f"doctor.job-{kind}"),
                    family=one.family.name if one.family else say("doctor.no-named-family"),
                    points=points,
                    hours=f"{self._hours(one):.2f}",
                ),
            )
        if others := self._other_jobs:
            yield ok("job", say("doctor.other-jobs", names=some((j.name for j in others), 50)))

    def check_jobs(self) -> Iterator[Finding]:
        names, gpu_jobs = self.settings.jobs, self.gpu_jobs
        if not gpu_jobs:
            longest_first = sorted(self._other_jobs, key=looks_like_benchmark, reverse=True)
            seen = _names(longest_first) or "-"
            yield fail("jobs", say("doctor.no-gpu-job", pattern=names.benchmark, names=seen))
            return
        evals = sum(runs_eval(one.job.name, names) for one in gpu_jobs)
        hours = f"{sum(map(self._hours, gpu_jobs)):.1f}"
        counts = {"jobs": len(gpu_jobs), "evals": evals}
        yield ok("jobs", say("doctor.jobs", hours=hours, **counts))

        missed = list(filter(looks_like_benchmark, self._other_jobs))
        gpu_labels = {one.job.labels for one in gpu_jobs if not is_hosted(one.job)}
        if on_gpus := [job for job in missed if job.labels in gpu_labels]:
            yield fail("jobs", say("doctor.missed-jobs", names=_names(on_gpus)))
        elif missed:
            yield warn("jobs", say("doctor.long-jobs", names=_names(missed)))
        hosted = [one.job for one in gpu_jobs if is_hosted(one.job)]
        if 0 < len(hosted) < len(gpu_jobs):
            yield warn("jobs", say("doctor.hosted-jobs", names=_names(hosted)))
        if misread := self._misread_jobs():
            yield fail("jobs", say("doctor.jobs-without-points", names=_names(misread)))
        if self.results.scores and not evals and any(one.points for one in gpu_jobs):
            yield fail("jobs", say("doctor.no-eval-job", pattern=names.evals))

    def check_results(self) -> Iterator[Finding]:
        results = self.results
        if "expired" in results.causes:
            yield warn("results", say("doctor.results-expired", run=self.run.id))
            return
        for problem in results.problems[:NAMES_SHOWN]:
            yield fail("results", say("doctor.unread-results", why=problem))
        if not (results.measurements or results.scores):
            if not results.problems:
                yield self._no_results()
            return
        points = len(self._result_keys)
        yield ok("results", say("doctor.results", points=points, scores=len(results.scores)))
        if strays := self._strays():
            yield fail("results", say("doctor.stray-results", points=some(strays, NAMES_SHOWN)))
        passed = [one for one in self.gpu_jobs if one.job.conclusion == "success"]
        unmeasured = [
            one.job
            for one in passed
            if one.kind != JobKind.EVAL and any(point.identity for point in one.points)
            if not any(self.form.key(point.identity) in self._result_keys for point in one.points)
        ]
        if unmeasured:
            yield fail("results", say("doctor.jobs-without-results", names=_names(unmeasured)))
        evals = [one.job for one in passed if runs_eval(one.job.name, self.settings.jobs)]
        if evals and not results.scores:
            yield fail("results", say("doctor.no-scores", names=_names(evals)))

    def check_family(
        self, family: Family, form: Format, results: Results, baseline: Baseline | None
    ) -> Iterator[Finding]:
        """Judges a family's results, read in its own format, as the bot would.

        A sweep need not cover all of the family's points.
        """
        results = self._without_others(family, results)
        keys = {form.key(row.identity) for row in results.measurements}
        measured = [point for point in family.points if form.key(point.identity) in keys]
        built = self.settings.build is not None
        image, head = (family.image, self.run.head) if self.at_commit else (None, None)
        comparison = compare(
            Expected(family.points, measured, None if built else image, head, full=False),
            results,
            baseline or Baseline(image=family.image),
            form,
            self.settings,
        )
        name, points = family.name, len(comparison.rows)
        if not measured and self._keys(family):
            return
        if comparison.gaps:
            why = comparison.gaps[0]
            yield fail("results", say("doctor.refused-results", family=name, why=why))
        else:
            yield ok("results", say("doctor.family-results", family=name, points=points))
        if baseline is None or not points:
            return
        if matched := sum(bool(row.old) for row in comparison.rows):
            old: dict[str, str | Message] = {
                "image": baseline.image,
                "date": baseline.date or say("doctor.undated"),
            }
            yield ok(
                "baseline",
                say("doctor.baseline-matches", family=name, matched=matched, points=points, **old),
            )
        else:
            why = baseline.note or next(
                (one.reason for one in comparison.uncompared), say("results.unpublished")
            )
            # Numbers that exist but fit no point are misread. Having none yet is no fault.
            status = fail if baseline.retired and not baseline.measurements else warn
            yield status("baseline", say("doctor.baseline-unmatched", family=name, why=why))

    def _no_results(self) -> Finding:
        settings = self.settings
        if settings.sweep.trigger == "checks" and "results" not in settings.model_fields_set:
            return ok("results", say("doctor.checks-only"))
        seen: str | Message = some(self.artifacts) or say("doctor.no-artifacts")
        return fail("results", say("doctor.no-results", artifacts=seen))

    def _family_of(self, job_name: str) -> Family | None:
        """The family that the job's name, the run's title and the results best agree on."""
        words, title = _words(job_name), _words(self.run.title)

        def likeness(family: Family) -> tuple[float, ...]:
            own = _words(family.name)
            points = points_in(job_name, family.points, self.settings.jobs)
            has_result = any(self.form.key(p.identity) in self._result_keys for p in points)
            named = own <= words or own <= title
            rows = self._rows[family.name]
            shared = len(own & words)
            return named, has_result, shared / max(len(own), 1), shared, bool(points), rows

        best = max(self.families, key=likeness, default=None)
        return best if best and (len(self.families) == 1 or any(likeness(best))) else None

    def _misread_jobs(self) -> list[Job]:
        """The jobs whose names seem to give a concurrency, and that fit no point."""
        without = [one for one in self.gpu_jobs if one.family and self._keys(one.family)]
        without = [one for one in without if not one.points]
        per_family = Counter(one.family.name for one in without if one.family)

        def is_misread(name: str, family: Family) -> bool:
            numbers = {int(number) for number in re.findall(r"\d{1,9}", name)}
            # One job may run all of a family's points, and then its name need give none.
            has_one = per_family[family.name] > 1 and any(
                point.concurrency in numbers for point in family.points
            )
            return has_one or bool(concurrencies_in(name, self.settings.jobs))

        return [one.job for one in without if one.family and is_misread(one.job.name, one.family)]

    def _hours(self, one: GpuJob) -> float:
        """The node-hours of every attempt at this job, shared among jobs that have its name."""
        attempts = [job for job in self.jobs if job.name == one.job.name]
        family = one.family or Family(name="", file="", image="", engine="")
        namesakes = sum(other.job.name == one.job.name for other in self.gpu_jobs)
        return hours_of(attempts, family, self.settings) / namesakes

    def _strays(self) -> list[str]:
        """The labels of measured points that no family has."""
        if not all(map(self._keys, self.measured)):
            return []
        known = {key for family in self.families for key in self._keys(family)}
        rows = (
            row for row in self.results.measurements if self.form.key(row.identity) not in known
        )
        return list(dict.fromkeys(self.form.label(row.identity) for row in rows))

    def _without_others(self, family: Family, results: Results) -> Results:
        """Leaves out the rows that name another measured family's image."""
        others = [one.image for one in self.measured if not same_image(one.image, family.image)]
        rows = [
            row
            for row in results.measurements
            if not any(same_image(row.image or "", image) for image in others)
        ]
        return replace(results, measurements=rows, scores=[])

    def _keys(self, family: Family) -> set[str]:
        """Its points' keys. With none, it takes whatever points its results have."""
        return {self.form.key(point.identity) for point in family.points if point.identity}

    @cached_property
    def _other_jobs(self) -> list[Job]:
        return [
            job for job in _ran(self.jobs) if not kind_of(job.name, self.settings.jobs).uses_gpus
        ]

    @cached_property
    def _result_keys(self) -> set[str]:
        return {self.form.key(row.identity) for row in self.results.measurements}

    @cached_property
    def _rows(self) -> dict[str, int]:
        """For each family, how many rows could be its own. One with its image counts twice."""
        rows = [(self.form.key(row.identity), row.image or "") for row in self.results.measurements]
        counts = {}
        for family in self.families:
            keys = self._keys(family)
            images = [image for key, image in rows if key in keys or not keys]
            counts[family.name] = len(images) + sum(same_image(i, family.image) for i in images)
        return counts
