"""How results and reports went wrong in the field, as stories."""

import json
import re

import pytest

from klaud.records.state import BRANCH
from klaud.sandbox import numbers
from klaud.sandbox.history import keep_published_run
from klaud.sandbox.runs import Result, Task
from klaud.sandbox.scenarios import FAMILY

# As published for the bump whose figures the sandbox serves.
PUBLISHED_DELTAS = {
    "1P6D c45": [-0.3, -1.1, 5.9, 11.2, -5.5],
    "1P4D c48": [2.6, 1.0, 4.8, -3.8, -4.8],
    "2P1D c128": [3.1, 5.1, 3.0, -16.3, -4.6],
}


def shown(post):
    return post.partition("<details><summary>中文</summary>")[0]


def old_rows(world):
    family = world.families[FAMILY]
    return [
        numbers.result_row(point, family.image, numbers.numbers_for(point, new=False))
        for point in family.points
    ]


def sweep_on_main(world, rows, conclusion="success", event="push"):
    artifacts = {"bmk_agentic_heron": {"rows.json": json.dumps(rows).encode()}}
    task = Task("benchmark", lambda job: Result(1, conclusion, artifacts=artifacts))
    workflow = world.settings.sweep.workflow
    run = world.runs.start(workflow, "Sweep", event, "main", world.pulls.main, [task])
    world.clock.advance(10)
    return run


async def test_results_from_the_old_image_are_not_validated(story):
    before = story.world.families[FAMILY].image
    story.world.cluster.reported = lambda trial, row: (
        row | {"image": before} if trial.phase == "sweep" and not trial.is_eval else row
    )

    await story.until_ended()

    assert story.record.outcome == "inconclusive"
    assert f"It ran {before}, not the new image." in story.comments[-1]


@pytest.mark.parametrize("is_eval", [False, True], ids=["point", "eval"])
async def test_a_green_sweep_that_lacks_one_result_is_not_validated(story, is_eval):
    def reported(trial, row):
        lost = (trial.phase, trial.point.concurrency, trial.is_eval) == ("sweep", 48, is_eval)
        return None if lost else row

    story.world.cluster.reported = reported

    await story.until_ended()

    assert story.score == ("infra-failed", 0, 2)
    assert re.search(r"\*\*Not proven:\*\* .*c48", story.comments[1])


async def test_older_rows_match_and_each_miss_is_explained(story):
    published = story.world.published

    def older(*, evals):
        first, second, _, *others = published(evals=evals)
        first = {k: v for k, v in first.items() if k not in ("benchmark_type", "offload_mode")}
        return [first, second | {"image": "lmsysorg/sglang:v0.5.1"}, *others]

    story.world.published = older

    await story.until_ended()

    assert story.record.outcome == "validated"
    for post in (story.pull.body, story.comments[1]):
        assert "1P4D c48: The baseline was measured on lmsysorg/sglang:v0.5.1" in post
        assert "2P1D c128: The baseline has no result for it." in post
    assert "3/3 points, 1 compared" in story.comments[1]


async def test_retired_points_are_listed_and_not_demanded(story):
    published = story.world.published
    story.world.published = lambda evals: [
        *published(evals=evals),
        published(evals=evals)[0] | {"conc": 999},
    ]

    await story.until_ended()

    assert story.record.outcome == "validated"
    assert re.search("no longer in the family.* c999", story.pull.body)


async def test_a_green_sweep_with_throughput_a_fifth_lower_is_regressed(stage):
    story = await stage(speed=0.8, config={"report": {"use-comment": "/use {run}"}})

    await story.until_ended()

    smoke, sweep, closing = story.comments
    assert (story.record.outcome, story.pull.draft) == ("regressed", True)
    assert "The full sweep decides" in smoke
    assert "regressed" in sweep.splitlines()[1]
    assert re.search(r"total throughput -\d\d\.\d%", closing.splitlines()[3])


async def test_a_closing_comment_gives_cause_evidence_and_next_step(stage):
    story = await stage("outage")

    record = await story.until_ended()

    closing = shown(story.comments[-1])
    assert "Infrastructure failed" in closing.splitlines()[1]
    assert "Could not resolve host" in closing
    assert "klaud will try this image again on 12 September" in closing
    assert f"#issuecomment-{record.posts['attempt-1'].id}" in closing
    assert f"{record.node_hours:.1f} node-hours · 2 retries" in story.pull.body


