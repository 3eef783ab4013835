"""The sandbox's objects as GitHub's JSON."""

from typing import Any

from klaud.sandbox.api.http import REPO, stamp
from klaud.sandbox.pulls import MAIN, Comment, Issue, Pull
from klaud.sandbox.runs import Artifact, Job, Run
from klaud.sandbox.world import REPOSITORY, World

Json = dict[str, Any]


def user(login: str) -> Json:
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def repository(world: World) -> Json:
    owner, name = REPOSITORY.split("/")
    return {
        "id": 1,
        "name": name,
        "full_name": REPOSITORY,
        "owner": user(owner),
        "default_branch": MAIN,
        "url": world.url + REPO,
        "html_url": f"{world.url}/{REPOSITORY}",
    }


def label(name: str) -> Json:
    return {"name": name}


def issue(world: World, one: Issue | Pull) -> Json:
    """GitHub serves every pull request as an issue too."""
    shape = {
        "number": one.number,
        "url": f"{world.url}{REPO}/issues/{one.number}",
        "html_url": f"{world.url}/{REPOSITORY}/issues/{one.number}",
        "user": user(one.author),
        "title": one.title,
        "body": one.body,
        "state": "open" if one.is_open else "closed",
        "labels": [],
        "created_at": stamp(one.created_at),
    }
    if isinstance(one, Issue):
        return shape
    link = {"url": f"{world.url}{REPO}/pulls/{one.number}"}
    return shape | {"labels": [label(name) for name in one.labels], "pull_request": link}


def _source(world: World, one: Pull) -> Json:
    fork = {"id": 2, "full_name": f"{one.author}/fork", "owner": user(one.author)}
    return repository(world) | (fork if one.from_fork else {})


def pull(world: World, one: Pull) -> Json:
    return {
        "number": one.number,
        "node_id": f"PR_{one.number}",
        "url": f"{world.url}{REPO}/pulls/{one.number}",
        "issue_url": f"{world.url}{REPO}/issues/{one.number}",
        "html_url": f"{world.url}/{REPOSITORY}/pull/{one.number}",
        "user": user(one.author),
        "title": one.title,
        "body": one.body,
        "state": "open" if one.is_open else "closed",
        "draft": one.draft,
        "labels": [label(name) for name in one.labels],
        "head": {"ref": one.branch, "sha": one.head, "repo": _source(world, one)},
        "base": {"ref": MAIN, "sha": world.pulls.main, "repo": repository(world)},
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.updated_at),
        "closed_at": stamp(one.closed_at),
        "merged_at": stamp(one.closed_at) if one.merged else None,
    }


def comment(world: World, one: Comment) -> Json:
    return {
        "id": one.id,
        "url": f"{world.url}{REPO}/issues/comments/{one.id}",
        "issue_url": f"{world.url}{REPO}/issues/{one.number}",
        "html_url": f"{world.url}/{REPOSITORY}/pull/{one.number}#issuecomment-{one.id}",
        "user": user(one.author),
        "body": one.body,
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.updated_at),
    }


def run(world: World, one: Run) -> Json:
    """A fork's run names no pull request."""
    pulls = [p for p in world.pulls.all.values() if p.branch == one.branch]
    return {
        "id": one.id,
        "name": one.workflow,
        "pull_requests": [{"number": p.number} for p in pulls if p.is_open and not p.from_fork],
        "repository": repository(world),
        "head_repository": _source(world, pulls[-1]) if pulls else repository(world),
        "run_attempt": one.attempt,
        "path": f".github/workflows/{one.workflow}",
        "display_title": one.title,
        "event": one.event,
        "head_branch": one.branch,
        "head_sha": one.head,
        "status": one.status,
        "conclusion": one.conclusion,
        "url": f"{world.url}{REPO}/actions/runs/{one.id}",
        "html_url": f"{world.url}/{REPOSITORY}/actions/runs/{one.id}",
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.updated_at),
    }


def job(world: World, one: Job) -> Json:
    step = {"name": one.task.step, "number": 1, "status": one.status, "conclusion": one.conclusion}
    return {
        "id": one.id,
        "run_id": one.run.id,
        "run_attempt": one.attempt,
        "name": one.task.name,
        "status": one.status,
        "conclusion": one.conclusion,
        "steps": [step] if one.started_at else [],
        "runner_name": one.runner if one.started_at else None,
        "html_url": f"{world.url}/{REPOSITORY}/actions/runs/{one.run.id}/job/{one.id}",
        "created_at": stamp(one.created_at),
        "started_at": stamp(one.started_at or one.created_at),
        "completed_at": stamp(one.completed_at),
    }


def artifact(world: World, one: Artifact) -> Json:
    return {
        "id": one.id,
        "name": one.name,
        "size_in_bytes": len(one.content),
        "expired": one.expired,
        "archive_download_url": f"{world.url}{REPO}/actions/artifacts/{one.id}/zip",
        "created_at": stamp(one.created_at),
    }
