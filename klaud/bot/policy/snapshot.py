"""What GitHub shows of one bump at one moment."""

import re
from dataclasses import dataclass
from datetime import datetime

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.github.actions import Job, Run, latest
from klaud.github.pulls import PullRequest
from klaud.records.attempt import Attempt


@dataclass(frozen=True)
class Snapshot:
    now: datetime
    pin_moved: bool = False
    """The default branch changed or dropped the family's pin."""
    pull: PullRequest | None = None
    runs: tuple[Run, ...] = ()
    """Owned runs, as far as they were looked for."""
    run: Run | None = None
    """The one that counts for the current attempt."""
    all_jobs: tuple[Job, ...] = ()
    """Its jobs, from every attempt."""

    @property
    def jobs(self) -> list[Job]:
        return latest(list(self.all_jobs))

    @property
    def run_ended(self) -> bool:
        """A run can read `completed` while a job of it still holds its nodes."""
        return bool(self.run and self.run.completed and all(job.completed for job in self.jobs))

    @property
    def run_state(self) -> str:
        """Changes whenever there is something new to examine."""
        if not self.run or not (self.run_ended or any(job.failed for job in self.jobs)):
            return ""
        progress = "ended" if self.run_ended else sum(job.failed for job in self.jobs)
        return f"{self.run.id}/{self.run.attempt}/{progress}"


def uses_gpus(job: Job, settings: Settings) -> bool:
    return job.conclusion != "skipped" and bool(re.search(settings.jobs.benchmark, job.name))


def workflow_of(attempt: Attempt, settings: Settings) -> Dispatched:
    return settings.smoke if attempt.phase == "smoke" else settings.sweep


def by_label(attempt: Attempt, settings: Settings) -> bool:
    return attempt.phase == "sweep" and settings.sweep.trigger == "label"