async def test_verdict_first_tables_once_and_chinese_folded(stage):
    story = await stage("flake", config={"report": {"use-comment": "/use {run}"}})

    record = await story.until_ended()

    smoke, sweep, closing, use = story.comments
    assert use == f"/use {record.attempt.run.id}"
    assert sweep.splitlines()[1] == "### ✅ Full sweep: passed with notes"
    for post in (story.pull.body, smoke, sweep, closing):
        english, _, chinese = post.partition("<details><summary>中文</summary>")
        assert not re.search("[\u4e00-\u9fff]", english)
        assert re.search("[\u4e00-\u9fff]", chinese)
        assert "|---" not in chinese
    for label, deltas in PUBLISHED_DELTAS.items():
        [line] = [line for line in smoke.splitlines() if line.startswith(f"| {label} |")]
        # The figures were published rounded, and their deltas worked out before that.
        computed = list(map(float, re.findall(r"\((\S+)%\)", line)))
        assert computed == pytest.approx(deltas, abs=0.101)
    assert "| 1P4D c48 gsm8k | 95.45% | 97.19% | +1.7 pp |" in sweep
    [chart] = re.findall(rf"/blob/{BRANCH}/(\S+\.svg)\?raw=true\)", sweep)
    assert story.world.read(chart, BRANCH).count("<circle") == 6

    writes = len(story.writes)
    await story.tick(600)
    assert len(story.writes) == writes


async def test_time_alone_edits_nothing_and_a_deleted_comment_stops_nothing(story):
    story.world.cluster.run_minutes = lambda trial: 120
    await story.until_running("smoke")
    await story.tick(5)
    writes = len(story.writes)

    await story.tick(45)
    assert len(story.writes) == writes

    del story.world.pulls.comments[story.record.posts["attempt-1"].id]
    await story.until_ended()
    assert story.record.outcome == "validated"
    assert len(story.comments) == 2


async def test_a_baseline_from_the_last_green_sweep_that_ran_the_old_image(stage):
    story = await stage(config={"baseline": {"source": "artifacts"}})
    rows = old_rows(story.world)
    sweep_on_main(story.world, rows[:1])
    wanted = sweep_on_main(story.world, rows)
    sweep_on_main(story.world, [row | {"infmax_model_prefix": "wren"} for row in rows])
    sweep_on_main(story.world, rows[:1], conclusion="failure")
    sweep_on_main(story.world, rows[:1], event="pull_request")

    await story.tick()

    baseline = story.record.baseline
    assert (len(baseline.measurements), baseline.date) == (3, "2026-09-11")
    assert f"[run {wanted.id}]({baseline.runs[0]})" in story.pull.body


async def test_a_baseline_from_a_file_is_frozen_once(stage):
    story = await stage(config={"baseline": {"source": "file", "file": "base/{family}.json"}})
    path = f"base/{FAMILY}.json"
    story.world.pulls.push("main", {path: json.dumps(old_rows(story.world)).encode()})
    await story.tick()

    story.world.pulls.push("main", {path: b"[]"})
    await story.until(lambda: story.record.attempts[0].comparison)

    assert story.record.attempts[0].comparison.compared == 3
    assert f"from `{path}`" in story.pull.body


async def test_while_the_producing_run_lasts_no_dataset_is_assumed(story):
    keep_published_run(story.world)

    await story.until(lambda: story.record.attempts[0].comparison)

    results = story.record.attempts[0].comparison
    assert (results.compared, results.dataset_assumed) == (3, False)


async def test_the_producing_run_tells_which_dataset_the_dashboard_s_rows_used(story):
    rows = [row | {"dataset": {"loader": "older"}} for row in old_rows(story.world)]
    run, published = sweep_on_main(story.world, rows), story.world.published
    story.world.published = lambda evals: [
        row | {"run_url": row["run_url"].replace("/runs/4000", f"/runs/{run.id}")}
        for row in published(evals=evals)
    ]

    await story.until(lambda: story.record.attempts[0].comparison)

    assert story.record.attempts[0].comparison.compared == 0
    assert "The datasets differ: older then" in story.comments[0]
