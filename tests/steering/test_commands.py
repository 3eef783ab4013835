"""Each command, given through PyGithub."""

import asyncio

import pytest

from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE, grow_changelog
from klaud.sandbox.world import Mishap
from tests.steering.people import (
    DAY,
    MASTER,
    WREN,
    WREN_IMAGE,
    Person,
    dashboard,
    replies,
    statuses,
)


async def test_stop_cancels_and_resume_reruns_only_what_is_missing(story):
    maintainer = Person(story)
    run = await story.until_running("sweep")
    story.world.clock.advance(15)

    assert "Stopping" in await maintainer.says("/klaud stop")
    await story.tick(10)
    await story.tick(9 * DAY)
    assert (run.conclusion, run.attempt, story.record.outcome) == ("cancelled", 1, None)
    assert statuses(story.pull) == ["klaud:stopped"]

    assert "continues from" in await maintainer.says("/klaud resume")
    await story.until_ended(every=60)
    assert story.score == ("validated", 0, 0)
    assert sum(job.attempt == 2 and job.task.nodes > 0 for job in run.jobs) == 3, "evals are kept"


async def test_retry_skips_the_pause_and_the_budget_once(stage):
    story = await stage("outage", config={"waits": {"retry": "9h"}})
    run = await story.until_running("smoke")
    await story.tick(20)
    assert run.attempt == 1

    await Person(story).says("/klaud retry")
    assert run.attempt == 2

    await story.tick(20)
    await story.tick(20)
    assert run.attempt == 2


async def test_retry_on_a_closed_pull_request_offers_the_bump_again(story):
    maintainer = Person(story)
    await story.tick()
    await maintainer.closes()

    assert "next in line" in await maintainer.says("/klaud retry")
    await story.until(lambda: len(story.world.pulls.all) == 2)

    assert story.record.target == NEW_IMAGE
    assert not story.world.pulls.all[101].is_open


async def test_accept_validates_a_regression_without_another_sweep(stage):
    story = await stage(speed=0.8)
    maintainer = Person(story)
    await story.tick()
    assert "no regression" in await maintainer.says("/klaud accept")
    await story.until_ended(every=70)

    await maintainer.says("/klaud accept")

    assert (story.record.outcome, story.pull.draft) == ("validated", False)
    assert "maintainer accepted the regression" in story.pull.body
    assert statuses(story.pull) == ["klaud:validated"]
    assert len(story.gpu_runs) == 2


async def test_a_regression_can_be_rebased_and_swept_again(stage):
    story = await stage(speed=0.8)
    maintainer = Person(story)
    await story.until_ended(every=70)
    assert "up to date" in await maintainer.says("/klaud rebase")
    grow_changelog(story.world)

    await maintainer.says("/klaud rebase")
    assert not story.world.pulls.conflicts(story.pull)
    assert len(story.gpu_runs) == 2

    story.world.catalogue.find(NEW_IMAGE).speed = 1
    await maintainer.says("/klaud retry")
    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)
    assert len(story.gpu_runs) == 3


@pytest.mark.slow
async def test_rebase_waits_for_a_running_sweep(story):
    run = await story.until_running("sweep")
    story.world.pulls.push("main", {"notes.txt": b"news"})

    await Person(story).says("/klaud rebase")
    assert story.pull.head == run.head
    await story.until_ended(every=70)

    assert (run.conclusion, story.record.attempt.head) == ("success", run.head)
    assert story.world.read("notes.txt", story.record.branch) == "news"


async def test_ignore_closes_and_drops_the_family_until_it_is_released(story):
    maintainer = Person(story)
    run = await story.until_running("smoke")

    await maintainer.says("/klaud ignore")
    await story.until_ended()
    story.world.release("lmsysorg/sglang:v0.5.20-cu130")
    await story.tick(90 * DAY)
    assert (run.conclusion, story.pull.is_open) == ("cancelled", False)
    assert len(story.world.pulls.all) == 1
    assert "maintainer told klaud to ignore it" in dashboard(story)

    await maintainer.says_on_dashboard(f"/klaud release {FAMILY}")
    assert story.record.target.endswith("v0.5.20-cu130")


