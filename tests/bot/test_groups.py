"""Families that move in one pull request."""

import pytest
import yaml

from klaud.records.stages import Outcome
from klaud.sandbox import repositories
from klaud.sandbox.faults import Fault
from klaud.sandbox.scenarios import NEW_IMAGE

MASTER = "configs/nvidia-master.yaml"
OLD, NEW = "vllm/vllm-openai:v0.27.1", "vllm/vllm-openai:v0.28.0"
SCRIPT = "benchmarks/single_node/fixed_seq_len/wren_{}_b200_vllm.sh"
CRASH = Fault("RuntimeError: CUDA error: an illegal memory access was encountered")
NAMES = tuple(f"wren-{precision}-b200-vllm" for precision in ("fp8", "fp4", "int4"))


def three_families():
    sample = repositories.sample()
    usual = yaml.safe_load(sample[MASTER])[NAMES[0]]
    entries = {name: usual | {"precision": name.split("-")[1]} for name in NAMES}
    scripts = {SCRIPT.format(name.split("-")[1]): sample[SCRIPT.format("fp8")] for name in NAMES}
    return scripts | {MASTER: "".join(yaml.safe_dump({n: e}) for n, e in entries.items()).encode()}


@pytest.fixture
async def group(stage):
    story = await stage(files=three_families(), config={"groups": {"same-move": True}})
    story.world.release(NEW)
    return story


async def begun(story):
    await story.tick()
    [record] = story.records
    story.family = record.family.name
    return record


def images(story):
    entries = yaml.safe_load(story.world.read(MASTER, story.record.branch))
    return [entries[name]["image"].partition("@")[0] for name in NAMES]


def is_new(trial, name=NAMES[1]):
    return trial.family.name == name and NEW in trial.family.image


async def test_families_that_make_the_same_move_share_one_pull_request_and_its_runs(group):
    await begun(group)

    record = await group.until_ended()

    assert (record.outcome, record.family.names) == (Outcome.VALIDATED, NAMES)
    assert (len(group.records), len(group.gpu_runs), images(group)) == (1, 2, [NEW] * 3)
    assert f"--config-keys {' '.join(NAMES)} " in group.gpu_runs[0].inputs["generate-cli-command"]
    assert [own.compared for own in record.attempt.comparison.members.values()] == [3, 3, 3]
    changelog = yaml.safe_load(group.world.read("perf-changelog.yaml", record.branch))
    assert changelog[-1]["config-keys"] == list(NAMES)
    assert all(f"`{name}`" in group.pull.body for name in NAMES)


async def test_a_family_that_crashes_is_split_off_and_held_while_the_rest_go_on(group):
    group.world.cluster.fault = lambda trial: CRASH if is_new(trial) else None
    await begun(group)

    record = await group.until_ended()

    assert (record.outcome, images(group)) == (Outcome.VALIDATED, [NEW, OLD, NEW])
    assert [(hold.family, hold.blamed) for hold in group.ledger.holds] == [(NAMES[1], True)]
    assert sum(f"put on hold: {NAMES[1]}" in comment for comment in group.comments) == 1
    assert len(group.world.pulls.all) == 1


async def test_one_familys_slowdown_is_not_hidden_by_the_others(group):
    group.world.cluster.speed = lambda trial: 0.7 if is_new(trial) else 1
    await begun(group)

    record = await group.until_ended()

    assert (record.outcome, images(group)) == (Outcome.VALIDATED, [NEW, OLD, NEW])
    assert [(hold.family, hold.outcome) for hold in group.ledger.holds] == [
        (NAMES[1], Outcome.REGRESSED)
    ]


async def test_one_noisy_point_is_measured_again_for_its_family_alone(group):
    def speed(trial):
        return (
            0.7 if is_new(trial) and (trial.phase, trial.point.concurrency) == ("sweep", 8) else 1
        )

    group.world.cluster.speed = speed
    await begun(group)

    record = await group.until_ended()

    assert (record.outcome, record.family.names) == (Outcome.VALIDATED, NAMES)
    asked = group.gpu_runs[2].inputs["generate-cli-command"]
    assert asked.endswith(f"--config-keys {NAMES[1]} --conc 8 --no-evals")


async def test_a_flag_that_the_image_renamed_is_fixed_in_every_member(stage):
    story = await stage(files=three_families(), config={"groups": {"same-move": True}})
    story.world.release(NEW, renamed_flags={"max-num-seqs": "max-num-seqs-total"})
    await begun(story)

    record = await story.until_ended()

    assert record.outcome == Outcome.VALIDATED
    assert {SCRIPT.format(name.split("-")[1]) for name in NAMES} <= set(record.files)


async def test_a_member_that_someone_else_bumps_leaves_the_group(group):
    await begun(group)
    await group.until_running("smoke")
    bumped = group.world.read(MASTER).replace(OLD, NEW, 1)
    group.world.pulls.push("main", {MASTER: bumped.encode()}, "Bump one by hand")

    record = await group.until_ended()

    assert (record.outcome, record.family.names) == (Outcome.VALIDATED, NAMES[1:])


async def test_when_every_member_fails_each_is_held(group):
    group.world.cluster.fault = lambda t: CRASH if NEW in t.family.image else None
    await begun(group)

    record = await group.until_ended()

    assert record.outcome == Outcome.INCOMPATIBLE
    assert sorted(hold.family for hold in group.ledger.holds) == sorted(NAMES)
    assert not group.pull.is_open


async def test_twins_that_share_a_recipe_with_the_image_in_it_move_together(stage):
    text = repositories.sample()[MASTER]
    twin = text.partition(b"\nwren-")[0].replace(b"-agentic:", b"-twin:")
    # Only one of them is told which image to take.
    named = {"families": {"*-agentic": {"target": NEW_IMAGE}}}
    story = await stage(files={MASTER: text + twin}, config=named)
    await begun(story)

    record = await story.until_ended()

    assert (record.outcome, len(record.family.names)) == (Outcome.VALIDATED, 2)
    assert len([path for path in record.files if "/heron/" in path]) == 3


async def test_files_that_init_grouped_are_validated_by_ordinary_checks(stage):
    config = b"""
benchmarks: {files: [deploy/**], images: [vllm/vllm-openai]}
groups: {same-move: true}
smoke: {enabled: false}
sweep: {trigger: checks}
"""
    texts = {"deploy/a.Dockerfile": f"FROM {OLD}\n", "deploy/b.sh": f"docker run {OLD}\n"}
    files = {path: text.encode() for path, text in texts.items()} | {".github/klaud.yml": config}
    story = await stage(sample="checks", files=files)
    story.world.release(NEW)
    await begun(story)

    record = await story.until_ended()

    assert (record.outcome, record.files) == (Outcome.VALIDATED, tuple(texts))
