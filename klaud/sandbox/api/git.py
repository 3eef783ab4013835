"""Routes for refs, git objects and contents."""

import base64
from typing import Any

from aiohttp import web
from dulwich.objects import Tree

from klaud.images.tags import Tag
from klaud.sandbox.api.http import REPO, found, invalid, login_of, refusal, world_of
from klaud.sandbox.pulls import MAIN

routes = web.RouteTableDef()


def _ref(branch: str, sha: str) -> dict[str, Any]:
    return {"ref": f"refs/heads/{branch}", "object": {"type": "commit", "sha": sha}}


def _commit(request: web.Request, sha: str) -> dict[str, Any]:
    commit = found(world_of(request).git.get(sha))
    return {
        "sha": sha,
        "message": commit.message.decode(),
        "tree": {"sha": commit.tree.decode()},
        "parents": [{"sha": parent.decode()} for parent in commit.parents],
    }


@routes.get(REPO + "/git/ref/heads/{branch:.+}")
async def get_ref(request: web.Request) -> web.Response:
    branch = request.match_info["branch"]
    return web.json_response(_ref(branch, found(world_of(request).git.head(branch))))


@routes.post(REPO + "/git/refs")
async def create_ref(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    branch = data["ref"].removeprefix("refs/heads/")
    if world.git.head(branch):
        raise invalid("Reference already exists")
    if not world.git.get(data["sha"]):
        raise invalid("Object does not exist")
    world.pulls.move_branch(branch, data["sha"])
    return web.json_response(_ref(branch, data["sha"]), status=201)


@routes.patch(REPO + "/git/refs/heads/{branch:.+}")
async def update_ref(request: web.Request) -> web.Response:
    world, data, branch = world_of(request), await request.json(), request.match_info["branch"]
    if not (head := world.git.head(branch)):
        raise invalid("Reference does not exist")
    if not data.get("force") and not world.git.contains(data["sha"], head):
        raise invalid("Update is not a fast forward")
    world.pulls.move_branch(branch, data["sha"])
    return web.json_response(_ref(branch, data["sha"]))


@routes.delete(REPO + "/git/refs/heads/{branch:.+}")
async def delete_ref(request: web.Request) -> web.Response:
    world, branch = world_of(request), request.match_info["branch"]
    if not world.git.head(branch):
        raise invalid("Reference does not exist")
    world.pulls.move_branch(branch, None)
    return web.Response(status=204)


@routes.get("/repos/{owner:sgl-project|vllm-project}/{engine}/compare/{commit}...{ref}")
async def compare_upstream(request: web.Request) -> web.Response:
    """Answered from what the builds of that release are known to contain."""
    engine, commit, ref = (request.match_info[name] for name in ("engine", "commit", "ref"))
    known = [
        build.contains
        for name, builds in world_of(request).catalogue.builds.items()
        for tag, build in builds.items()
        if engine in name and f"v{Tag.parse(tag).release}" == ref and build.contains is not None
    ]
    is_ahead = any(one.startswith(commit) for one in found(next(iter(known), None)))
    counts = {"ahead_by": 1, "behind_by": int(not is_ahead), "total_commits": 1, "commits": []}
    return web.json_response({"status": "ahead" if is_ahead else "diverged", **counts})


@routes.get(REPO + "/git/blobs/{sha}")
async def get_blob(request: web.Request) -> web.Response:
    sha = request.match_info["sha"]
    data = found(world_of(request).git.get(sha)).data
    content = base64.encodebytes(data).decode()
    return web.json_response(
        {"sha": sha, "size": len(data), "encoding": "base64", "content": content}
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
    if not isinstance(item, Tree):
        file = {"type": "file", "path": path, "sha": item.id.decode(), "encoding": "base64"}
        return web.json_response(file | {"content": base64.encodebytes(item.data).decode()})
    entries = [
        {
            "type": "dir" if entry.mode == 0o40000 else "file",
            "name": entry.path.decode(),
            "path": f"{path}/{entry.path.decode()}".lstrip("/"),
            "sha": entry.sha.decode(),
        }
        for entry in item.items()
    ]
    return web.json_response(entries[:1000])


@routes.put(REPO + "/contents/{path:.+}")
@routes.delete(REPO + "/contents/{path:.+}")
async def change_contents(request: web.Request) -> web.Response:
    """`sha` guards the one blob, not the branch."""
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
