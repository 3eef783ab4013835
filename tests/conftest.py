from contextlib import AsyncExitStack

import pytest
import structlog
from hypothesis import settings

from tests.story import staged

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# The default renderer prints every local variable of a traceback, which takes seconds.
structlog.configure([structlog.processors.format_exc_info, structlog.processors.LogfmtRenderer()])


@pytest.fixture
async def stage():
    """Sets up stories that last until the test ends."""
    async with AsyncExitStack() as stack:

        async def set_up(scenario=None, **options):
            return await stack.enter_async_context(staged(scenario, **options))

        yield set_up


@pytest.fixture
async def story(stage):
    return await stage()
