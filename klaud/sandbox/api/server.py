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
from klaud.sandbox.api.http import WORLD, login_of, refusal, world_of
from klaud.sandbox.world import Call, World

NOT_GITHUB = ("/v2/", "/dashboard/", "/_")
# An App's own routes take a JWT, which they check themselves.
AS_APP = re.compile(r"/app(/.*)?|/repos/[^/]+/[^/]+/installation")


@web.middleware
async def _as_github(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Credentials, injected mishaps and conditional requests."""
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
    reply = await handler(request)
    if not call.is_write and isinstance(reply, web.Response) and isinstance(reply.body, bytes):
        page = reply.body + reply.headers.get("link", "").encode()
        etag = reply.headers["etag"] = f'"{hashlib.sha256(page).hexdigest()[:32]}"'
        if request.headers.get("if-none-match") == etag:
            return web.Response(status=304, headers={"etag": etag})
    return reply


async def _date(request: web.Request, reply: web.StreamResponse) -> None:
    reply.headers["date"] = format_datetime(world_of(request).clock.now, usegmt=True)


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
        app = web.Application(middlewares=[_as_github], client_max_size=100 << 20)
        app[WORLD] = world
        app.on_response_prepare.append(_date)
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
