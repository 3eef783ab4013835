"""How another bot lost bumps to its own bookkeeping."""

from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from klaud.sandbox.world import Mishap
from tests.steering.people import DAY, WREN, WREN_IMAGE, Person, dashboard, use_capacity


async def test_closing_a_pull_request_cancels_its_runs_at_once(story):
    run = await story.until_running("smoke")

    await Person(story).closes()
    await story.tick()

    assert run.cancelled
    await story.until_ended()
    assert not story.pull.is_open


async def test_a_leftover_branch_never_blocks_a_family_for_good(stage):
    story = await stage("incompatible")
    first = await story.until_ended()
    assert story.branch_exists

    await Person(story).says_on_dashboard(f"/klaud release {FAMILY}")

    assert first.branch not in story.world.git.branches()
    assert (story.record.pr, story.record.target) == (102, NEW_IMAGE)


async def test_the_end_is_not_reported_while_evals_still_run(story):
    story.world.cluster.run_minutes = lambda trial: 300 if trial.is_eval else 60
    run = await story.until_running("sweep")

    await story.tick(120)
    assert {"eval" in job.task.name for job in run.gpu_jobs if job.result} == {False}
    assert not story.record.ending

    await story.until_ended(every=100)
    assert story.record.ending.at >= max(job.completed_at for job in run.jobs)


async def test_one_stuck_cleanup_stalls_no_other_bump(stage):
    story = await stage(config={"limits": {"open": 1}})
    story.tolerate_errors = True
    run = await story.until_running("smoke")
    await story.tick(5)
    story.world.mishap = lambda call: Mishap(500) if f"/runs/{run.id}" in call.path else None
    await Person(story).closes()
    story.world.release(WREN_IMAGE)

    story.family = WREN
    await story.until_ended(every=70)

    assert story.score == ("validated", 0, 0)
    assert "GitHub answered 500" in dashboard(story)


async def test_a_bump_that_a_maintainer_closed_does_not_come_back(story):
    await story.tick()
    await Person(story).closes()
    await story.until_ended()

    await story.tick(400 * DAY)
    assert len(story.world.pulls.all) == 1
    assert "| `/klaud release` |" in dashboard(story)

    story.world.release("lmsysorg/sglang:v0.5.20-cu130")
    await story.tick()
    assert story.record.target.endswith("v0.5.20-cu130")


async def test_a_changed_capacity_reply_says_why_nothing_was_picked(story, monkeypatch):
    use_capacity(story, "scheduler", monkeypatch)
    story.world.capacity["cluster:gb200-sim"] = {"nodes": 3}

    result = await story.tick()

    assert not story.record
    assert "no usable data.snapshot.packingMetrics.allocatedNodes" in str(result.skipped[FAMILY])
    assert "The capacity source cannot be read" in dashboard(story)


async def test_a_passing_smoke_outlasts_a_dip_in_capacity(stage, monkeypatch):
    story = await stage(speed=1.115)
    use_capacity(story, "clusters", monkeypatch)
    await story.until_running("smoke")

    story.world.capacity["cluster:gb200-sim"] = 70
    await story.tick(70)
    await story.tick(40 * 60)
    assert (len(story.gpu_runs), story.pull.is_open, story.pull.draft) == (1, True, True)

    story.world.capacity.clear()
    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)
    assert len(story.gpu_runs) == 2


async def test_a_point_that_hangs_is_reported_then_cancelled_and_retried(stage):
    story = await stage(config={"waits": {"stall-limit": "8h"}})
    story.world.cluster.run_minutes = lambda trial: (
        9 * DAY if (trial.phase, trial.point.concurrency, trial.attempt) == ("smoke", 48, 1) else 60
    )
    run = await story.until_running("smoke")

    await story.tick(6 * 60)
    await story.tick(60)
    [report] = [text for text in story.comments if "seems stalled" in text]
    assert ("c48" in report, run.cancelled) == (True, False)

    await story.tick(60)
    assert run.cancelled
    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)
    assert sum(job.attempt == 2 and job.task.nodes > 0 for job in run.jobs) == 1
