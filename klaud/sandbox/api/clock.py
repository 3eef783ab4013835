"""The route that moves virtual time."""

from aiohttp import web

from klaud.sandbox.api.http import invalid, stamp, world_of

routes = web.RouteTableDef()


@routes.post("/_sandbox/advance")
async def advance(request: web.Request) -> web.Response:
    clock = world_of(request).clock
    try:
        minutes = float((await request.json())["minutes"])
    except (ValueError, KeyError, TypeError):
        minutes = -1
    if not 0 <= minutes <= 10_000_000:
        raise invalid('Send {"minutes": N}, with N from 0 to 10,000,000')
    clock.advance(minutes)
    return web.json_response({"now": stamp(clock.now)})
