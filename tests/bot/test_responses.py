"""What klaud does when something happens to a run."""

from dataclasses import replace

from klaud.bot.stages import benchmark
from klaud.sandbox import faults
from klaud.sandbox.scenarios import NEW_IMAGE, grow_changelog
from klaud.sandbox.world import Mishap


async def test_a_good_bump_survives_a_conflict_twin_runs_and_a_flake(stage):
    story = await stage("flake")

    record = await story.until_ended()

    assert story.score == ("validated", 0, 1)
    smoke, twin, sweep = story.gpu_runs
    assert (smoke.attempt, twin.conclusion, sweep.attempt) == (1, "cancelled", 2)
    again = [job for job in sweep.gpu_jobs if job.attempt == 2]
    ended = {job.task: job.result.conclusion for job in sweep.gpu_jobs if job.attempt == 1}
    assert sorted(ended[job.task] for job in again) == ["cancelled", "cancelled", "failure"]
    [failure] = record.attempt.reruns[0].failures
    assert any(line.file.endswith("benchmark.out") for line in failure.evidence)
    assert len(story.world.git.get(record.head).parents) == 2


async def test_infra_is_rerun_on_the_same_head_after_the_run_ends_and_a_pause(story):
    story.world.cluster.fault = lambda trial: (
        faults.DNS
        if trial.is_eval and trial.point.concurrency == 48 and trial.attempt == 1
        else None
    )
    run = await story.until_running("sweep")

    record = await story.until(lambda: story.record.attempt.triage.failures, every=5)
    assert not run.conclusion, "the evidence is saved while the other jobs go on"
    await story.until(lambda: run.conclusion, every=5)
    assert run.attempt == 1, "it backs off first"

    await story.until_ended()
    assert story.score == ("validated", 0, 1)
    assert story.record.commits == record.commits


async def test_infra_that_only_operators_can_fix_ends_blocked_and_names_it(story):
    story.world.cluster.fault = lambda trial: faults.MISSING_WEIGHTS

    await story.until_ended()

    assert story.score == ("blocked", 0, 0)
    assert "/models/weights" in story.comments[-1]


async def test_an_unexplained_failure_is_run_again_at_no_cost_in_retries(story):
    story.world.cluster.fault = lambda trial: (
        faults.UNEXPLAINED if trial.phase == "smoke" and trial.attempt == 1 else None
    )

    record = await story.until_ended()

    assert story.score == ("validated", 0, 0)
    assert [trial.purpose for trial in record.trials] == ["smoke", "confirm", "sweep"]


async def test_the_same_unexplained_failure_twice_is_deterministic_but_blames_no_image(story):
    story.world.cluster.fault = lambda trial: faults.UNEXPLAINED

    await story.until_ended()

    assert story.score == ("inconclusive", 0, 0)
    assert not story.pull.is_open
    assert story.branch_exists


async def test_a_code_failure_gets_one_repair_and_another_smoke(story):
    story.world.release(NEW_IMAGE, most_memory=0.87)

    record = await story.until_ended()

    assert story.score == ("validated", 1, 0)
    assert [attempt.phase for attempt in record.attempts] == ["smoke", "smoke", "sweep"]
    recipe = story.world.read(record.family.recipes[0], record.branch)
    assert "mem-fraction-static: 0.85  # the rest is for CUDA graphs" in recipe


async def test_any_code_failure_in_a_run_rules_out_a_retry(stage):
    story = await stage(crashes=True)
    late = replace(faults.DNS, minutes=20)
    story.world.cluster.fault = lambda trial: late if trial.point.concurrency == 45 else None

    await story.until_ended(every=30)

    assert story.score == ("incompatible", 0, 0)


