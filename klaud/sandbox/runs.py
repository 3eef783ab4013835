"""Workflow runs on virtual runners: stages, queueing, reruns, cancellation and artifacts."""

import io
import itertools
import zipfile
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from klaud.sandbox.clock import Clock
from klaud.sandbox.quirks import Quirks

CANCEL_MINUTES = 1
RUNNERS = 16
FAIL_FAST = "The strategy configuration was canceled because another job failed"
SUPERSEDED = "Canceling since a higher priority waiting request for '{group}' exists"
NO_RUNNER = "The job has exceeded the maximum execution time while awaiting a runner for 24h0m0s"
UNSUCCESSFUL = ("failure", "cancelled")

Artifacts = Mapping[str, Mapping[str, bytes]]
"""The files of each artifact, by its name."""


@dataclass(frozen=True)
class Result:
    """How a job will end, worked out when it starts."""

    minutes: float
    conclusion: str = "success"
    log: str | None = ""
    artifacts: Artifacts = field(default_factory=dict)
    annotations: Sequence[str] = ()


def always(run: "Run") -> bool:
    return True


def never(run: "Run") -> bool:
    return False


@dataclass(frozen=True, eq=False)
class Task:
    """A job as its workflow defines it. Each attempt at it is a Job."""

    name: str
    work: Callable[["Job"], Result]
    step: str = "Run"
    runner: str = "hosted"
    nodes: int = 0
    queue_minutes: Callable[["Job"], float] = lambda job: 0.5
    matrix: str | None = None
    """A matrix that never starts is listed as one job of this name."""
    fail_fast: bool = False
    """Whether its failure cancels the rest of its matrix."""
    stage: int = 0
    """It is not listed until the jobs of all earlier stages have ended."""
    condition: Callable[["Run"], bool] | None = None
    """Its `if`. Without one, it runs unless an earlier job failed or the run was cancelled."""
    later_name: str | None = None
    """Its name once the whole run has been rerun, which works out the matrix again."""


@dataclass(eq=False)
class Job:
    id: int
    run: "Run" = field(repr=False)
    task: Task
    attempt: int
    created_at: datetime
    covers: Sequence[Task] = field(repr=False)
    """Its own task, or all those of the matrix that it is listed in place of."""
    runner: str = ""
    started_at: datetime | None = None
    completed_at: datetime | None = None
    result: Result | None = None
    """Set when it has ended."""
    stuck: bool = False
    """It will never start, yet GitHub shows it as queued."""

    @property
    def status(self) -> str:
        if self.result and not self.stuck:
            return "completed"
        return "in_progress" if self.started_at else "queued"

    @property
    def conclusion(self) -> str | None:
        return self.result.conclusion if self.result and not self.stuck else None


@dataclass
class Artifact:
    id: int
    run: "Run" = field(repr=False)
    name: str
    content: bytes = field(repr=False)
    created_at: datetime
    expired: bool = False


@dataclass
class Run:
    id: int
    workflow: str
    title: str
    event: str
    branch: str
    head: str
    created_at: datetime
    updated_at: datetime
    group: str | None = None
    inputs: Mapping[str, str] = field(default_factory=dict)
    tasks: Sequence[Task] = field(default=(), repr=False)
    attempt: int = 1
    conclusion: str | None = None
    earlier: dict[int, "Run"] = field(default_factory=dict, repr=False)
    """The run as it was when each earlier attempt ended."""
    rerun_at: datetime | None = None
    first_listed: datetime | None = None
    cancelled: bool = False
    waiting: list[Task] = field(default_factory=list, repr=False)
    """The tasks of stages that this attempt has not reached."""
    jobs: list[Job] = field(default_factory=list)
    """The jobs of every attempt."""
    latest: list[Job] = field(default_factory=list, repr=False)
    """This attempt's jobs, with those that it kept from earlier attempts."""
    artifacts: list[Artifact] = field(default_factory=list)

    @property
    def started_at(self) -> datetime:
        """When this attempt began."""
        return self.rerun_at or self.created_at

    @property
    def gpu_jobs(self) -> list[Job]:
        return [job for job in self.jobs if job.task.nodes]

    def as_of(self, attempt: int) -> list[Job]:
        return self.earlier.get(attempt, self).latest

    @property
    def status(self) -> str:
        """As on GitHub, a `queued` run can hold running jobs."""
        waiting = any(job.status == "queued" for job in self.latest)
        return "completed" if self.conclusion else "queued" if waiting else "in_progress"


