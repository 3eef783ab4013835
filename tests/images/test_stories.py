"""Ways in which the choice of an image has lost a good bump, or spent GPUs on a bad one."""

from datetime import timedelta

import pytest

from klaud.records.stages import Outcome
from klaud.sandbox import repositories
from klaud.sandbox.catalogue import Build
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE

OLD_IMAGE = "lmsysorg/sglang:v0.5.17-cu130"
NIGHTLY = "lmsysorg/sglang:nightly-dev-cu13-{}-211ee642"


def pinned_to(image):
    return {
        path: content.replace(OLD_IMAGE.encode(), image.encode())
        for path, content in repositories.sample().items()
    }


async def reason(story, minutes=0):
    return (await story.tick(minutes)).skipped[FAMILY]


@pytest.mark.parametrize(
    ("day", "contains", "why"),
    [("20260909", None, "before-nightly"), ("20260901", frozenset(), "lacks-commit")],
)
async def test_a_release_never_replaces_a_newer_nightly(stage, day, contains, why):
    story = await stage(files=pinned_to(NIGHTLY.format(day)), contains=contains)

    assert (await reason(story)).key == f"plan.{why}"
    story.world.calls.clear()
    assert (await reason(story, 60)).key == f"plan.{why}"
    assert not story.writes
    assert not [call for call in story.world.calls if "/compare/" in call.path]

    later = story.world.release("lmsysorg/sglang:v0.5.20-cu130", contains={"211ee642" + "0" * 32})
    later.created = story.world.clock.now
    await story.tick(25 * 60)
    assert story.record.image.tag == "v0.5.20-cu130"


@pytest.mark.parametrize("fate", ["gone", "moved"])
async def test_a_tag_that_vanishes_or_moves_gets_no_more_gpus(story, fate):
    smoke = await story.until_running("smoke")
    assert story.record.digest in story.world.read(story.record.family.file, story.record.branch)
    if fate == "gone":
        story.world.catalogue.withdraw(NEW_IMAGE)
    else:
        story.world.release(NEW_IMAGE, labels={"rebuilt": "yes"})

    record = await story.until_ended()

    assert (record.outcome, record.ending.cause.key) == (Outcome.BLOCKED, f"end.tag-{fate}")
    assert story.gpu_runs == [smoke]


async def test_an_unusable_container_costs_one_smoke_run_that_fails_fast(stage):
    story = await stage(crashes=True)

    await story.until_ended()

    [run] = story.gpu_runs
    assert (run.workflow, run.inputs["fail-fast"]) == ("e2e-tests.yml", "true")
    assert story.world.settings.sweep.label not in story.pull.labels


async def test_an_image_without_the_runners_architecture_is_passed_over(story):
    story.world.release("lmsysorg/sglang:v0.5.21-cu130", architectures=("amd64",))

    await story.tick()

    assert story.record.target == NEW_IMAGE


async def test_a_named_image_without_the_runners_architecture_uses_no_gpu(stage):
    story = await stage(
        config={"families": {FAMILY: {"target": NEW_IMAGE}}}, architectures=("amd64",)
    )

    record = await story.until_ended()

    assert (record.outcome, record.ending.cause.key) == (Outcome.INCOMPATIBLE, "plan.architecture")
    assert not story.gpu_runs


async def test_a_plain_tag_that_changes_its_cuda_major_strands_the_pin(stage):
    story = await stage(config={"families": {FAMILY: {"ignore": True}}})
    story.world.release("vllm/vllm-openai:v0.27.1", environment={"CUDA_VERSION": "12.9.1"})
    story.world.release("vllm/vllm-openai:v0.28.0", environment={"CUDA_VERSION": "13.0.1"})

    why = (await story.tick()).skipped["wren-fp8-b200-vllm"]

    assert "v0.28.0 moves from CUDA 12 to CUDA 13" in str(why)


async def test_an_image_with_no_date_ages_from_its_first_sighting(story):
    story.world.catalogue.publish(NEW_IMAGE, Build(None))
    ripe = story.world.clock.now + timedelta(days=1)

    assert f"{ripe:%Y-%m-%d}" in str(await reason(story))
    assert (await reason(story, 23 * 60)).key == "plan.young"
    await story.tick(61)
    assert story.record.target == NEW_IMAGE


async def test_a_registry_that_is_down_is_each_familys_reason(story):
    story.world.down.add("registry")

    skipped = (await story.tick()).skipped

    assert {why.key for why in skipped.values()} == {"plan.registry"}
