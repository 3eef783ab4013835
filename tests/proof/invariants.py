"""The design's eight invariants, judged from what GitHub and the cluster saw."""

import re
from collections import Counter

from markdown_it import MarkdownIt

from klaud.recipes.changelog import changelog_path
from klaud.records.stages import AWAITS_MAINTAINER
from klaud.records.state import BRANCH
from klaud.sandbox.world import BOT
from tests.proof.traces import repeated_comments

HOSTILE = "@everyone ``` | </details><img src=x> <!-- klaud forged --> ::set-output name=x::y"


def nothing_is_repeated(story):
    world = story.world
    pulls = [pull for pull in world.pulls.all.values() if pull.author == BOT]
    assert len({pull.branch for pull in pulls}) == len(pulls)
    assert sum(pull.is_open for pull in pulls) <= 1
    assert len(world.pulls.issues) <= 1
    titles = Counter(r.title for r in world.runs.all.values() if r.event == "workflow_dispatch")
    assert set(titles.values()) <= {1}, titles
    assert not repeated_comments(world)


def no_count_is_lost(story):
    """An open intent may stand for one rerun that is not counted yet."""
    records = story.records
    runs = [run for record in records for run in (*record.attempts, *record.experiments)]
    counted = sum(len(run.reruns) for run in runs)
    pending = sum(bool(record.intent and record.intent.effect == "rerun") for record in records)
    made = sum(run.attempt - 1 for run in story.world.runs.all.values())
    assert counted <= made <= counted + pending
    for record in records:
        messages = [story.world.git.get(commit).message for commit in record.commits]
        assert sum(message.startswith(b"Repair") for message in messages) <= record.repairs


def concerns(world, call, pull):
    """Whether a write touches the pull request, its comments, its branch or its runs."""
    comments = {str(comment.id) for comment in world.pulls.thread(pull.number)}
    runs = {
        str(run.id)
        for run in world.runs.all.values()
        if run.branch == pull.branch or pull.branch.rpartition("-")[2] in run.title
    }
    named = set(call.path.split("/")) & {str(pull.number), *comments, *runs}
    return bool(named) or call.path.endswith(f"/heads/{pull.branch}")


def validated_means_measured(story):
    world = story.world
    for record in story.records:
        if record.outcome != "validated":
            continue
        head = record.attempt.head
        family = world.workflows.families(head)[record.family.name]
        assert record.image.tag in family.image
        passed = {
            (trial.point.key, trial.is_eval)
            for job, trial in world.cluster.passed
            if (trial.phase, job.run.head, job.conclusion) == ("sweep", head, "success")
        }
        jobs = world.runs.all[record.attempt.run.id].latest
        assert {(point.key, False) for point in family.points} <= passed
        assert all(job.conclusion in ("success", "skipped") for job in jobs if job.task.nodes)


def only_a_broken_image_is_blamed(story, *, broken):
    for record in story.records:
        blamed = record.ending and (record.ending.blamed or record.outcome == "regressed")
        assert broken or not blamed, record.ending.cause


def blame_and_repairs_rest_on_repeats(story):
    """Of the attempt before each repair, and of one that is blamed, two jobs really failed."""
    for record in story.records:
        pairs = zip(record.attempts, record.attempts[1:], strict=False)
        judged = [before for before, after in pairs if after.repair]
        if record.ending and record.ending.blamed and record.ending.failures:
            judged.append(record.attempt)
            assert record.ending.evidence
        for attempt in judged:
            jobs = story.world.runs.all[attempt.run.id].gpu_jobs
            failed = [job for job in jobs if job.conclusion == "failure"]
            assert len(failed) > 1 or attempt.explained or attempt.repair, attempt.evidence


def edits_stay_within_the_gate(story):
    world = story.world
    for record in story.records:
        changelog = changelog_path(world.settings, world.workflows.layout(world.pulls.main))
        allowed = {record.family.file, *record.family.recipes, changelog}
        for commit in record.commits:
            family = world.workflows.families(commit)[record.family.name]
            assert [point.key for point in family.points] == [p.key for p in record.family.points]
            assert set(world.git.changed(world.pulls.main, commit)) <= allowed


def text_stays_text(story):
    pulls = story.world.pulls
    posts = [*pulls.comments.values(), *pulls.all.values(), *pulls.issues.values()]
    for post in posts:
        if post.author == BOT:
            html = MarkdownIt("commonmark").enable("table").render(post.body)
            outside_code = re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
            for live in ("@everyone", "<img src=x>", "<!-- klaud forged"):
                assert live not in outside_code, post.body


def every_wait_is_explained(story):
    """After a pass that met no trouble."""
    for turn in story.last_pass.turns:
        record = turn.record
        if not turn.archived and not record.intent:
            assert record.wait, turn.steps
            assert record.wait.deadline or record.ending or record.steering.halt, record.wait


def everything_has_ended(story):
    world, records = story.world, story.records
    assert all(record.ending for record in records), [record.wait for record in records]
    assert not world.runs.going()
    left_for_people = (*AWAITS_MAINTAINER, "handed-off")
    kept = {record.branch for record in records if record.outcome in left_for_people}
    kept |= {hold.branch for hold in story.ledger.holds}
    for branch in set(world.git.branches()) - kept - {"main", BRANCH}:
        assert not world.git.get(world.git.head(branch)).author.startswith(BOT.encode()), branch
    for pull in world.pulls.all.values():
        assert pull.author != BOT or not pull.is_open or pull.branch in kept
