"""The few GraphQL operations that klaud uses, told apart by name."""

from typing import Any

from aiohttp import web

from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import login_of, world_of
from klaud.sandbox.world import World

routes = web.RouteTableDef()

DRAFT_AFTER = {"convertPullRequestToDraft": True, "markPullRequestReadyForReview": False}
NO_COMMIT = "0" * 40


@routes.post("/graphql")
async def graphql(request: web.Request) -> web.Response:
    world, data = world_of(request), await request.json()
    query, variables = data["query"], data.get("variables", {})
    if "viewer" in query:
        login = str(login_of(request))
        shown = login if world.quirks.viewer_has_suffix else login.removesuffix("[bot]")
        return _data(viewer={"login": shown})
    if "updateRefs" in query and world.quirks.has_update_refs:
        return _update_refs(world, variables["input"])
    for name, draft in DRAFT_AFTER.items():
        if name in query:
            pull = world.pulls.all[int(variables["id"].removeprefix("PR_"))]
            world.pulls.set_draft(pull, draft)
            return _data(**{name: {"pullRequest": {"isDraft": draft}}})
    return _error("The sandbox does not know this query")


def _update_refs(world: World, wanted: dict[str, Any]) -> web.Response:
    """Update all the refs or none. As on GitHub, an error does not say which check failed."""
    updates = {one["name"].removeprefix("refs/heads/"): one for one in wanted["refUpdates"]}
    if wanted["repositoryId"] != shapes.repository(world)["node_id"] or any(
        one.get("beforeOid") not in (None, world.git.head(branch) or NO_COMMIT)
        for branch, one in updates.items()
    ):
        return _error("Something went wrong while executing your query.")
    for branch, one in updates.items():
        world.pulls.move_branch(branch, None if one["afterOid"] == NO_COMMIT else one["afterOid"])
    return _data(updateRefs={"clientMutationId": None})


def _data(**fields: Any) -> web.Response:
    return web.json_response({"data": fields})


def _error(message: str) -> web.Response:
    return web.json_response({"errors": [{"message": message}]})
