"""Routes for the App and its tokens, the rate limit, and the lists of labels and workflows."""

import fnmatch
from typing import Any

import jwt
from aiohttp import web

from klaud.install.workflows import waking_labels
from klaud.recipes.yamlread import at, load
from klaud.sandbox.api import filler, shapes
from klaud.sandbox.api.http import REPO, WORKFLOWS, found, login_of, paged, refusal, stamp, world_of
from klaud.sandbox.installation import APP_ID, APP_SLUG
from klaud.sandbox.world import REPOSITORY, World

routes = web.RouteTableDef()


def _require_app(request: web.Request) -> None:
    """The sandbox holds no public key, so any key signs for its App."""
    token = request.headers.get("authorization", "").rpartition(" ")[2]
    try:
        issuer = jwt.decode(token, options={"verify_signature": False}).get("iss")
    except jwt.InvalidTokenError:
        raise refusal(web.HTTPUnauthorized, "A JSON web token could not be decoded") from None
    if str(issuer) != APP_ID:
        raise refusal(web.HTTPUnauthorized, "Integration not found")


@routes.get("/app")
async def get_app(request: web.Request) -> web.Response:
    _require_app(request)
    rights = world_of(request).installation.permissions
    app = {"id": int(APP_ID), "slug": APP_SLUG, "name": APP_SLUG, "permissions": rights}
    return web.json_response({**app, "owner": shapes.user(shapes.OWNER), **filler.APP})


@routes.get("/repos/{owner}/{name}/installation")
async def get_installation(request: web.Request) -> web.Response:
    _require_app(request)
    if request.path != f"{REPO}/installation":
        raise refusal(web.HTTPNotFound, "Not Found")
    permissions = world_of(request).installation.permissions
    body = {"id": 1, "app_id": int(APP_ID), "app_slug": APP_SLUG, "permissions": permissions}
    return web.json_response(body | filler.INSTALLATION)


@routes.post("/app/installations/1/access_tokens")
async def create_token(request: web.Request) -> web.Response:
    _require_app(request)
    installation = world_of(request).installation
    token, expires = installation.grant()
    body = {"token": token, "expires_at": stamp(expires), "permissions": installation.permissions}
    return web.json_response(body, status=201)


@routes.get("/rate_limit")
async def get_rate_limit(request: web.Request) -> web.Response:
    world = world_of(request)
    left, scopes = world.installation.requests_left, world.installation.scopes
    reset = int(world.clock.now.timestamp()) + 3600
    core = {"limit": 5000, "remaining": left, "used": 5000 - left, "reset": reset}
    reply = web.json_response({"resources": {"core": core, "search": core}, "rate": core})
    if scopes is not None and not str(login_of(request)).endswith("[bot]"):
        reply.headers["x-oauth-scopes"] = scopes
    return reply


@routes.get(REPO + "/labels")
async def list_labels(request: web.Request) -> web.Response:
    world = world_of(request)
    names = set(waking_labels(world.settings)) - world.installation.missing_labels
    return paged(request, sorted(names), shapes.label)


@routes.get(REPO + "/rules/branches/{branch:.+}")
async def list_rules(request: web.Request) -> web.Response:
    rules = world_of(request).installation.rules
    return paged(request, rules, lambda kind: {"type": kind, "ruleset_id": 1})


@routes.get(REPO + "/rulesets/1")
async def get_ruleset(request: web.Request) -> web.Response:
    ruleset = {"id": 1, "name": "Every branch", "source": REPOSITORY, "enforcement": "active"}
    bypass = world_of(request).installation.can_bypass
    return web.json_response(ruleset | {"current_user_can_bypass": bypass})


@routes.get(REPO + "/actions/workflows")
async def list_workflows(request: web.Request) -> web.Response:
    return paged(request, _workflows(world_of(request)), dict, "workflows")


@routes.get(REPO + "/actions/workflows/{workflow}")
async def get_workflow(request: web.Request) -> web.Response:
    wanted = request.match_info["workflow"]
    matching = (
        one
        for one in _workflows(world_of(request))
        if wanted in (str(one["id"]), one["path"].removeprefix(WORKFLOWS))
    )
    return web.json_response(found(next(matching, None)))


def _workflows(world: World) -> list[dict[str, Any]]:
    """Those on the default branch, and any other that has run."""
    paths = fnmatch.filter(world.git.listing(world.pulls.main), f"{WORKFLOWS}*.y*ml")
    titles = {run.workflow: run.workflow for run in world.runs.all.values()} | {
        path.removeprefix(WORKFLOWS): at(load(world.read(path), path), ["name"]) or path
        for path in paths
    }
    return [
        {
            "id": shapes.id_of(file),
            "node_id": f"W_{file}",
            "name": title,
            "path": WORKFLOWS + file,
            "state": world.installation.workflow_states.get(file, "active"),
            "url": f"{world.url}{REPO}/actions/workflows/{shapes.id_of(file)}",
            "html_url": f"{world.url}/{REPOSITORY}/blob/HEAD/{WORKFLOWS}{file}",
            "badge_url": filler.LINK,
            **filler.DATES,
        }
        for file, title in sorted(titles.items())
    ]
