"""A pass with no news, in a job with no cache. `make bench` adds its time and memory."""

import pytest

from klaud.records.stages import Stage
from tests.bench.fleet import fleet_of, staged_fleet
from tests.bench.passes import settle


@pytest.mark.parametrize(
    "count", [0, 1, *(pytest.param(count, marks=pytest.mark.slow) for count in (5, 25))]
)
async def test_it_makes_no_write_and_ten_requests_plus_four_for_each_open_bump(count):
    async with staged_fleet(fleet_of(count + 3), count) as story:
        for stage in (Stage.SMOKE, Stage.SWEEP):
            await settle(story, stage)
            story.world.calls.clear()

            result = await story.tick()

            assert [turn.record.stage for turn in result.turns] == [stage] * count
            assert not story.writes
            assert len(story.world.calls) <= 10 + 4 * count
