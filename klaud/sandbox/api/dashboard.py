"""Routes of the results dashboard."""

from aiohttp import web

from klaud.sandbox.api.http import require_up, world_of

routes = web.RouteTableDef()


@routes.get("/dashboard/{route:benchmarks|evaluations}")
async def list_published(request: web.Request) -> web.Response:
    require_up(request, "dashboard")
    world = world_of(request)
    if request.match_info["route"] == "evaluations":
        return web.json_response(world.published(evals=True))
    names, wanted = world.settings.baseline.models, request.query.get("model")
    if wanted not in names.values():
        return web.json_response({"error": "Unknown model"}, status=400)
    rows = [row for row in world.published(evals=False) if names.get(row["model"]) == wanted]
    return web.json_response(rows)