async def test_a_job_that_hit_its_time_limit_goes_to_triage(story):
    story.world.cluster.fault = lambda trial: (
        faults.TIME_LIMIT if trial.phase == "smoke" and trial.attempt == 1 else None
    )

    record = await story.until_ended(every=60)

    assert story.score == ("validated", 0, 0)
    assert [rerun.kind for rerun in record.attempts[0].reruns] == ["confirm-later"]


async def test_a_run_that_a_person_cancelled_is_handed_off(story):
    run = await story.until_running("smoke")

    story.world.runs.cancel(run, "The run was canceled by @maintainer.")
    await story.until_ended()

    assert story.score == ("handed-off", 0, 0)
    assert run.attempt == 1


async def test_a_preempted_run_is_rerun_later_and_costs_no_retry(story):
    run = await story.until_running("smoke")

    story.world.runs.cancel(run, "Canceling since a higher priority waiting request exists")
    await story.tick(10)
    assert run.attempt == 1

    record = await story.until_ended()
    assert story.score == ("validated", 0, 0)
    assert record.attempts[0].preemptions == 1


async def test_endless_preemption_ends_no_capacity(stage):
    story = await stage(config={"budgets": {"preemptions": 2}})
    run = await story.until_running("smoke")

    def preempt():
        if not run.conclusion:
            story.world.runs.cancel(run, "Canceling since a higher priority waiting request exists")
        return story.ended

    await story.until(preempt)

    assert story.score == ("no-capacity", 0, 0)
    assert run.attempt == 3


async def test_without_capacity_it_waits_and_keeps_the_smoke_that_passed(story):
    story.world.cluster.queue_minutes = lambda trial: 20 * 60 if trial.phase == "sweep" else 1

    await story.until_ended(every=240)

    assert story.score == ("validated", 0, 0)
    assert len(story.gpu_runs) == 2


async def test_a_conflict_is_never_resolved_under_a_running_sweep(story):
    run = await story.until_running("sweep")

    grow_changelog(story.world)
    await story.until_ended(every=10)

    assert (run.conclusion, story.record.attempt.head) == ("success", run.head)
    assert len(story.gpu_runs) == 2


async def test_its_own_error_is_recorded_and_stops_neither_this_bump_nor_others(story, monkeypatch):
    story.world.release("vllm/vllm-openai:v0.28.0")
    story.tolerate_errors = True
    real = benchmark.collect_each

    async def broken(github, run, *rest):
        if story.family in run.title:
            raise ZeroDivisionError("a bug")
        return await real(github, run, *rest)

    monkeypatch.setattr(benchmark, "collect_each", broken)
    await story.until(lambda: any(turn.record.outcome for turn in story.last_pass.turns))
    assert story.pull.is_open
    assert "ZeroDivisionError" in story.pull.body

    monkeypatch.undo()
    await story.until_ended()
    assert story.score == ("validated", 0, 0)
    assert "ZeroDivisionError" not in story.pull.body


async def test_a_service_that_is_down_is_waited_for(story):
    story.world.down.add("dashboard")
    await story.tick()
    assert (story.record.stage, story.record.pr) == ("baseline-frozen", None)

    story.world.down = {"registry"}
    await story.tick(60)
    story.world.down = set()

    await story.until_ended()
    assert story.score == ("validated", 0, 0)


async def test_github_being_down_for_days_closes_nothing(story):
    await story.until_running("smoke")
    story.tolerate_errors = True

    story.world.mishap = lambda call: Mishap(503) if "/actions/" in call.path else None
    for _ in range(4):
        await story.tick(24 * 60)
    story.world.mishap = lambda call: None

    await story.until_ended()
    assert story.score == ("validated", 0, 0)


async def test_failures_whose_server_logs_expired_unread_are_not_taken_for_one_cause(stage):
    story = await stage(crashes=True)

    while not story.ended:
        story.world.clock.advance(45)
        for artifact in story.world.runs.artifacts.values():
            artifact.expired = True
        await story.tick()

    assert story.score == ("infra-failed", 0, 0)
    assert not story.record.ending.blamed
