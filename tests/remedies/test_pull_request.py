"""What a maintainer sees on the pull request about backends, workarounds and patches."""

import pytest

from klaud.remedies import workarounds
from klaud.remedies.workarounds import Workaround
from klaud.sandbox.engine import Fault
from klaud.sandbox.scenarios import NEW_IMAGE
from tests.remedies.samples import RECIPE, SCRIPT, WREN, changed
from tests.story import Story

OLD, NEW = "vllm/vllm-openai:v0.27.1", "vllm/vllm-openai:v0.28.0"
SITE = "/usr/local/lib/python3.12/dist-packages"
WORKER = "vllm/v1/worker.py"
ILLEGAL_ACCESS = "RuntimeError: CUDA error: an illegal memory access was encountered"
PATCHED = changed(("vllm serve", f"sed -i 's/old/new/' {SITE}/{WORKER}\nvllm serve"))


def crash(error, *files):
    frames = "".join(f'  File "{SITE}/{file}", line 9, in forward\n    call()\n' for file in files)
    return Fault(f"Traceback (most recent call last):\n{frames}{error}")


def flags(trial):
    return {setting.name: setting.value for setting in trial.settings}


async def wren(stage, files=None, **behaviour):
    world = (await stage(files=files)).world
    world.catalogue.withdraw(NEW_IMAGE)
    world.release(OLD, sources={WORKER: "old\n"})
    world.release(NEW, sources={WORKER: "newer\nlines\n"}, **behaviour)
    return Story(world, WREN)


async def test_a_crash_in_one_library_is_cured_by_another_backend(stage):
    story = await stage(choices={"fp8-gemm-backend": ("auto", "deep_gemm", "triton")})
    fault = crash(ILLEGAL_ACCESS, "sglang/srt/layers/quantization/fp8.py", "deep_gemm/gemm.py")
    story.world.cluster.fault = lambda trial: None if "fp8-gemm-backend" in flags(trial) else fault

    record = await story.until_ended(every=70)

    assert story.score == ("validated", 1, 0)
    assert "fp8-gemm-backend: triton" in story.world.read(RECIPE, record.branch)
    for words in ("The crash is inside DeepGEMM", "can cost performance", "改用其他后端"):
        assert words in story.pull.body
    assert [kept.pr for kept in story.ledger.lessons.learning(record).kept] == [record.pr]


@pytest.mark.parametrize(("helps", "outcome"), [(True, "validated"), (False, "regressed")])
async def test_a_confirmed_regression_gets_its_listed_workaround_once(
    stage, monkeypatch, helps, outcome
):
    entry = {"kind": "slowdown", "engine": "vllm", "versions": ">=0.28", "source": "https://x.test"}
    one = Workaround.model_validate(entry | {"edits": [{"flag": "--block-size", "set": 64}]})
    monkeypatch.setattr(workarounds, "listed", lambda: [one])
    story = await wren(stage, choices={"block-size": ("16", "64")})
    story.world.cluster.speed = lambda trial: 1 if helps and "block-size" in flags(trial) else 0.7

    record = await story.until_ended(every=70)

    assert (record.outcome, record.repairs) == (outcome, 1)
    assert "--block-size 64" in story.world.read(SCRIPT, record.branch)
    assert "(https://x.test)" in story.pull.body
    assert not story.ledger.lessons.learning(record).repairs


async def test_the_pull_request_says_that_a_patched_file_changed(stage):
    story = await wren(stage, PATCHED)

    await story.until(lambda: story.record and story.record.pr)

    assert f"patches the engine's {WORKER}. That file changed" in story.pull.body
    assert f"/commits/v0.28.0/{WORKER}" in story.pull.body
    assert "该文件在新版本中有改动" in story.pull.body


@pytest.mark.parametrize(
    "fault",
    [
        Fault("Hunk #1 FAILED at 212.\n1 out of 1 hunk FAILED", None),
        crash(ILLEGAL_ACCESS, "vllm/v1/engine.py", WORKER),
    ],
    ids=["does not apply", "breaks the file"],
)
async def test_a_patch_that_fails_is_named_as_the_cause_and_the_image_is_not(stage, fault):
    story = await wren(stage, PATCHED)
    story.world.release("vllm/vllm-openai:v0.27.2")
    story.world.cluster.fault = lambda trial: fault

    record = await story.until_ended(every=70)

    assert (record.target, record.repairs) == (NEW, 0)
    assert "in the family's own run-time patch" in story.comments[-1]
    assert not story.ledger.lessons.crashes


async def test_a_bump_that_is_given_up_leaves_a_head_start(stage):
    story = await wren(stage, choices={"linear-backend": ("triton",)})
    fault = crash(ILLEGAL_ACCESS, WORKER, "deep_gemm/gemm.py")
    story.world.cluster.fault = lambda trial: fault

    record = await story.until_ended(every=70)

    closing = story.comments[-1]
    assert record.outcome == "incompatible"
    assert "illegal memory access" in closing
    assert f"{WORKER}. That file changed in the new version (2 lines added, 1 removed)" in closing
    assert f"git fetch origin pull/{record.pr}/head" in closing
    assert "Repair 1: The crash is inside DeepGEMM" in closing
    assert record.branch in closing
    assert story.branch_exists