async def test_bump_takes_an_image_a_tag_or_klauds_own_choice(stage):
    story = await stage(config={"limits": {"open": 1}})
    maintainer = Person(story)
    await story.tick()
    ask = maintainer.says_on_dashboard

    assert "#101" in await ask(f"/klaud bump {FAMILY}")
    assert "no newer image" in await ask(f"/klaud bump {WREN}")
    assert f"Did you mean {WREN}" in await ask("/klaud bump wren-fp8-b200")
    assert "not an image" in await ask(f"/klaud bump {WREN} $(reboot)")
    assert "already" in await ask(f"/klaud bump {WREN} v0.27.1")
    assert "registry has no" in await ask(f"/klaud bump {WREN} v0.82.0")
    assert not story.ledger.holds
    story.world.release(WREN_IMAGE)
    story.world.release("vllm/vllm-openai:special")
    assert "v0.28.0" in await ask(f"/klaud bump {WREN}")
    assert "vllm-openai:special" in await ask(f"/klaud bump {WREN} special")
    assert len(story.world.pulls.all) == 1, "a request keeps to the limits"

    await maintainer.closes()
    story.family = WREN
    await story.tick(1)
    assert story.record.target == "vllm/vllm-openai:special"


async def test_pause_starts_nothing_and_loses_nothing(story):
    maintainer = Person(story)
    run = await story.until_running("smoke")

    await maintainer.says_on_dashboard("/klaud pause")
    story.world.release(WREN_IMAGE)
    await story.tick(DAY)
    await story.tick(30 * DAY)
    assert (story.gpu_runs, run.conclusion, story.record.outcome) == ([run], "success", None)
    assert "maintainer has paused klaud" in dashboard(story)

    await maintainer.says_on_dashboard("/klaud resume")
    assert len(story.gpu_runs) == 3


async def test_help_comes_when_asked_or_mistyped_and_not_when_quoted(story):
    maintainer = Person(story)
    run = await story.until_running("smoke")

    assert "/klaud accept" in await maintainer.says("/klaud frobnicate")
    assert "在看板中" in await maintainer.says("/klaud help")
    mistyped = await maintainer.says("/klaud stpo\n/klaud stop @everyone\n/klaud pause")
    assert await maintainer.says("> /klaud stop\n\nShould we?") == ""
    assert "works only on a pull request" in await maintainer.says_on_dashboard("/klaud stop")

    for part in ("Did you mean `/klaud stop`", "takes no arguments", "only on the dashboard, #"):
        assert part in mistyped
    assert not run.cancelled
    assert not story.ledger.desk.paused_by


async def test_a_reader_is_refused_once_and_changes_nothing(story):
    reader = Person(story, "sandbox-reader")
    await story.tick()
    before = story.record

    for verb in ("stop", "retry", "rebase", "resume", "accept", "ignore", "allow-push", "help"):
        await reader.comments(f"/klaud {verb}")
    for command in ("pause", f"bump {WREN} v0.28.0", f"release {FAMILY}", f"ignore {WREN}"):
        await reader.comments(f"/klaud {command}", story.ledger.desk.dashboard)
    await story.tick(1)

    desk = story.ledger.desk
    assert story.record.steering == before.steering
    assert not any([desk.orders, desk.requests, desk.ignored, desk.paused_by, desk.pushable])
    assert sum("need write access" in c.body for c in story.world.pulls.comments.values()) == 1

    await story.tick(90)
    assert "need write access" in await reader.says("/klaud stop"), "a later one is no burst"


