"""Routes for issues, comments and who may write."""

from datetime import datetime
from functools import partial

from aiohttp import web

from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import REPO, by_id, checked_body, login_of, paged, world_of
from klaud.sandbox.pulls import Issue, Pull

routes = web.RouteTableDef()


def _threads(request: web.Request) -> dict[int, Issue | Pull]:
    pulls = world_of(request).pulls
    return {**pulls.issues, **pulls.all}


@routes.get(REPO + "/issues")
async def list_issues(request: web.Request) -> web.Response:
    state, creator = request.query.get("state", "open"), request.query.get("creator")
    issues = [
        one
        for one in reversed(_threads(request).values())
        if state in ("all", "open" if one.is_open else "closed") and creator in (None, one.author)
    ]
    return paged(request, issues, partial(shapes.issue, world_of(request)))


@routes.post(REPO + "/issues")
async def create_issue(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    body = checked_body(data.get("body", ""))
    issue = world.pulls.open_issue(data["title"], body, str(login_of(request)))
    return web.json_response(shapes.issue(world, issue), status=201)


@routes.get(REPO + r"/issues/{id:\d+}")
async def get_issue(request: web.Request) -> web.Response:
    return web.json_response(shapes.issue(world_of(request), by_id(request, _threads(request))))


@routes.patch(REPO + r"/issues/{id:\d+}")
async def update_issue(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    issue = by_id(request, world.pulls.issues)
    issue.body = checked_body(data.get("body", issue.body))
    if "state" in data:
        issue.is_open = data["state"] == "open"
    return web.json_response(shapes.issue(world, issue))


@routes.get(REPO + "/issues/comments")
async def list_all_comments(request: web.Request) -> web.Response:
    """`since` goes by the last edit."""
    world, since = world_of(request), request.query.get("since")
    comments = [
        comment
        for comment in world.pulls.comments.values()
        if not since or comment.updated_at >= datetime.fromisoformat(since)
    ]
    return paged(request, comments, partial(shapes.comment, world))


@routes.get(REPO + r"/issues/{id:\d+}/comments")
async def list_comments(request: web.Request) -> web.Response:
    world = world_of(request)
    thread = world.pulls.thread(by_id(request, _threads(request)).number)
    return paged(request, thread, partial(shapes.comment, world))


@routes.post(REPO + r"/issues/{id:\d+}/comments")
async def create_comment(request: web.Request) -> web.Response:
    world, body = world_of(request), checked_body((await request.json())["body"])
    number = by_id(request, _threads(request)).number
    comment = world.pulls.comment(number, body, str(login_of(request)))
    return web.json_response(shapes.comment(world, comment), status=201)


@routes.patch(REPO + "/issues/comments/{id}")
async def update_comment(request: web.Request) -> web.Response:
    world, body = world_of(request), checked_body((await request.json())["body"])
    comment = by_id(request, world.pulls.comments)
    comment.body, comment.updated_at = body, world.clock.now
    return web.json_response(shapes.comment(world, comment))


@routes.get(REPO + "/collaborators/{login}/permission")
async def get_permission(request: web.Request) -> web.Response:
    login = request.match_info["login"]
    role = "write" if shapes.may_write(world_of(request), login) else "read"
    user = shapes.user(login) | {"role_name": role}
    return web.json_response({"permission": role, "role_name": role, "user": user})
