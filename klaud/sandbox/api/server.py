"""Serves a world on loopback."""

import hashlib
import importlib
import pkgutil
import re
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from klaud.sandbox import api as routing
from klaud.sandbox.api.filler import fill
from klaud.sandbox.api.http import WORLD, login_of, refusal, world_of
from klaud.sandbox.world import Call, World

NOT_GITHUB = ("/v2/", "/dashboard/", "/_")
# An App's own routes take a JWT, which they check themselves.
AS_APP = re.compile(r"/app(/.*)?|/repos/[^/]+/[^/]+/installation")


@web.middleware
async def _filled(request: web.Request, handler: Handler) -> web.StreamResponse:
    reply = await handler(request)
    is_json = reply.content_type == "application/json"
    if is_json and isinstance(reply, web.Response) and isinstance(reply.body, bytes):
        # gh comes by proxy, and sends its token only to the host that it asked for.
        own, asked = world_of(request).url, f"http://{request.host}"
        old, new = (f'url": "{origin}/repos/'.encode() for origin in (own, asked))
        reply.body = fill(reply.body if own == asked else reply.body.replace(old, new))
    return reply


@web.middleware
async def _as_github(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Check credentials, inject errors and enforce rate limits."""
    if request.path.startswith(NOT_GITHUB) or AS_APP.fullmatch(request.path):
        return await handler(request)
    world, login = world_of(request), login_of(request)
    if not login:
        raise refusal(web.HTTPUnauthorized, "Bad credentials")
    await request.read()
    call = Call(request.method, request.path, login, world.clock.now)
    world.calls.append(call)
    if world.meanwhile:
        await world.meanwhile(call)
    if mishap := world.mishap(call):
        if mishap.applied:
            with suppress(web.HTTPError):
                await handler(request)
        body = {"message": mishap.message}
        return web.json_response(body, status=mishap.status, headers=mishap.headers)
    if not world.quirks.secondary_limits:
        return await _unless_unchanged(request, handler)
    if seconds := world.limits.seconds_left(call.at, call.is_write):
        limited = refusal(web.HTTPForbidden, "You have exceeded a secondary rate limit.")
        limited.headers["retry-after"] = str(seconds)
        raise limited
    reply = await _unless_unchanged(request, handler)
    if not (reply.status == 304 and world.quirks.unchanged_replies_are_free):
        world.limits.spend(call.at, call.is_write)
    return reply


async def _unless_unchanged(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Answer 304 to a matching ETag. As on GitHub, ETags change with the token."""
    reply = await handler(request)
    if (
        request.method == "GET"
        and isinstance(reply, web.Response)
        and isinstance(reply.body, bytes)
    ):
        page = (
            reply.body + (reply.headers.get("link", "") + request.headers["authorization"]).encode()
        )
        etag = reply.headers["etag"] = f'"{hashlib.sha256(page).hexdigest()[:32]}"'
        if request.headers.get("if-none-match") == etag:
            return web.Response(status=304, headers={"etag": etag})
    return reply


async def _sending(request: web.Request, reply: web.StreamResponse) -> None:
    world = world_of(request)
    reply.headers["date"] = format_datetime(world.clock.now, usegmt=True)
    if world.witness:
        await world.witness(request, reply)


@asynccontextmanager
async def serve(
    folder: Path, files: Mapping[str, bytes], config: Any = None
) -> AsyncIterator[World]:
    """Logs and artifacts come from a second port, as they come from a second host on GitHub."""
    with (
        socket.create_server(("127.0.0.1", 0)) as api,
        socket.create_server(("127.0.0.1", 0)) as blobs,
    ):
        world = World(folder, _url(api), files, config)
        world.blob_url = _url(blobs)
        app = web.Application(middlewares=[_filled, _as_github], client_max_size=100 << 20)
        app[WORLD] = world
        app.on_response_prepare.append(_sending)
        for module in pkgutil.iter_modules(routing.__path__, f"{routing.__name__}."):
            app.add_routes(getattr(importlib.import_module(module.name), "routes", []))
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, api).start()
            await web.SockSite(runner, blobs).start()
            yield world
        finally:
            await runner.cleanup()


def _url(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}"
