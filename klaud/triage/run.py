"""Fetches what a run's failed jobs left behind, and triages each."""

import io
import re
from collections.abc import Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

from klaud.config.settings import Settings
from klaud.github.actions import Artifact, Job, Run
from klaud.github.client import GitHub
from klaud.triage.failure import Failure, RunTriage
from klaud.triage.job import triage_job

LARGEST_DOWNLOAD = 2 << 30
TIME_LIMIT = re.compile(r"exceeded the maximum execution time|lost communication")
BY_PERSON = re.compile(r"cancell?ed by @")


async def triage_run(
    github: GitHub, run: Run, jobs: Sequence[Job], settings: Settings, known: Sequence[Failure] = ()
) -> RunTriage:
    """`jobs` are the latest of each name. The jobs of `known` failures are not read again."""
    notes = {
        job.id: await github.actions.annotations(job.id)
        for job in jobs
        if job.failed or job.conclusion == "cancelled"
    }
    failed = [j for j in jobs if j.failed or TIME_LIMIT.search(" ".join(notes.get(j.id, [])))]
    artifacts = await github.actions.artifacts(run.id) if failed else []
    logs = [one for one in artifacts if re.search(settings.triage.log_artifacts, one.name)]
    read = {failure.job_id: failure for failure in known}
    failures = tuple(
        [read.get(job.id) or await _triage(github, job, notes[job.id], logs) for job in failed]
    )
    if any(BY_PERSON.search(note) for found in notes.values() for note in found):
        return RunTriage(failures=failures, cancelled_by="person")
    preempted = run.conclusion == "cancelled" and not failures
    return RunTriage(failures=failures, cancelled_by="preemption" if preempted else None)


async def _triage(github: GitHub, job: Job, notes: list[str], logs: list[Artifact]) -> Failure:
    with ExitStack() as stack:
        log = stack.enter_context(TemporaryFile())
        await github.actions.download_log(job.id, log, LARGEST_DOWNLOAD)
        sources: list[tuple[str, IO[bytes]]] = [
            ("annotations", io.BytesIO("\n".join(notes).encode())),
            ("job.log", log),
        ]
        for artifact in logs:
            if _uploaded_by(artifact, job):
                archive = stack.enter_context(TemporaryFile())
                if await github.actions.download_artifact(artifact.id, archive, LARGEST_DOWNLOAD):
                    sources.append((f"{artifact.name}.zip", archive))
        failure = triage_job(job.name, sources)
    return failure.but(job_id=job.id, url=job.url, failed_step=job.failed_step, runner=job.runner)


def _uploaded_by(artifact: Artifact, job: Job) -> bool:
    if not (job.runner and job.started_at and job.completed_at):
        return False
    return job.runner in artifact.name and job.started_at <= artifact.created_at <= job.completed_at
