"""Verdicts on results, through the whole bot."""

import json

import pytest
import yaml

from klaud.sandbox import repositories
from klaud.sandbox.runs import Artifact
from klaud.sandbox.scenarios import NEW_IMAGE, unlucky
from tests.results import native
from tests.results.rows import zipped

DAY = 24 * 60
OLD_IMAGE = "lmsysorg/sglang:v0.5.17-cu130"
MASTER, CONFIG = "configs/nvidia-master.yaml", ".github/klaud.yml"
WREN, NEW_VLLM = "wren-fp8-b200-vllm", "vllm/vllm-openai:v0.28.0"
CONTROLS = {"experiments": {"control": True}}


def changed(path, old, new, sample="inferencex"):
    text = repositories.sample(sample)[path].decode()
    assert old in text
    return {path: text.replace(old, new).encode()}


def purposes(story):
    return [(run.purpose, len(run.points)) for run in story.record.experiments]


def thread(story):
    return "\n".join([story.pull.body, *story.comments])


async def wren(stage, search_space, **options):
    """A story of the single-node family, with other points."""
    files = changed(MASTER, "- { tp: 8, conc-start: 4, conc-end: 16 }", search_space)
    story = await stage(files=files, config={"families": {"heron*": {"ignore": True}}} | options)
    story.family = WREN
    story.world.release(NEW_VLLM)
    return story


async def unmapped(stage, files=None, **config):
    """A story of a repository with no preset, whose jobs upload what `vllm bench serve` wrote."""
    own = yaml.safe_load(repositories.sample("generic")[CONFIG])
    del own["results"], own["baseline"]
    own["benchmarks"].pop("axes")
    files = {CONFIG: yaml.safe_dump(own | config).encode()} | (files or {})
    story = await stage(sample="generic", files=files)
    story.family = "otter-chat"
    ours = ("image", "family", "conc", "engine_version")
    story.world.cluster.reported = lambda _, row: {k: v for k, v in row.items() if k not in ours}
    return story


async def test_the_verdict_names_the_engine_that_ran(story):
    assert (await story.until_ended()).outcome == "validated"

    assert "reported SGLang 0.5.19, the new image's version, for 3 of 3 recipes" in thread(story)


async def test_a_launcher_that_starts_the_old_image_stops_the_bump_before_its_sweep(story):
    story.world.cluster.launched = lambda trial: OLD_IMAGE

    record = await story.until_ended()

    assert (record.outcome, record.ending.blamed, len(story.gpu_runs)) == ("inconclusive", False, 1)
    assert "shows SGLang 0.5.17, not v0.5.19-cu130" in thread(story)


@pytest.mark.parametrize(("stated", "outcome"), [(True, "validated"), (False, "inconclusive")])
@pytest.mark.slow
async def test_a_recipe_outside_the_repository_needs_the_server_s_word(stage, stated, outcome):
    story = await stage(files=changed(MASTER, "recipes/heron/1p4d-c48.yaml", "recipes/other.yaml"))
    story.world.cluster.states_version = lambda trial: stated

    assert (await story.until_ended()).outcome == outcome
    assert ("It is unproven that the new image ran" in thread(story)) is not stated


@pytest.mark.slow
async def test_a_point_listed_twice_validates_after_a_rerun(stage):
    story = await wren(
        stage, "- { tp: 8, conc-list: [4, 8] }\n      - { tp: 8, conc-list: [8, 16] }"
    )
    story.world.cluster.reported = lambda trial, row: (
        None
        if (trial.phase, trial.point.concurrency, trial.attempt) == ("sweep", 4, 1)
        else row | {"recipe_fingerprint": "ab" * 32}
    )

    record = await story.until_ended()

    assert (record.outcome, record.retries) == ("validated", 1)
    assert len(record.attempt.comparison.rows) == 4


async def test_one_slow_point_that_smoke_did_not_see_is_an_outlier(story):
    story.world.cluster.speed = lambda trial: 0.885 if unlucky(trial) else 1

    assert (await story.until_ended()).outcome == "validated"
    assert "is an outlier" in thread(story)


@pytest.mark.slow
async def test_a_regressed_draft_makes_way_for_a_newer_image(stage):
    story = await stage(speed=0.8)
    assert (await story.until_ended()).outcome == "regressed"

    story.world.release(newer := NEW_IMAGE.replace("19", "20"))
    await story.until(lambda: story.record.target == newer and story.ended, every=120)

    assert story.record.outcome == "validated"


@pytest.mark.parametrize(
    ("config", "outcome", "words"),
    [
        (CONTROLS, "validated", "The old image ran again at 3 of 3 points"),
        ({}, "regressed", "so a change in the cluster is not ruled out"),
    ],
)
@pytest.mark.slow
async def test_an_old_baseline_on_a_slower_cluster_is_rerun_or_said_to_be_old(
    stage, config, outcome, words
):
    story = await stage(config=config)
    story.world.clock.advance(270 * DAY)
    story.world.cluster.speed = lambda trial: 0.88

    assert (await story.until_ended()).outcome == outcome
    assert words in thread(story)
    assert ("days old" in thread(story)) is (outcome == "regressed")


