"""Routes for the repository, its pull requests and their labels."""

from functools import partial

from aiohttp import web

from klaud.sandbox.api import filler, shapes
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

MOST_FILES = 3000


def _require_write(request: web.Request) -> None:
    if login_of(request) == READER:
        raise refusal(web.HTTPForbidden, "Must have triage access to change labels.")


@routes.get(REPO)
async def get_repository(request: web.Request) -> web.Response:
    rights = {"admin": False, "push": login_of(request) != READER, "pull": True}
    detail = {"permissions": rights, **filler.REPOSITORY_DETAIL}
    return web.json_response(shapes.repository(world_of(request)) | detail)


@routes.get("/user")
async def get_user(request: web.Request) -> web.Response:
    login = str(login_of(request))
    if login.endswith("[bot]"):
        raise refusal(web.HTTPForbidden, "Resource not accessible by integration")
    return web.json_response(shapes.user(login) | filler.PROFILE)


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
    if world.quirks.refuses_pull_requests:
        raise refusal(web.HTTPForbidden, "GitHub Actions is not permitted to create pull requests.")
    head = world.git.head(data["head"])
    if not head or not world.git.changed(world.pulls.main, head):
        raise invalid(f"No commits between {data['base']} and {data['head']}")
    if world.pulls.open_from(data["head"]):
        raise invalid(f"A pull request already exists for {data['head']}.")
    body, author = checked_body(data.get("body", "")), str(login_of(request))
    pull = world.pulls.open(data["head"], data["title"], body, author, data.get("draft", False))
    return web.json_response(shapes.pull_in_full(world, pull), status=201)


@routes.get(REPO + "/pulls/{id}")
async def get_pull(request: web.Request) -> web.Response:
    world = world_of(request)
    pull = by_id(request, world.pulls.all)
    return web.json_response(shapes.pull_in_full(world, pull, world.pulls.mergeable(pull)))


@routes.patch(REPO + "/pulls/{id}")
async def update_pull(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    pull = by_id(request, world.pulls.all)
    pull.title, pull.body = data.get("title", pull.title), checked_body(data.get("body", pull.body))
    if data.get("state") == "closed":
        world.pulls.close(pull)
    return web.json_response(shapes.pull_in_full(world, pull))


@routes.post(REPO + "/pulls/{id}/requested_reviewers")
async def request_reviewers(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    pull, logins = by_id(request, world.pulls.all), data.get("reviewers", [])
    if pull.author in logins:
        raise invalid("Review cannot be requested from pull request author.")
    if not all(shapes.may_write(world, login) for login in logins):
        raise invalid("Reviews may only be requested from collaborators.")
    pull.reviewers = [*dict.fromkeys([*pull.reviewers, *logins, *data.get("team_reviewers", [])])]
    return web.json_response(shapes.pull(world, pull), status=201)


@routes.post(REPO + "/issues/{id}/labels")
async def add_labels(request: web.Request) -> web.Response:
    _require_write(request)
    world, data = world_of(request), await request.json()
    pull = by_id(request, world.pulls.all)
    for name in data if isinstance(data, list) else data["labels"]:
        if name in pull.labels and world.quirks.relabelling_fires:
            world.workflows.on_pull("labeled", pull, name)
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
    shape = {"status": "modified", **filler.CHANGED_FILE}
    return paged(request, paths[:MOST_FILES], lambda path: {"filename": path, **shape})
