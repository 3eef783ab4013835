"""How each outcome leaves the pull request and the branch, and when the bump comes back."""

import pytest

from klaud.sandbox.scenarios import NEW_IMAGE, grow_changelog

DAY = 24 * 60
MASTER = "configs/nvidia-master.yaml"


async def test_validated_is_ready_and_stays_mergeable_without_another_sweep(story):
    validated = await story.until_ended()
    assert story.pull.is_open
    assert not story.pull.draft

    grow_changelog(story.world)
    await story.until(lambda: not story.world.pulls.conflicts(story.pull))

    assert b"[skip-sweep]" in story.world.git.get(story.pull.head).message
    assert story.record.attempt.head == validated.head != story.pull.head
    assert len(story.gpu_runs) == 2
    changelog = story.world.read("perf-changelog.yaml", story.record.branch)
    assert changelog.startswith(story.world.read("perf-changelog.yaml") + "\n- config-keys:")


async def test_merged_cancels_unfinished_runs_and_deletes_the_branch(story):
    run = await story.until_running("sweep")

    story.world.pulls.merge(story.pull)
    await story.until_ended()

    assert (story.record.outcome, run.conclusion) == ("merged", "cancelled")
    assert not story.branch_exists


async def test_regressed_stays_a_draft_until_a_maintainer_closes_it(stage):
    story = await stage(speed=0.8)

    await story.until_ended()
    await story.tick(10 * DAY)
    assert story.record.outcome == "regressed"
    assert story.pull.is_open
    assert story.pull.draft
    assert story.branch_exists

    story.world.pulls.close(story.pull)
    await story.tick()
    assert story.record.outcome == "closed-by-maintainer"


@pytest.mark.parametrize("how", ["label", "push"])
async def test_handed_off_touches_nothing_and_never_comes_back(story, how):
    run = await story.until_running("smoke")
    before = story.pull.body, story.comments

    if how == "label":
        story.world.pulls.label(story.pull, "klaud-handoff")
    else:
        story.world.pulls.push(story.record.branch, {"notes.txt": b"mine now"})
    await story.tick()
    await story.tick(DAY)

    assert (story.record.outcome, run.conclusion) == ("handed-off", "success")
    assert (story.pull.body, story.comments) == before

    story.world.pulls.close(story.pull)
    await story.tick()
    await story.tick(400 * DAY)
    assert story.branch_exists
    assert len(story.world.pulls.all) == 1


async def test_incompatible_keeps_its_branch_and_comes_back_after_30_days(stage):
    story = await stage("incompatible")

    first = await story.until_ended()
    assert story.score == ("incompatible", 0, 0)
    assert not story.pull.is_open
    assert "illegal memory access" in story.comments[-1]

    await story.tick(29 * DAY)
    assert story.branch_exists
    assert len(story.world.pulls.all) == 1

    await story.tick(2 * DAY)
    assert first.branch not in story.world.git.branches()
    assert len(story.world.pulls.all) == 2


async def test_repairs_exhausted_stops_at_the_budget(stage):
    story = await stage(config={"budgets": {"repairs": 2}}, most_memory=0.5)

    await story.until_ended()

    assert story.score == ("repairs-exhausted", 2, 0)
    assert len(story.gpu_runs) == 3
    assert not story.pull.is_open
    assert story.branch_exists


async def test_a_green_run_without_results_is_run_again_and_blames_no_image(story):
    story.world.cluster.reported = lambda trial, row: None

    await story.until_ended()

    assert story.score == ("infra-failed", 0, 2)
    [run] = story.gpu_runs
    assert [job.attempt for job in run.gpu_jobs].count(2) == 1, "one job shows whether any uploads"


async def test_infra_failed_deletes_its_branch_and_comes_back_after_a_day_then_two(stage):
    story = await stage("outage")

    await story.until_ended()
    assert story.score == ("infra-failed", 0, 2)
    assert not story.pull.is_open
    assert not story.branch_exists

    await story.tick(DAY - 60)
    assert len(story.world.pulls.all) == 1
    await story.tick(120)
    second = await story.until_ended()

    [hold] = story.ledger.holds
    assert (second.pr, (hold.until - second.ending.at).days) == (102, 2)


async def test_no_capacity_ends_after_48_hours_in_the_queue(story):
    story.world.cluster.queue_minutes = lambda trial: 100 * DAY

    record = await story.until_ended(every=6 * 60)

    assert record.outcome == "no-capacity"
    assert (record.ending.at - record.attempt.launched_at).days == 2
    assert not story.world.runs.going()
    assert not story.branch_exists


async def test_a_tag_that_is_overwritten_gets_no_more_gpus(story):
    await story.until_running("smoke")

    story.world.release(NEW_IMAGE, labels={"rebuilt": "yes"})
    await story.until_ended()

    assert story.record.outcome == "blocked"
    assert len(story.gpu_runs) == 1


async def test_closed_by_maintainer_cancels_at_once_and_never_comes_back(story):
    run = await story.until_running("sweep")

    story.world.pulls.close(story.pull)
    await story.tick()
    assert run.cancelled
    assert story.branch_exists, "it sees every job end first"

    await story.until_ended()
    await story.tick(400 * DAY)
    assert story.record.outcome == "closed-by-maintainer"
    assert "full-sweep-fail-fast" in story.pull.labels
    assert not story.branch_exists
    assert len(story.world.pulls.all) == 1


async def test_superseded_cleans_up_in_order(story):
    await story.until_running("sweep")
    before = len(story.writes)

    bumped = story.world.read(MASTER).replace("v0.5.17-cu130", "v0.5.19-cu130")
    story.world.pulls.push("main", {MASTER: bumped.encode()})
    await story.until_ended()

    assert story.record.outcome == "superseded"
    assert (story.pull.is_open, story.branch_exists) == (False, False)
    calls = iter(f"{call.method} {call.path}" for call in story.writes[before:])
    order = [
        "/101/comments",
        "/cancel",
        "/labels/full-sweep",
        "/pulls/101",
        "/graphql",  # deletes the branch
        "/comments/",
    ]
    assert all(any(part in call for call in calls) for part in order)


async def test_a_failure_that_the_default_branch_has_too_does_not_blame_the_image(stage):
    story = await stage(crashes=True)
    world, main = story.world, story.world.pulls.main
    family = world.families[story.family]
    world.catalogue.find(family.image).crashes = True
    tasks = world.workflows.tasks("sweep", main, family, family.points, False, False)
    world.runs.start(world.settings.sweep.workflow, "Sweep", "push", "main", main, tasks)
    world.clock.advance(60)

    record = await story.until_ended()

    assert story.score == ("inconclusive", 0, 0)
    assert "old image fails in the same way" in str(record.ending.cause)
