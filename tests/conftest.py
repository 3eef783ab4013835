import itertools
from contextlib import AsyncExitStack

import pytest
from hypothesis import settings

from klaud.sandbox import repositories
from klaud.sandbox.api.server import serve
from klaud.sandbox.scenarios import NEW_IMAGE, SCENARIOS
from tests.story import Story

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def stage(tmp_path):
    """Sets up a story on the sample repository: a named scenario, or just a sound new image."""
    numbers = itertools.count()
    async with AsyncExitStack() as stack:

        async def set_up(scenario=None, *, config=None, files=None, **behaviour):
            folder = tmp_path / f"world{next(numbers)}"
            folder.mkdir()
            contents = repositories.sample() | (files or {})
            world = await stack.enter_async_context(serve(folder, contents, config))
            if scenario:
                SCENARIOS[scenario].arrange(world, SCENARIOS[scenario].image)
            else:
                world.release(NEW_IMAGE, **behaviour)
            return Story(world)

        yield set_up


@pytest.fixture
async def story(stage):
    return await stage()
