"""Routes that say how busy the clusters are: a status service, and GitHub's runners."""

from typing import Any

from aiohttp import web

from klaud.sandbox.api.http import REPO, paged, require_up, stamp, world_of

KEY = "sandbox-capacity"
NODES = 72

routes = web.RouteTableDef()


def _busy(request: web.Request) -> dict[str, int]:
    """Nodes in use, by cluster. `world.capacity` names those that others are using."""
    world = world_of(request)
    clusters = {name for family in world.families.values() for name in family.clusters}
    return dict.fromkeys(sorted(clusters), 0) | world.capacity


@routes.get("/_capacity/{format:clusters|scheduler}")
async def get_status(request: web.Request) -> web.Response:
    require_up(request, "capacity")
    if request.headers.get("authorization") != f"Bearer {KEY}":
        return web.json_response({"error": "Unauthorized"}, status=401)
    kind, now = request.match_info["format"], stamp(world_of(request).clock.now)
    rows = [_row(kind, name, busy, now) for name, busy in _busy(request).items()]
    snapshot = {"snapshotAt": now, "stalled": False, "queue": [], "packingMetrics": rows}
    data = {"available": True} | (
        {"clusters": rows} if kind == "clusters" else {"snapshot": snapshot}
    )
    return web.json_response(
        {"kind": f"inferencex.status.{kind}", "generatedAt": now, "data": data}
    )


def _row(kind: str, name: str, busy: int, now: str | None) -> dict[str, Any]:
    if kind == "scheduler":
        return {"clusterLabel": name, "schedulableNodes": NODES, "allocatedNodes": busy}
    used = min(busy, NODES)
    counts = {"total": NODES, "allocated": used, "idle": NODES - used}
    counts |= {"mixed": 0, "down": 0, "other": 0}
    return {
        "clusterId": name.removeprefix("cluster:"),
        "stale": False,
        "status": "operational",
        "observedAt": now,
        "receivedAt": now,
        "summary": {f"{state}Nodes": count for state, count in counts.items()},
    }


@routes.get(REPO + "/actions/runners")
async def list_runners(request: web.Request) -> web.Response:
    runners = [
        {
            "id": number,
            "name": f"{name.removeprefix('cluster:')}_00",
            "os": "linux",
            "status": "online",
            "busy": busy >= NODES,
            "labels": [{"name": "self-hosted"}, {"name": name}],
        }
        for number, (name, busy) in enumerate(_busy(request).items(), 1)
    ]
    return paged(request, runners, dict, "runners")
