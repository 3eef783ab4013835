"""Against a server that answers as GitHub is reported to."""

import io
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from klaud.github import errors
from klaud.github.access import Access
from klaud.github.actions import Job, latest
from klaud.github.client import GitHub
from klaud.github.transport import Pace

DATE = {"date": "Thu, 01 Jan 1970 00:00:00 GMT"}
NOT_ACCESSIBLE = "Resource not accessible by integration"


@asynccontextmanager
async def served(answer, pace=None):
    """A client, and the requests that reached the server."""
    seen = []

    async def handle(request):
        seen.append(f"{request.method} {request.path}")
        status, body, *headers = answer(request)
        return web.json_response(body, status=status, headers=DATE | dict(*headers))

    app = web.Application()
    app.router.add_route("*", "/{rest:.*}", handle)
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        url = str(server.make_url("")).rstrip("/")
        yield GitHub(session, Access("o/r", url, f"{url}/graphql", "t"), pace or Pace()), seen


async def test_read_only_mode_sends_no_write_and_no_mutation():
    async with served(lambda request: (200, {"data": {"viewer": {}}})) as (github, seen):
        github.http.read_only = True
        for write in (
            github.pulls.comment(1, "hello"),
            github.pulls.remove_label(1, "x"),
            github.git.create_branch("b", "0" * 40),
            github.actions.cancel(1),
            github.http.graphql("# a comment\nmutation { closeIssue }"),
        ):
            with pytest.raises(errors.ReadOnly):
                await write
        await github.http.graphql("query { viewer { login } }")

    assert seen == ["POST /graphql"]


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (404, "Not Found", errors.NotFound),
        (403, NOT_ACCESSIBLE, errors.Forbidden),
        (409, "Repository rule violations found\n\nCannot update this ref.", errors.Protected),
        (
            409,
            "Could not update file: Changes must be made through a pull request.",
            errors.Protected,
        ),
        (422, 'Required status check "ci" is expected.', errors.Protected),
        (
            422,
            "refusing to allow a GitHub App to create or update workflow "
            "`.github/workflows/ci.yml` without `workflows` permission",
            errors.NeedsWorkflowsPermission,
        ),
        (422, "Update is not a fast forward", errors.Refused),
    ],
)
async def test_a_refusal_has_the_type_of_its_cause(status, message, kind):
    async with served(lambda request: (status, {"message": message})) as (github, _):
        with pytest.raises(errors.Refused) as raised:
            await github.git.fast_forward("b", "0" * 40)

    assert raised.type is kind


@pytest.mark.parametrize(
    ("path", "refused", "status", "kind"),
    [
        (".github/workflows/a.yml", "/trees", 403, errors.NeedsWorkflowsPermission),
        (".github/workflows/a.yml", "/trees", 404, errors.NeedsWorkflowsPermission),
        ("a.yml", "/heads/b", 403, errors.NeedsWorkflowsPermission),
        ("a.yml", "/trees", 403, errors.Forbidden),
    ],
)
async def test_the_workflows_permission_is_named_when_github_does_not(path, refused, status, kind):
    def answer(request):
        if request.path.endswith(refused):
            return status, {"message": NOT_ACCESSIBLE if status == 403 else "Not Found"}
        return 201, {"sha": "1" * 40}

    async def push(git):
        await git.fast_forward("b", await git.commit("A change", {path: ""}))

    async with served(answer) as (github, _):
        with pytest.raises(errors.Refused) as raised:
            await push(github.git)

    assert raised.type is kind


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("This workflow run cannot be retried", errors.CannotRerun),
        (NOT_ACCESSIBLE, errors.Forbidden),
    ],
)
async def test_a_run_that_cannot_be_rerun_is_told_from_a_missing_permission(message, kind):
    async with served(lambda request: (403, {"message": message})) as (github, seen):
        for rerun in (github.actions.rerun_failed, github.actions.rerun_all):
            with pytest.raises(kind):
                await rerun(7)

    assert [request.rpartition("/")[2] for request in seen] == ["rerun-failed-jobs", "rerun"]


