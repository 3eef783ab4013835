"""Repairs, lessons and holds rest only on failures that repeated."""

from datetime import timedelta

import pytest

from klaud.sandbox.engine import OUT_OF_MEMORY, Fault, traceback
from tests.remedies.samples import flock
from tests.story import Story

VLLM, FIXED = "vllm/vllm-openai:v0.28.0", "vllm/vllm-openai:v0.28.1"
DAY = timedelta(days=1)


def raised(error):
    return Fault(traceback("/usr/lib/python3/dist-packages/vllm/worker.py", "run", error))


CRASH = raised("RuntimeError: CUDA error: an illegal memory access was encountered")
FLAKES = {
    "a host is down": raised("OSError: [Errno 112] Host is down"),
    "a bad link": raised("RuntimeError: CUDA error: uncorrectable NVLink error detected"),
    "a kernel crash": CRASH,
    "no memory": raised(OUT_OF_MEMORY),
    "a lagging mirror": Fault(f"Error response from daemon: manifest for {VLLM} not found", None),
}


async def siblings(stage, count=2, config=None, **behaviour):
    story = await stage(config=config, files=flock(count))
    story.world.release(VLLM, **behaviour)
    await story.tick()
    everyone = [Story(story.world, name) for name in story.world.families]
    return story, *sorted(everyone, key=lambda one: not one.record)


def once(fault, phase):
    left = [fault]
    return lambda trial: left.pop() if left and trial.phase == phase else None


def hold_of(story):
    [hold] = [hold for hold in story.ledger.holds if hold.family == story.family]
    return hold.until - hold.since


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "no memory")) for name in FLAKES],
)
async def test_a_flake_edits_nothing_and_teaches_nothing(stage, name):
    story, first, second = await siblings(stage)
    story.world.cluster.fault = once(FLAKES[name], "smoke" if "mirror" in name else "sweep")

    await story.until(lambda: first.ended and second.ended, every=90)

    lessons = story.ledger.lessons.learning(*story.records)
    assert (lessons.repairs, lessons.crashes, story.ledger.holds) == ((), (), ())
    assert any(attempt.reruns for record in story.records for attempt in record.attempts)
    for one in (first, second):
        assert (one.record.outcome, one.record.repairs) == ("validated", 0)
        assert not any(file.endswith(".sh") for file in one.record.files)
        assert "@sha256:" in story.world.read(one.record.family.file, one.record.branch)


def needs_less_memory(family):
    def fault(trial):
        given = {setting.name: setting.value for setting in trial.settings}
        fails = trial.family.name == family and float(given["gpu-memory-utilization"]) >= 0.9
        return FLAKES["no memory"] if fails else None

    return fault


@pytest.mark.slow
async def test_a_lesson_is_dropped_when_a_sibling_passes_without_it(stage):
    story, first, second = await siblings(stage)
    story.world.cluster.fault = needs_less_memory(first.family)

    await story.until(lambda: first.record.stage == "full-sweep", every=30)
    assert story.ledger.lessons.learning(first.record).repairs
    await story.until(lambda: first.ended and second.ended, every=90)

    assert (first.record.repairs, second.record.repairs, second.record.taught) == (1, 0, ())
    assert not story.ledger.lessons.learning(*story.records).repairs


@pytest.mark.parametrize(("days", "taught"), [(1, True), (15, False)])
@pytest.mark.slow
async def test_a_lesson_lapses(stage, days, taught):
    config = {"preflight": {"enabled": False}, "limits": {"open": 1}}
    story, first, second = await siblings(stage, config=config, removed_flags={"max-num-seqs"})
    await story.until(lambda: first.record.stage == "full-sweep", every=60)

    await story.tick(days * 24 * 60)
    await story.until(lambda: second.record and second.record.pr, every=60)

    assert bool(second.record.taught) == taught


async def test_established_blame_holds_the_family_for_a_month_and_its_siblings_for_a_day(stage):
    story, first, second = await siblings(stage)
    story.world.cluster.fault = lambda trial: CRASH if trial.family.image.startswith(VLLM) else None

    await story.until(lambda: first.ended, every=60)
    await story.tick(22 * 60)

    assert (first.record.outcome, hold_of(first)) == ("incompatible", 30 * DAY)
    assert not second.record
    await story.tick(3 * 60)
    assert second.record


@pytest.mark.slow
async def test_a_failure_on_a_cluster_that_was_never_cleared_holds_briefly_and_no_sibling(stage):
    story, first, second = await siblings(stage)
    story.world.cluster.fault = lambda trial: raised("ValueError: the quota service said no")

    await story.until(lambda: first.ended, every=120)
    await story.tick(20)

    assert not first.record.ending.blamed
    assert hold_of(first) == DAY
    assert not story.ledger.lessons.crashes
    assert second.record


OLD_DRIVER = raised(
    "RuntimeError: The NVIDIA driver on your system is too old (found version 12040)."
)


@pytest.mark.parametrize(
    "fault", [CRASH, OLD_DRIVER, FLAKES["a host is down"]], ids=["blamed", "driver", "outage"]
)
@pytest.mark.slow
async def test_no_hold_keeps_a_newer_image_from_being_offered(stage, fault):
    story, first = await siblings(stage, 1)
    story.world.cluster.fault = lambda trial: fault if trial.family.image.startswith(VLLM) else None
    await story.until(lambda: first.ended, every=120)
    assert story.ledger.hold_on(first.family, VLLM, story.world.clock.now)

    story.world.release(FIXED)
    await story.until(lambda: first.record.target == FIXED, every=120, passes=5)
    await story.until(lambda: first.ended, every=90)

    assert first.record.outcome == "validated"


@pytest.mark.slow
async def test_an_image_whose_error_reads_like_infrastructure_is_not_tried_week_after_week(stage):
    story, first = await siblings(stage, 1, config={"experiments": {"control": True}})
    story.world.cluster.fault = lambda t: OLD_DRIVER if t.family.image.startswith(VLLM) else None

    await story.until(lambda: first.ended, every=120)
    for _ in range(60):
        await story.tick(8 * 60)

    assert len(story.records) <= 2
    assert hold_of(first) == 30 * DAY
