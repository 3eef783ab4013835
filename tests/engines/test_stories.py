"""Breakage that is caught before a GPU is used."""

import re

from klaud.records.stages import Outcome
from klaud.records.state import BRANCH
from klaud.sandbox.repositories import sample
from klaud.sandbox.scenarios import NEW_IMAGE

RECIPE = "benchmarks/multi_node/srt-slurm-recipes/heron/1p4d-c48.yaml"
RENAMED = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}
PROTECTED = frozenset(["tensor-parallel-size"])


def kept(story):
    listing = story.world.git.listing(story.world.git.head(BRANCH))
    return [path for path in listing if path.startswith("engines/")]


async def test_a_stale_dynamo_pin_moves_with_the_image(stage):
    story = await stage(needs_dynamo="1.5.0.dev20260910")

    record = await story.until_ended()

    assert story.score == (Outcome.VALIDATED, 0, 0)
    assert story.world.read(RECIPE, record.commits[0]).count("1.5.0.dev20260910") == 2
    assert "1.5.0.dev20260910" in story.world.read(record.family.file, record.commits[0])
    assert "Dynamo moves from 1.4.0 to 1.5.0.dev20260910" in story.pull.body


async def test_a_renamed_flag_is_fixed_in_the_first_commit(stage):
    story = await stage(renamed_flags=RENAMED)

    record = await story.until_ended()

    assert story.score == (Outcome.VALIDATED, 0, 0)
    assert "cuda-graph-max-bs-decode: 16" in story.world.read(RECIPE, record.commits[0])
    assert "Changed to --cuda-graph-max-bs-decode" in story.pull.body
    assert "/sglang/blob/v0.5.17/python/sglang/srt/server_args.py#L" in story.pull.body
    assert "/sglang/compare/v0.5.17...v0.5.19" in story.pull.body


async def test_a_flag_that_is_simply_gone_is_dropped_without_spending_a_run(stage):
    story = await stage(removed_flags=frozenset(["cuda-graph-max-bs"]))

    record = await story.until_ended()

    assert story.score == (Outcome.VALIDATED, 0, 0)
    assert "cuda-graph-max-bs" not in story.world.read(RECIPE, record.commits[0])
    assert "It can cost performance" in story.pull.body


async def test_a_refusal_that_klaud_may_not_fix_costs_no_gpu_and_no_pull_request(stage):
    story = await stage(removed_flags=PROTECTED)

    record = await story.until_ended()

    assert (record.outcome, record.pr, story.gpu_runs) == (Outcome.BLOCKED, None, [])
    assert re.search(r"--tensor-parallel-size in \S+\.yaml:\d+", str(record.ending.cause))


async def test_a_recipe_that_cannot_be_read_ends_the_bump_by_name(stage):
    story = await stage(files={RECIPE: sample()[RECIPE] + b"a: [\n"})

    record = await story.until_ended()

    assert (record.outcome, record.pr) == (Outcome.BLOCKED, None)
    assert "1p4d-c48.yaml" in str(record.ending.cause)


async def test_config_may_run_it_all_the_same(stage):
    story = await stage(config={"preflight": {"on-fatal": "continue"}}, removed_flags=PROTECTED)

    await story.until_running("smoke")

    assert "1 would keep the engine from starting" in story.pull.body


async def test_an_index_that_is_down_never_blocks(story):
    story.world.down.add("index")

    await story.until_running("smoke")

    assert "Not checked" in story.pull.body
    assert "Dynamo stays at 1.4.0" in story.pull.body
    assert not kept(story)


async def test_a_later_job_finds_the_surfaces_on_the_state_branch(stage):
    story = await stage(renamed_flags=RENAMED, removed_flags=PROTECTED)
    first = await story.until_ended()
    story.world.down.add("index")

    await story.tick(2 * 24 * 60)
    second = await story.until(lambda: story.record.id != first.id and story.record.preflight)

    assert (second.target, second.preflight.items) == (NEW_IMAGE, first.preflight.items)
    assert len(first.preflight.items) == 2


async def test_the_pull_request_links_the_releases_that_it_brings(story):
    await story.until_running("smoke")

    assert story.record.upstream.releases[-1].version == "0.5.19"
    assert "/sgl-project/sglang/releases/tag/v0.5.19" in story.pull.body
