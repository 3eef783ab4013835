"""Routes for refs, git objects and contents."""

import base64
from datetime import UTC, datetime
from typing import Any

from aiohttp import web
from dulwich.objects import Tree

from klaud.sandbox.api import filler, shapes
from klaud.sandbox.api.http import (
    REPO,
    WORKFLOWS,
    found,
    invalid,
    login_of,
    refusal,
    stamp,
    world_of,
)
from klaud.sandbox.pulls import MAIN
from klaud.sandbox.world import World

routes = web.RouteTableDef()

MOST_ENTRIES = 1000
LARGEST_INLINE = 1 << 20


def _commit(request: web.Request, sha: str) -> dict[str, Any]:
    commit = found(world_of(request).git.get(sha))
    name, email = commit.author.decode().removesuffix(">").split(" <")
    date = stamp(datetime.fromtimestamp(commit.author_time, UTC))
    person = {"name": name, "email": email, "date": date}
    links = {"url": filler.LINK, "html_url": filler.LINK}
    return {
        "sha": sha,
        "message": commit.message.decode(),
        "tree": {"sha": commit.tree.decode(), "url": filler.LINK},
        "parents": [{"sha": parent.decode(), **links} for parent in commit.parents],
        "author": person,
        "committer": person,
        **filler.GIT_OBJECT,
        **filler.COMMIT,
    }


def _move(world: World, branch: str, commit: str) -> None:
    """Without the right to workflows, a push may bring only those that the default branch has."""
    quirks, head = world.quirks, world.git.head(branch)
    if quirks.refuses_stale_workflows or quirks.refuses_workflow_merges:
        allowed = [head] if head and quirks.refuses_workflow_merges else [head, world.pulls.main]
        sources = [world.git.listing(sha) for sha in allowed if sha]
        for path, entry in world.git.listing(commit).items():
            if path.startswith(WORKFLOWS) and all(one.get(path) != entry for one in sources):
                raise invalid(
                    f"refusing to allow a GitHub App to create or update workflow `{path}` "
                    "without `workflows` permission"
                )
    world.pulls.move_branch(branch, commit)


@routes.get(REPO + "/git/matching-refs/heads/{prefix:.*}")
async def matching_refs(request: web.Request) -> web.Response:
    git = world_of(request).git
    names = [name for name in git.branches() if name.startswith(request.match_info["prefix"])]
    return web.json_response([shapes.ref(name, found(git.head(name))) for name in names])


@routes.get(REPO + "/git/ref/heads/{branch:.+}")
async def get_ref(request: web.Request) -> web.Response:
    branch = request.match_info["branch"]
    return web.json_response(shapes.ref(branch, found(world_of(request).git.head(branch))))


