"""What holds for every pass."""

import asyncio
from datetime import timedelta

import pytest

from klaud.bot.loop import watch
from klaud.sandbox.job import fresh_job
from klaud.sandbox.world import Mishap

MASTER = "configs/nvidia-master.yaml"


async def test_a_pass_with_no_news_writes_nothing(story):
    await story.until_running("smoke")
    await story.tick(1)
    before = len(story.writes)

    await story.tick(10)

    assert len(story.writes) == before


async def test_a_dry_run_names_the_first_write_and_makes_none(story):
    [turn] = (await story.tick(dry_run=True)).turns

    assert str(turn.steps[-1]).startswith("Make a commit")
    assert not story.writes


async def test_five_bumps_move_at_a_time(stage):
    story = await stage(config={"repair": {"canary": False}})
    master = story.world.read(MASTER)
    entry = master[master.index("wren-fp8-b200-vllm:") :]
    copies = "".join(entry.replace("wren", f"wren{number}") for number in range(6))
    story.world.pulls.push("main", {MASTER: (master + copies).encode()})
    story.world.release("vllm/vllm-openai:v0.28.0")
    story.world.catalogue.withdraw("lmsysorg/sglang:v0.5.19-cu130")

    await story.tick()

    assert len(story.world.pulls.all) <= 5
    assert sum(not turn.record.ending for turn in story.last_pass.turns) == 5


async def test_two_passes_at_once_repeat_nothing(story):
    while not story.ended:
        await asyncio.gather(story.tick(20), story.tick())

    assert story.score == ("validated", 0, 0)
    assert (len(story.world.pulls.all), len(story.gpu_runs), len(story.comments)) == (1, 2, 3)


@pytest.mark.parametrize("applied", [True, False])
async def test_after_an_ambiguous_write_it_looks_before_it_repeats(stage, applied):
    story = await stage("flake")
    story.tolerate_errors = True
    unsafe = {"pulls", "dispatches", "labels", "rerun-failed-jobs", "comments"}

    def once_each(call):
        kind = call.path.rpartition("/")[2]
        if call.method != "POST" or kind not in unsafe:
            return None
        unsafe.remove(kind)
        return Mishap(502, applied)

    story.world.mishap = once_each
    await story.until_ended()

    assert not unsafe
    assert story.score == ("validated", 0, 1)
    assert [run.attempt for run in story.gpu_runs] == [1, 1, 2]
    assert (len(story.world.pulls.all), len(story.comments)) == (1, 3)


async def test_a_server_that_returns_no_run_id_is_searched_by_title(story):
    story.world.quirks.dispatch_returns_run = False

    await story.until_ended()

    assert story.score == ("validated", 0, 0)


async def test_the_sweep_can_be_dispatched(stage):
    inputs = {"family": "{family}", "test-name": "{token}"}
    story = await stage(config={"sweep": {"trigger": "dispatch", "inputs": inputs}})

    await story.until_ended()

    assert story.score == ("validated", 0, 0)
    assert [run.event for run in story.gpu_runs] == ["workflow_dispatch"] * 2


async def test_a_watch_stops_before_its_time_limit(story):
    async with fresh_job(story.world) as services:
        passes = [result async for result in watch(services, timedelta(minutes=9))]

    assert len(passes) == 5
    assert story.world.clock.now - story.world.clock.start < timedelta(minutes=9)
