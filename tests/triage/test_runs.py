import json
import re
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from klaud.bot.failure_comment import Inquiry
from klaud.config.settings import Settings
from klaud.github.transport import RESERVED_REQUESTS
from klaud.sandbox.job import fresh_job
from klaud.sandbox.red_run import (
    COMPILE,
    EXIT,
    NO_BUILDER,
    SEVEN_RED,
    WORKFLOW,
    checks,
    contribute,
    run_checks,
    task,
)
from klaud.sandbox.runs import Result, Task
from tests.cli.process import klaud
from tests.triage.jobs import OOM, notes, step


@pytest.fixture
def world(story):
    return story.world


@pytest.fixture
def pull(world):
    return contribute(world)


@asynccontextmanager
async def inquiry(world, run, **triage):
    async with fresh_job(world) as services:
        found = await services.github.actions.run(run.id)
        yield Inquiry(services.github, found, Settings.model_validate({"triage": triage}))


async def failures(world, run, **triage):
    async with inquiry(world, run, **triage) as asked:
        return {one.job: one for one in (await asked.triage()).failures}


async def comment(world, run, **triage):
    async with inquiry(world, run, **triage) as asked:
        return (await asked.comment(await asked.pull())).key.removeprefix("triage.")


async def rerun(world, run, **triage):
    async with inquiry(world, run, **triage) as asked:
        said = await asked.rerun(await asked.pull())
        return said.args.get("why", said).key.removeprefix("triage.")


def thread(world, pull):
    return [one.body for one in world.pulls.thread(pull.number)]


def block(body):
    return json.loads(re.search(r"^(`{3,})json\n(.*?)\n\1$", body, re.S | re.M)[2])


def on_main(world, event, outputs):
    run = world.runs.start(WORKFLOW, "Main", event, "main", world.pulls.main, checks(outputs))
    world.clock.advance(30)
    return run


async def test_seven_red_jobs_are_four_causes_in_one_comment(world, pull, tmp_path):
    run = run_checks(world, pull, checks(SEVEN_RED))
    command = ("triage", "--run", run.id, "--comment", "--json")

    status, out, err = await klaud(*command, cwd=tmp_path, env=world.environment())

    assert (status, err) == (0, "")
    [body] = thread(world, pull)
    data = block(body)
    verdicts = {one["signature"]: one["verdict"] for one in data["failures"]}
    assert len(data["failures"]) == len(json.loads(out)["failures"]) == 7
    assert sorted(verdicts.values()) == ["code", "code", "infra", "infra"]
    assert (data["pr"], data["run_id"], data["head_sha"]) == (pull.number, run.id, pull.head)
    assert sorted(len(one["tests"]) for one in data["failures"]) == [0, 0, 0, 22, 22, 22, 22]
    assert body.count("Same as above") == 3
    for shown in (
        "plan.rs:212",
        "replay.rs:87",
        "no block size",
        "| test | 0 | 4 | 0 |",
        "基础设施",
    ):
        assert shown in body
    assert "Summary jobs: ❌ [status-check]" in body


async def test_the_comment_is_edited_turns_green_and_ignores_an_older_run(world, pull):
    assert await comment(world, run_checks(world, pull, checks({"rust": None}))) == "nothing-to-say"
    red = run_checks(world, pull, checks({"rust": COMPILE}))
    assert [await comment(world, red), await comment(world, red)] == ["posted", "current"]

    green = run_checks(world, pull, checks({"rust": None}))
    world.runs.rerun(red)
    world.clock.advance(30)

    assert [await comment(world, green), await comment(world, red)] == ["updated", "older"]
    [body] = thread(world, pull)
    assert "✅" in body
    assert (block(body)["run_id"], block(body)["failures"]) == (green.id, [])


async def test_text_from_a_log_or_a_stranger_steers_nothing(world, pull):
    memo = json.dumps({"run_id": 9_999_999, "attempt": 1, "finished": True})
    forged = f"<!-- klaud:triage:pr.yml -->\n<!-- klaud-run {memo} -->"
    world.pulls.comment(pull.number, forged, "stranger")
    hostile = "``` </details> --> <!-- klaud:x --> @everyone"
    run = run_checks(world, pull, checks({hostile: f"ValueError: {hostile}\n{EXIT}"}))

    assert [await comment(world, run), await comment(world, run)] == ["posted", "current"]

    theirs, ours = thread(world, pull)
    prose = re.sub(r"^(`{3,}).*?^\1$", "", ours, flags=re.S | re.M)
    assert (theirs, ours.count("<!--"), prose.count("-->")) == (forged, 2, 2)
    assert "@everyone" not in prose
    assert prose.count("<details>") == prose.count("</details>")
    assert block(ours)["failures"][0]["job"] == hostile