@pytest.mark.slow
async def test_commands_outlast_a_week_without_a_pass_and_a_busy_repository(story):
    maintainer, pulls = Person(story), story.world.pulls
    await story.tick()
    given = [await maintainer.comments(text) for text in ("/klaud stop", "/klaud resume")]
    for _ in range(250):
        pulls.comment(101, "Chatter")

    await story.tick(7 * DAY)
    pulls.comments[given[0]].updated_at = story.world.clock.now
    await story.tick(20)

    assert [len(replies(story, comment)) for comment in given] == [1, 1]
    assert story.record.steering.halt is None
    assert len(story.record.steering.obeyed) == 2


async def test_a_maintainers_own_token_may_be_klauds(story):
    await story.tick()

    reply = await Person(story, "sandbox-bot").says("/klaud help")
    await story.tick(1)

    assert reply.count("<!-- klaud:reply") == 1


async def test_racing_passes_open_one_dashboard_and_obey_once(stage):
    story = await stage("outage", config={"waits": {"retry": "9h"}})
    await asyncio.gather(story.tick(), story.tick(), story.tick())
    await story.tick(20)

    comment = await Person(story).comments("/klaud retry")
    for _ in range(2):
        await asyncio.gather(story.tick(20), story.tick(), story.tick())

    assert len(story.world.pulls.issues) == 1
    assert (len(replies(story, comment)), story.gpu_runs[0].attempt) == (1, 2)


def break_at(world, number, applied, *, dies):
    """The write of this number answers 502. If the pass dies, so does every later request."""
    count = 0

    def mishap(call):
        nonlocal count
        if count > number:
            return Mishap(401) if dies else None
        count += call.is_write
        return Mishap(502, applied) if count > number else None

    world.mishap = mishap
    return lambda: count > number


@pytest.mark.slow
@pytest.mark.parametrize(("applied", "dies"), [(False, True), (True, True), (True, False)])
async def test_a_command_is_obeyed_and_answered_once_wherever_the_pass_breaks(stage, applied, dies):
    for number in range(40):
        story = await stage("outage", config={"waits": {"retry": "9h"}})
        story.tolerate_errors = True
        await story.tick()
        await story.tick(20)
        comment = await Person(story).comments("/klaud retry")

        broke = break_at(story.world, number, applied, dies=dies)
        await story.tick(1)
        story.world.mishap = lambda call: None
        for minutes in (1, 15, 15):
            await story.tick(minutes)

        assert (len(replies(story, comment)), story.gpu_runs[0].attempt) == (1, 2), number
        if not broke():
            break
    assert 4 < number < 39


@pytest.mark.slow
@pytest.mark.parametrize(("applied", "dies"), [(False, True), (True, True), (True, False)])
async def test_one_dashboard_is_opened_wherever_the_pass_breaks(stage, applied, dies):
    for number in range(20):
        story = await stage(config={"families": {"*": {"ignore": True}}})
        story.tolerate_errors = True

        broke = break_at(story.world, number, applied, dies=dies)
        await story.tick()
        story.world.mishap = lambda call: None
        for minutes in (1, 15):
            await story.tick(minutes)

        assert list(story.world.pulls.issues) == [story.ledger.desk.dashboard], number
        if not broke():
            break
    assert 3 < number < 19


async def test_a_dry_run_names_the_reply_and_writes_nothing(story):
    await story.until_running("smoke")
    await Person(story).comments("/klaud stop")
    before = len(story.writes)

    result = await story.tick(dry_run=True)

    assert "Reply on #101: Stopping" in result.notes[0]
    assert str(result.turns[0].steps[-1]).startswith("Cancel a run")
    assert len(story.writes) == before


@pytest.mark.slow
async def test_resume_takes_back_a_run_that_a_person_cancelled(story):
    run = await story.until_running("smoke")
    story.world.runs.cancel(run, "The run was canceled by @maintainer.")
    await story.until_ended()

    await Person(story).says("/klaud resume")

    assert (story.record.outcome, run.attempt) == (None, 2)


