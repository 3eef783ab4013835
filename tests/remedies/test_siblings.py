"""What families learn from each other, and how long they wait for it."""

from datetime import timedelta

import pytest

from klaud.messages import say
from klaud.recipes.edits import RenameSetting, SetSetting
from klaud.records.attempt import Attempt, Purpose, Repair, Rerun
from klaud.records.lessons import Lessons
from klaud.records.stages import Outcome
from klaud.remedies.changes import named
from klaud.remedies.diagnosis import Diagnosis
from klaud.remedies.holds import reason_to_hold
from klaud.remedies.lessons import lessons_that_apply, preemptive_repairs, repairs_for_failure
from klaud.sandbox import faults
from klaud.sandbox.engine import Fault, traceback
from klaud.sandbox.scenarios import NEW_IMAGE
from klaud.sandbox.world import START
from klaud.triage.failure import RunTriage
from tests.remedies.samples import (
    SETTINGS,
    WREN,
    bump,
    diff,
    failure,
    flock,
    recipes,
    with_script_flag,
)
from tests.story import Story

HOUR = timedelta(hours=1)
VLLM = "vllm/vllm-openai:v0.28.0"
YAML = recipes()
CRASH = failure("CUDA error: an illegal memory access", category="kernel-crash")
DNS = failure("Could not resolve host", verdict="infra", retry=True, category="network")


def crashed(name, at=START):
    attempt = Attempt(purpose=Purpose.SMOKE, state="failed", triage=RunTriage(failures=(CRASH,)))
    return (
        bump(name, attempt, at=at)
        .ended(Outcome.INCOMPATIBLE, say("x"), at)
        .with_ending(blamed=True)
    )


def retrying(name, state="open", at=START, failed=DNS):
    attempt = Attempt(
        purpose=Purpose.SMOKE, state=state, reruns=(Rerun(at=at, failures=(failed,)),)
    )
    return bump(name, attempt).but(target="other/image:v1.0.0")


PASSED = Attempt(purpose=Purpose.SMOKE, state="passed")
TRYING = bump("a", Attempt(purpose=Purpose.SMOKE))
STUCK = [retrying(name) for name in "abc"]
HOLDS = {
    "nobody is trying it": ([], 0, None),
    "a sibling is trying it": ([TRYING], 1, "canary"),
    "on other hardware": ([bump("a", hardware="h200")], 1, None),
    "the sibling's smoke passed": ([bump("a", PASSED), bump("b")], 1, None),
    "the sibling takes too long": ([TRYING], 24, None),
    "the sibling was handed off": ([TRYING.ended(Outcome.HANDED_OFF, say("x"), START)], 1, None),
    "it crashed": ([crashed("a")], 23, "crashed"),
    "it crashed a day ago": ([crashed("a")], 24, None),
    "it crashed for two families": ([crashed("a"), crashed("b")], 47, "crashed"),
    "for two, two days ago": ([crashed("a"), crashed("b")], 48, None),
    "it crashed, but passed for another": ([crashed("a"), bump("b", PASSED)], 1, None),
    "it crashed for this very family": ([crashed("me"), bump("b", PASSED)], 100, "crashed"),
    "two are stuck on the cluster": (STUCK[:2], 1, None),
    "three are stuck": (STUCK, 1, "paused"),
    "the pause is over": (STUCK, 2, None),
    "one of three got through": ([*STUCK[:2], retrying("c", "passed")], 1, None),
    "on different faults": ([*STUCK[:2], retrying("c", failed=DNS.but(signature="x"))], 1, None),
    "days apart": ([*STUCK[:2], retrying("c", at=START + 48 * HOUR)], 49, None),
}


@pytest.mark.parametrize(("others", "hours", "why"), HOLDS.values(), ids=list(HOLDS))
def test_a_family_waits_only_for_a_reason_and_only_for_a_while(others, hours, why):
    family, lessons = YAML.family.but(name="me"), Lessons().learning(*others)

    held = reason_to_hold(family, NEW_IMAGE, lessons, others, SETTINGS, START + hours * HOUR)

    assert (held and held.key) == (why and f"repair.held-{why}")
    assert lessons.learning(*others) == lessons


def test_a_maintainer_releases_one_family():
    lessons = Lessons().learning(crashed("a"), *STUCK).releasing("me", START + HOUR)

    held = [
        reason_to_hold(YAML.family.but(name=name), NEW_IMAGE, lessons, [], SETTINGS, START + HOUR)
        for name in ("me", "other")
    ]

    assert [bool(reason) for reason in held] == [False, True]


def lesson_of(*edits, state="passed", **fields):
    """One repair for each edit, the last of which reached `state`."""
    repair = Repair(remedy="r", reason=say("x"), edits=(), signature="s", image=NEW_IMAGE, **fields)
    *tries, last = (Attempt(purpose=Purpose.SMOKE, repair=repair.but(edits=(e,))) for e in edits)
    return Lessons().learning(bump("a", *tries, last.but(state=state)))


