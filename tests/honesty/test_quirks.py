"""Each switch of the sandbox, both ways.

A check asserts that klaud does the right thing, and returns what shows that the switch worked.
"""

import io
import re
from dataclasses import fields
from datetime import timedelta

import aiohttp
import pytest

from klaud.images.reference import Image
from klaud.sandbox.api.http import REPO
from klaud.sandbox.job import fresh_job
from klaud.sandbox.quirks import Quirks
from klaud.sandbox.runs import Result, Task
from klaud.sandbox.scenarios import NEW_IMAGE
from tests.steering.people import DAY, SWEEP, Person

WORKFLOW = ".github/workflows/e2e-tests.yml"


def watch(story):
    """Keeps each request's method and path with its reply."""
    story.seen = []

    async def witness(request, reply):
        story.seen.append((f"{request.method} {request.path}", reply))

    story.world.witness = witness


def replies(story, pattern):
    return [reply for request, reply in story.seen if re.search(pattern, request)]


def statuses(story, pattern):
    return [reply.status for reply in replies(story, pattern)]


async def ask(story, path, method="GET", token="sandbox-maintainer", **options):
    headers = {"authorization": f"token {token}"}
    async with aiohttp.request(method, story.world.url + path, headers=headers, **options) as reply:
        return await reply.json()


async def validated(story):
    """Plays story 1 to its usual end, and gives the sweep that passed."""
    record = await story.until_ended(every=60)
    assert story.score == ("validated", 0, 1)
    assert [run.event for run in story.gpu_runs].count("workflow_dispatch") == 1
    assert [one.verdict for one in record.attempt.reruns[0].failures] == ["infra"]
    sweep = story.world.runs.all[record.attempt.run.id]
    ran = [job for job in sweep.jobs if job.started_at]
    hours = sum((j.completed_at - j.started_at) / timedelta(hours=1) * j.task.nodes for j in ran)
    assert record.attempt.node_hours == pytest.approx(hours, abs=0.01)
    return sweep


async def of_sweep(story, what, **query):
    sweep = await validated(story)
    return sweep, await ask(story, f"{REPO}/actions/runs/{sweep.id}{what}", params=query)


async def dispatch(story):
    await validated(story)
    return statuses(story, "/dispatches$")


async def old_dispatch(story):
    story.world.quirks.dispatch_returns_run = False
    return await dispatch(story)


async def listed_within_a_minute(story):
    await old_dispatch(story)
    run = story.world.runs.start("other.yml", "Other", "push", "main", story.world.pulls.main, [])
    story.world.clock.advance(1)
    return (await ask(story, f"{REPO}/actions/runs"))["workflow_runs"][0]["id"] == run.id


async def shows_the_head(story):
    sweep, shown = await of_sweep(story, "")
    return shown["head_sha"] == sweep.head


async def extra_jobs(story):
    sweep, shown = await of_sweep(story, "/jobs", filter="all")
    return shown["total_count"] > len(sweep.jobs)


async def missing_jobs(story):
    sweep, shown = await of_sweep(story, "/jobs")
    return shown["total_count"] < len(sweep.latest)


async def namesakes(story):
    _, shown = await of_sweep(story, "/artifacts", per_page=100)
    return shown["total_count"] > len({one["name"] for one in shown["artifacts"]})


async def rerun_ends(story):
    record = await story.until_ended(every=60)
    # Taking the sweep label off starts a run too, but one with no GPU job.
    assert all(run.conclusion for run in story.gpu_runs)
    return record.outcome, record.retries


async def closed_mid_run(story):
    await story.until_running("smoke")
    story.world.pulls.close(story.pull)
    record = await story.until_ended()
    assert record.outcome == "closed-by-maintainer"
    assert not story.world.runs.going()
    assert not story.branch_exists


async def cancels(story):
    await closed_mid_run(story)
    return statuses(story, "cancel$")


async def unguarded_deletes(story):
    await closed_mid_run(story)
    return statuses(story, "DELETE .*/git/refs/")


async def log_has_bad_bytes(story):
    await validated(story)
    return b"\xff" in replies(story, "/_blobs/logs/")[0].body


async def lost_log(story):
    world, task = story.world, Task("lost", lambda job: Result(1, "failure", None))
    run = world.runs.start("other.yml", "Other", "push", "main", world.pulls.main, [task])
    world.clock.advance(5)
    async with fresh_job(world) as services:
        assert await services.github.actions.download_log(run.jobs[0].id, io.BytesIO(), 9) is None
    return statuses(story, "/logs$")


async def cancelled_by_a_person(story):
    run = await story.until_running("smoke")
    await ask(story, f"{REPO}/actions/runs/{run.id}/cancel", "POST")
    return (await story.until_ended(every=60)).outcome


async def refused_pushes(story):
    """A workflow changes just before the branch is created, and again before it first moves."""
    world, due = story.world, ["POST", "PATCH"]

    async def edit_workflow(call):
        if due and call.method == due[0] and "/git/refs" in call.path and story.record:
            edit(due.pop(0))

    def edit(remark):
        world.pulls.push("main", {WORKFLOW: f"{world.read(WORKFLOW)}# {remark}\n".encode()})

    # So that the second commit, too, brings a change of workflow.
    world.clock.after(60, lambda: edit("During smoke"))
    world.meanwhile = edit_workflow
    await validated(story)
    return statuses(story, "/git/refs").count(422)


