"""Results as a run uploads them: unzipped, oversized, repeated, or in a bundle of videos."""

import json

import pytest

from klaud.config.load import parse_settings
from klaud.recipes.family import Point
from klaud.recipes.layouts.points import Role
from klaud.results.baseline import freeze
from klaud.results.collect import collect, format_for
from klaud.results.expected import Expected
from klaud.results.matching import compare
from klaud.results.measurements import Baseline
from tests.results.native import vllm
from tests.results.rows import HEAD, NEW, OLD, Uploads, point, row, said

UNMAPPED = "benchmarks: {files: [b.yml]}"
C8 = [Point(identity={"conc": "8"}, label="c8", concurrency=8)]


async def judged(artifacts, points=C8, config=UNMAPPED, attempt=1, before=None, head=HEAD):
    settings, github = parse_settings(config), Uploads(artifacts, attempt)
    form, baseline = format_for(settings, "wren", points), Baseline(image=OLD)
    if before:
        baseline = freeze(points, OLD, await collect(Uploads(before), github.run, form), form)
    results = await collect(github, github.run, form)
    return compare(Expected(points, points, NEW, head), results, baseline, form, settings)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("result.json", json.dumps(vllm())),
        ("result", json.dumps(vllm())),
        ("result.csv", "conc,output_throughput\n8,100\n"),
    ],
)
async def test_a_file_uploaded_without_a_zip_is_read(name, content):
    comparison = await judged({name: content.encode()})

    assert (comparison.gaps, comparison.rows[0].new["output"]) == ((), 100)


@pytest.mark.parametrize(
    ("name", "filler", "count"),
    [("a.json", "{},", 2_000_000), ("a.json", "1,", 60_000), ("a.jsonl", "{}\n", 60_000)],
)
async def test_a_small_archive_of_countless_values_is_refused(name, filler, count):
    text = filler * count if name.endswith("l") else f"[{filler * count}1]"

    comparison = await judged({"result": {name: text}})

    assert f"result/{name} holds too many values" in str(comparison.gaps[0])


@pytest.mark.parametrize(("head", "gaps"), [(HEAD, []), (None, ["c8: The result names no image."])])
async def test_a_row_need_not_name_the_image_when_the_run_s_commit_is_known(head, gaps):
    assert said((await judged({"result": {"a.json": vllm()}}, head=head)).gaps) == gaps


async def test_when_no_artifact_matches_the_setting_and_the_names_are_given():
    comparison = await judged({"numbers-c8": {"a.json": vllm()}})

    assert "matches `results.artifacts`. The run has: numbers-c8." in str(comparison.gaps[0])


@pytest.mark.parametrize("fingerprints", [("", "", ""), ("a", "a", "a"), ("a", "b", "b")])
@pytest.mark.parametrize("attempt", [1, 2])
async def test_a_point_that_the_config_lists_twice_has_both_results(fingerprints, attempt):
    rows = [row(tput_per_gpu=200 + n, recipe_fingerprint=f) for n, f in enumerate(fingerprints)]
    uploads = [(f"bmk_{n}", {"a.json": one}) for n, one in enumerate(rows[: attempt + 1])]

    comparison = await judged(uploads, [point(), point()], "preset: inferencex", attempt)

    assert (comparison.gaps, len(comparison.rows)) == ((), 2)


def video_bundle(image, clips_per_hour, valid=20):
    result = {"scenario_type": "video-generation", "cluster": "b200-east", "image": image}
    result |= {"model": "example/Wren-Video", "framework": "vllm", "precision": "fp8"}
    result |= {"num_gpus": 4, "max_concurrency": 1, "scheduled": 20, "valid": valid}
    result |= {"clips_per_hour": clips_per_hour, "latency_median_seconds": 60.0}
    files = {"gpu/c1/aggregate.json": result, "gpu/c1/power.json": {}, "manifest.json": {}}
    return {"h3-results-7-1-0a1b": files | {"gpu/c1/baseline/1.mp4": b"\0"}}


@pytest.mark.parametrize(
    ("clips", "valid", "regressions"),
    [
        (61, 20, []),
        (48, 20, ["video: video throughput -20.0% (limit 10%)."]),
        (60, 10, ["video: 50% of the requests failed (limit 5%)."]),
    ],
)
async def test_a_video_family_is_judged_by_its_clips(clips, valid, regressions):
    identity = point(1, prefill=Role(4), decode=Role(4)).identity | {"workload": "video"}
    points = [Point(identity=identity, label="video", concurrency=1)]

    comparison = await judged(
        video_bundle(NEW, clips, valid), points, "preset: inferencex", before=video_bundle(OLD, 60)
    )

    assert (comparison.gaps, comparison.uncompared, comparison.unread) == ((), (), 0)
    assert said(comparison.regressions) == regressions