FRACTION = named(YAML.settings, "flag", "mem-fraction-static")[-1]
LOWERED = (
    SetSetting(setting=FRACTION, value="0.85"),
    SetSetting(setting=FRACTION.but(value="0.85"), value="0.8"),
)


def test_a_repair_for_the_hardware_is_offered_whole_to_a_sibling_that_fails_the_same_way():
    same = Diagnosis([failure("s")], YAML)

    [repair] = repairs_for_failure(same, lesson_of(*LOWERED), NEW_IMAGE)

    assert diff(YAML, repair.edits) == ["-mem-fraction-static: 0.9", "+mem-fraction-static: 0.8"]
    assert (repair.source, "#7" in str(repair.reason)) == ("lesson", True)
    assert not list(repairs_for_failure(same, lesson_of(*LOWERED, state="failed"), NEW_IMAGE))
    assert not list(repairs_for_failure(same, lesson_of(*LOWERED), "lmsysorg/sglang:v0.5.21-cu130"))


def test_only_the_same_deployment_gets_such_a_repair_before_it_has_failed():
    lessons, family = lesson_of(*LOWERED), YAML.family
    other = [point.but(identity=point.identity | {"model": "other"}) for point in family.points]

    assert lessons_that_apply(family, NEW_IMAGE, lessons)
    assert not lessons_that_apply(family.but(points=other), NEW_IMAGE, lessons)


def test_a_repair_for_any_hardware_carries_over_to_another_variant_and_to_a_script():
    size = named(YAML.settings, "flag", "cuda-graph-max-bs")[0]
    lessons = lesson_of(RenameSetting(setting=size, to="graph-size"), any_hardware=True)
    script = recipes(WREN, with_script_flag("--cuda-graph-max-bs 4"))
    family = script.family.but(engine="sglang")

    [lesson] = lessons_that_apply(family, "lmsysorg/sglang:v0.5.19-rocm720-mi35x", lessons)
    [repair] = preemptive_repairs(lesson, script)

    assert diff(script, repair.edits) == ["---cuda-graph-max-bs 4", "+--graph-size 4"]


async def test_of_ten_siblings_with_one_fixable_fault_only_the_first_spends_a_failed_run(stage):
    config = {"preflight": {"enabled": False}, "limits": {"open": 10}}
    story = await stage(config=config, files=flock(10))
    story.world.release(VLLM, removed_flags={"disable-log-requests"})
    siblings = [Story(story.world, name) for name in story.world.families]

    await story.tick()
    assert len(story.last_pass.turns) == 1, "those that wait take no open slot"
    await story.until(lambda: all(sibling.ended for sibling in siblings), every=90)

    scores = sorted(sibling.score for sibling in siblings)
    assert scores == [("validated", 0, 0)] * 9 + [("validated", 1, 0)]
    assert sum(run.conclusion == "failure" for run in story.gpu_runs) == 1
    [first] = [sibling for sibling in siblings if sibling.record.repairs]
    for sibling in set(siblings) - {first}:
        assert f"#{first.record.pr}" in sibling.pull.body


@pytest.mark.slow
async def test_a_crash_holds_siblings_with_its_reason_until_one_of_them_passes(stage):
    story = await stage(files=flock(3))
    story.world.release(VLLM)
    siblings = [Story(story.world, name) for name in story.world.families]
    await story.tick()
    [first] = [sibling for sibling in siblings if sibling.record]
    crash = Fault(traceback("attention.py", "forward", f"RuntimeError: {CRASH.signature}"))
    story.world.cluster.fault = lambda trial: crash if trial.family.name == first.family else None

    await story.until(lambda: first.ended)
    held = [story.last_pass.skipped[s.family] for s in siblings if s is not first]
    assert all("illegal memory access" in str(reason) for reason in held)

    await story.until(lambda: all(sibling.ended for sibling in siblings), every=360)
    assert sorted(s.record.outcome for s in siblings) == ["incompatible", "validated", "validated"]


@pytest.mark.slow
async def test_an_outage_pauses_the_cluster_and_loses_no_bump_once_it_is_over(stage):
    story = await stage(config={"repair": {"canary": False}, "limits": {"open": 4}}, files=flock(5))
    story.world.release(VLLM)
    story.world.cluster.fault = lambda trial: faults.DNS
    siblings = [Story(story.world, name) for name in story.world.families]

    await story.until(lambda: any("paused" in str(t.record.wait) for t in story.last_pass.turns))
    story.world.cluster.fault = lambda trial: None
    await story.until(lambda: all(sibling.ended for sibling in siblings), every=90)

    assert {sibling.record.outcome for sibling in siblings} == {"validated"}
