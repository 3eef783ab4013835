"""Workflow runs, with their jobs, logs and artifacts."""

import re
from collections.abc import Mapping
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import IO, Any
from urllib.parse import quote

from klaud.github.errors import CannotCancel, CannotRerun, Forbidden, Refused
from klaud.github.pulls import PullRequest
from klaud.github.transport import Transport, unless
from klaud.values import Value

FAILED = frozenset({"failure", "timed_out", "startup_failure"})
# The workflow that passes on events to klaud, and its job. Both show among a pull request's checks.
WAKE_WORKFLOW, WAKE_JOB = "klaud-wake.yml", "Wake klaud"
TEST_MERGE = re.compile(r"Merge ([0-9a-f]{40}) into [0-9a-f]{40}")


class Run(Value):
    id: int
    attempt: int
    workflow: str
    """The workflow's file name."""
    title: str
    event: str
    branch: str
    head: str
    completed: bool
    conclusion: str | None
    url: str
    created_at: datetime
    updated_at: datetime
    name: str = ""
    """The workflow's name, or the run's where the workflow sets `run-name`."""
    owner: str = ""
    """The owner of the repository that holds its branch."""
    from_fork: bool = False

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "Run":
        # A deleted fork leaves no head repository.
        source = raw.get("head_repository") or {}
        from_fork = source.get("id") != raw.get("repository", {}).get("id")
        # A server may show a pull request's test merge in place of its head. A fork could fake one.
        may_be_merge = raw["event"] == "pull_request" and not from_fork
        merge = may_be_merge and TEST_MERGE.fullmatch((raw["head_commit"] or {}).get("message", ""))
        return cls(
            name=raw.get("name") or "",
            owner=source.get("full_name", "").partition("/")[0],
            from_fork=from_fork,
            id=raw["id"],
            attempt=raw.get("run_attempt", 1),
            workflow=raw["path"].partition("@")[0].rpartition("/")[2],
            title=raw["display_title"],
            event=raw["event"],
            branch=raw["head_branch"] or "",
            head=merge[1] if merge else raw["head_sha"],
            completed=raw["status"] == "completed",
            conclusion=raw["conclusion"],
            url=raw["html_url"],
            created_at=raw["created_at"],
            updated_at=raw["updated_at"],
        )


class Job(Value):
    id: int
    attempt: int
    name: str
    status: str
    conclusion: str | None
    failed_step: str | None
    runner: str | None
    url: str
    started_at: datetime | None
    completed_at: datetime | None
    failed_step_ended_at: datetime | None = None
    labels: tuple[str, ...] = ()
    """What its `runs-on` asked for."""

    @property
    def completed(self) -> bool:
        return self.status == "completed"

    @property
    def failed(self) -> bool:
        return self.conclusion in FAILED

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "Job":
        failed = [step for step in raw.get("steps", []) if step["conclusion"] in FAILED]
        return cls(
            id=raw["id"],
            attempt=raw.get("run_attempt", 1),
            name=raw["name"],
            status=raw["status"],
            conclusion=raw["conclusion"],
            failed_step=failed[0]["name"] if failed else None,
            failed_step_ended_at=failed[0].get("completed_at") if failed else None,
            runner=raw["runner_name"] or None,
            labels=raw.get("labels") or (),
            url=raw["html_url"] or "",
            started_at=raw["started_at"],
            completed_at=raw["completed_at"],
        )


class Artifact(Value):
    id: int
    name: str
    size: int
    expired: bool
    created_at: datetime

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "Artifact":
        return cls(size=raw["size_in_bytes"], **raw)


