"""The simulated GPU cluster: what happens when a job runs its points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from klaud.recipes.family import Family, Point, Setting
from klaud.sandbox import engine, numbers
from klaud.sandbox.catalogue import Catalogue, same_tag
from klaud.sandbox.engine import Fault
from klaud.sandbox.numbers import Numbers
from klaud.sandbox.runs import Artifacts, Job, Result


@dataclass(frozen=True)
class Trial:
    """One GPU job's attempt at one point of one commit."""

    phase: str
    """`smoke` for any run of the smoke workflow, else `sweep`."""
    family: Family
    point: Point
    settings: Sequence[Setting]
    is_eval: bool = False
    attempt: int = 1
    dynamo: str | None = None
    """The version of Dynamo that the recipe installs."""
    commit: str = ""
    built: str = ""
    """The repository's own image, where the family's is only its base."""
    job: int = 0
    runner: str = ""
    place: int = 0
    """Its position among the `job_size` points that its job runs."""
    job_size: int = 1

    @property
    def stated_image(self) -> str:
        """The image that its result names, which only echoes the workflow's input."""
        return self.built or self.family.image


@dataclass(frozen=True)
class Execution:
    """The outcome of one job's trials."""

    minutes: float
    version: str | None
    """The engine version that the server reports, from the image that was really started."""
    measured: Sequence[tuple[Trial, Numbers]] = ()
    fault: Fault | None = None

    def result(self, at: datetime, artifacts: Artifacts, *output: str) -> Result:
        """The job's result. `output` is what its log shows before it ends."""
        if not (fault := self.fault):
            log = job_log(at, *output, "Benchmark finished")
            return Result(self.minutes, log=log, artifacts=artifacts)
        error = fault.annotation if fault.conclusion == "failure" else "The operation was canceled."
        log = job_log(at, *output, "" if fault.file else fault.text, f"##[error]{error}")
        shown = log if fault.has_log else None
        return Result(self.minutes, fault.conclusion, shown, artifacts, [fault.annotation])


class Cluster:
    """Runs GPU jobs. A scenario replaces its callables to script faults, times and numbers."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.fault: Callable[[Trial], Fault | None] = lambda trial: None
        self.queue_minutes: Callable[[Trial], float] = lambda trial: 1
        self.run_minutes: Callable[[Trial], float] = lambda trial: 30 if trial.is_eval else 60
        self.launched: Callable[[Trial], str] = lambda trial: trial.family.image
        """The image that the launcher starts."""
        self.states_version: Callable[[Trial], bool] = lambda trial: True
        """Whether logs and results show the engine's version."""
        self.speed: Callable[[Trial], float] = lambda trial: 1
        """How much faster than usual this trial runs, whatever its image."""
        self.measured: Callable[[Trial, Numbers], Numbers] = lambda _, numbers: numbers
        """Adds noise to single metrics."""
        self.reported: Callable[[Trial, dict[str, Any]], dict[str, Any] | None] = lambda _, row: row
        """Changes or drops a result row before it is uploaded."""
        self.baseline_images: dict[str, str] = {}
        """By family: the image that its published numbers came from."""
        self.passed: list[tuple[Job, Trial]] = []
        """Every trial of a job that was set to pass when it started."""

    def minutes_in_queue(self, trials: Sequence[Trial], job: Job) -> float:
        return min(self.queue_minutes(replace(trial, attempt=job.attempt)) for trial in trials)

    def execute(self, trials: Sequence[Trial], job: Job) -> Execution:
        """Start the engine once, then run the trials in order until one fails."""
        placed = partial(replace, attempt=job.attempt, job=job.id, runner=job.runner)
        trials = [placed(one, place=at, job_size=len(trials)) for at, one in enumerate(trials)]
        first, image = trials[0], self.launched(trials[0])
        build = self.catalogue.find(image)
        refusal = engine.launch(
            image, build, first.settings, hardware=first.family.hardware, dynamo=first.dynamo
        )
        is_new = not same_tag(image, self.baseline_images.get(first.family.name, ""))
        version = engine.version_in(first.family.engine, image)
        version = version if self.states_version(first) else None
        minutes, measured = 0.0, []
        for trial in trials:
            if fault := self.fault(trial) or refusal:
                return Execution(minutes + fault.minutes, version, fault=fault)
            minutes += self.run_minutes(trial)
            speed = self.speed(trial) * (build.speed if build else 1)
            usual = numbers.numbers_for(trial.point, new=is_new).scaled(speed)
            measured.append((trial, self.measured(trial, usual)))
        self.passed += [(job, trial) for trial in trials]
        return Execution(minutes, version, measured)


def job_log(at: datetime, *output: str) -> str:
    script = ["##[group]Run bash ./runners/launch.sh", "bash ./runners/launch.sh", "##[endgroup]"]
    lines = "\n".join([*script, "Submitted batch job 4211", *output]).splitlines()
    return "\ufeff" + "".join(f"{at:%Y-%m-%dT%H:%M:%S}.0000000Z {line}\n" for line in lines)
