"""Each label, added and removed through PyGithub."""

import asyncio

import github
import pytest

from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE, grow_changelog
from tests.steering.people import DAY, MASTER, SWEEP, Person, statuses

CHANGELOG = "perf-changelog.yaml"
OTHER_SWEEP = "full-sweep-enabled"


async def their_bump(story, *, changelog=True, draft=False, label=True):
    """A maintainer's own pull request for the story's bump."""
    world = story.world
    paths = [MASTER, *world.families[FAMILY].recipes]
    files = {path: world.read(path).replace("v0.5.17-cu130", "v0.5.19-cu130") for path in paths}
    if changelog:
        files[CHANGELOG] = world.read(CHANGELOG) + f"\n- config-keys: [{FAMILY}]\n"
    pull = await Person(story).opens(files, draft=draft)
    if label:
        await Person(story).labels("klaud", pull.number)
    return pull


def said(story, pull, text):
    return sum(text in comment.body for comment in story.world.pulls.thread(pull.number))


async def test_an_adopted_bump_is_validated_and_stays_its_authors(story):
    pull = await their_bump(story)
    head = pull.head

    await story.until_ended(every=70)
    grow_changelog(story.world)
    assert "does not rebase" in await Person(story).says("/klaud rebase")

    assert story.score == ("validated", 0, 0)
    assert list(story.world.pulls.all) == [pull.number]
    assert (pull.title, pull.body, pull.head) == ("Mine", "My words", head)
    assert len(story.gpu_runs) == 2
    assert not said(story, pull, "more than the image")

    await Person(story).closes()
    await story.tick(10)
    assert not story.is_live
    assert "theirs" in story.world.git.branches()


async def test_an_adopted_bump_that_fails_is_reported_once_and_left_open(stage):
    story = await stage("outage", config={"budgets": {"retries": 0}})
    pull = await their_bump(story)

    await story.until_ended()
    await story.tick(9 * DAY)
    assert (story.record.outcome, pull.is_open, story.branch_exists) == ("infra-failed", True, True)
    assert said(story, pull, "Could not resolve host")
    assert len(story.gpu_runs) == 1

    await Person(story).says("/klaud retry")
    assert len(story.gpu_runs) == 2


async def test_klaud_pushes_to_an_adopted_branch_only_once_allowed(stage):
    story = await stage(most_memory=0.87)
    pull = await their_bump(story, changelog=False)
    head = pull.head

    await story.until(lambda: story.record.repairs)
    await story.tick(9 * DAY)
    await Person(story, "sandbox-reader").says("/klaud allow-push")
    assert pull.head == head
    assert said(story, pull, ":notice-push-repair") == 1

    await Person(story).says("/klaud allow-push")
    await story.until_ended(every=70)
    assert story.score == ("validated", 1, 0)
    assert story.world.git.merge_base(head, pull.head) == head
    assert NEW_IMAGE in story.world.read(MASTER, "theirs")
    assert f"/pull/{pull.number}" in story.world.read(CHANGELOG, "theirs")


@pytest.mark.slow
async def test_an_adopted_draft_waits_for_its_author(story):
    pull = await their_bump(story, draft=True)

    await story.until(lambda: said(story, pull, ":notice-their-draft"), every=70)
    assert pull.draft
    story.world.pulls.set_draft(pull, False)

    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)


@pytest.mark.slow
async def test_an_authors_push_restarts_the_test_and_unlabelling_ends_it(story):
    pull = await their_bump(story)
    first = await story.until_running("smoke")

    story.world.pulls.push("theirs", {"notes.txt": b"more"})
    await story.until(lambda: len(story.gpu_runs) == 2)
    assert (first.conclusion, story.record.head) == ("cancelled", pull.head)

    await Person(story).unlabels("klaud")
    await story.tick(1)
    await story.tick(DAY)
    assert (story.is_live, pull.is_open, len(story.gpu_runs)) == (False, True, 2)


@pytest.mark.slow
async def test_an_authors_own_sweep_is_followed_and_never_cancelled(stage):
    story = await stage(crashes=True)
    pull = await their_bump(story)
    await Person(story).labels(SWEEP, pull.number)

    await story.until_ended()

    [run] = story.gpu_runs
    assert (story.record.outcome, run.cancelled, pull.is_open) == ("incompatible", False, True)
    assert SWEEP in pull.labels


@pytest.mark.slow
async def test_a_reopened_pull_request_keeps_its_branch_when_the_hold_ends(stage):
    story = await stage("incompatible", config={"claims": {"lapse": "60d"}})
    first = await story.until_ended()
    story.pull.closed_at = None

    result = await story.tick(31 * DAY)

    assert first.branch in story.world.git.branches()
    assert result.skipped[FAMILY].key == "steer.edited"


async def test_a_recipe_left_on_the_old_image_gets_no_run_until_it_is_mended(story):
    world, recipe = story.world, story.world.families[FAMILY].recipes[0]
    pull = await their_bump(story)
    bumped = world.read(recipe, "theirs")
    world.pulls.push("theirs", {recipe: world.read(recipe).encode()})

    await story.tick()
    assert said(story, pull, "still names the old image") == 1
    assert not story.gpu_runs

    world.pulls.push("theirs", {recipe: bumped.encode()})
    await story.tick(1)
    assert len(story.gpu_runs) == 1


@pytest.mark.parametrize("sample", ["generic", "later"])
async def test_a_plain_bump_is_adopted_without_remark_in_every_layout(stage, sample):
    story = await stage(sample=sample)
    await story.tick()
    own = story.records[0]
    files = {path: story.world.read(path, own.branch) for path in own.files}
    story.family = own.family.name
    await Person(story).closes()
    await story.until_ended()

    pull = await Person(story).opens(files)
    await Person(story).labels("klaud", pull.number)
    await story.tick(1)

    assert story.record.steering.adopted
    assert not story.record.steering.notices


