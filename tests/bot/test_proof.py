"""`validated` is true when it is said, and stays true."""

import pytest

from klaud.sandbox import faults
from klaud.sandbox.scenarios import NEW_IMAGE

MASTER = "configs/nvidia-master.yaml"


def change(story, path, old, new):
    text = story.world.read(path)
    assert old in text
    story.world.pulls.push("main", {path: text.replace(old, new, 1).encode()})


def sweeps(record):
    return [attempt for attempt in record.attempts if attempt.purpose == "sweep"]


@pytest.mark.parametrize("when", ["mid-sweep", "validated"])
async def test_a_change_to_the_family_on_the_default_branch_is_swept_again(story, when):
    await (story.until_running("sweep") if when == "mid-sweep" else story.until_ended(every=70))

    change(story, MASTER, "precision: fp4", "precision: fp8")
    await story.tick(1)
    record = await story.until_ended(every=70)

    assert (record.outcome, len(sweeps(record))) == ("validated", 2)
    assert "precision: fp8" in story.world.read(MASTER, record.attempt.head)
    assert any("checks and runs it again" in comment for comment in story.comments)
    assert story.world.read("perf-changelog.yaml", record.branch).count(record.pr_url) == 1


async def test_a_bump_that_starts_over_keeps_its_repair(stage):
    story = await stage(config={"experiments": {"control": True}}, most_memory=0.87)
    await story.until_ended(every=70)

    change(story, MASTER, "precision: fp4", "precision: fp8")
    await story.tick(1)
    await story.until_ended(every=70)

    assert story.score == ("validated", 1, 0)


async def test_a_change_to_another_family_voids_nothing(story):
    await story.until_running("sweep")

    change(story, MASTER, "vllm/vllm-openai:", "vllm/vllm-openai-other:")
    record = await story.until_ended(every=70)

    assert (record.outcome, len(sweeps(record))) == ("validated", 1)


@pytest.mark.parametrize("when", ["mid-sweep", "validated"])
async def test_a_tag_that_is_overwritten_is_not_validated(story, when):
    await (story.until_running("sweep") if when == "mid-sweep" else story.until_ended(every=70))

    story.world.release(NEW_IMAGE, labels={"rebuilt": "yes"})
    await story.until(lambda: not story.is_live, every=70)

    assert (story.record.outcome, story.pull.is_open) == ("blocked", False)


async def test_a_registry_outage_leaves_a_validated_bump_alone(story):
    await story.until_ended(every=70)
    writes = len(story.writes)

    story.world.down.add("registry")
    story.tolerate_errors = True
    await story.tick(60)

    assert story.record.outcome == "validated"
    assert not [call for call in story.writes[writes:] if "/pulls/" in call.path]


async def test_a_later_rerun_that_fails_is_reported_once(story):
    record = await story.until_ended(every=70)

    story.world.cluster.fault = lambda trial: faults.UNEXPLAINED
    story.world.runs.rerun(story.world.runs.all[record.attempt.run.id], failed_only=False)
    for _ in range(3):
        await story.tick(70)

    assert sum("this time it failed" in comment for comment in story.comments) >= 1
    assert "this time it failed" in story.pull.body
    assert len(story.record.caveats) == 1


async def test_a_green_sweep_whose_job_names_are_misread_names_the_setting(stage):
    story = await stage(config={"jobs": {"benchmark": "^gpu "}})

    record = await story.until_ended(every=70)

    assert record.outcome == "blocked"
    assert "jobs.benchmark" in str(record.ending.cause)