async def opening(story):
    story.tolerate_errors = True
    await story.tick()
    await story.tick(20)
    error = story.record.error
    assert bool(story.gpu_runs) != bool(error)
    story.world.quirks.refuses_pull_requests = story.tolerate_errors = False
    await validated(story)
    return error and error.rpartition(": ")[2]


async def runs_from_relabelling(story):
    """klaud never adds a label that is there."""
    world, added = story.world, []
    world.pulls.listeners.append(lambda action, *_: added.append(action == "labeled"))
    await story.until_running("sweep")
    assert len(replies(story, "POST .*/labels$")) == sum(added)
    before = len(world.runs.all)
    await Person(story).labels(SWEEP)
    return len(world.runs.all) - before


async def viewer(story):
    story.world.logins["default"] = "github-actions[bot]"
    async with fresh_job(story.world, "default") as services:
        assert await services.github.login() == "github-actions[bot]"
    return b"[bot]" in replies(story, "/graphql")[0].body


async def readers_association(story):
    run = await story.until_running("smoke")
    assert "write access" in await Person(story, "sandbox-reader").says("/klaud stop")
    assert not run.cancelled
    comments = await ask(story, f"{REPO}/issues/comments")
    return next(c["author_association"] for c in comments if c["user"]["login"] == "reader")


async def pages(story):
    await validated(story)
    return any("link" in reply.headers for _, reply in story.seen)


async def limited_after_a_busy_hour(story):
    """The token's other users have left 20 of the hour's writes."""
    for _ in range(8):
        story.world.clock.advance(1)
        for _ in range(60):
            story.world.limits.spend(story.world.clock.now, is_write=True)
    story.tolerate_errors = True
    await validated(story)
    assert len(story.world.pulls.all) == 1
    return statuses(story, "").count(403)


async def limited_by_polling(story):
    story.world.quirks.secondary_limits = True
    async with fresh_job(story.world) as services:
        for _ in range(901):
            assert await services.github.git.head("main")
    return statuses(story, "").count(403)


async def tag_links(story):
    story.world.quirks.page_size = 600
    tags = [f"1.{number:04}" for number in range(1001)]
    for tag in tags:
        story.world.release(f"python:{tag}")
    async with fresh_job(story.world) as services:
        assert await services.registry.tags(Image.parse("python:1")) == tags
    first = next(r for r in replies(story, "/v2/library/python/tags/list") if r.status == 200)
    return first.headers.get("link", "")[:5]


async def blob_statuses(story):
    async with fresh_job(story.world) as services:
        assert (await services.registry.details(Image.parse(NEW_IMAGE))).labels
    return statuses(story, "/blobs/|/_layers/")


async def realms(story):
    async with fresh_job(story.world) as services:
        for _ in range(2):
            assert await services.registry.digest(Image.parse(NEW_IMAGE))
            story.world.clock.advance(DAY)
    challenges = [reply.headers.get("www-authenticate", "") for _, reply in story.seen]
    return set(re.findall(r'/v2/(\w+)"', "".join(challenges)))


async def opens_at_once(story):
    await story.tick()
    opened, story.world.quirks.pulls_used_up = bool(story.world.pulls.all), False
    await validated(story)
    return opened


async def forgets_the_sweep(story):
    sweep = await story.until_running("sweep")
    await story.tick(45)
    listed = await ask(story, f"{REPO}/actions/runs", params={"event": "pull_request"})
    assert await validated(story) is sweep
    return sweep.id not in [run["id"] for run in listed["workflow_runs"]]


async def attempts_listed_just_after_a_rerun(story):
    sweep = await story.until_running("sweep")
    await story.until(lambda: sweep.attempt == 2, every=30)
    listed = await ask(story, f"{REPO}/actions/runs/{sweep.id}/jobs", params={"filter": "all"})
    await story.tick()
    await validated(story)
    return {job["run_attempt"] for job in listed["jobs"]}


async def smoke_attempts_after_a_long_queue(story):
    story.world.cluster.queue_minutes = lambda trial: 30 * 60 if trial.attempt == 1 else 1
    story.world.cluster.fault = lambda trial: None
    assert (await story.until_ended(every=240)).outcome == "validated"
    return story.gpu_runs[0].attempt


async def jobs_left_queued(story):
    sweep = await validated(story)
    return any(job.status == "queued" for job in sweep.jobs)


async def preempted(story):
    story.world.cluster.fault = lambda trial: None
    run = await story.until_running("sweep")
    story.world.runs.cancel(run, "The run was canceled by @scheduler[bot].")
    assert (await story.until_ended(every=60)).outcome == "validated"
    return run


async def reruns_of_a_cancelled_run(story):
    await preempted(story)
    return statuses(story, "/rerun")


async def priorities_after_a_whole_rerun(story):
    story.world.quirks.reruns_need_a_failure = True
    return len({job.task.name.split(" | ")[0][-5:] for job in (await preempted(story)).gpu_jobs})