@routes.post(REPO + "/git/refs")
async def create_ref(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    branch = data["ref"].removeprefix("refs/heads/")
    if branch == data["ref"]:
        raise invalid("The sandbox has only branches")
    if world.git.head(branch):
        raise invalid("Reference already exists")
    if not world.git.get(data["sha"]):
        raise invalid("Object does not exist")
    _move(world, branch, data["sha"])
    return web.json_response(shapes.ref(branch, data["sha"]), status=201)


@routes.patch(REPO + "/git/refs/heads/{branch:.+}")
async def update_ref(request: web.Request) -> web.Response:
    world, data, branch = world_of(request), await request.json(), request.match_info["branch"]
    if not (head := world.git.head(branch)):
        raise invalid("Reference does not exist")
    if not data.get("force") and not world.git.contains(data["sha"], head):
        raise invalid("Update is not a fast forward")
    _move(world, branch, data["sha"])
    return web.json_response(shapes.ref(branch, data["sha"]))


@routes.delete(REPO + "/git/refs/heads/{branch:.+}")
async def delete_ref(request: web.Request) -> web.Response:
    world, branch = world_of(request), request.match_info["branch"]
    if not world.git.head(branch):
        raise invalid("Reference does not exist")
    world.pulls.move_branch(branch, None)
    return web.Response(status=204)


@routes.get(REPO + "/compare/{base}...{head}")
async def compare(request: web.Request) -> web.Response:
    git = world_of(request).git
    base, head = (found(git.resolve(request.match_info[side])) for side in ("base", "head"))
    fork = git.merge_base(base, head)
    return web.json_response(shapes.comparison(base, fork, int(head != fork), int(base != fork)))


@routes.get(REPO + "/git/blobs/{sha}")
async def get_blob(request: web.Request) -> web.Response:
    sha = request.match_info["sha"]
    data = found(world_of(request).git.get(sha)).data
    content = base64.encodebytes(data).decode()
    return web.json_response(
        {
            "sha": sha,
            "size": len(data),
            "encoding": "base64",
            "content": content,
            **filler.GIT_OBJECT,
        }
    )


@routes.get(REPO + "/git/trees/{ref}")
async def get_tree(request: web.Request) -> web.Response:
    git = world_of(request).git
    commit = found(git.resolve(request.match_info["ref"]))
    entries = [
        {"path": path, "mode": f"{mode:o}", "type": "blob", "sha": sha}
        for path, (mode, sha) in git.listing(commit).items()
    ]
    return web.json_response({"sha": git.tree_of(commit), "tree": entries, "truncated": False})


@routes.post(REPO + "/git/trees")
async def create_tree(request: web.Request) -> web.Response:
    git, data = world_of(request).git, await request.json()
    changes = {
        entry["path"]: (int(entry["mode"], 8), git.add_blob(entry["content"].encode()))
        for entry in data["tree"]
    }
    sha = git.add_tree(data.get("base_tree"), changes)
    return web.json_response({"sha": sha, "tree": [], "truncated": False}, status=201)


@routes.get(REPO + "/git/commits/{sha}")
async def get_commit(request: web.Request) -> web.Response:
    return web.json_response(_commit(request, request.match_info["sha"]))


@routes.post(REPO + "/git/commits")
async def create_commit(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    author, now = str(login_of(request)), world.clock.now
    sha = world.git.add_commit(data["tree"], data["parents"], data["message"], author, now)
    return web.json_response(_commit(request, sha), status=201)


@routes.get(REPO + "/contents/{path:.*}")
async def get_contents(request: web.Request) -> web.Response:
    git, path = world_of(request).git, request.match_info["path"]
    item = found(git.lookup(found(git.resolve(request.query.get("ref", MAIN))), path))
    if isinstance(item, Tree):
        inside = [(f"{path}/{name.decode()}".lstrip("/"), sha) for name, _, sha in item.iteritems()]
        entries = [_entry(name, git.get(sha.decode())) for name, sha in inside[:MOST_ENTRIES]]
        return web.json_response(entries)
    inline = {"encoding": "base64", "content": base64.encodebytes(item.data).decode()}
    too_large = {"encoding": "none", "content": ""}
    return web.json_response(
        _entry(path, item) | (too_large if len(item.data) > LARGEST_INLINE else inline)
    )


def _entry(path: str, item: Any) -> dict[str, Any]:
    is_folder = isinstance(item, Tree)
    return {
        "type": "dir" if is_folder else "file",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": item.id.decode(),
        "size": 0 if is_folder else item.raw_length(),
        **filler.CONTENT,
    }


@routes.put(REPO + "/contents/{path:.+}")
@routes.delete(REPO + "/contents/{path:.+}")
async def change_contents(request: web.Request) -> web.Response:
    """Write or delete a file. As on GitHub, `sha` guards the one blob, not the branch."""
    world, data, path = world_of(request), await request.json(), request.match_info["path"]
    branch = data.get("branch", MAIN)
    existing = world.git.lookup(found(world.git.head(branch)), path)
    content = base64.b64decode(data["content"]) if request.method == "PUT" else None
    if content is None:
        found(existing)
    if existing and "sha" not in data:
        raise invalid('Invalid request. "sha" wasn\'t supplied.')
    if data.get("sha") != (existing.id.decode() if existing else None):
        raise refusal(web.HTTPConflict, f"{path} does not match {data['sha']}")
    author, now = str(login_of(request)), world.clock.now
    commit = world.git.commit_files(branch, {path: content}, data["message"], author, now)
    world.pulls.move_branch(branch, commit)
    reply = {"content": None, "commit": _commit(request, commit)}
    return web.json_response(reply, status=200 if existing else 201)
