"""One pass of the real `klaud run`, with the sandbox in another process."""

import shutil

from klaud.records.stages import Stage
from tests.bench.fleet import FAMILIES, fleet_of, staged_fleet
from tests.bench.measure import KLAUD, Figure, cost_of

RUN_MINUTES = 300


async def run_klaud(world, *arguments):
    """What it cost on a new checkout of the default branch, and its requests to GitHub."""
    shutil.rmtree(world.checkout)
    world.git.clone(world.checkout)
    before = len(world.calls)
    command = [KLAUD, *arguments, "--json", "--repo", world.checkout]
    return await cost_of(*command, env=world.environment()), world.calls[before:]


async def one_pass(world):
    cost, calls = await run_klaud(world, "run")
    errors = [bump["error"] for bump in cost.json["candidates"] if bump["error"]]
    assert not errors, errors
    assert not cost.json["problems"], cost.json["problems"]
    return cost, calls


async def settle(story, stage):
    """Brings every open bump to the middle of a stage's run, with nothing left to say."""
    story.world.cluster.run_minutes = lambda trial: RUN_MINUTES
    await story.tick(RUN_MINUTES if stage == Stage.SWEEP else 0)
    await story.tick(10)
    await story.tick(10)
    story.world.clock.advance(30)


async def quiet_passes(folder):
    for count in (0, 1, 5, 25):
        async with staged_fleet(fleet_of(FAMILIES), count) as story:
            for stage in (Stage.SMOKE, Stage.SWEEP)[: 2 if count else 1]:
                await settle(story, stage)
                cost, calls = await one_pass(story.world)
                assert [bump["stage"] for bump in cost.json["candidates"]] == [stage] * count
                yield quiet(f"{count} open" + (f" in {stage}" if count else ""), cost, calls)


def quiet(situation, cost, calls):
    writes = sum(call.is_write for call in calls)
    return Figure(
        f"No news, {situation}",
        f"{len(calls)} requests, {writes} writes, {cost.cpu:.2f} CPU-s, {cost.megabytes:.0f} MB",
    )