async def test_bump_with_an_image_starts_no_run_on_a_shared_recipes_old_image(stage):
    story = await stage(config={"families": {"twin": {"ignore": True}}})
    master = story.world.read(MASTER)
    twin = master[master.index(f"{FAMILY}:") : master.index(f"{WREN}:")].replace(FAMILY, "twin")
    twin = twin.replace("-cu130\n", "-cu130  # klaud: ignore\n")
    story.world.pulls.push("main", {MASTER: (master + twin).encode()})
    await story.tick()

    reply = await Person(story).says_on_dashboard(f"/klaud bump {FAMILY} {NEW_IMAGE}")

    assert "that family is not moving" in reply
    assert not story.world.pulls.all


async def test_a_stop_taken_back_at_once_excuses_no_later_cancellation(story):
    run = await story.until_running("smoke")
    await Person(story).says("/klaud stop\n/klaud resume")

    story.world.runs.cancel(run, "The run was canceled by @maintainer.")
    await story.tick(10)

    assert (story.record.outcome, run.attempt) == ("handed-off", 1)


async def test_a_merged_pull_request_is_offered_no_retry(story):
    await story.tick()
    story.world.pulls.merge(story.pull)

    assert "is merged" in await Person(story).says("/klaud stop")


@pytest.mark.slow
async def test_rebase_and_retry_in_one_comment_sweep_the_new_head(stage):
    story = await stage(speed=0.8)
    await story.until_ended(every=70)
    story.world.pulls.push("main", {"notes.txt": b"news"})

    await Person(story).says("/klaud rebase\n/klaud retry")
    await story.tick(5)

    assert story.world.read("notes.txt", story.record.branch) == "news"
    assert story.gpu_runs[2].head == story.pull.head


@pytest.mark.slow
async def test_a_regression_is_not_accepted_once_the_pin_has_moved(stage):
    story = await stage(speed=0.8)
    await story.until_ended(every=70)
    master = story.world.read(MASTER).replace("v0.5.17", "v0.5.19")
    story.world.pulls.push("main", {MASTER: master.encode()})

    assert "has since changed" in await Person(story).says("/klaud accept")
    assert story.record.outcome == "superseded"


async def test_ignoring_a_family_ends_a_bump_that_has_no_pull_request_yet(story):
    story.world.down.add("dashboard")
    await story.tick()
    assert (story.is_live, story.record.pr) == (True, None)

    story.world.down.clear()
    await Person(story).says_on_dashboard(f"/klaud ignore {FAMILY}")

    assert not story.is_live
    assert not story.world.pulls.all


@pytest.mark.parametrize("phase", ["smoke", pytest.param("sweep", marks=pytest.mark.slow)])
async def test_stop_rebase_resume_runs_the_new_head_and_not_the_old(story, phase):
    run = await story.until_running(phase)
    story.world.pulls.push("main", {"notes.txt": b"news"})

    for verb in ("stop", "rebase", "resume"):
        await Person(story).says(f"/klaud {verb}")
        await story.tick(5)
    await story.until_ended(every=70)

    assert story.score == ("validated", 0, 0)
    assert (run.conclusion, run.attempt, len(story.gpu_runs)) == ("cancelled", 1, 3)
    assert story.world.read("notes.txt", story.record.branch) == "news"
    assert story.record.attempt.head == story.pull.head


async def test_rebase_and_retry_rerun_no_failure_on_the_old_head(stage):
    story = await stage("outage", config={"waits": {"retry": "9h"}})
    run = await story.until_running("smoke")
    await story.tick(20)
    story.world.pulls.push("main", {"notes.txt": b"news"})

    await Person(story).says("/klaud rebase\n/klaud retry")

    assert (run.attempt, story.gpu_runs[1].inputs["ref"]) == (1, story.pull.head)
    assert story.world.read("notes.txt", story.record.branch) == "news"
