"""Suspects are measured again, controls run the old image, and probes find the first bad one."""

from dataclasses import replace
from datetime import timedelta

import pytest

from klaud.sandbox.engine import Fault
from klaud.sandbox.faults import DOWNLOAD_TIMEOUT
from klaud.sandbox.scenarios import NEW_IMAGE
from tests.bot.trials import CONTROLS, is_new, purposes

BISECT = {"experiments": {"control": True, "bisect": True}}
GOOD_RELEASE = "lmsysorg/sglang:v0.5.18-cu130"


def scratch_branches(story):
    return [branch for branch in story.world.git.branches() if "-probe-" in branch]


def command(story, verb):
    story.world.pulls.comment(story.record.pr, f"/klaud {verb}")


async def test_only_the_suspect_point_is_measured_again(stage):
    story = await stage("noisy")

    record = await story.until_ended(every=70)

    assert story.score == ("validated", 0, 0)
    assert purposes(record) == ["smoke", "sweep", "confirm"]
    assert len(story.gpu_runs[-1].gpu_jobs) == 1


async def test_a_control_tells_a_slower_cluster_from_a_slower_image(stage):
    story = await stage("drift")

    record = await story.until_ended(every=70)

    assert (record.outcome, set(purposes(record)[2:])) == ("validated", {"control"})
    assert {run.image for run in record.experiments} == {record.family.image}
    assert [len(run.points) for run in record.experiments] == [1, 2]


@pytest.mark.parametrize(
    ("scenario", "outage"),
    [("drift", DOWNLOAD_TIMEOUT), ("noisy", Fault("RuntimeError: the rack's broker is away"))],
)
async def test_an_outage_that_spoils_an_experiment_is_outlasted(stage, scenario, outage):
    story = await stage(scenario)
    await story.until(lambda: story.records and story.record.experiments, every=70)
    until = story.world.clock.now + timedelta(hours=8)
    story.world.cluster.fault = lambda _: outage if story.world.clock.now < until else None

    record = await story.until_ended(every=45)

    assert record.outcome == "validated"
    assert [run.state for run in record.experiments][:2] == ["failed", "passed"]


async def test_a_maintainer_can_ask_for_the_control_that_the_preset_forbids(story):
    story.world.cluster.speed = lambda trial: 0.85
    record = await story.until_ended(every=70)
    assert (record.outcome, purposes(record)) == ("regressed", ["smoke", "sweep"])
    assert "/klaud control" in str(record.ending.evidence[-1])

    command(story, "control")
    await story.until(lambda: story.record.outcome == "validated", every=70)

    assert not story.pull.draft


async def test_a_control_waits_for_a_pause_to_end(stage):
    story = await stage("drift")
    await story.until_running("sweep")
    [dashboard] = story.world.pulls.issues

    story.world.pulls.comment(dashboard, "/klaud pause")
    for _ in range(4):
        await story.tick(70)

    assert (story.record.wait.reason.key, len(story.gpu_runs)) == ("wait.paused", 2)


async def test_a_control_that_gets_no_runner_is_cancelled_and_the_bump_still_ends(stage):
    story = await stage(config=CONTROLS | {"waits": {"capacity": "5h"}}, speed=0.8)
    story.world.cluster.queue_minutes = lambda trial: 1 if is_new(trial) else 10_000

    record = await story.until_ended(every=70)

    assert (record.outcome, record.experiments[-1].state) == ("regressed", "stopped")
    assert "given up" in str(record.ending.evidence[-1])
    assert not story.world.runs.going()


async def test_a_bisection_names_two_adjacent_images_and_leaves_no_branch(stage):
    story = await stage("regression")

    record = await story.until_ended(every=70)

    good, bad = (story.world.catalogue.find(i) for i in (record.culprit.good, record.culprit.bad))
    assert (record.outcome, good.speed, bad.speed) == ("regressed", 1, 0.8)
    assert (bad.created - good.created).days == 1
    assert record.culprit.commits
    assert purposes(record).count("probe") <= 8
    assert not scratch_branches(story)


async def test_a_probe_that_cannot_run_is_skipped(stage):
    story = await stage("regression")
    builds = story.world.catalogue.builds["lmsysorg/sglang"]
    tag = next(tag for tag, build in builds.items() if build.speed < 1)
    builds[tag] = replace(builds[tag], crashes=True)

    record = await story.until_ended(every=70)

    assert [image.rpartition(":")[2] for image in record.culprit.untested] == [tag]


@pytest.mark.parametrize("fault", [{"crashes": True}, {"speed": 0.8}], ids=["crash", "regression"])
async def test_after_a_bisection_the_newest_good_release_is_offered(stage, fault):
    story = await stage(config=BISECT | {"budgets": {"repairs": 0}}, **fault)
    story.world.release(GOOD_RELEASE)

    await story.until(lambda: len(story.records) == 2, every=70)

    first = next(record for record in story.records if record.target == NEW_IMAGE)
    assert (first.culprit.good, first.culprit.bad) == (GOOD_RELEASE, NEW_IMAGE)
    assert story.record.target == GOOD_RELEASE
    assert [hold.target for hold in story.ledger.holds if hold.blamed] == [NEW_IMAGE]


async def test_a_bisection_on_request_stops_at_the_budget_and_says_what_is_unknown(stage):
    experiments = {"control": False, "bisect": False, "node-hours": 10}
    story = await stage("regression", config={"experiments": experiments})
    await story.until_ended(every=70)

    command(story, "bisect")
    await story.tick(5)
    record = await story.until_ended(every=70)

    assert (record.outcome, record.culprit) == ("regressed", None)
    assert 0 < purposes(record).count("probe") < 5
    assert any("still unknown" in comment for comment in story.comments)

    command(story, "accept")
    await story.until(lambda: story.record.outcome == "validated")


async def test_closing_the_pull_request_cancels_the_probe_and_deletes_its_branch(stage):
    story = await stage("regression")
    await story.until(lambda: scratch_branches(story), every=70)

    story.world.pulls.close(story.pull)
    await story.until_ended()

    assert story.record.outcome == "closed-by-maintainer"
    assert not story.world.runs.going()
    assert not scratch_branches(story)


async def test_a_second_verdict_of_the_same_kind_is_a_new_comment(stage):
    story = await stage(speed=0.8)
    await story.until_ended(every=70)

    command(story, "control")
    await story.tick(5)
    await story.until_ended(every=70)
    await story.tick(70)

    assert sum(":closing-regressed" in comment for comment in story.comments) == 2
    assert "/klaud control" not in " ".join(map(str, story.record.ending.evidence))


async def test_accepting_the_regression_ends_its_bisection(stage):
    story = await stage("regression")
    await story.until(lambda: scratch_branches(story), every=70)

    command(story, "accept")
    record = await story.until_ended(every=6)

    assert (record.outcome, record.experiments[-1].state) == ("validated", "stopped")
    assert story.gpu_runs[-1].conclusion == "cancelled"
    assert not scratch_branches(story)