async def still_running_after_a_close(story):
    run = await story.until_running("smoke")
    story.world.pulls.close(story.pull)
    assert (await story.until_ended()).outcome == "closed-by-maintainer"
    return not run.cancelled


async def ending(story):
    record = await story.until_ended(every=120)
    assert not record.ending.blamed
    return record.outcome


async def ending_after_a_workflow_changes(story):
    await story.until_running("smoke")
    story.world.pulls.push("main", {WORKFLOW: f"{story.world.read(WORKFLOW)}# Edit\n".encode()})
    story.tolerate_errors = True
    return await ending(story)


NOT_PERMITTED = "GitHub Actions is not permitted to create pull requests."
# The switch, its other position, the check, and what that returns by default and when switched.
TABLE = [
    # Dispatch
    ("dispatch_returns_run", False, dispatch, [200], [422, 204]),
    ("dispatch_ignores_unknown_keys", True, old_dispatch, [422, 204], [204]),
    ("dispatches_have_a_bad_matrix", True, ending, "validated", "blocked"),
    # Runs, jobs, logs and artifacts
    ("listings_forget", False, forgets_the_sweep, True, False),
    ("rerun_listing_delay", timedelta(), attempts_listed_just_after_a_rerun, {1}, {1, 2}),
    ("queue_limit", None, smoke_attempts_after_a_long_queue, 2, 1),
    ("cancelled_jobs_stay_queued", False, jobs_left_queued, True, False),
    ("reruns_need_a_failure", True, reruns_of_a_cancelled_run, [201], [403, 201]),
    ("whole_reruns_rename_jobs", False, priorities_after_a_whole_rerun, 2, 1),
    ("refuses_cancels", True, still_running_after_a_close, False, True),
    ("listing_delay", timedelta(seconds=170), listed_within_a_minute, True, False),
    ("runs_show_test_merge", True, shows_the_head, True, False),
    ("reruns_copy_passed_jobs", True, extra_jobs, False, True),
    ("latest_omits_passed_jobs", True, missing_jobs, False, True),
    ("refuses_reruns", True, rerun_ends, ("validated", 1), ("blocked", 0)),
    ("cancel_needs_force", True, cancels, [202], [409, 202]),
    ("logs_are_dirty", True, log_has_bad_bytes, False, True),
    ("lost_log_status", 410, lost_log, [404], [410]),
    ("hides_annotations", True, cancelled_by_a_person, "handed-off", "validated"),
    ("reruns_replace_artifacts", True, namesakes, True, False),
    # Commits and refs
    ("has_update_refs", False, unguarded_deletes, [], [204]),
    ("refuses_stale_workflows", True, refused_pushes, 0, 2),
    ("refuses_workflow_merges", True, ending_after_a_workflow_changes, "validated", "blocked"),
    # Pull requests and comments
    ("refuses_pull_requests", True, opening, None, NOT_PERMITTED),
    ("relabelling_fires", True, runs_from_relabelling, 0, 1),
    ("page_size", 2, pages, False, True),
    # Identity
    ("viewer_has_suffix", True, viewer, False, True),
    ("readers_are_members", True, readers_association, "NONE", "MEMBER"),
    # Rate limits
    ("secondary_limits", True, limited_after_a_busy_hour, 0, 1),
    ("unchanged_replies_are_free", True, limited_by_polling, 1, 0),
    # Registries
    ("tag_links", "absolute", tag_links, "</v2/", "<http"),
    ("tag_links", "none", tag_links, "</v2/", ""),
    ("blobs_redirect", True, blob_statuses, [200], [307, 200]),
    ("stale_tokens_mislead", True, realms, {"token"}, {"token", "login"}),
    ("pulls_used_up", True, opens_at_once, True, False),
]


@pytest.mark.slow
@pytest.mark.parametrize("switched", [False, True], ids=["default", "switched"])
@pytest.mark.parametrize("row", TABLE, ids=[row[0] for row in TABLE])
async def test_klaud_copes_either_way(stage, row, switched):
    switch, position, check, usually, otherwise = row
    story = await stage("flake")
    watch(story)
    if switched:
        setattr(story.world.quirks, switch, position)

    assert await check(story) == (otherwise if switched else usually)


def awkward():
    """Every switch in its awkward position, unless that leaves the `flake` story no way through."""
    barriers = {"refuses_reruns", "refuses_pull_requests", "pulls_used_up", "refuses_cancels"}
    barriers |= {"dispatches_have_a_bad_matrix", "refuses_workflow_merges"}
    already = {"listings_forget", "rerun_listing_delay", "queue_limit"}
    already |= {"cancelled_jobs_stay_queued", "whole_reruns_rename_jobs"}
    return Quirks(**{row[0]: row[1] for row in TABLE if row[0] not in barriers | already})


async def test_a_bump_is_validated_on_the_most_awkward_server(stage):
    story = await stage("flake")
    story.world.quirks = awkward()

    await validated(story)


def test_every_switch_is_in_the_table():
    assert {row[0] for row in TABLE} == {field.name for field in fields(Quirks)}