@pytest.mark.slow
async def test_ten_points_that_are_each_just_within_their_limit_regress_together(stage):
    story = await wren(stage, f"- {{ tp: 8, conc-list: {list(range(16, 26))} }}")
    story.world.cluster.measured = lambda trial, _: story.world.baseline(
        trial.family, trial.point
    ).scaled(0.905)

    assert (await story.until_ended()).outcome == "regressed"
    assert "-9.5%, the median of 10 points" in thread(story)
    assert purposes(story) == []


async def test_a_lost_upload_is_run_again_and_only_that_job(story):
    cluster = story.world.cluster
    cluster.reported = lambda t, row: (
        None if unlucky(t) and not t.is_eval and t.attempt == 1 else row
    )

    record = await story.until_ended()

    assert (record.outcome, record.retries) == ("validated", 1)
    assert sum(trial.attempt > 1 for _, trial in cluster.passed) == 1


@pytest.mark.parametrize(("speed", "outcome"), [(1, "validated"), (0.8, "regressed")])
async def test_a_control_gives_a_baseline_to_a_repository_that_publishes_none(
    stage, speed, outcome
):
    story = await unmapped(stage, baseline={"source": "control"})
    story.world.release(NEW_IMAGE, speed=speed)

    record = await story.until_ended()

    assert (record.outcome, record.attempt.comparison.compared) == (outcome, 2)
    assert purposes(story)[0] == ("control", 2)
    assert "The old image ran at 2 of 2 points to give the baseline." in thread(story)
    assert "N/A" not in story.comments[-2 if outcome == "regressed" else -1]


@pytest.mark.slow
async def test_most_requests_failing_is_a_regression_with_no_baseline_at_all(stage):
    story = await unmapped(stage)
    story.world.cluster.reported = lambda _, row: (
        row | {"num_prompts": 50, "completed": 10, "failed": 40}
    )

    assert (await story.until_ended()).outcome == "regressed"
    assert "80% of the requests failed" in thread(story)


@pytest.mark.parametrize(
    "baseline", [{"source": "control"}, {"source": "file", "file": "old.json"}]
)
@pytest.mark.slow
async def test_an_lm_eval_score_that_falls_is_a_regression(stage, baseline):
    def reported(trial, row):
        score = native.lm_eval(gsm8k=0.9 if OLD_IMAGE in trial.family.image else 0.72)
        return [row, score] if trial.point.concurrency == 8 else row

    published = {"old.json": json.dumps(native.lm_eval(gsm8k=0.9)).encode()}
    story = await unmapped(stage, published, baseline=baseline)
    story.world.cluster.reported = reported

    assert (await story.until_ended()).outcome == "regressed"
    assert "gsm8k -18.0 pp" in thread(story)


@pytest.mark.slow
async def test_a_control_that_the_budget_forbids_is_said_to_be_missing(stage):
    story = await unmapped(stage, baseline={"source": "control"}, experiments={"node-hours": 0})

    record = await story.until_ended()

    assert [one.key for one in record.ending.evidence[1:]] == ["evidence.budget"]
    assert "performance was not compared" in thread(story)


@pytest.mark.parametrize(("pinned_then", "compared"), [("v0.5.17", 2), ("v0.5.16", 0)])
@pytest.mark.slow
async def test_a_past_sweep_that_names_no_image_is_a_baseline_if_its_commit_pins_the_old_one(
    stage, pinned_then, compared
):
    suite, off = "suites/chat.yml", {"control": False}
    files = changed(suite, "v0.5.17", pinned_then, "generic")
    story = await unmapped(stage, files, baseline={"source": "artifacts"}, experiments=off)
    world = story.world
    world.workflows.dispatch("load-test.yml", "main", {"target": story.family, "label": "nightly"})
    world.clock.advance(DAY)
    world.release(OLD_IMAGE)
    world.pulls.push("main", {suite: repositories.sample("generic")[suite] + b"\n"}, "Move on")

    record = await story.until_ended()

    assert (record.outcome, record.attempt.comparison.compared) == ("validated", compared)


async def test_green_checks_validate_beside_a_file_that_is_no_benchmark_result(stage):
    story = await stage("checks")
    run = await story.until_running("sweep")
    report = zipped({"junit.json": {"passed": 12}})
    run.artifacts.append(upload := Artifact(1, run, "test-results", report, story.world.clock.now))
    story.world.runs.artifacts[upload.id] = upload

    assert (await story.until_ended()).outcome == "validated"
    assert "Performance was not measured" in thread(story)
    assert "test-results/junit.json is not a result file" in thread(story)


@pytest.mark.slow
@pytest.mark.parametrize(("speed", "outcome"), [(1, "validated"), (0.7, "regressed")])
async def test_a_video_family_is_compared_with_a_control(stage, speed, outcome):
    master = f"inferencex-e2e/{MASTER}"
    text = repositories.sample("later")[master].decode()
    row = "{gpus: 4, conc-list: [1], srt-recipe: 8k1k.yaml}"
    video = f"video-generation: [{{search-space: [{row}]}}]\n"
    files = {master: (text[: text.rindex("fixed-seq-len:")] + video).encode()}
    config = CONTROLS | {"families": {"heron*": {"ignore": True}}}
    story = await stage(sample="later", files=files, config=config)
    story.family = WREN
    story.world.release(NEW_VLLM, speed=speed)

    record = await story.until_ended()

    assert (record.outcome, record.attempt.comparison.compared) == (outcome, 1)
    assert "video throughput" in thread(story)