@pytest.mark.parametrize("status", ["queued", "completed"])
async def test_only_an_unfinished_run_that_refuses_force_cannot_be_cancelled(status):
    run = dict.fromkeys(["path", "display_title", "event", "head_branch", "head_sha"], "x")
    run |= dict.fromkeys(["created_at", "updated_at"], "2026-01-01T00:00:00Z")
    run |= {"id": 7, "status": status, "conclusion": None, "html_url": ""}

    def answer(request):
        return (200, run) if request.method == "GET" else (409, {"message": "Cannot cancel"})

    async with served(answer) as (github, _):
        await github.actions.cancel(7)
        if status == "completed":
            assert await github.actions.cancel(7, force=True) is None
        else:
            with pytest.raises(errors.CannotCancel):
                await github.actions.cancel(7, force=True)


async def test_logs_are_not_read_from_the_last_requests_of_an_hour():
    left, clock = [253], [0.0]

    def answer(request):
        left[0] -= 1
        return 200, [], {"x-ratelimit-remaining": str(left[0]), "x-ratelimit-reset": "600"}

    async with served(answer, Pace(monotonic=lambda: clock[0])) as (github, seen):
        for job in range(3):
            await github.actions.download_log(job, io.BytesIO(), 99)
        with pytest.raises(errors.FewRequestsLeft, match=r"Only 250 .* for 10 min"):
            await github.actions.download_log(3, io.BytesIO(), 99)
        with pytest.raises(errors.FewRequestsLeft):
            await github.actions.annotations(3)
        assert await github.pulls.comments(1) == []

        clock[0] = 601
        assert await github.actions.download_log(3, io.BytesIO(), 99)
    assert len(seen) == 5


async def test_check_runs_and_statuses_read_alike():
    check = {"id": 1, "name": "lint", "status": "completed", "conclusion": "success"}
    check |= {"html_url": None, "details_url": "https://ci.example.org/1", "app": None}
    states = ["pending", "error", "success"]
    statuses = [{"id": 2, "context": state, "state": state, "target_url": None} for state in states]
    body = {"check_runs": [check], "statuses": statuses}

    async with served(lambda request: (200, body)) as (github, _):
        found = [*await github.actions.check_runs("abc"), *await github.actions.statuses("abc")]

    assert [(one.name, one.completed, one.failed) for one in found] == [
        ("lint", True, False),
        ("pending", False, False),
        ("error", True, True),
        ("success", True, False),
    ]


async def test_a_tree_that_github_cuts_short_is_read_folder_by_folder():
    def entry(path, kind="blob"):
        return {"path": path, "type": kind, "sha": path, "mode": "100644"}

    def answer(request):
        if request.path.endswith("/docs"):
            return 200, {"truncated": False, "tree": [entry("a", "tree"), entry("a/b.md")]}
        cut = "recursive" in request.query
        return 200, {"truncated": cut, "tree": [entry("docs", "tree"), entry("z")][: 2 - cut]}

    async with served(answer) as (github, _):
        assert sorted(await github.git.entries("head")) == ["docs/a/b.md", "z"]


@pytest.mark.parametrize(
    ("attempts", "kept"),
    [
        ([["success", "failure"], ["success"]], [0, 2]),
        ([["failure", "success"], ["failure"]], [1, 2]),
        ([["success", "failure"], ["success", "success"]], [2, 3]),
    ],
)
def test_jobs_whose_names_were_cut_alike_survive_a_rerun(attempts, kept):
    ran = [(attempt, one) for attempt, listed in enumerate(attempts, 1) for one in listed]
    jobs = [
        Job.model_construct(id=number, attempt=attempt, name="bench (a...", conclusion=conclusion)
        for number, (attempt, conclusion) in enumerate(ran)
    ]

    assert [job.id for job in latest(jobs)] == kept
