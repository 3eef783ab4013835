"""klaud is one of many users of the clusters, and of the repository."""

import hashlib
import json

import pytest

from klaud.bot.intake.claims import Claimed
from klaud.config.load import parse_settings
from klaud.recipes.family import Family
from klaud.sandbox import faults
from klaud.sandbox.scenarios import FAMILY, grow_changelog
from tests.steering.people import (
    DAY,
    MASTER,
    SWEEP,
    WREN,
    WREN_IMAGE,
    Person,
    add_families,
    dashboard,
    use_capacity,
)

GB200 = "cluster:gb200-sim"
FULL = 987_654
NO_CANARY = {"repair": {"canary": False}}


def open_families(story):
    return [record.family.name for record in story.records if record.pr and not record.ending]


@pytest.mark.parametrize("source", ["clusters", "scheduler", "runners"])
async def test_a_busy_cluster_gets_no_pull_request_and_holds_up_no_other(
    stage, source, monkeypatch
):
    story = await stage(config={"limits": {"open": 1}})
    use_capacity(story, source, monkeypatch)
    story.world.capacity[GB200] = FULL
    story.world.release(WREN_IMAGE)

    result = await story.tick()

    assert open_families(story) == [WREN]
    assert result.skipped[FAMILY].key in ("capacity.busy", "capacity.open-limit")


async def test_a_rerun_waits_for_room_and_no_number_is_published(story, monkeypatch):
    use_capacity(story, "scheduler", monkeypatch)
    story.world.cluster.fault = lambda trial: faults.DNS
    run = await story.until_running("smoke")

    story.world.capacity[GB200] = FULL
    await story.tick(60)
    assert (run.attempt, story.record.wait.reason.key) == (1, "wait.capacity")
    published = [dashboard(story), story.pull.body, *story.comments]
    published += [story.record.model_dump_json(), story.ledger.model_dump_json()]
    assert not any(str(FULL) in text for text in published)

    await story.tick(2 * DAY)
    assert (run.attempt, story.record.outcome) == (1, "no-capacity")


@pytest.mark.slow
async def test_a_bump_that_waits_for_room_lends_its_place_and_gets_the_next(stage, monkeypatch):
    story = await stage(config={"limits": {"open": 1}} | NO_CANARY)
    use_capacity(story, "clusters", monkeypatch)
    await story.until_running("smoke")
    add_families(story, 2)

    story.world.capacity[GB200] = FULL
    await story.tick(70)
    assert len(open_families(story)) == 2
    story.world.capacity.clear()

    for _ in range(7):
        await story.tick(70)
        assert len(story.world.runs.going()) <= 1
        if story.ended:
            break
    assert story.score == ("validated", 0, 0)
    assert len(story.world.pulls.all) == 3


async def test_the_limit_per_cluster_leaves_room_for_other_clusters(stage):
    story = await stage(config={"limits": {"per-cluster": 2}} | NO_CANARY)
    add_families(story, 3)

    result = await story.tick()

    assert len(open_families(story)) == 3
    assert FAMILY in open_families(story)
    assert [reason.key for reason in result.skipped.values()] == ["capacity.cluster-limit"] * 2


async def test_the_pin_furthest_behind_goes_first_and_only_its_images_are_read(stage):
    story = await stage(config={"limits": {"open": 1}})
    for tag in ("v0.28.0", "v0.29.0", "v0.30.0"):
        story.world.release(f"vllm/vllm-openai:{tag}")

    result = await story.tick()

    assert open_families(story) == [WREN]
    assert result.skipped[FAMILY].key == "capacity.open-limit"
    assert all(
        name.startswith("vllm") or "/vllm/" in name for name in story.ledger.sightings.images
    )


@pytest.mark.slow
async def test_jobs_that_no_runner_takes_hold_up_only_their_own_cluster(stage):
    story = await stage(config={"limits": {"open": 1}})
    story.world.cluster.queue_minutes = lambda trial: 9 * DAY
    await story.until_running("smoke")
    story.world.release(WREN_IMAGE)

    await story.tick(60)
    assert open_families(story) == [FAMILY]
    await story.tick(7 * 60)
    assert WREN in open_families(story)


async def test_the_days_node_hours_count_running_jobs_and_start_afresh_at_midnight(stage):
    story = await stage(config={"limits": {"node-hours-per-day": 10}})
    await story.tick()
    story.world.release(WREN_IMAGE)

    assert (await story.tick(40)).skipped[WREN].key == "capacity.day-limit"
    await story.tick(60)
    assert len(story.gpu_runs) == 1
    assert "2026-09-11: 22.0 / 10" in dashboard(story)

    await story.tick(DAY - 99)
    assert SWEEP in story.pull.labels
    assert len(story.gpu_runs) == 3


@pytest.mark.parametrize("where", ["config", "recipe"])
async def test_a_family_that_another_pull_request_edits_is_skipped_with_a_link(story, where):
    world = story.world
    path = MASTER if where == "config" else world.families[FAMILY].recipes[0]
    text = world.read(path).replace("[128]", "[128, 256]") + "# Tuned\n"
    pull = await Person(story).opens({path: text})
    world.release(WREN_IMAGE)

    result = await story.tick()
    assert open_families(story) == [WREN]
    assert result.links[FAMILY].endswith(f"/pull/{pull.number}")
    assert result.links[FAMILY] in dashboard(story)

    await Person(story).closes(pull.number)
    await story.tick(1)
    assert FAMILY in open_families(story)