async def test_changes_beyond_the_image_are_named(story):
    pull = await their_bump(story)
    master = story.world.read(MASTER, "theirs").replace("Heron-120B-FP4", "Heron-2-FP4")
    story.world.pulls.push("theirs", {MASTER: master.encode(), "launch.sh": b"exit"})

    await story.tick()
    await story.tick(1)

    assert said(story, pull, "more than the image, in 2 files") == 1
    assert len(story.gpu_runs) == 1


async def test_nothing_is_dispatched_for_a_fork(story):
    pull = await their_bump(story)
    pull.from_fork = True

    await story.tick()
    story.world.pulls.push("theirs", {"notes.txt": b"more"})
    assert "nothing for a fork" in await Person(story).says("/klaud retry", pull.number)

    assert said(story, pull, "nothing for a fork") == 2
    assert not story.gpu_runs
    assert not story.record


async def test_a_pull_request_that_bumps_nothing_is_told_so_once(stage):
    story = await stage(config={"families": {"*": {"ignore": True}}})
    pull = await Person(story).opens({"notes.txt": "news"})
    with pytest.raises(github.GithubException):
        await Person(story, "sandbox-reader").labels("klaud", pull.number)
    await Person(story).labels("klaud", pull.number)

    await story.tick()
    await story.tick(DAY)

    assert said(story, pull, "this one changes 0") == 1
    assert not story.gpu_runs


@pytest.mark.parametrize("from_fork", [False, True])
async def test_the_triage_label_gets_one_failure_comment_and_starts_nothing(stage, from_fork):
    story = await stage("outage", config={"families": {"*": {"ignore": True}}})
    pull = await their_bump(story, label=False)
    pull.from_fork = from_fork
    await Person(story).labels(SWEEP, pull.number)
    await story.tick(30)
    assert not story.world.pulls.thread(pull.number)

    await Person(story).labels("klaud-triage", pull.number)
    await asyncio.gather(story.tick(1), story.tick())
    before = len(story.writes)
    await story.tick(DAY)

    [comment] = story.world.pulls.thread(pull.number)
    assert "Could not resolve host" in comment.body
    assert [run.attempt for run in story.gpu_runs] == [1]
    assert len(story.writes) == before


async def test_handoff_stops_every_write_and_only_people_clear_it(story):
    maintainer = Person(story)
    await story.until_running("smoke")
    await maintainer.labels("klaud-handoff")
    before = story.pull.body, list(story.pull.labels), story.pull.head

    assert await maintainer.says("/klaud resume") == ""
    await story.tick(DAY)
    assert (story.pull.body, story.pull.labels, story.pull.head) == before

    await maintainer.unlabels("klaud-handoff")
    await story.tick(1)
    assert story.record.outcome == "handed-off"
    await maintainer.says("/klaud resume")
    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)


@pytest.mark.slow
async def test_a_branch_that_a_person_pushed_to_can_be_adopted(story):
    await story.until_running("smoke")
    story.world.pulls.push(story.record.branch, {"notes.txt": b"mine"})
    assert "klaud label" in await Person(story).says("/klaud resume")

    await Person(story).labels("klaud")
    await story.tick(1)

    assert (story.record.steering.adopted, story.record.head) == (True, story.pull.head)
    assert story.gpu_runs[-1].inputs["ref"] == story.pull.head


@pytest.mark.parametrize("starts_sweep", [False, True])
async def test_one_status_label_follows_the_stage_and_disturbs_no_sweep(stage, starts_sweep):
    story = await stage(config={"labels": {"status-starts-sweep": starts_sweep}})
    events = []

    def watch(action, pull, label):
        if label and label.startswith("klaud:"):
            events.append((action, label))
            assert len(statuses(pull)) <= 1
            assert not (starts_sweep and SWEEP in pull.labels)
            assert not [run for run in story.world.runs.going() if run.group and run.gpu_jobs]

    story.world.pulls.listeners.append(watch)
    await story.until_ended(every=70)

    added = [label for action, label in events if action == "labeled"]
    assert added == ["klaud:smoke", "klaud:full-sweep", "klaud:validated"]
    assert (SWEEP in story.pull.labels) != starts_sweep


@pytest.mark.parametrize("goes_on", ["label", "command"])
async def test_a_removed_sweep_label_stays_off(story, goes_on):
    maintainer = Person(story)
    run = await story.until_running("sweep")

    await maintainer.unlabels(SWEEP)
    await story.tick(10)
    await story.tick(9 * DAY)
    assert (run.attempt, story.record.outcome, len(story.gpu_runs)) == (1, None, 2)
    assert story.pull.labels == ["klaud:stopped"]

    await (
        maintainer.labels(OTHER_SWEEP) if goes_on == "label" else maintainer.says("/klaud resume")
    )
    await story.tick()
    await story.until_ended(every=70)
    assert story.score == ("validated", 0, 0)
    assert len(story.gpu_runs) == 3


@pytest.mark.slow
@pytest.mark.parametrize("phase", ["smoke", "sweep"])
async def test_a_maintainers_sweep_label_replaces_klauds(story, phase):
    await story.until_running(phase)

    await Person(story).labels(OTHER_SWEEP)
    await story.until_ended(every=25)

    assert story.score == ("validated", 0, 0)
    assert set(story.pull.labels) == {OTHER_SWEEP, "klaud:validated"}
    assert sum(run.conclusion == "success" for run in story.gpu_runs) == 2
