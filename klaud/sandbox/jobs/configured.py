"""The jobs of a repository with no preset, named as its own workflow files name them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from klaud.config.settings import Settings
from klaud.recipes.yamlread import at, children, matches
from klaud.sandbox import engine, numbers
from klaud.sandbox.benchmarks import Cluster, Trial, job_log
from klaud.sandbox.jobs.uploads import as_json
from klaud.sandbox.runs import Job, Result, Task

EXPRESSION = re.compile(r"\$\{\{.*?\}\}", re.DOTALL)
GPU_RUNNER = re.compile("self-hosted|gpu", re.IGNORECASE)
BUILT_NAME = "registry.example.org/team/server"
BUILD_MINUTES = 25


@dataclass(frozen=True)
class Jobs:
    cluster: Cluster
    settings: Settings
    workflow: Any
    """The workflow file, parsed."""
    fail_fast: bool = False

    def benchmarks(self, trials: Sequence[Trial]) -> list[Task]:
        """One job for each point. The workflow's jobs that use no GPU simply pass."""
        names = self._names()
        gpu = next((name for name in names if re.search(self.settings.jobs.benchmark, name)), None)
        # If the config matches no job, the bot must find that out as it would on GitHub.
        gpu = gpu or next(iter(names), "benchmark")
        others = [name for name in names if not re.search(self.settings.jobs.benchmark, name)]
        hosted = [Task(name, lambda job: Result(1)) for name in others if name != gpu]
        return [*(self._gpu_task(gpu, trial) for trial in trials), *hosted]

    def checks(self, by_family: Sequence[Sequence[Trial]]) -> list[Task]:
        """An ordinary check's jobs. Those on GPU or self-hosted runners start the engine."""
        jobs = [job for _, job in children(at(self.workflow, ["jobs"]))]
        trials, tasks = [trial for trials in by_family for trial in trials], []
        for name, job in zip(self._names(), jobs, strict=True):
            if trials and GPU_RUNNER.search(str(at(job, ["runs-on"]))):
                tasks += [self._gpu_task(name, trial) for trial in trials]
            else:
                tasks.append(Task(name, lambda job: Result(1)))
        return tasks

    def build(self, commit: str, fails: bool) -> list[Task]:
        def work(job: Job) -> Result:
            if fails:
                lines = ["#7 ERROR: process did not complete successfully: exit code: 1"]
                lines += ["##[error]Process completed with exit code 1."]
                return Result(BUILD_MINUTES, "failure", job_log(job.created_at, *lines))
            image = built_from(commit)
            metadata = {"image.name": image.partition("@")[0], "image": image}
            metadata["containerimage.digest"] = image.partition("@")[2]
            uploads = {name: as_json({"metadata.json": metadata}) for name in self._artifacts("")}
            log = job_log(job.created_at, f"#14 pushing manifest for {image} 1.2s done")
            return Result(BUILD_MINUTES, log=log, artifacts=uploads)

        return [Task(next(iter(self._names()), "build"), work, step="Build and push")]

    def _names(self) -> list[str]:
        jobs = children(at(self.workflow, ["jobs"]))
        return [EXPRESSION.sub("", str(at(job, ["name"]) or key)).strip() for key, job in jobs]

    def _artifacts(self, stem: str) -> list[str]:
        return [
            EXPRESSION.sub(stem, str(at(step, ["with", "name"]) or "artifact"))
            for _, step in matches(self.workflow, ["jobs", "*", "steps", "*"])
            if "upload-artifact" in str(at(step, ["uses"]))
        ]

    def _gpu_task(self, name: str, trial: Trial) -> Task:
        return Task(
            name=f"{name} ({', '.join(filter(None, [trial.family.name, trial.point.label]))})",
            work=partial(self._work, trial),
            step="Launch job script",
            runner=f"{trial.family.hardware or 'gpu'}-sim",
            nodes=trial.point.nodes,
            queue_minutes=partial(self.cluster.minutes_in_queue, [trial]),
            matrix=name,
            fail_fast=self.fail_fast,
        )

    def _work(self, trial: Trial, job: Job) -> Result:
        done, stem = self.cluster.execute([trial], job), f"{job.id}_{job.runner}"
        if done.fault:
            logs = {f"server_logs_{stem}": {"server.log": f"{done.fault.text}\n".encode()}}
            return done.result(job.created_at, logs if done.fault.file else {})
        uploads, mapping = {}, self.settings.results
        for ran, measured in done.measured if self._uploads_results else ():
            row = numbers.plain_row(ran.family.name, ran.point, ran.stated_image, measured, mapping)
            if done.version:
                numbers.put(row, mapping.version, done.version)
            if mapping.commit:
                numbers.put(row, mapping.commit, ran.commit)
            if reported := self.cluster.reported(ran, row):
                uploads[self._result_artifact(stem)] = as_json({f"{stem}.json": reported})
        return done.result(
            job.created_at, uploads, engine.startup_log(trial.family.engine, done.version)
        )

    @property
    def _uploads_results(self) -> bool:
        return self.settings.sweep.trigger != "checks" or bool(self.settings.results.metrics)

    def _result_artifact(self, stem: str) -> str:
        names, pattern = self._artifacts(stem), self.settings.results.artifacts
        stand_in = f"{re.sub(r'[^-0-9A-Za-z_]', '', pattern.partition('|')[0])}{stem}"
        return next((name for name in names if re.search(pattern, name)), [*names, stand_in][0])


def built_from(commit: str) -> str:
    """The image that the build workflow pushes for a commit."""
    return f"{BUILT_NAME}:{commit[:7]}@sha256:{hashlib.sha256(commit.encode()).hexdigest()}"