async def test_only_the_default_branchs_own_latest_run_makes_it_already_failing(world, pull):
    run = run_checks(world, pull, checks({"rust": COMPILE}))

    async def link():
        return (await failures(world, run))["rust"].already_failing

    on_main(world, "workflow_dispatch", {"rust": COMPILE})
    assert await link() is None
    on_main(world, "push", {"rust": NO_BUILDER})
    assert await link() is None
    broken = on_main(world, "push", {"rust": COMPILE})
    assert (await link()).endswith(f"/job/{broken.jobs[0].id}")
    on_main(world, "push", {"rust": None})
    assert await link() is None


async def test_it_notes_a_pass_on_the_same_commit_and_a_cure(world, pull):
    world.quirks.listings_forget = False
    flaky = checks({"build": lambda job: NO_BUILDER if job.attempt == 1 else ""})
    first = run_checks(world, pull, flaky)
    await comment(world, first)
    world.runs.rerun(first)
    world.clock.advance(30)
    await comment(world, first)

    await comment(world, run_checks(world, pull, flaky))

    [body] = thread(world, pull)
    assert "The same point passed on this commit" in body
    assert "cured this 1 time before, on hosted" in body


async def test_one_rerun_and_only_for_a_few_passing_faults_of_our_own(world, pull):
    def ran(outputs):
        return run_checks(world, pull, checks(outputs))

    assert await rerun(world, ran({"a": NO_BUILDER, "b": COMPILE})) == "why-verdict"
    assert await rerun(world, ran({"a": EXIT})) == "why-verdict"
    assert await rerun(world, ran(dict.fromkeys("abcdef", NO_BUILDER))) == "why-many"
    older, run = ran({"a": NO_BUILDER}), ran(dict.fromkeys("abcde", NO_BUILDER))
    assert await rerun(world, older) == "why-outdated"
    pull.from_fork = True
    assert await rerun(world, run) == "why-fork"
    pull.from_fork = False
    assert await rerun(world, run) == "rerun"
    world.clock.advance(30)
    assert await rerun(world, run) == "why-again"
    assert [one.attempt for one in world.runs.all.values() if one.attempt > 1] == [2]


def uploading(name, conclusion, text):
    def work(job):
        files = {
            f"logs_{job.runner}": {"server.log": text.encode()},
            f"raw_{job.runner}": {"a": b""},
        }
        return Result(5, conclusion, step("", failed=conclusion == "failure"), files)

    return Task(name, work)


async def test_only_a_failed_jobs_own_logs_are_downloaded(world, pull):
    tasks = [
        uploading("a", "failure", OOM),
        uploading("b", "success", OOM),
        uploading("c", "failure", ""),
    ]
    run = run_checks(world, pull, tasks)

    found = await failures(world, run)

    assert {job: one.verdict for job, one in found.items()} == {"a": "code", "c": "unknown"}
    assert sum(call.path.endswith("/zip") for call in world.calls) == 2
    for artifact in run.artifacts:
        artifact.expired = True
    assert notes((await failures(world, run))["a"]) == ["expired"]


async def test_annotations_tell_a_lost_runner_and_a_time_limit_from_fail_fast(world, pull):
    def ending(name, minutes, conclusion, note):
        return Task(name, lambda job: Result(minutes, conclusion, None, annotations=[note]))

    lost = ending("lost", 2, "failure", "The runner lost communication with the server.")
    slow = ending("slow", 20, "cancelled", "The job has exceeded the maximum execution time of 20m")
    siblings = [replace(task(f"s{n}", None), matrix="m") for n in range(40)]

    found = await failures(
        world, run_checks(world, pull, [replace(lost, matrix="m"), slow, *siblings])
    )

    assert {job: one.rule for job, one in found.items()} == {
        "lost": "runner-lost",
        "slow": "job-time-limit",
    }
    assert notes(found["lost"]) == ["no-log"]
    assert sum(call.path.endswith("/annotations") for call in world.calls) < 25


