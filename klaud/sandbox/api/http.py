"""What every route needs: the world, GitHub's error replies and its paging."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from aiohttp import web

from klaud.sandbox.world import REPOSITORY, World

T = TypeVar("T")

WORLD = web.AppKey("world", World)
REPO = f"/repos/{REPOSITORY}"
WORKFLOWS = ".github/workflows/"
LONGEST_BODY = 65_536


def world_of(request: web.Request) -> World:
    return request.app[WORLD]


def login_of(request: web.Request) -> str | None:
    token = request.headers.get("authorization", "").rpartition(" ")[2]
    return world_of(request).logins.get(token)


def refusal(kind: type[web.HTTPError], message: str) -> web.HTTPError:
    body = {"message": message, "documentation_url": "https://docs.example.org"}
    return kind(text=json.dumps(body), content_type="application/json")


def invalid(message: str) -> web.HTTPError:
    return refusal(web.HTTPUnprocessableEntity, message)


def found(thing: T | None) -> T:
    if thing is None:
        raise refusal(web.HTTPNotFound, "Not Found")
    return thing


def by_id(request: web.Request, things: Mapping[int, T]) -> T:
    return found(things.get(int(request.match_info["id"])))


def checked_body(body: str) -> str:
    """Refuse a long body. Reports disagree on what GitHub counts, and bytes are strictest."""
    if len(body.encode()) > LONGEST_BODY:
        raise invalid(f"Body is too long (maximum is {LONGEST_BODY} characters)")
    return body


def paged(
    request: web.Request, things: Sequence[T], shape: Callable[[T], Any], key: str | None = None
) -> web.Response:
    size = min(int(request.query.get("per_page", 30)), world_of(request).quirks.page_size)
    page = int(request.query.get("page", 1))
    items = [shape(thing) for thing in things[(page - 1) * size : page * size]]
    reply = web.json_response({"total_count": len(things), key: items} if key else items)
    if page * size < len(things):
        reply.headers["link"] = f'<{request.url.update_query(page=page + 1)}>; rel="next"'
    return reply


def stamp(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else None


def require_up(request: web.Request, service: str) -> None:
    if service in world_of(request).down:
        raise web.HTTPServiceUnavailable
