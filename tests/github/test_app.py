from datetime import timedelta

import aiohttp
import pytest

from klaud.bot.context import Services
from klaud.bot.loop import watch
from klaud.errors import InputError
from klaud.github.access import Access
from klaud.sandbox.installation import APP_LOGIN
from klaud.sandbox.job import virtual_pace
from tests.install.repository import as_app


@pytest.fixture
async def slow_story(stage):
    return await stage(config={"waits": {"poll": "25m"}})


@pytest.fixture
async def services(slow_story):
    world = slow_story.world
    access = Access.from_environment(world.environment() | as_app())
    async with aiohttp.ClientSession() as session:
        yield Services(session, access, world.settings, world.checkout, virtual_pace(world))


async def test_a_watch_outlives_its_first_token(slow_story, services):
    world = slow_story.world

    passes = [result async for result in watch(services, timedelta(minutes=350))]

    assert world.clock.now - world.clock.start > timedelta(hours=5)
    assert not [
        result for result in passes if result.problems or any(t.error for t in result.turns)
    ]
    assert slow_story.score == ("validated", 0, 0)
    assert {call.login for call in world.calls} == {APP_LOGIN}


async def test_a_token_that_ends_early_is_replaced_and_the_write_is_made_once(slow_story, services):
    world = slow_story.world
    issue = world.pulls.open_issue("A title", "", "someone")
    await services.github.repository()
    del world.logins[next(token for token, login in world.logins.items() if login == APP_LOGIN)]

    await services.github.pulls.comment(issue.number, "hello")

    assert [comment.body for comment in world.pulls.thread(issue.number)] == ["hello"]


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"GITHUB_REPOSITORY": "benchmarks"}, "owner/name"),
        ({"GITHUB_TOKEN": ""}, "Set GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": "Bearer abc"}, "holds a space"),
        ({"KLAUD_APP_ID": "1"}, "Set both"),
        ({"GITHUB_API_URL": "127.0.0.1/api"}, "GITHUB_API_URL must be a URL"),
    ],
)
def test_bad_credentials_are_named(env, message):
    with pytest.raises(InputError, match=message):
        Access.from_environment({"GITHUB_REPOSITORY": "o/r", "GITHUB_TOKEN": "t"} | env)
