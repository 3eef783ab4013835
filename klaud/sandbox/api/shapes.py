"""The sandbox's objects as GitHub's JSON."""

import zlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from klaud.sandbox.api import filler
from klaud.sandbox.api.http import REPO, stamp
from klaud.sandbox.pulls import MAIN, READER, Comment, Issue, Pull
from klaud.sandbox.runs import Artifact, Job, Run
from klaud.sandbox.world import REPOSITORY, World

Json = dict[str, Any]

OWNER, NAME = REPOSITORY.split("/")
RETENTION = timedelta(days=90)


def id_of(name: str) -> int:
    """Make a stable id for something that the sandbox knows only by name."""
    return zlib.crc32(name.encode())


def user(login: str) -> Json:
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"login": login, "id": id_of(login), "type": kind, **filler.USER}


def may_write(world: World, login: str) -> bool:
    return login != READER and login in world.logins.values()


def _association(world: World, login: str) -> str:
    return "MEMBER" if world.quirks.readers_are_members or may_write(world, login) else "NONE"


def _minimal_repository(world: World, owner: str = OWNER) -> Json:
    """The repository, or someone's fork of it."""
    return {
        "id": id_of(owner),
        "node_id": f"R_{owner}",
        "name": NAME,
        "full_name": f"{owner}/{NAME}",
        "owner": user(owner),
        "fork": owner != OWNER,
        "url": f"{world.url}/repos/{owner}/{NAME}",
        "html_url": f"{world.url}/{owner}/{NAME}",
        **filler.MINIMAL_REPOSITORY,
    }


def repository(world: World, owner: str = OWNER) -> Json:
    return {**_minimal_repository(world, owner), "default_branch": MAIN, **filler.REPOSITORY}


def label(name: str) -> Json:
    return {"id": id_of(name), "name": name, **filler.LABEL}


def _thread(world: World, one: Issue | Pull) -> Json:
    pull = one if isinstance(one, Pull) else None
    return {
        "id": one.number,
        "number": one.number,
        "node_id": f"{'PR' if pull else 'I'}_{one.number}",
        "html_url": f"{world.url}/{REPOSITORY}/{'pull' if pull else 'issues'}/{one.number}",
        "user": user(one.author),
        "author_association": _association(world, one.author),
        "title": one.title,
        "body": one.body or None,
        "state": "open" if one.is_open else "closed",
        "created_at": stamp(one.created_at),
        "updated_at": stamp(pull.updated_at if pull else one.created_at),
        "closed_at": stamp(pull.closed_at) if pull else None,
    }


def issue(world: World, one: Issue | Pull) -> Json:
    """GitHub serves every pull request as an issue too."""
    shape = {**_thread(world, one), "url": f"{world.url}{REPO}/issues/{one.number}", **filler.ISSUE}
    if isinstance(one, Issue):
        return shape | {"labels": []}
    shape["labels"] = [{"id": id_of(name), "name": name} for name in one.labels]
    links = dict.fromkeys(["diff_url", "html_url", "patch_url"])
    return shape | {"pull_request": {"url": f"{world.url}{REPO}/pulls/{one.number}", **links}}


def _source(one: Pull) -> str:
    """Who owns the repository that holds its branch."""
    return one.author if one.from_fork else OWNER


def pull(world: World, one: Pull) -> Json:
    def side(owner: str, branch: str, sha: str) -> Json:
        where = {"label": f"{owner}:{branch}", "user": user(owner)}
        return {"ref": branch, "sha": sha, "repo": repository(world, owner), **where}

    return {
        **_thread(world, one),
        "url": f"{world.url}{REPO}/pulls/{one.number}",
        "issue_url": f"{world.url}{REPO}/issues/{one.number}",
        "draft": one.draft,
        "labels": [label(name) for name in one.labels],
        "head": side(_source(one), one.branch, one.head),
        "base": side(OWNER, MAIN, world.pulls.main),
        "merged_at": stamp(one.closed_at) if one.merged else None,
        **filler.PULL,
    }


def pull_in_full(world: World, one: Pull, mergeable: bool | None = None) -> Json:
    """Return a pull request with the fields that listings leave out."""
    state = {None: "unknown", True: "clean", False: "dirty"}[mergeable]
    detail = {"mergeable": mergeable, "mergeable_state": state, "merged": one.merged}
    return pull(world, one) | detail | filler.PULL_DETAIL


def comment(world: World, one: Comment) -> Json:
    return {
        "id": one.id,
        "node_id": f"IC_{one.id}",
        "url": f"{world.url}{REPO}/issues/comments/{one.id}",
        "issue_url": f"{world.url}{REPO}/issues/{one.number}",
        "html_url": f"{world.url}/{REPOSITORY}/pull/{one.number}#issuecomment-{one.id}",
        "user": user(one.author),
        "author_association": _association(world, one.author),
        "body": one.body,
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.updated_at),
    }


def ref(branch: str, sha: str) -> Json:
    target = {"type": "commit", "sha": sha, "url": filler.LINK}
    return {"ref": f"refs/heads/{branch}", "object": target, **filler.GIT_OBJECT}


def _compared_commit(sha: str) -> Json:
    commit = {"message": f"Change {sha[:7]}", **filler.COMMIT_DETAIL}
    return {"sha": sha, "commit": commit, **filler.COMPARED_COMMIT}


