"""The dashboard's name for a model is found from the dashboard itself."""

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from klaud.config.results import BaselineSource
from klaud.errors import ServiceError
from klaud.results.dashboard import Dashboard

PUBLISHED = {"Heron-70B": ["heron"], "Wren-2": ["wren2"], "Songbird": ["wren", "wren2.1"]}


async def ask(prefix, configured=None, description=200):
    """The prefixes of the rows that were found, and the names that were tried."""
    asked = []

    async def benchmarks(request):
        asked.append(name := request.query["model"])
        if name not in PUBLISHED:
            return web.json_response({"error": "Unknown model"}, status=400)
        return web.json_response([{"model": one} for one in PUBLISHED[name]])

    async def describe(request):
        parameters = [{"name": "date"}, {"name": "model", "schema": {"enum": list(PUBLISHED)}}]
        paths = {"/api/v1/benchmarks": {"get": {"parameters": parameters}}}
        return web.json_response({"paths": paths}, status=description)

    app = web.Application()
    app.add_routes(
        [web.get("/api/v1/benchmarks", benchmarks), web.get("/api/openapi.json", describe)]
    )
    async with TestServer(app) as server, aiohttp.ClientSession() as session:
        models = {prefix: configured} if configured else {}
        source = BaselineSource(
            source="dashboard", url=str(server.make_url("/api/v1")), models=models
        )
        rows = await Dashboard(source, session).benchmarks(prefix)
    return rows and [row["model"] for row in rows], asked


@pytest.mark.parametrize(
    ("prefix", "configured", "found", "asked"),
    [
        ("wren2", None, ["wren2"], ["Wren-2"]),
        ("wren2.1", None, ["wren2.1"], ["Wren-2", "Heron-70B", "Songbird"]),
        ("wren", "Songbird", ["wren"], ["Songbird"]),
        ("heron", "Renamed", ["heron"], ["Renamed", "Heron-70B"]),
        ("wren2", "Songbird", ["wren2"], ["Songbird", "Wren-2"]),
    ],
)
async def test_names_are_tried_until_one_gives_the_model_s_rows(prefix, configured, found, asked):
    assert await ask(prefix, configured) == (found, asked)


async def test_a_model_that_no_name_gives_is_unknown():
    assert (await ask("otter"))[0] is None
    assert await ask("wren2", description=404) == (None, [])


async def test_an_outage_is_not_taken_for_an_unknown_model():
    with pytest.raises(ServiceError):
        await ask("wren2", description=503)