async def test_a_pull_request_with_a_broken_config_stops_nothing(story):
    await Person(story).opens({MASTER: "a: [\n"})

    await story.tick()

    assert open_families(story) == [FAMILY]


@pytest.mark.parametrize("branch", ["klaud/claim-{}", "klaud/auto-{}-8056e825a546c458"])
async def test_another_bots_claim_is_respected_until_a_maintainer_asks(story, branch):
    digest = hashlib.sha256(json.dumps(f"{MASTER}:{FAMILY}").encode()).hexdigest()[:16]
    if "auto" in branch:
        await Person(story).opens({"notes.txt": "Working"}, branch.format(digest))
    else:
        story.world.pulls.move_branch(branch.format(digest), story.world.pulls.main)

    result = await story.tick()
    assert not story.record
    assert result.links[FAMILY] in dashboard(story)

    await Person(story).says_on_dashboard(f"/klaud bump {FAMILY}")
    assert open_families(story) == [FAMILY]


@pytest.mark.parametrize("root", ["", "inferencex-e2e/"])
def test_the_preset_knows_a_real_claim_in_both_layouts(root):
    name, branch = "glm5.2-fp4-gb200-dynamo-sglang-agentic-mtp", "klaud/claim-aa043d5cc89d9d3e"
    family = Family(name=name, file=root + MASTER, image="a:1", engine="sglang")
    config = parse_settings("preset: inferencex").claims
    claimed = Claimed(config, root, {}, {}, {branch: "link"}, complete=True)

    assert claimed.on(family).url == "link"
    assert not claimed.on(family.but(name="other"))


@pytest.mark.slow
async def test_a_job_that_stalls_twice_is_deterministic_and_blames_no_image(story):
    story.world.cluster.run_minutes = lambda trial: 9 * DAY

    await story.until_ended(every=5 * 60)

    assert story.score == ("inconclusive", 0, 0)
    assert story.record.attempt.reruns
    assert not story.record.ending.blamed
    assert not story.world.runs.going()


@pytest.mark.slow
async def test_a_stall_is_not_cancelled_under_a_healthy_job(story):
    def stuck(trial):
        return trial.point.concurrency == 48

    story.world.cluster.run_minutes = lambda trial: 9 * DAY if stuck(trial) else 120
    story.world.cluster.queue_minutes = lambda trial: 1 if stuck(trial) else 13 * 60
    run = await story.until_running("smoke")

    await story.tick(14 * 60)
    assert not run.cancelled
    await story.tick(70)
    assert run.cancelled


@pytest.mark.slow
async def test_results_that_expired_unread_are_measured_again(story):
    run = await story.until_running("smoke")
    story.world.clock.advance(9 * DAY)
    for artifact in run.artifacts:
        artifact.expired = True

    await story.until_ended()

    assert (story.record.outcome, run.attempt) == ("validated", 2)


@pytest.mark.slow
async def test_validated_pull_requests_cost_little_and_sync_a_few_at_a_time(stage):
    story = await stage(config={"limits": {"syncs": 2}} | NO_CANARY)
    add_families(story, 1)
    pulls = story.world.pulls
    await story.until(lambda: all(r.outcome == "validated" for r in story.records), every=70)

    before = len(story.world.calls)
    await story.tick(DAY)
    assert not [call for call in story.world.calls[before:] if "/pulls/" in call.path]

    grow_changelog(story.world)
    for left in (1, 0):
        await story.tick(1)
        assert sum(map(pulls.conflicts, pulls.all.values())) == left
    assert len(story.gpu_runs) == 6


@pytest.mark.slow
async def test_a_validated_pull_request_is_closed_once_superseded(story):
    await story.until_ended(every=70)

    bumped = story.world.read(MASTER).replace("v0.5.17-cu130", "v0.5.19-cu130")
    story.world.pulls.push("main", {MASTER: bumped.encode()})
    await story.tick(10)

    assert (story.record.outcome, story.pull.is_open) == ("superseded", False)
    assert story.pull.labels == ["klaud:superseded"]


async def test_a_pass_with_no_news_keeps_to_its_budget_of_requests(stage, monkeypatch):
    story = await stage(config={"limits": {"open": 9}} | NO_CANARY)
    add_families(story, 2)
    use_capacity(story, "scheduler", monkeypatch)
    await Person(story).opens({MASTER: story.world.read(MASTER).replace("end: 16", "end: 32", 1)})
    story.world.capacity[GB200] = FULL
    story.world.cluster.run_minutes = lambda trial: 300

    for minutes in (0, 300):
        await story.tick(minutes)
        await story.tick(10)
        before = len(story.world.calls)
        await story.tick(60)

        calls = story.world.calls[before:]
        assert not any(call.is_write for call in calls)
        assert len(calls) <= 10 + 4 * len(open_families(story)), [call.path for call in calls]
