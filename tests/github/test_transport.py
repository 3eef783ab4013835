import io
from datetime import timedelta

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from klaud.github.access import Access, App
from klaud.github.client import GitHub
from klaud.github.errors import RateLimited, Refused, Unanswered
from klaud.github.transport import Pace
from klaud.sandbox.job import fresh_job
from klaud.sandbox.world import Mishap


@pytest.fixture
async def github(story):
    async with fresh_job(story.world) as services:
        yield services.github


def at_first(world, *mishaps):
    queue = list(mishaps)
    world.mishap = lambda call: queue.pop(0) if queue else None


async def test_reads_are_retried(story, github):
    at_first(story.world, Mishap(502), Mishap(520))

    assert (await github.repository()).default_branch == "main"


async def test_a_write_with_no_answer_is_sent_once(story, github):
    at_first(story.world, Mishap(502))

    with pytest.raises(Unanswered):
        await github.pulls.comment(1, "hello")
    assert len(story.writes) == 1


async def test_a_secondary_limit_is_waited_out(story, github):
    at_first(story.world, Mishap(403, headers={"retry-after": "30"}))

    await github.repository()

    assert github.now - story.world.clock.start == timedelta(seconds=30)


async def test_a_long_primary_limit_stops_all_requests_until_it_resets(story, github):
    reset = str(int(story.world.clock.now.timestamp()) + 1800)
    limits = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
    at_first(story.world, Mishap(403, headers=limits))

    for _ in range(2):
        with pytest.raises(RateLimited):
            await github.repository()
    assert len(story.world.calls) == 1

    story.world.clock.advance(31)
    assert await github.repository()


async def test_writes_keep_under_the_limit_of_a_minute_and_stop_at_that_of_an_hour(story, github):
    world = story.world
    world.quirks.secondary_limits = True
    number = world.pulls.open_issue("A title", "").number

    for _ in range(500):
        await github.pulls.comment(number, "hello")
    for _ in range(2):
        with pytest.raises(RateLimited):
            await github.pulls.comment(number, "hello")

    assert (len(world.pulls.thread(number)), len(world.calls)) == (500, 501)


async def test_another_403_is_not_retried(story, github):
    at_first(story.world, Mishap(403, message="Resource not accessible"))

    with pytest.raises(Refused, match="not accessible"):
        await github.repository()


async def test_listings_are_paged_and_downloads_stop_at_their_limit(story, github):
    await story.until_ended()
    story.world.quirks.page_size = 2
    sweep = story.gpu_runs[-1]

    jobs = await github.actions.jobs(sweep.id)

    assert len(jobs) == len(sweep.jobs) > 2
    assert await github.actions.download_log(sweep.gpu_jobs[0].id, io.BytesIO(), 10) is False
    sweep.artifacts[0].expired = True
    assert await github.actions.download_artifact(sweep.artifacts[0].id, io.BytesIO(), 99) is None


async def test_an_app_on_enterprise_renews_its_token_and_uses_etags():
    now, seen = ["10:00"], []

    async def answer(request):
        headers = {"date": f"Fri, 11 Sep 2026 {now[0]}:00 GMT", "etag": '"1"'}
        if request.path.endswith("/installation"):
            return web.json_response({"id": 7}, headers=headers)
        if request.path == "/api/v3/app/installations/7/access_tokens":
            assert await request.json() == {"repositories": ["r"]}
            grant = {"token": f"at-{now[0]}", "expires_at": "2026-09-11T11:00:00Z"}
            return web.json_response(grant, status=201, headers=headers)
        seen.append(
            (request.headers["authorization"].split()[1], request.headers.get("if-none-match"))
        )
        if "if-none-match" in request.headers:
            return web.Response(status=304, headers=headers)
        return web.json_response({"default_branch": "main", "html_url": ""}, headers=headers)

    pace = Pace(monotonic=lambda: int(now[0][3:]) * 60)
    app = web.Application()
    app.router.add_route("*", "/api/v3/{rest:.*}", answer)
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        url = str(server.make_url("/api/v3"))
        github = GitHub(session, Access("o/r", url, "", app=App("1", key.decode())), pace)
        for now[0] in ("10:00", "10:39", "10:46"):
            assert (await github.repository()).default_branch == "main"

    assert seen == [("at-10:00", None), ("at-10:00", '"1"'), ("at-10:46", '"1"')]


def test_enterprise_graphql_is_found_beside_rest():
    env = {"GITHUB_API_URL": "http://127.0.0.1/api/v3", "GITHUB_REPOSITORY": "o/r"}

    access = Access.from_environment(env | {"GITHUB_TOKEN": "t"})

    assert access.graphql_url == "http://127.0.0.1/api/graphql"
