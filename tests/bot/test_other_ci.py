"""Repositories with a build workflow, with no smoke workflow, or with nothing but checks."""

import pytest

from klaud.sandbox import faults, repositories
from tests.bot.trials import purposes


async def test_green_checks_validate_and_the_report_says_that_nothing_was_measured(stage):
    story = await stage("checks")

    record = await story.until_ended()

    assert (record.outcome, purposes(record)) == ("validated", ["sweep"])
    assert "not measured" in story.pull.body


async def test_a_pull_request_on_which_no_check_ran_is_never_validated(stage):
    story = await stage("checks")
    story.world.pulls.listeners.clear()

    record = await story.until_ended()

    assert (record.outcome, record.ending.cause.key) == ("blocked", "end.no-checks")


async def test_a_flaky_check_is_run_again(stage):
    story = await stage("checks")
    coming = [faults.DNS]
    story.world.cluster.fault = lambda trial: coming.pop() if coming else None

    await story.until_ended()

    assert story.score == ("validated", 0, 1)


async def test_every_workflow_must_pass_and_all_their_hours_count(stage):
    path = ".github/workflows/gpu-tests.yml"
    twin = repositories.sample("checks")[path].replace(b"serve:", b"soak:")
    story = await stage("checks", files={".github/workflows/soak.yml": twin})
    coming = [faults.DNS, faults.DNS]
    story.world.cluster.fault = lambda trial: coming.pop() if coming else None

    record = await story.until_ended()

    jobs = [job for run in story.gpu_runs for job in run.gpu_jobs]
    hours = sum((job.completed_at - job.started_at).total_seconds() for job in jobs) / 3600
    assert (story.score, len(jobs)) == (("validated", 0, 2), 4)
    assert record.node_hours == pytest.approx(hours, abs=0.1)


@pytest.mark.parametrize("alone", [False, True], ids=["beside-actions", "alone"])
@pytest.mark.parametrize(
    ("state", "outcome"), [("success", "validated"), ("error", "inconclusive")]
)
async def test_a_check_from_another_service_is_waited_for(stage, alone, state, outcome):
    story = await stage("checks")
    if alone:
        story.world.pulls.listeners.clear()
    await story.tick()
    statuses = story.world.statuses[story.pull.head] = {"gpu-farm": "pending"}
    for _ in range(3):
        await story.tick(70)
    assert not story.record.ending

    statuses["gpu-farm"] = state
    record = await story.until_ended()

    assert (record.outcome, record.ending.blamed) == (outcome, False)


async def test_the_sweep_follows_the_opening_where_smoke_is_off(stage):
    story = await stage(config={"smoke": {"enabled": False}})

    record = await story.until_ended(every=70)

    assert (record.outcome, purposes(record)) == ("validated", ["sweep"])


async def test_the_built_image_is_on_the_timeline_and_goes_to_the_later_runs(stage):
    story = await stage("build")

    record = await story.until_ended(every=70)

    [visit] = [visit for visit in record.timeline if visit.stage == "build"]
    assert (record.outcome, purposes(record)[0]) == ("validated", "build")
    assert record.built.endswith(f"@{visit.facts['digest']}")
    assert record.built in story.gpu_runs[0].inputs.values()


async def test_a_build_that_fails_twice_uses_no_gpu(stage):
    story = await stage("build")
    record = await story.until(lambda: story.record.pr)
    story.world.catalogue.find(record.target).breaks_builds = True
    story.world.pulls.close(story.pull)
    await story.until_ended()
    story.world.pulls.comment(record.pr, "/klaud retry")
    await story.until(lambda: story.record.pr != record.pr)

    record = await story.until_ended(every=130)

    assert record.outcome in ("incompatible", "inconclusive")
    assert purposes(record)[:2] == ["build", "confirm"]
    assert not story.gpu_runs
