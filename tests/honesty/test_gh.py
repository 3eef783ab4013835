"""GitHub's own command line, against the sandbox."""

import json
import re
import shlex

import pytest

from klaud.sandbox.red_run import SEVEN_RED, checks, contribute, run_checks
from klaud.sandbox.runs import Result, Task
from tests.cli.process import klaud
from tests.honesty.gh import gh

pytestmark = pytest.mark.slow

TIME_LIMIT = "The job has exceeded the maximum execution time of 20m"


async def test_gh_lists_views_downloads_and_reruns_a_sweep(story):
    await story.until_ended(every=70)
    world, (smoke, sweep) = story.world, story.gpu_runs
    world.clock.advance(1)
    wanted = "--json", "databaseId,conclusion"

    listed = await gh(world, "run", "list", "--workflow", smoke.workflow, *wanted)
    assert json.loads(listed) == [{"databaseId": smoke.id, "conclusion": "success"}]
    assert len((await gh(world, "run", "list")).splitlines()) == len(world.runs.all)

    view = await gh(world, "run", "view", sweep.id)
    assert all(job.task.name in view for job in sweep.jobs)

    await gh(world, "run", "download", sweep.id, "--dir", "got")
    got = world.checkout.parent / "got"
    assert {one.name for one in got.iterdir()} == {one.name for one in sweep.artifacts}
    assert all(json.loads(file.read_text()) for file in got.glob("bmk_*/*.json"))

    await gh(world, "run", "rerun", sweep.id)
    assert (sweep.attempt, {job.attempt for job in sweep.latest}) == (2, {2})


async def test_klaud_hands_off_a_run_that_gh_cancelled(story):
    run = await story.until_running("smoke")

    await gh(story.world, "run", "cancel", run.id)
    record = await story.until_ended()

    assert (run.conclusion, record.outcome) == ("cancelled", "handed-off")
    assert "completed" in await gh(story.world, "run", "cancel", run.id, status=1)


async def test_the_failure_comments_commands_print_its_logs_even_after_gh_reruns_the_jobs(story):
    world = story.world
    pull = contribute(world)
    late = Result(20, "cancelled", "Still waiting\n", annotations=[TIME_LIMIT])
    run = run_checks(world, pull, [Task("slow", lambda job: late), *checks(SEVEN_RED)])
    await klaud(
        "triage", "--run", run.id, "--comment", cwd=world.checkout.parent, env=world.environment()
    )
    [comment] = world.pulls.thread(pull.number)
    commands = set(re.findall(r"gh (run view [^`\n\"]+)", comment.body))

    await gh(world, "run", "rerun", run.id, "--failed")
    world.clock.advance(30)

    assert sum(job.attempt == 2 for job in run.jobs) == 9
    assert len(commands) == 8
    for command in commands:
        job = world.runs.jobs[int(re.search(r"--job (\d+)", command)[1])]
        printed = await gh(world, *shlex.split(command))
        assert all(line in printed for line in job.result.log.splitlines())