class Check(Value):
    """A check run or a commit status: one line of a pull request's list of checks."""

    name: str
    completed: bool
    conclusion: str | None
    """As a job's. A status of `error` is a `failure`."""
    url: str
    app: str = ""
    """Who reported a check run. For `github-actions`, `id` is also the job's id."""
    id: int = 0

    @property
    def failed(self) -> bool:
        return self.conclusion in FAILED

    @classmethod
    def parse_check_run(cls, raw: dict[str, Any]) -> "Check":
        return cls(
            name=raw["name"],
            completed=raw["status"] == "completed",
            conclusion=raw["conclusion"],
            url=raw["html_url"] or raw["details_url"] or "",
            app=(raw["app"] or {}).get("slug", ""),
            id=raw["id"],
        )

    @classmethod
    def parse_status(cls, raw: dict[str, Any]) -> "Check":
        conclusion = {"pending": None, "success": "success"}.get(raw["state"], "failure")
        return cls(
            name=raw["context"],
            completed=conclusion is not None,
            conclusion=conclusion,
            url=raw["target_url"] or "",
            id=raw["id"],
        )


def latest(jobs: list[Job]) -> list[Job]:
    """Each job as of the last attempt that ran it.

    Jobs can share a name, since GitHub cuts a matrix job's default name at 100 characters. An
    attempt that lists fewer of them than before is taken to replace those that did not pass.
    """
    kept: dict[str, list[Job]] = {}
    key = attrgetter("attempt", "name")
    for (_, name), group in groupby(sorted(jobs, key=key), key):
        newer = list(group)
        older = sorted(kept.get(name, []), key=lambda job: job.conclusion == "success")
        kept[name] = older[len(newer) :] + newer
    current = {id(job) for group in kept.values() for job in group}
    return [job for job in jobs if id(job) in current]


