"""However a pass is cut short, the story ends as the undisturbed one does."""

import asyncio
import os
import random

import pytest

from klaud.sandbox.world import Mishap
from tests.cli.process import start
from tests.proof.interruptions import DISTURBANCES, AtWrite, is_unsafe, killed_after, play
from tests.proof.traces import Trace, repeated_comments
from tests.story import staged

SMALL = ["flake", "repair", "incompatible", "outage"]
OTHER_RUNS = ["noisy", "drift", "regression", "build", "checks"]
_undisturbed = {}


async def undisturbed(scenario):
    """Its trace and its writes."""
    if scenario not in _undisturbed:
        async with staged(scenario) as story:
            await play(story)
            _undisturbed[scenario] = Trace.of(story), story.writes
    return _undisturbed[scenario]


async def disturb(scenario, disturbance, numbers):
    expected, writes = await undisturbed(scenario)
    for number in numbers:
        async with staged(scenario) as story:
            reached = AtWrite(story, number)
            try:
                await disturbance(story, reached)
                assert reached.call
                assert Trace.of(story) == expected
                assert not repeated_comments(story.world)
            except Exception as error:
                error.add_note(f"at write {number} of {len(writes)}: {reached.call}")
                raise


@pytest.mark.slow
@pytest.mark.parametrize("disturbance", DISTURBANCES)
@pytest.mark.parametrize("scenario", SMALL)
async def test_at_every_write(scenario, disturbance, record_property):
    _, writes = await undisturbed(scenario)
    # Every write meets one disturbance, and one that is unsafe to repeat meets each.
    turn = DISTURBANCES.index(disturbance)
    numbers = [
        number
        for number, call in enumerate(writes)
        if is_unsafe(call) or number % len(DISTURBANCES) == turn or os.environ.get("EVERY_WAY")
    ]
    record_property("writes", len(numbers))

    await disturb(scenario, disturbance, numbers)


def around_the_last_of_each_kind(writes):
    """Each kind of write that starts a run or moves a branch, with the saves on either side.

    The last of a kind belongs to the confirming, control or probe run, where there is one.
    """
    ends = ("dispatches", "rerun-failed-jobs", "refs", "graphql")
    last = {end: n for n, call in enumerate(writes) for end in ends if call.path.endswith(end)}
    return sorted({n + step for n in last.values() for step in (-1, 0, 1)} & {*range(len(writes))})


@pytest.mark.slow
@pytest.mark.parametrize("disturbance", DISTURBANCES)
@pytest.mark.parametrize("scenario", OTHER_RUNS)
async def test_around_the_writes_of_the_other_runs(scenario, disturbance, record_property):
    _, writes = await undisturbed(scenario)
    numbers = around_the_last_of_each_kind(writes)
    record_property("writes", len(numbers))

    await disturb(scenario, disturbance, numbers)


async def test_killed_after_each_kind_of_write_that_is_unsafe_to_repeat():
    _, writes = await undisturbed("flake")
    kinds = {call.path.rpartition("/")[2]: n for n, call in enumerate(writes) if is_unsafe(call)}
    assert len(kinds) >= 5

    await disturb("flake", killed_after, kinds.values())


@pytest.mark.parametrize(
    ("scenario", "seed"),
    [("repair", 0)]
    + [pytest.param(name, seed, marks=pytest.mark.slow) for name in SMALL for seed in range(1, 4)]
    + [pytest.param(name, 1, marks=pytest.mark.slow) for name in OTHER_RUNS],
)
async def test_two_passes_race_all_the_way(scenario, seed):
    expected, _ = await undisturbed(scenario)
    chance = random.Random(seed)

    async def dawdle(call):
        for _ in range(chance.choice([0, 0, 5, 50])):
            await asyncio.sleep(0)

    async with staged(scenario) as story:
        story.world.meanwhile = dawdle
        await play(story, lambda: asyncio.gather(story.tick(), story.tick()))

        assert Trace.of(story) == expected
        assert not repeated_comments(story.world)


@pytest.mark.slow
@pytest.mark.parametrize("applied", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("scenario", SMALL)
async def test_the_real_process_gets_sigkill_at_each_kind_of_unsafe_write(scenario, applied):
    expected, writes = await undisturbed(scenario)
    kinds = {call.path.rpartition("/")[2] for call in writes if is_unsafe(call)}
    waiting, process, deaths = set(kinds), None, []

    def kill(call):
        kind = call.path.rpartition("/")[2]
        if not is_unsafe(call) or kind not in waiting:
            return None
        waiting.remove(kind)
        process.kill()
        return Mishap(503, applied)

    async def tick():
        nonlocal process
        if not waiting:
            return await story.tick()
        process = await start("run", cwd=story.world.checkout, env=story.world.environment())
        _, errors = await process.communicate()
        assert process.returncode in (0, -9), errors
        return deaths.append(process.returncode)

    async with staged(scenario) as story:
        story.world.mishap = kill
        await play(story, tick)

        assert deaths.count(-9) == len(kinds)
        assert Trace.of(story) == expected
        assert not repeated_comments(story.world)
