"""The route that compares two commits of an engine's own repository."""

from aiohttp import web

from klaud.engines.origin import git_ref
from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import found, world_of
from klaud.sandbox.wheels import Sources

routes = web.RouteTableDef()


@routes.get("/repos/{owner:sgl-project|vllm-project}/{engine}/compare/{base}...{head}")
async def compare(request: web.Request) -> web.Response:
    """Answer from the commits that the images built from `head` are known to contain."""
    engine, base, head = (request.match_info[name] for name in ("engine", "base", "head"))
    builds = Sources(world_of(request), engine).builds
    known = {git_ref(ref): one.contains for ref, one in builds.items() if one.contains is not None}
    commits = found(known.get(head))
    is_ahead = base in known and set(known[base]) <= set(commits)
    is_ahead |= any(commit.startswith(base) for commit in commits)
    added = [commit for commit in commits if commit not in known.get(base, commits)]
    return web.json_response(shapes.comparison(base, base, 1, int(not is_ahead), added))