class Actions:
    def __init__(self, transport: Transport) -> None:
        self._http = transport
        self._repo = f"/repos/{transport.access.repository}"
        self._base = f"{self._repo}/actions"

    async def dispatch(self, workflow: str, ref: str, inputs: Mapping[str, str]) -> int | None:
        """Starts a workflow. Returns the new run's id, on servers that give it."""
        path = f"{self._base}/workflows/{quote(workflow)}/dispatches"
        data = {"ref": ref, "inputs": dict(inputs)}
        try:
            reply = await self._http.write("POST", path, data | {"return_run_details": True})
        except Refused as refusal:
            if refusal.status != 422:
                raise
            # Enterprise Server may not know the parameter.
            reply = await self._http.write("POST", path, data)
        return int(reply["workflow_run_id"]) if reply else None

    async def run(self, run_id: int) -> Run | None:
        raw = await unless(self._http.get(f"{self._base}/runs/{run_id}"), 404)
        return Run.parse(raw) if raw else None

    async def runs(self, workflow: str, **filters: str) -> list[Run]:
        """A workflow's runs that fit the filters, oldest first."""
        path = f"{self._base}/workflows/{quote(workflow)}/runs"
        found = await self._http.items(path, "workflow_runs", **filters)
        return sorted(map(Run.parse, found), key=lambda run: (run.created_at, run.id))

    async def commit_runs(self, commit: str) -> list[Run]:
        """The runs on a commit of every workflow but klaud's own, oldest first."""
        found = await self._http.items(f"{self._base}/runs", "workflow_runs", head_sha=commit)
        runs = [run for run in map(Run.parse, found) if run.workflow != WAKE_WORKFLOW]
        return sorted(runs, key=lambda run: (run.created_at, run.id))

    async def check_runs(self, commit: str) -> list[Check]:
        """The latest of each check run on a commit, klaud's own aside. It needs `checks: read`."""
        found = await self._http.items(f"{self._repo}/commits/{commit}/check-runs", "check_runs")
        return [Check.parse_check_run(raw) for raw in found if raw["name"] != WAKE_JOB]

    async def statuses(self, commit: str) -> list[Check]:
        """The latest of each status on a commit. A private repository needs `statuses: read`."""
        found = await self._http.items(f"{self._repo}/commits/{commit}/status", "statuses")
        return [Check.parse_status(raw) for raw in found]

    async def recent_runs(self, workflow: str | None, count: int, **filters: str) -> list[Run]:
        """One page of a workflow's runs, or of all workflows' runs, newest first."""
        path = f"{self._base}/workflows/{quote(workflow)}" if workflow else self._base
        found = await unless(self._http.get(f"{path}/runs", per_page=count, **filters), 404)
        runs = map(Run.parse, found["workflow_runs"] if found else [])
        return sorted(runs, key=lambda run: (run.created_at, run.id), reverse=True)

    async def pulls_of(self, run: Run) -> list[PullRequest]:
        """The open pull requests from a run's branch. GitHub's own list is empty for a fork."""
        head = f"{run.owner or self._http.access.repository.partition('/')[0]}:{run.branch}"
        found = await self._http.items(f"{self._repo}/pulls", head=head, state="open")
        return [PullRequest.parse(raw) for raw in found]

    async def jobs(self, run_id: int) -> list[Job]:
        """The jobs of every attempt: GitHub's own `latest` has lost carried-over ones before."""
        found = await self._http.items(f"{self._base}/runs/{run_id}/jobs", "jobs", filter="all")
        return [Job.parse(raw) for raw in found]

    async def annotations(self, job_id: int) -> list[str]:
        """Why a job was cancelled or lost. Empty without the `checks: read` permission."""
        self._http.check_reserve()
        path = f"{self._repo}/check-runs/{job_id}/annotations"
        found = await unless(self._http.items(path), 403, 404)
        return [raw["message"] or "" for raw in found or []]

    async def artifacts(self, run_id: int) -> list[Artifact]:
        """A run's artifacts, oldest first. Reruns can leave several with one name."""
        found = await self._http.items(f"{self._base}/runs/{run_id}/artifacts", "artifacts")
        return sorted(map(Artifact.parse, found), key=lambda one: (one.created_at, one.id))

    async def download_log(self, job_id: int, into: IO[bytes], limit: int) -> bool | None:
        """Downloads a log. True if it is whole, False if cut at the limit, None if absent."""
        path = f"{self._base}/jobs/{job_id}/logs"
        return await unless(self._http.download(path, into, limit), 404, 410)

    async def download_artifact(self, artifact_id: int, into: IO[bytes], limit: int) -> bool | None:
        """Downloads an artifact. True if it is whole, False if cut, None if it has expired."""
        path = f"{self._base}/artifacts/{artifact_id}/zip"
        return await unless(self._http.download(path, into, limit), 404, 410)

    async def rerun_failed(self, run_id: int) -> None:
        """Reruns the failed jobs and those that depend on them, or raises CannotRerun."""
        await self._rerun(f"{self._base}/runs/{run_id}/rerun-failed-jobs")

    async def rerun_all(self, run_id: int) -> None:
        """Reruns every job, or raises CannotRerun."""
        await self._rerun(f"{self._base}/runs/{run_id}/rerun")

    async def rerun_job(self, job_id: int) -> None:
        """Reruns one job, even a green one, and those that depend on it, or raises CannotRerun."""
        await self._rerun(f"{self._base}/jobs/{job_id}/rerun")

    async def _rerun(self, path: str) -> None:
        try:
            await self._http.write("POST", path, {})
        except Refused as error:
            if isinstance(error, Forbidden) or error.status not in (403, 409, 422):
                raise
            raise CannotRerun(error.status, str(error)) from None

    async def cancel(self, run_id: int, *, force: bool = False) -> None:
        """Asks GitHub to cancel a run. Read the run again to learn that it has ended.

        A refused plain cancel is ignored, since forcing may still work. A refused forced one
        raises CannotCancel, unless the run has ended.
        """
        verb = "force-cancel" if force else "cancel"
        try:
            await self._http.write("POST", f"{self._base}/runs/{run_id}/{verb}")
        except Refused as error:
            if error.status != 409:
                raise
            if force and (run := await self.run(run_id)) and not run.completed:
                raise CannotCancel(error.status, str(error)) from None