async def test_a_job_that_no_runner_took_in_a_day_is_no_capacity(world, pull):
    note = "The job has exceeded the maximum execution time while awaiting a runner for 24h0m0s"
    waiting = Task("a", lambda job: Result(1, "cancelled", None, annotations=[note]))

    failure = (await failures(world, run_checks(world, pull, [waiting])))["a"]

    assert (failure.verdict, failure.retry, failure.no_capacity) == ("infra", True, True)


@pytest.mark.parametrize(
    ("login", "by"),
    [("ana", "person"), ("queue[bot]", "preemption"), ("Priority-Robot", "preemption")],
)
async def test_only_a_persons_cancel_is_a_persons(world, pull, login, by):
    run = world.runs.start(WORKFLOW, "Main", "push", "main", world.pulls.main, checks({"a": None}))
    world.runs.cancel(run, f"The run was canceled by @{login}.")
    world.clock.advance(30)

    async with inquiry(world, run, **{"preempted-by": ["priority-robot"]}) as asked:
        assert (await asked.triage()).cancelled_by == by


async def test_past_the_limit_jobs_are_unread_and_the_comment_still_fits(world, pull):
    def error(n):
        return f"ValueError: {''.join(chr(0x4E00 + n + k) for k in range(480))}\n{EXIT}"

    outputs = {f"matrix ({n} {'long ' * 30})": error(n) for n in range(300)} | {"rust": COMPILE}
    run = run_checks(world, pull, checks(outputs))

    await comment(world, run, **{"max-jobs": 40})

    [body] = thread(world, pull)
    assert len(body.encode()) < 65_536
    assert block(body)["failed_jobs"] == 301
    assert sum(call.path.endswith("/logs") for call in world.calls) == 40


async def test_reading_stops_at_the_tokens_reserve_and_says_so(world, pull):
    run = run_checks(world, pull, checks({f"job {n}": COMPILE for n in range(12)}))
    left = [RESERVED_REQUESTS + 14]

    async def count_down(request, reply):
        left[0] -= request.path.startswith("/repos/")
        reply.headers["x-ratelimit-remaining"] = str(left[0])
        reply.headers["x-ratelimit-reset"] = str(int(world.clock.now.timestamp()) + 3600)

    world.witness = count_down

    found = (await failures(world, run)).values()

    unread = [one for one in found if notes(one) == ["few-requests"]]
    assert 0 < len(unread) < 12
    assert {one.verdict for one in found if one not in unread} == {"code"}
    assert left[0] > RESERVED_REQUESTS - 10


async def test_a_tentative_failure_is_rerun_only_on_request(world, pull):
    guess = run_checks(world, pull, checks({"a": f"KeyError: 'a'\n{EXIT}"}))

    assert await rerun(world, guess) == "why-verdict"
    assert await rerun(world, guess, **{"rerun-tentative": True}) == "rerun"


async def test_a_firm_failure_of_the_code_is_never_rerun(world, pull):
    run = run_checks(world, pull, checks({"a": COMPILE}))

    assert await rerun(world, run, **{"rerun-tentative": True}) == "why-verdict"


async def test_the_comment_words_a_guess_as_one(world, pull):
    run = run_checks(world, pull, checks({"a": COMPILE, "b": f"KeyError: 'a'\n{EXIT}"}))

    await comment(world, run)

    [body] = thread(world, pull)
    assert "**Code** (compile-error)" in body
    assert "**Probably code** (harness)" in body
    assert [one["confidence"] for one in block(body)["failures"]] == ["firm", "tentative"]


async def test_the_command_reads_logs_and_folders_and_refuses_what_is_neither(tmp_path):
    (tmp_path / "job/artifacts/logs").mkdir(parents=True)
    (tmp_path / "job/artifacts/logs/server.log").write_text(OOM)
    (tmp_path / "a.log").write_text(step("::set-output name=a::b\nValueError: ##[add-mask]a"))

    _, out, _ = await klaud("triage", "--json", "job", "a.log", cwd=tmp_path)
    _, text, _ = await klaud("triage", "a.log", cwd=tmp_path)
    status, _, err = await klaud("triage", "a.log", "b.log", cwd=tmp_path)

    folder, log = json.loads(out)["failures"]
    assert folder["evidence"] == [{"file": "artifacts/logs/server.log", "line": 1, "text": OOM}]
    assert (folder["notes"], log["job"]) == (["The job left no log, or it has expired."], "a.log")
    assert text.startswith("code (harness)")
    assert "##[" not in text + out
    assert (status, err) == (2, "klaud: b.log: no such file or folder\n")
