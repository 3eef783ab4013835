"""Fetches what a run's failed jobs left behind, and triages each."""

import re
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from klaud.config.settings import Settings
from klaud.config.triage import Triage
from klaud.github.actions import Artifact, Job, Run
from klaud.github.client import GitHub
from klaud.github.errors import FewRequestsLeft, Refused
from klaud.messages import Message, say
from klaud.triage.failure import UNREAD, Failure, RunTriage
from klaud.triage.job import Examination
from klaud.triage.jobs import spread, uploads, without_gates
from klaud.triage.read.archives import MOST_BYTES
from klaud.triage.read.lines import printable
from klaud.triage.rules.book import rulebook

# After this many cancelled jobs in a row that did not fail, the shorter ones are taken on trust.
ENOUGH_CANCELLED = 20
FAILED_ITSELF = re.compile(r"exceeded the maximum execution time|lost communication|not acquired")
FAIL_FAST = re.compile(r"(?:job|strategy configuration) was cancell?ed because")
CANCELLED_BY = re.compile(r"cancell?ed (?:forcefully )?by @([\w-]+(?:\[bot\])?)")


async def triage_run(
    github: GitHub, run: Run, jobs: Sequence[Job], settings: Settings, known: Sequence[Failure] = ()
) -> RunTriage:
    """Triages the failed among `jobs`, the latest of each name, except those already `known`."""
    reader = Reader(github, run, jobs, settings.triage)
    read = {failure.job_id: failure for failure in known if failure.rule != UNREAD}
    # A job that was cancelled before it started can stay `queued` in a completed run.
    cancelled = [
        j for j in jobs if j.conclusion == "cancelled" or (run.completed and not j.completed)
    ]
    stopped = await reader.failed_among(cancelled)
    failed = without_gates([j for j in jobs if j.failed or j.id in stopped], settings.triage)
    why = say("triage.unread", limit=settings.triage.max_jobs)
    waiting = spread(job for job in failed if job.id not in read)[: settings.triage.max_jobs]
    for job in waiting:
        try:
            read[job.id] = await reader.failure(job)
        except FewRequestsLeft as stop:
            # With nothing read there is nothing to report, and the caller can wait.
            if job is waiting[0]:
                raise
            why = say("triage.few-requests", left=stop.left)
            break
    failures = [read.get(job.id) or _unread(job, why) for job in failed]
    # GitHub sometimes marks a sibling that fail-fast stopped as failed.
    siblings = {job for job, notes in reader.notes.items() if any(map(FAIL_FAST.search, notes))}
    own = [one for one in failures if one.job_id not in siblings or one.verdict == "code"]
    triage = RunTriage(failures=tuple(own or failures))
    notes = [note for notes in reader.notes.values() for note in notes]
    logins = {login for note in notes for login in CANCELLED_BY.findall(note)}
    if any(_is_person(login, settings.triage) for login in logins):
        return triage.but(cancelled_by="person")
    preempted = logins or (run.conclusion == "cancelled" and not failures)
    return triage.but(cancelled_by="preemption" if preempted else None)


def _is_person(login: str, settings: Triage) -> bool:
    schedulers = {name.removeprefix("@").lower() for name in settings.preempted_by}
    return not login.endswith("[bot]") and login.lower() not in schedulers


class Reader:
    """Reads jobs of one run, asking for nothing twice."""

    def __init__(self, github: GitHub, run: Run, jobs: Sequence[Job], settings: Triage) -> None:
        self._actions, self._run, self._jobs, self._settings = github.actions, run, jobs, settings
        self.notes: dict[int, list[str]] = {}
        """The annotations read so far, by job."""
        self._logs: dict[int, Artifact] | None = None
        self._by_runner: dict[int, list[Artifact]] = {}

    async def failed_among(self, cancelled: Sequence[Job]) -> set[int]:
        """The cancelled jobs that really failed. One that ran out of time is among the longest."""
        failed, innocent = set(), 0
        for job in sorted(cancelled, key=_duration, reverse=True):
            innocent += 1
            if any(map(FAILED_ITSELF.search, await self._annotations(job))):
                failed.add(job.id)
                innocent = 0
            if innocent == ENOUGH_CANCELLED:
                break
        return failed

    async def failure(self, job: Job) -> Failure:
        exam = Examination(rulebook(self._settings.rules))
        log = partial(self._actions.download_log, job.id)
        await _read(exam, "job.log", log, exam.read_log, say("triage.no-log"))
        exam.read_annotations(await self._annotations(job))
        for artifact in await self._artifacts(job, exam.artifact_ids):
            name = printable(artifact.name)
            expired = say("triage.expired", file=name)
            if artifact.expired:
                exam.note(expired)
            elif artifact.size > MOST_BYTES:
                exam.note(say("triage.too-large", file=name, gib=MOST_BYTES >> 30))
            else:
                download = partial(self._actions.download_artifact, artifact.id)
                await _read(exam, f"{name}.zip", download, exam.read_artifact, expired)
        return _placed(exam.failure(job.name, job.failed_step_ended_at), job)

    async def _annotations(self, job: Job) -> list[str]:
        if job.id not in self.notes:
            self.notes[job.id] = await self._actions.annotations(job.id)
        return self.notes[job.id]

    async def _artifacts(self, job: Job, announced: set[int]) -> list[Artifact]:
        """The job's log artifacts, by its log or else by their names. GitHub does not say."""
        if self._logs is None:
            found = await self._actions.artifacts(self._run.id)
            logs = [one for one in found if re.search(self._settings.log_artifacts, one.name)]
            self._logs = {artifact.id: artifact for artifact in logs}
            self._by_runner = uploads(self._jobs, logs)
        if announced:
            return [self._logs[number] for number in sorted(announced) if number in self._logs]
        return self._by_runner.get(job.id, [])


async def _read(
    exam: Examination,
    name: str,
    download: Callable[[IO[bytes], int], Awaitable[bool | None]],
    read: Callable[[str, IO[bytes]], None],
    gone: Message,
) -> None:
    """Downloads and reads one file. An outage is raised, so that no verdict rests on half."""
    with TemporaryFile() as file:
        try:
            whole = await download(file, MOST_BYTES)
        except Refused as refusal:
            exam.note(say("triage.unreadable", file=name, why=str(refusal)))
            return
        if whole is None:
            exam.note(gone)
            return
        if not whole:
            exam.note(say("triage.too-large", file=name, gib=MOST_BYTES >> 30))
        read(name, file)


def _duration(job: Job) -> timedelta:
    if not (job.runner and job.started_at and job.completed_at):
        return timedelta()
    return job.completed_at - job.started_at


def _placed(failure: Failure, job: Job) -> Failure:
    step = printable(job.failed_step) if job.failed_step else failure.failed_step
    return failure.but(
        job=printable(job.name), job_id=job.id, url=job.url, failed_step=step, runner=job.runner
    )


def _unread(job: Job, why: Message) -> Failure:
    """A job that was not read. Its signature is unique, since nothing shows a shared cause."""
    failure = Failure(
        job=job.name,
        verdict="unknown",
        retry=True,
        category="undetermined",
        signature=f"undetermined: job {job.id} was not read",
        rule=UNREAD,
        notes=(why,),
    )
    return _placed(failure, job)
