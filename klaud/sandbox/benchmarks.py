"""The jobs of a smoke run or a sweep, and what each leaves behind."""

import io
import json
import tarfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from klaud.recipes.family import Family, Point, Setting
from klaud.sandbox import engine, numbers
from klaud.sandbox.catalogue import Catalogue
from klaud.sandbox.engine import Fault
from klaud.sandbox.runs import Job, Result, Task

STEP = "Launch job script"


@dataclass(frozen=True)
class Trial:
    """One GPU job's attempt at one point of one commit."""

    phase: str
    family: Family
    point: Point
    settings: Sequence[Setting]
    is_eval: bool = False
    attempt: int = 1
    dynamo: str | None = None
    """The version of Dynamo that the recipe installs."""


class Cluster:
    """Its callables are where a scenario scripts what does not follow from the commit."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.fault: Callable[[Trial], Fault | None] = lambda trial: None
        self.queue_minutes: Callable[[Trial], float] = lambda trial: 1
        self.run_minutes: Callable[[Trial], float] = lambda trial: 30 if trial.is_eval else 60
        self.reported: Callable[[Trial, dict[str, Any]], dict[str, Any] | None] = lambda _, row: row
        """Changes or drops a result row before it is uploaded."""
        self._scores: dict[str, dict[str, Any]] = {}

    def tasks(self, trials: Sequence[Trial], *, fail_fast: bool) -> list[Task]:
        gpu_tasks = [
            Task(
                name=job_name(trial),
                work=partial(self._work, trial),
                step=STEP,
                runner=f"{trial.family.hardware}-sim",
                nodes=trial.point.nodes,
                queue_minutes=partial(self._queue_minutes, trial),
                matrix=str(trial.is_eval) if fail_fast else None,
            )
            for trial in trials
        ]
        return [*gpu_tasks, Task("collect-results", self._collect, collector=True)]

    def _queue_minutes(self, trial: Trial, job: Job) -> float:
        return self.queue_minutes(replace(trial, attempt=job.attempt))

    def _work(self, trial: Trial, job: Job) -> Result:
        trial = replace(trial, attempt=job.attempt)
        image, point = trial.family.image, trial.point
        build = self._catalogue.find(image)
        model = point.identity.get("model", trial.family.name)
        stem = f"{model}_conc{point.concurrency}_{job.id}_{job.runner}"
        fault = self.fault(trial) or engine.launch(
            image, build, trial.settings, hardware=trial.family.hardware, dynamo=trial.dynamo
        )
        if fault:
            return _failure(fault, stem, job.created_at)
        measured = numbers.numbers_for(point, new=True).scaled(build.speed if build else 1)
        if numbers.is_plain(point):
            name = f"result_{stem}"
            row = numbers.plain_row(trial.family.name, point, image, measured)
        elif trial.is_eval:
            name, row = f"eval_{stem}", numbers.eval_row(point, measured)
        else:
            name = f"bmk_agentic_{stem}" if numbers.is_agentic(point) else f"bmk_{stem}"
            row = numbers.result_row(point, image, measured)
        files = {}
        if (reported := self.reported(trial, row)) and "task" in reported:
            self._scores[name] = reported
            files = numbers.eval_files(reported)
        elif reported:
            files = {f"{stem}.json": reported}
        log = job_log(job.created_at, "Benchmark finished")
        return Result(self.run_minutes(trial), log=log, artifacts=_upload(name, files))

    def _collect(self, job: Job) -> Result:
        """Like the real collector, it is green even with nothing to collect."""
        rows = [self._scores[one.name] for one in job.run.artifacts if one.name in self._scores]
        return Result(1, artifacts=_upload("eval_results_all", {"agg_eval_all.json": rows}))


def _upload(name: str, files: Mapping[str, Any]) -> dict[str, dict[str, bytes]]:
    contents = {file: json.dumps(document).encode() for file, document in files.items()}
    return {name: contents} if contents else {}


def job_name(trial: Trial) -> str:
    fields, point = trial.point.identity, trial.point
    if numbers.is_plain(point):
        return f"benchmark ({trial.family.name}, {point.label})"
    shape = fields["prefill"]
    if numbers.is_multinode(point):
        shape = f"{shape} x {fields['decode']}"
    group = "eval" if trial.is_eval else "benchmark"
    words = [fields["model"], fields["precision"], fields["hardware"], fields["workload"], shape]
    words += [fields["speculation"], f"offload-{fields['offload']}", f"c{point.concurrency}"]
    return f"{group} / p1 | {' '.join(words)}" + " | eval-only" * trial.is_eval


def job_log(at: datetime, *output: str) -> str:
    script = ["##[group]Run bash ./runners/launch.sh", "bash ./runners/launch.sh", "##[endgroup]"]
    lines = "\n".join([*script, "Submitted batch job 4211", *output]).splitlines()
    return "\ufeff" + "".join(f"{at:%Y-%m-%dT%H:%M:%S}.0000000Z {line}\n" for line in lines)


def _failure(fault: Fault, stem: str, at: datetime) -> Result:
    ended = fault.conclusion == "failure"
    error = "##[error]" + (fault.annotation if ended else "The operation was canceled.")
    log = job_log(at, "" if fault.file else fault.text, error) if fault.has_log else None
    artifacts = {}
    if fault.file:
        logs = {"sweep_4211.log": "Starting workers\nStopping workers"}
        logs |= dict.fromkeys([fault.file, *fault.also], fault.text)
        artifacts[f"multinode_server_logs_{stem}"] = {"multinode_server_logs.tar.gz": _tar(logs)}
    return Result(fault.minutes, fault.conclusion, log, artifacts, [fault.annotation])


def _tar(files: Mapping[str, str]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, text in files.items():
            member, data = tarfile.TarInfo(f"./{name}"), f"{text}\n".encode()
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()
