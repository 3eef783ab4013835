"""Workflow runs on virtual runners: queueing, reruns, cancellation and artifacts."""

import io
import itertools
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from klaud.sandbox.clock import Clock

CANCEL_MINUTES = 1
FAIL_FAST = "The strategy configuration was canceled because another job failed"
SUPERSEDED = "Canceling since a higher priority waiting request for '{group}' exists"


@dataclass(frozen=True)
class Result:
    """How a job will end, worked out when it starts."""

    minutes: float
    conclusion: str = "success"
    log: str | None = ""
    artifacts: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)
    annotations: Sequence[str] = ()


@dataclass(frozen=True)
class Task:
    """A job as its workflow defines it. Each attempt at it is a Job."""

    name: str
    work: Callable[["Job"], Result]
    step: str = "Run"
    runner: str = "hosted"
    nodes: int = 0
    queue_minutes: Callable[["Job"], float] = lambda job: 0.5
    matrix: str | None = None
    """When one job of a named matrix fails, the others are cancelled."""
    collector: bool = False
    """Runs after all other jobs, and again in every attempt."""


@dataclass
class Job:
    id: int
    run: "Run" = field(repr=False)
    task: Task
    attempt: int
    created_at: datetime
    started_at: datetime | None = None
    completed_at: datetime | None = None
    result: Result | None = None
    """Set when it has ended."""

    @property
    def status(self) -> str:
        return "completed" if self.result else "in_progress" if self.started_at else "queued"

    @property
    def conclusion(self) -> str | None:
        return self.result.conclusion if self.result else None

    @property
    def runner(self) -> str:
        return f"{self.task.runner}_{self.id % 16:02}"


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
    attempt: int = 1
    conclusion: str | None = None
    earlier: dict[int, "Run"] = field(default_factory=dict, repr=False)
    """As each earlier attempt ended."""
    cancelled: bool = False
    jobs: list[Job] = field(default_factory=list)
    artifacts: list[Artifact] = field(default_factory=list)

    @property
    def latest(self) -> list[Job]:
        return self.as_of(self.attempt)

    @property
    def started_at(self) -> datetime:
        """Of this attempt."""
        return next((j.created_at for j in self.jobs if j.attempt == self.attempt), self.created_at)

    def as_of(self, attempt: int) -> list[Job]:
        return list({job.task.name: job for job in self.jobs if job.attempt <= attempt}.values())

    @property
    def status(self) -> str:
        """As on GitHub, a `queued` run can hold running jobs."""
        waiting = any(job.status == "queued" and not job.task.collector for job in self.jobs)
        return "completed" if self.conclusion else "queued" if waiting else "in_progress"


class Runs:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.all: dict[int, Run] = {}
        self.jobs: dict[int, Job] = {}
        self.artifacts: dict[int, Artifact] = {}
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
        """With no tasks the run is skipped. It cancels the other runs of its concurrency group."""
        now = self._clock.now
        for other in self.going():
            if group and other.group == group:
                self.cancel(other, SUPERSEDED.format(group=group))
        run = Run(
            next(self._run_ids), workflow, title, event, branch, head, now, now, group, inputs or {}
        )
        self.all[run.id] = run
        self._queue(run, tasks)
        return run

    def going(self) -> list[Run]:
        return [run for run in self.all.values() if not run.conclusion]

    def rerun(self, run: Run, *, failed_only: bool = True) -> None:
        tasks = [
            job.task
            for job in run.latest
            if job.conclusion != "success" or job.task.collector or not failed_only
        ]
        run.earlier[run.attempt] = replace(run)
        run.attempt += 1
        run.conclusion, run.cancelled, run.updated_at = None, False, self._clock.now
        self._queue(run, tasks)

    def cancel(self, run: Run, why: str) -> None:
        run.cancelled = True
        self._stop(run.latest, why)

    def node_hours(self) -> float:
        spans = [
            ((job.completed_at or self._clock.now) - job.started_at) * job.task.nodes
            for job in self.jobs.values()
            if job.started_at
        ]
        return sum(span.total_seconds() for span in spans) / 3600

    def _queue(self, run: Run, tasks: Sequence[Task]) -> None:
        for task in tasks:
            job = Job(next(self._ids), run, task, run.attempt, self._clock.now)
            run.jobs.append(job)
            self.jobs[job.id] = job
            if not task.collector:
                self._schedule(job)
        self._settle(run)

    def _schedule(self, job: Job) -> None:
        def begin() -> None:
            if job.status == "queued":
                job.started_at = self._clock.now
                result = job.task.work(job)
                self._clock.after(result.minutes, lambda: self._end(job, result))

        self._clock.after(job.task.queue_minutes(job), begin)

    def _stop(self, jobs: Sequence[Job], why: str) -> None:
        log = "##[error]The operation was canceled.\n"
        for job in jobs:
            if job.status == "queued":
                self._end(job, Result(0, "cancelled", None, annotations=[why]))
            elif job.status == "in_progress":
                stopped = Result(0, "cancelled", log, annotations=[why])
                self._clock.after(CANCEL_MINUTES, partial(self._end, job, stopped))

    def _end(self, job: Job, result: Result) -> None:
        if job.result:
            return
        job.result, job.completed_at, run = result, self._clock.now, job.run
        for name, files in result.artifacts.items():
            artifact = Artifact(next(self._ids), run, name, zipped(files), self._clock.now)
            run.artifacts.append(artifact)
            self.artifacts[artifact.id] = artifact
        if result.conclusion == "failure" and job.task.matrix:
            self._stop([j for j in run.latest if j.task.matrix == job.task.matrix], FAIL_FAST)
        self._settle(run)

    def _settle(self, run: Run) -> None:
        run.updated_at = self._clock.now
        pending = [job for job in run.latest if not job.result]
        if all(job.task.collector for job in pending):
            for job in pending:
                self._schedule(job)
        if not pending:
            ends = {job.conclusion for job in run.latest} | {"cancelled" if run.cancelled else None}
            order = ["cancelled"] * run.cancelled + ["failure", "cancelled", "success"]
            run.conclusion = next((end for end in order if end in ends), "skipped")


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