def comparison(
    base: str, merge_base: str, ahead: int, behind: int, commits: Sequence[str] = ()
) -> Json:
    ahead = len(commits) or ahead
    return {
        "status": (("identical", "behind"), ("ahead", "diverged"))[ahead > 0][behind > 0],
        "ahead_by": ahead,
        "behind_by": behind,
        "total_commits": ahead,
        "base_commit": _compared_commit(base),
        "merge_base_commit": _compared_commit(merge_base),
        "commits": [_compared_commit(sha) for sha in commits],
        **filler.COMPARISON,
    }


def _shows_test_merge(world: World, one: Run) -> bool:
    return world.quirks.runs_show_test_merge and one.event == "pull_request"


def head_sha(world: World, one: Run) -> str:
    return one.head[::-1] if _shows_test_merge(world, one) else one.head


def _head_commit(world: World, one: Run) -> Json | None:
    if not (commit := world.git.get(one.head)):
        return None
    merge = f"Merge {one.head} into {world.pulls.main}"
    return {
        "id": head_sha(world, one),
        "tree_id": commit.tree.decode(),
        "message": merge if _shows_test_merge(world, one) else commit.message.decode(),
        "timestamp": stamp(one.created_at),
        "author": None,
        "committer": None,
    }


def _minimal_pull(world: World, one: Pull) -> Json:
    repo = {"id": id_of(OWNER), "name": NAME, "url": world.url + REPO}
    return {
        "id": one.number,
        "number": one.number,
        "url": f"{world.url}{REPO}/pulls/{one.number}",
        "head": {"ref": one.branch, "sha": one.head, "repo": repo},
        "base": {"ref": MAIN, "sha": world.pulls.main, "repo": repo},
    }


def run(world: World, one: Run) -> Json:
    """A fork's run names no pull request."""
    pulls = [p for p in world.pulls.all.values() if p.branch == one.branch]
    url = f"{world.url}{REPO}/actions/runs/{one.id}"
    return {
        "id": one.id,
        "node_id": f"WFR_{one.id}",
        "name": one.workflow,
        "workflow_id": id_of(one.workflow),
        "run_number": one.id,
        "pull_requests": [_minimal_pull(world, p) for p in pulls if p.is_open and not p.from_fork],
        "repository": _minimal_repository(world),
        "head_repository": _minimal_repository(world, _source(pulls[-1]) if pulls else OWNER),
        "run_attempt": one.attempt,
        "path": f".github/workflows/{one.workflow}",
        "display_title": one.title,
        "event": one.event,
        "head_branch": one.branch,
        "head_sha": head_sha(world, one),
        "head_commit": _head_commit(world, one),
        "status": one.status,
        "conclusion": one.conclusion,
        "url": url,
        "jobs_url": f"{url}/jobs",
        "html_url": f"{world.url}/{REPOSITORY}/actions/runs/{one.id}",
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.updated_at),
        "run_started_at": stamp(one.started_at),
        **filler.RUN,
    }


def job(world: World, one: Job) -> Json:
    step = {"name": one.task.step, "number": 1, "status": one.status, "conclusion": one.conclusion}
    return {
        "id": one.id,
        "node_id": f"CR_{one.id}",
        "run_id": one.run.id,
        "run_attempt": one.attempt,
        "workflow_name": one.run.workflow,
        "head_branch": one.run.branch,
        "head_sha": head_sha(world, one.run),
        "name": one.task.name,
        "status": one.status,
        "conclusion": one.conclusion,
        "steps": [step] if one.started_at else [],
        "labels": [one.task.runner],
        "runner_name": one.runner or None,
        "url": f"{world.url}{REPO}/actions/jobs/{one.id}",
        "run_url": f"{world.url}{REPO}/actions/runs/{one.run.id}",
        "html_url": f"{world.url}/{REPOSITORY}/actions/runs/{one.run.id}/job/{one.id}",
        "created_at": stamp(one.created_at),
        "started_at": stamp(one.started_at or one.created_at),
        "completed_at": None if one.stuck else stamp(one.completed_at),
        **filler.JOB,
    }


def check_run(world: World, one: Job) -> Json:
    shown, slug = job(world, one), "github-actions"
    shared = "id node_id head_sha name status conclusion html_url started_at completed_at"
    app = {"id": id_of(slug), "slug": slug, "name": "GitHub Actions", "permissions": {}}
    return {
        **{key: shown[key] for key in shared.split()},
        "url": f"{world.url}{REPO}/check-runs/{one.id}",
        "details_url": shown["html_url"],
        "check_suite": {"id": one.run.id},
        "app": {**app, "owner": user("github"), **filler.APP},
        **filler.CHECK_RUN,
    }


def combined_status(world: World, commit: str) -> Json:
    """As on GitHub, a commit that has no status at all is `pending`."""
    states = world.statuses.get(commit, {})
    seen = {state.replace("error", "failure") for state in states.values()}
    return {
        "state": next((one for one in ("failure", "pending", "success") if one in seen), "pending"),
        "sha": commit,
        "total_count": len(states),
        "statuses": [
            {"id": id_of(name), "context": name, "state": state, "target_url": None} | filler.STATUS
            for name, state in states.items()
        ],
        "repository": _minimal_repository(world),
        "commit_url": filler.LINK,
        "url": filler.LINK,
    }


def artifact(world: World, one: Artifact) -> Json:
    url = f"{world.url}{REPO}/actions/artifacts/{one.id}"
    return {
        "id": one.id,
        "node_id": f"AR_{one.id}",
        "name": one.name,
        "size_in_bytes": len(one.content),
        "expired": one.expired,
        "url": url,
        "archive_download_url": f"{url}/zip",
        "created_at": stamp(one.created_at),
        "updated_at": stamp(one.created_at),
        "expires_at": stamp(one.created_at + RETENTION),
    }
