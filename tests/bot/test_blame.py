"""An image is blamed, and a recipe edited, only on evidence that repeated."""

from datetime import timedelta

import pytest

from klaud.records.lessons import Lessons
from klaud.sandbox import faults
from klaud.sandbox.engine import Fault, traceback
from klaud.sandbox.scenarios import NEW_IMAGE
from tests.bot.trials import CONTROLS, is_new, purposes

STRANGE = Fault(traceback("loader.py", "open", "WeftError: shuttle 3 did not come back"))
KERNEL = Fault(
    traceback(
        "model.py", "forward", "RuntimeError: CUDA error: an illegal memory access was encountered"
    )
)
NO_MEMORY = Fault(traceback("model.py", "load", "torch.OutOfMemoryError: CUDA out of memory."))


def evidence(record):
    return " ".join(map(str, record.ending.evidence))


@pytest.mark.parametrize("fault", [STRANGE, KERNEL, NO_MEMORY], ids=["unknown", "firm", "memory"])
async def test_one_failure_of_any_wording_is_a_flake_that_edits_and_teaches_nothing(story, fault):
    coming = [fault]
    story.world.cluster.fault = lambda t: coming.pop() if coming and t.phase == "sweep" else None

    record = await story.until_ended(every=70)

    assert story.score == ("validated", 0, 0)
    assert purposes(record) == ["smoke", "sweep", "confirm"]
    assert story.ledger.lessons.learning(record).crashes == Lessons().crashes
    assert story.ledger.flakes.seen


async def test_an_outage_in_unknown_words_is_outlasted(story):
    until = story.world.clock.now + timedelta(hours=3)
    story.world.cluster.fault = lambda trial: STRANGE if story.world.clock.now < until else None

    record = await story.until_ended(every=45)

    assert story.score == ("validated", 0, 0)
    assert record.attempts[0].reruns[-1].kind == "confirm-later"


async def test_with_the_cluster_never_cleared_the_hold_is_short_and_the_verdict_says_so(story):
    story.world.cluster.fault = lambda trial: STRANGE

    record = await story.until_ended(every=130)

    assert (record.outcome, record.ending.blamed) == ("inconclusive", False)
    assert "cluster is not ruled out" in evidence(record)
    assert story.ledger.holds[0].until - record.ending.at == timedelta(days=1)
    assert "control" not in purposes(record), "InferenceX's preset runs none"


async def test_a_control_that_passes_between_two_failures_blames_the_image(stage):
    story = await stage(config=CONTROLS)
    story.world.cluster.fault = lambda trial: STRANGE if is_new(trial) else None

    record = await story.until_ended(every=70)

    assert (story.score, record.ending.blamed) == (("incompatible", 0, 0), True)
    assert purposes(record) == ["smoke", "control", "confirm"]
    assert "the old image passed" in evidence(record)
    assert story.ledger.holds[0].until - record.ending.at == timedelta(days=30)


@pytest.mark.parametrize(
    ("old_crashes", "outcome"), [(False, "incompatible"), (True, "inconclusive")]
)
async def test_a_control_that_a_maintainer_asks_for_runs_even_after_a_firm_crash(
    story, old_crashes, outcome
):
    story.world.cluster.fault = lambda trial: KERNEL if old_crashes or is_new(trial) else None
    await story.tick()
    story.world.pulls.comment(story.record.pr, "/klaud control")

    record = await story.until_ended(every=70)

    assert (record.outcome, record.ending.blamed) == (outcome, not old_crashes)
    assert purposes(record).count("control") == 1


async def test_the_verdict_says_why_a_control_that_was_asked_for_could_not_run(stage):
    story = await stage("incompatible", config={"experiments": {"node-hours": 0}})
    await story.tick()
    story.world.pulls.comment(story.record.pr, "/klaud control")

    record = await story.until_ended(every=70)

    assert (record.outcome, purposes(record)) == ("incompatible", ["smoke"])
    assert record.ending.evidence[-1].key == "evidence.budget"


async def test_a_control_that_fails_alike_shows_that_the_family_was_already_broken(stage):
    story = await stage(config=CONTROLS)
    story.world.cluster.fault = lambda trial: STRANGE

    record = await story.until_ended(every=130)

    assert (record.outcome, record.ending.blamed) == ("inconclusive", False)
    assert "old image fails in the same way" in str(record.ending.cause)


async def test_an_image_whose_failure_reads_like_infrastructure_is_blamed_after_a_control(stage):
    story = await stage(config=CONTROLS)
    story.world.cluster.fault = lambda trial: faults.DNS if is_new(trial) else None

    record = await story.until_ended(every=70)

    assert (record.outcome, record.ending.blamed) == ("incompatible", True)


async def test_a_flag_that_the_engine_refuses_is_repaired_with_no_second_run(stage):
    renamed = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}
    story = await stage(config={"preflight": {"enabled": False}}, renamed_flags=renamed)

    record = await story.until(lambda: story.record.attempts[0].state == "failed", every=45)

    assert record.attempts[0].explained
    assert not record.attempts[0].reruns


async def test_a_job_that_a_rerun_has_not_listed_yet_does_not_count_twice(story):
    story.world.quirks.rerun_listing_delay = timedelta(minutes=20)
    coming = [KERNEL]
    story.world.cluster.fault = lambda trial: coming.pop() if coming else None

    await story.until_ended(every=9)

    assert story.score == ("validated", 0, 0)


async def test_with_the_budget_spent_nothing_more_runs_and_the_verdict_says_so(stage):
    story = await stage(config={"experiments": {"control": True, "node-hours": 0}})
    coming = [STRANGE]
    story.world.cluster.fault = lambda trial: coming.pop() if coming else None

    record = await story.until_ended(every=70)

    assert (record.outcome, purposes(record)) == ("infra-failed", ["smoke"])
    assert "experiments.node-hours" in evidence(record)


async def test_a_newer_image_is_offered_while_a_blamed_one_is_on_hold(stage):
    story = await stage(crashes=True)
    await story.until_ended(every=45)

    story.world.release("lmsysorg/sglang:v0.5.20-cu130")
    await story.tick(60)

    assert story.is_live
    assert story.record.target != NEW_IMAGE
