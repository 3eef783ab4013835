"""What GitHub and the registry show of one bump at one moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.github.actions import Check, Job, Run, latest
from klaud.github.pulls import PullRequest
from klaud.images.details import TagState
from klaud.recipes.family import Family
from klaud.recipes.jobnames import kind_of
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump

# A run can read `completed` for a while before its last jobs do. Some never do.
JOBS_SETTLE = timedelta(minutes=30)


@dataclass(frozen=True)
class Snapshot:
    now: datetime
    settings: Settings
    base: str = ""
    """The head of the default branch."""
    family: Family | None = None
    """As the default branch has it. None if the pin was changed or dropped there."""
    definition: str | None = None
    """The fingerprint of that family and its recipes."""
    tag: TagState = TagState.SAME
    """Read only for a validated bump. The stages before that ask when they need it."""
    proof: Run | None = None
    """A validated bump's sweep, as it is now. Someone may have run it again."""
    pull: PullRequest | None = None
    runs: tuple[Run, ...] = ()
    """The bump's own runs, as far as they were looked for."""
    run: Run | None = None
    """The one that counts for the current attempt."""
    all_jobs: tuple[Job, ...] = ()
    """Its jobs, from every attempt."""
    other_jobs: tuple[Job, ...] = ()
    """Those of the commit's other workflows, where the pull request's checks are the sweep."""
    checks: tuple[Check, ...] = ()
    """The pull request's checks from outside Actions, where its checks are the sweep."""

    @cached_property
    def jobs(self) -> list[Job]:
        """Each job once. One that failed before a rerun is being run again, even if unlisted."""
        attempt = self.run.attempt if self.run else 1
        jobs = latest(list(self.all_jobs))
        return [job for job in jobs if job.attempt >= attempt or job.conclusion == "success"]

    @property
    def run_ended(self) -> bool:
        run = self.run
        if not run or not run.completed:
            return False
        listed = run.attempt == 1 or any(job.attempt >= run.attempt for job in self.jobs)
        settled = listed and all(job.completed for job in self.jobs)
        return settled or self.now >= run.updated_at + JOBS_SETTLE

    @property
    def run_state(self) -> str:
        """A text that changes whenever there is something new to examine."""
        failed = sum(job.failed for job in self.jobs)
        if not self.run or not (self.run_ended or failed):
            return ""
        progress = f"ended with {len(self.jobs)} jobs" if self.run_ended else failed
        return f"{self.run.id}/{self.run.attempt}/{progress}"


def uses_gpus(job: Job, settings: Settings) -> bool:
    return job.conclusion != "skipped" and kind_of(job.name, settings.jobs).uses_gpus


def is_their_sweep(bump: Bump, settings: Settings) -> bool:
    """Tell whether someone else started the sweep, by a label or a push. klaud only watches it."""
    steering = bump.steering
    return steering.adopted and (steering.label is not None or settings.sweep.trigger == "checks")


def workflow_of(attempt: Attempt, settings: Settings) -> Dispatched:
    if attempt.purpose == Purpose.BUILD and settings.build:
        return settings.build
    is_smoke = settings.smoke.enabled or attempt.purpose == Purpose.SMOKE
    return settings.smoke if is_smoke and attempt.purpose != Purpose.SWEEP else settings.sweep


def trigger_of(attempt: Attempt, settings: Settings) -> Literal["label", "dispatch", "checks"]:
    return settings.sweep.trigger if attempt.purpose == Purpose.SWEEP else "dispatch"
