"""Each remedy from log to validated commit, and the budget."""

import pytest

from klaud.records.lessons import Lessons
from klaud.sandbox.engine import OUT_OF_MEMORY, Fault
from klaud.sandbox.scenarios import NEW_IMAGE
from tests.remedies.samples import (
    RECIPE,
    SCRIPT,
    WREN,
    changed,
    with_decode_flag,
    with_decode_variable,
    with_script_flag,
)

# Preflight would fix most of these faults before any run.
UNCHECKED = {"preflight": {"enabled": False}}
PREVIOUS = "lmsysorg/sglang:v0.5.18-cu130"


def on_branch(story, path=RECIPE):
    return story.world.read(path, story.record.branch)


def remedies(story):
    return [attempt.repair.remedy for attempt in story.record.attempts if attempt.repair]


async def test_preflight_renames_a_flag_and_one_repair_cures_the_memory(stage):
    story = await stage("repair")

    record = await story.until_ended(every=60)

    assert story.score == ("validated", 1, 0)
    assert "cuda-graph-max-bs-decode: 16" in story.world.read(RECIPE, record.commits[0])
    assert "mem-fraction-static: 0.8\n" in on_branch(story), "prefill did not fail"
    assert "mem-fraction-static: 0.85  #" in on_branch(story)
    repair = record.attempts[1].repair
    assert repair.files == tuple(sorted(story.world.git.changed(*record.commits[:2])))
    comment = story.comments[1]
    assert "decode: --mem-fraction-static 0.9 → 0.85" in comment
    assert "can cost performance" in comment
    assert "可能降低性能" in comment


STORIES = {
    "cap-graphs": ([], {"largest_graph": 8}, "cuda-graph-max-bs: 8"),
    "raise-memory": ([], {"least_memory": 0.85}, "mem-fraction-static: 0.85\n"),
    "rename-flag": (
        [],
        {"renamed_flags": {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}},
        "cuda-graph-max-bs-decode: 16",
    ),
    "rename-value": (
        [with_decode_flag("moe-a2a-backend: mori")],
        {"renamed_values": {"moe-a2a-backend": {"mori": "mori_low_latency"}}},
        "moe-a2a-backend: mori_low_latency",
    ),
    "rename-variable": (
        [with_decode_variable("SGL_JIT_GEMM: '0'")],
        {"fatal_variables": {"SGL_JIT_GEMM": "SGLANG_JIT_GEMM"}},
        "SGLANG_JIT_GEMM: '0'",
    ),
}


@pytest.mark.parametrize("remedy", STORIES)
async def test_a_remedy_cures_its_fault(stage, remedy):
    changes, behaviour, line = STORIES[remedy]
    story = await stage(config=UNCHECKED, files=changed(*changes), **behaviour)

    await story.until(lambda: story.record.stage == "full-sweep" or story.ended, every=70)

    assert (remedies(story), story.record.outcome) == ([remedy], None)
    assert line in on_branch(story)


async def test_a_fatal_variable_with_no_successor_is_dropped(stage):
    files = changed(with_decode_variable("SGL_JIT_GEMM: '0'"))
    story = await stage(config=UNCHECKED, files=files, fatal_variables={"SGL_JIT_GEMM": None})

    await story.until_ended(every=70)

    assert (story.score, remedies(story)) == (("validated", 1, 0), ["drop-variable"])
    assert "SGL_JIT_GEMM" not in on_branch(story)


async def test_a_removed_flag_is_dropped_from_a_script(stage):
    story = await stage(config=UNCHECKED, files=changed(with_script_flag("--disable-log-requests")))
    story.world.catalogue.withdraw(NEW_IMAGE)
    story.world.release("vllm/vllm-openai:v0.28.0", removed_flags={"disable-log-requests"})
    story.family = WREN

    await story.until_ended(every=70)

    assert (story.score, remedies(story)) == (("validated", 1, 0), ["drop-flag"])
    assert on_branch(story, SCRIPT).encode() == changed()[SCRIPT]


async def test_a_repair_waits_for_the_source_that_names_an_heir(stage):
    renamed = {"renamed_flags": {"nsa-backend": "dsa-backend"}}
    story = await stage(files=changed(with_decode_flag("nsa-backend: fa3")), **renamed)
    story.world.down.add("index")
    await story.until(lambda: story.record.wait.reason.key == "wait.service", every=70)
    story.world.down.clear()

    await story.until_ended(every=70)

    assert story.score == ("validated", 1, 0)
    assert "dsa-backend: fa3" in on_branch(story)


async def test_a_companion_that_cannot_import_the_engine_moves(stage):
    story = await stage(needs_dynamo="1.6.0")

    await story.until_ended(every=70)

    assert (story.record.outcome, remedies(story)[-1]) == ("validated", "move-companion")
    assert "dynamo: 1.6.0" in on_branch(story)


async def test_an_index_that_stays_down_blocks_the_bump_and_blames_no_image(stage):
    story = await stage(needs_dynamo="1.6.0")
    story.world.down.add("index")

    await story.until(lambda: story.record.wait.reason.key == "wait.service", every=70)
    await story.tick(47 * 60)
    assert story.pull.is_open

    await story.until_ended(every=70)
    assert story.score == ("blocked", 0, 0)