class Runs:
    def __init__(self, clock: Clock, quirks: Callable[[], Quirks]) -> None:
        self._clock, self._quirks = clock, quirks
        self.all: dict[int, Run] = {}
        self.jobs: dict[int, Job] = {}
        self.artifacts: dict[int, Artifact] = {}
        self._busy: set[str] = set()
        self._run_ids = itertools.count(5001)
        self._ids = itertools.count(90001)

    def start(
        self,
        workflow: str,
        title: str,
        event: str,
        branch: str,
        head: str,
        tasks: Sequence[Task],
        *,
        group: str | None = None,
        inputs: Mapping[str, str] | None = None,
    ) -> Run:
        """Start a run, and cancel the others in its group. With no tasks it is skipped."""
        now = self._clock.now
        for other in self.going():
            if group and other.group == group:
                self.cancel(other, SUPERSEDED.format(group=group))
        number = next(self._run_ids)
        run = Run(number, workflow, title, event, branch, head, now, now, group, inputs or {})
        run.tasks, run.waiting = tasks, list(tasks)
        self.all[run.id] = run
        self._advance(run)
        return run

    def listed(self) -> list[Run]:
        """The runs that are old enough for GitHub to list, oldest first."""
        newest = self._clock.now - self._quirks().listing_delay
        return [run for run in self.all.values() if run.created_at <= newest]

    def going(self) -> list[Run]:
        return [run for run in self.all.values() if not run.conclusion]

    def rerun(self, run: Run, *, failed_only: bool = True) -> None:
        failed = [job for job in run.latest if job.result and job.result.conclusion in UNSUCCESSFUL]
        renames = not failed_only and self._quirks().whole_reruns_rename_jobs
        self.rerun_jobs(run, failed if failed_only else run.latest, renames=renames)

    def rerun_jobs(self, run: Run, jobs: Sequence[Job], *, renames: bool = False) -> None:
        """Run these jobs again, with every job of a later stage."""
        first = min((job.task.stage for job in jobs), default=0)
        again = [job for job in run.latest if job in jobs or job.task.stage > first]
        run.earlier[run.attempt] = replace(run)
        run.latest = [job for job in run.latest if job not in again]
        run.waiting = [task for job in again for task in job.covers]
        if renames:
            run.waiting = [replace(task, name=task.later_name or task.name) for task in run.waiting]
        run.attempt += 1
        run.conclusion, run.cancelled, run.rerun_at = None, False, self._clock.now
        self._advance(run)

    def cancel(self, run: Run, why: str) -> None:
        run.cancelled = True
        self._stop(run.latest, why)

    def node_hours(self, runs: Sequence[Run] | None = None) -> float:
        spans = [
            ((job.completed_at or self._clock.now) - job.started_at) * job.task.nodes
            for run in (self.all.values() if runs is None else runs)
            for job in run.jobs
            if job.started_at
        ]
        return sum(span.total_seconds() for span in spans) / 3600

    def _advance(self, run: Run) -> None:
        """Start the next stage once every listed job has ended. After the last, conclude."""
        run.updated_at = self._clock.now
        while all(job.result for job in run.latest):
            if not run.waiting:
                run.conclusion = self._conclusion(run)
                return
            stage = min(task.stage for task in run.waiting)
            due = [task for task in run.waiting if task.stage == stage]
            run.waiting = [task for task in run.waiting if task.stage != stage]
            self._start_stage(run, due)

    def _conclusion(self, run: Run) -> str:
        ends = {job.result.conclusion for job in run.latest if job.result}
        if run.cancelled:
            return "cancelled"
        if run.event == "workflow_dispatch" and self._quirks().dispatches_have_a_bad_matrix:
            return "failure"
        return next((end for end in (*UNSUCCESSFUL, "success") if end in ends), "skipped")

    def _start_stage(self, run: Run, tasks: Sequence[Task]) -> None:
        earlier = [job for job in run.latest if job.task.stage < tasks[0].stage]
        failed = any(job.result and job.result.conclusion in UNSUCCESSFUL for job in earlier)
        unstarted = defaultdict[str, list[Task]](list)
        for task in tasks:
            if task.condition(run) if task.condition else not (failed or run.cancelled):
                self._queue(self._list(run, task, [task]))
            else:
                unstarted[task.matrix or task.name].append(task)
        for name, covered in unstarted.items():
            job = self._list(run, replace(covered[0], name=name, nodes=0), covered)
            is_cancelled = run.cancelled and not covered[0].condition
            job.result = Result(0, "cancelled" if is_cancelled else "skipped", None)
            job.completed_at = self._clock.now

    def _list(self, run: Run, task: Task, covers: Sequence[Task]) -> Job:
        job = Job(next(self._ids), run, task, run.attempt, self._clock.now, covers)
        run.jobs.append(job)
        run.latest.append(job)
        self.jobs[job.id] = job
        return job

    def _queue(self, job: Job) -> None:
        minutes, limit = job.task.queue_minutes(job), self._quirks().queue_limit
        if limit and timedelta(minutes=minutes) > limit:
            dropped = Result(0, "cancelled", None, annotations=[NO_RUNNER])
            self._clock.after(limit / timedelta(minutes=1), partial(self._end, job, dropped))
        else:
            self._clock.after(minutes, partial(self._begin, job))

    def _begin(self, job: Job) -> None:
        if job.result:
            return
        names = (f"{job.task.runner}_{number:02}" for number in itertools.count(job.id % RUNNERS))
        job.runner = next(name for name in names if name not in self._busy)
        self._busy.add(job.runner)
        job.started_at = self._clock.now
        result = job.task.work(job)
        self._clock.after(result.minutes, partial(self._end, job, result))

    def _stop(self, jobs: Sequence[Job], why: str) -> None:
        log = "##[error]The operation was canceled.\n"
        for job in [job for job in jobs if not job.result]:
            if job.started_at:
                stopped = Result(0, "cancelled", log, annotations=[why])
                self._clock.after(CANCEL_MINUTES, partial(self._end, job, stopped))
            else:
                job.stuck = self._quirks().cancelled_jobs_stay_queued
                self._end(job, Result(0, "cancelled", None, annotations=[why]))

    def _end(self, job: Job, result: Result) -> None:
        if job.result:
            return
        job.result, job.completed_at, run = result, self._clock.now, job.run
        self._busy.discard(job.runner)
        for name, files in result.artifacts.items():
            artifact = Artifact(next(self._ids), run, name, zipped(files), self._clock.now)
            run.artifacts.append(artifact)
            self.artifacts[artifact.id] = artifact
        if result.conclusion == "failure" and job.task.fail_fast:
            self._stop([j for j in run.latest if j.task.matrix == job.task.matrix], FAIL_FAST)
        self._advance(run)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
