"""A whole story behind Enterprise Server's URL prefixes."""

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.install.findings import doctor, faults


async def test_a_bump_is_validated_where_the_api_has_a_prefix(story, monkeypatch):
    world, astray = story.world, []
    world.quirks.dispatch_returns_run, world.quirks.page_size = False, 5

    async def forward(request):
        rest = request.raw_path.removeprefix("/api/v3")
        if request.path == "/api/graphql":
            rest = "/graphql"
        elif rest in (request.raw_path, "/graphql"):
            astray.append(request.path)
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        options = {"headers": headers, "data": await request.read(), "allow_redirects": False}
        async with session.request(request.method, world.url + rest, **options) as reply:
            headers = reply.headers.copy()
            if "link" in headers:
                headers["link"] = headers["link"].replace(world.url, api)
            return web.Response(status=reply.status, headers=headers, body=await reply.read())

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", forward)
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        api = str(server.make_url("/api/v3"))
        env = world.environment() | {"GITHUB_API_URL": api, "GITHUB_GRAPHQL_URL": ""}
        monkeypatch.setattr(world, "environment", lambda token: env)
        await story.until_ended(every=120)
        monkeypatch.setattr(world, "environment", lambda: env)
        assert "warn no-runner" in faults(await doctor(world))
        assert "warn no-runner" not in faults(await doctor(world, GITHUB_ACTIONS="true"))

    assert (story.score, story.pull.draft, astray) == (("validated", 0, 0), False, [])