@pytest.mark.parametrize("cause", ["end.tag-gone", "end.tag-moved"])
async def test_a_tag_that_changes_under_a_queued_run_blocks_and_teaches_nothing(stage, cause):
    story = await stage()
    story.world.release(PREVIOUS)
    story.world.cluster.queue_minutes = lambda trial: 60
    await story.until_running("smoke")

    story.world.catalogue.withdraw(NEW_IMAGE)
    if cause == "end.tag-moved":
        story.world.release(NEW_IMAGE, crashes=True, labels={"rebuilt": "yes"})
    await story.until(lambda: story.ledger.recent, every=70)

    [ended] = story.ledger.recent
    assert (ended.outcome, ended.repairs, ended.reason.key) == ("blocked", 0, cause)
    assert story.ledger.lessons == Lessons()


async def test_a_remedy_from_config_cures_what_no_rule_knows(stage):
    remedy = {
        "name": "no-jit",
        "signature": "NVCC compilation failed",
        "edits": [{"variable": "SGLANG_ENABLE_JIT_DEEPGEMM", "set": 0}],
    }
    needs = {"SGLANG_ENABLE_JIT_DEEPGEMM": "0"}
    story = await stage(config={"repair": {"remedies": [remedy]}}, needs_variables=needs)

    await story.until_ended(every=70)

    assert (story.score, remedies(story)) == (("validated", 1, 0), ["no-jit"])


async def test_preflight_keeps_a_repair_with_a_made_up_flag_from_being_pushed(stage):
    remedy = {"name": "typo", "signature": "illegal", "edits": [{"flag": "no-such", "set": 1}]}
    story = await stage(config={"repair": {"remedies": [remedy]}}, crashes=True)

    record = await story.until_ended(every=70)

    assert (story.score, len(record.commits)) == (("incompatible", 0, 0), 1)
    assert any("no-such" in text for text in story.comments)


async def test_a_broken_build_gives_way_to_the_tag_before_it_without_its_edits(stage):
    renamed = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}
    story = await stage(crashes=True, renamed_flags=renamed)
    story.world.release(PREVIOUS)

    record = await story.until_ended(every=70)

    assert (story.score, record.target) == (("validated", 1, 0), PREVIOUS)
    assert "cuda-graph-max-bs: 16" in on_branch(story)
    assert "v0.5.19" not in on_branch(story) + on_branch(story, "perf-changelog.yaml")
    assert "v0.5.18" in story.pull.title

    story.world.pulls.merge(story.pull)
    for _ in range(3):
        await story.tick(24 * 60)
    assert "illegal memory access" in str(story.last_pass.skipped[story.family])


async def test_a_crash_that_survives_one_step_back_ends_the_bump(stage):
    story = await stage(crashes=True)
    for tag in (PREVIOUS, "lmsysorg/sglang:v0.5.17.post1-cu130"):
        story.world.release(tag, crashes=True)

    await story.until_ended(every=70)

    assert story.score == ("incompatible", 1, 0)


async def test_five_failed_repairs_end_the_bump_with_no_sixth(stage):
    story = await stage(config={"repair": {"memory-step": 0.01}}, most_memory=0.82)

    record = await story.until_ended(every=30)

    assert story.score == ("repairs-exhausted", 5, 0)
    assert len(record.commits) == len(story.gpu_runs) == 6
    assert "mem-fraction-static: 0.85" in on_branch(story)


async def test_a_repair_is_not_undone_by_the_next(stage):
    story = await stage(
        files=changed(("static: 0.8\n", "static: 0.87\n")), most_memory=0.88, least_memory=0.86
    )

    record = await story.until_ended(every=30)

    assert story.score == ("incompatible", 1, 0)
    assert [reason.key for reason in record.attempt.refused] == ["repair.refused-tried"]


async def test_a_failed_sweep_is_stopped_before_the_push_and_smoke_runs_its_point(stage):
    story = await stage()
    story.world.catalogue.withdraw(NEW_IMAGE)
    story.world.release("vllm/vllm-openai:v0.28.0")
    story.family, pushes = WREN, []

    def under_load(trial):
        greedy = any(setting.value == "0.9" for setting in trial.settings)
        return (
            Fault(OUT_OF_MEMORY, "server.log") if greedy and trial.point.concurrency == 16 else None
        )

    def watch(action, pull, label):
        if action == "synchronize":
            pushes.append((set(pull.labels), [run for run in story.gpu_runs if not run.conclusion]))

    story.world.cluster.fault = under_load
    story.world.cluster.run_minutes = lambda trial: 300 if trial.phase == "sweep" else 20
    story.world.pulls.listeners.insert(0, watch)
    story.world.down.add("index")

    await story.until_ended(every=45)

    assert story.score == ("validated", 1, 0)
    labels, running = pushes[-1]
    assert (labels & story.world.settings.sweep.labels, running) == (set(), [])
    first, _, second, _ = story.gpu_runs
    assert [any("c16" in job.task.name for job in run.jobs) for run in (first, second)] == [
        False,
        True,
    ]
