"""Routes for the repository, its pull requests and their labels."""

from functools import partial

from aiohttp import web

from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import (
    REPO,
    by_id,
    checked_body,
    found,
    invalid,
    login_of,
    paged,
    refusal,
    world_of,
)
from klaud.sandbox.pulls import READER

routes = web.RouteTableDef()


def _require_write(request: web.Request) -> None:
    if login_of(request) == READER:
        raise refusal(web.HTTPForbidden, "Must have triage access to change labels.")


@routes.get(REPO)
async def get_repository(request: web.Request) -> web.Response:
    rights = {"admin": False, "push": login_of(request) != READER, "pull": True}
    return web.json_response(shapes.repository(world_of(request)) | {"permissions": rights})


@routes.get("/user")
async def get_user(request: web.Request) -> web.Response:
    login = str(login_of(request))
    if login.endswith("[bot]"):
        raise refusal(web.HTTPForbidden, "Resource not accessible by integration")
    return web.json_response(shapes.user(login))


@routes.get(REPO + "/pulls")
async def list_pulls(request: web.Request) -> web.Response:
    world, state = world_of(request), request.query.get("state", "open")
    # Without its owner, `head` filters nothing.
    branch = request.query.get("head", "").partition(":")[2]
    pulls = [
        pull
        for pull in reversed(world.pulls.all.values())
        if state in ("all", "open" if pull.is_open else "closed") and branch in ("", pull.branch)
    ]
    return paged(request, pulls, partial(shapes.pull, world))


@routes.post(REPO + "/pulls")
async def create_pull(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    head = world.git.head(data["head"])
    if not head or not world.git.changed(world.pulls.main, head):
        raise invalid(f"No commits between {data['base']} and {data['head']}")
    if world.pulls.open_from(data["head"]):
        raise invalid(f"A pull request already exists for {data['head']}.")
    body, author = checked_body(data.get("body", "")), str(login_of(request))
    pull = world.pulls.open(data["head"], data["title"], body, author, data.get("draft", False))
    return web.json_response(shapes.pull(world, pull), status=201)


@routes.get(REPO + "/pulls/{id}")
async def get_pull(request: web.Request) -> web.Response:
    world = world_of(request)
    pull = by_id(request, world.pulls.all)
    detail = {"mergeable": world.pulls.mergeable(pull), "merged": pull.merged}
    return web.json_response(shapes.pull(world, pull) | detail)


@routes.patch(REPO + "/pulls/{id}")
async def update_pull(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    pull = by_id(request, world.pulls.all)
    pull.title, pull.body = data.get("title", pull.title), checked_body(data.get("body", pull.body))
    if data.get("state") == "closed":
        world.pulls.close(pull)
    return web.json_response(shapes.pull(world, pull))


@routes.post(REPO + "/issues/{id}/labels")
async def add_labels(request: web.Request) -> web.Response:
    _require_write(request)
    world, data = world_of(request), await request.json()
    pull = by_id(request, world.pulls.all)
    for name in data if isinstance(data, list) else data["labels"]:
        world.pulls.label(pull, name)
    return web.json_response([shapes.label(name) for name in pull.labels])


@routes.delete(REPO + "/issues/{id}/labels/{name}")
async def remove_label(request: web.Request) -> web.Response:
    _require_write(request)
    world, name = world_of(request), request.match_info["name"]
    pull = by_id(request, world.pulls.all)
    world.pulls.unlabel(pull, found(name if name in pull.labels else None))
    return web.json_response([shapes.label(name) for name in pull.labels])


@routes.get(REPO + "/pulls/{id}/files")
async def list_files(request: web.Request) -> web.Response:
    world = world_of(request)
    paths = world.git.changed(world.pulls.main, by_id(request, world.pulls.all).head)
    return paged(request, paths, lambda path: {"filename": path, "status": "modified"})


@routes.get(REPO + "/compare/{base}...{head}")
async def compare(request: web.Request) -> web.Response:
    git = world_of(request).git
    base, head = (found(git.resolve(request.match_info[side])) for side in ("base", "head"))
    return web.json_response({"merge_base_commit": {"sha": git.merge_base(base, head)}})


@routes.get(REPO + "/git/matching-refs/heads/{prefix:.*}")
async def matching_refs(request: web.Request) -> web.Response:
    git = world_of(request).git
    return web.json_response(
        [
            {"ref": f"refs/heads/{name}", "object": {"type": "commit", "sha": git.head(name)}}
            for name in git.branches()
            if name.startswith(request.match_info["prefix"])
        ]
    )


@routes.post("/graphql")
async def graphql(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    if "viewer" in data["query"]:
        login = str(login_of(request)).removesuffix("[bot]")
        return web.json_response({"data": {"viewer": {"login": login}}})
    mutations = {"convertPullRequestToDraft": True, "markPullRequestReadyForReview": False}
    for name, draft in mutations.items():
        if name in data["query"]:
            number = int(data["variables"]["id"].removeprefix("PR_"))
            world.pulls.set_draft(world.pulls.all[number], draft)
            return web.json_response({"data": {name: {"pullRequest": {"isDraft": draft}}}})
    return web.json_response({"errors": [{"message": "The sandbox does not know this query"}]})
