"""The engine that really ran is read from the server's logs and checked against the image."""

import io
import json
import tarfile

import pytest

from klaud.config.load import parse_settings
from klaud.images.reference import Image
from klaud.recipes.family import Family, Point
from klaud.recipes.unmoved import UnmovedPin
from klaud.results import summary
from klaud.results.collect import collect, format_for
from klaud.results.expected import Expected
from klaud.results.matching import compare
from klaud.results.measurements import Baseline
from klaud.results.serverlogs import check_versions
from klaud.results.versions import Stated, Target
from tests.results.rows import Uploads, point, row, said

OLD, NEW = "vllm/vllm-openai:v0.27.1", "vllm/vllm-openai:v0.28.0"
POINTS = (
    point(4).but(recipe="a.yaml"),
    point(8).but(recipe="a.yaml"),
    point(16).but(recipe="b.yaml"),
)
FAMILY = Family(name="wren", file="master.yaml", image=OLD, engine="vllm", points=POINTS)
RESULTS = {f"bmk_wren_conc{c}_b200-1": {"agg.json": row(c, NEW)} for c in (4, 8, 16)}
LAUNCHER = UnmovedPin(where="launcher", file="launch.sh", line=85, text=OLD)
GENERIC = "benchmarks: {files: [b.yml]}\nresults: {metrics: {out: {field: out, better: higher}}}"


def started(version):
    return f"INFO 08-22 [core.py:97] Initializing a V1 LLM engine (v{version}) with config: ...\n"


def logs(**by_concurrency):
    return {
        f"server_logs_wren_{name}_b200-1": {"server.log": started(version)}
        for name, version in by_concurrency.items()
    }


def bundled(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return {"multinode_server_logs.tar.gz": content.getvalue()}


async def checked(github, unmoved=(), family=FAMILY, config="preset: inferencex"):
    github = github if isinstance(github, Uploads) else Uploads(github)
    settings = parse_settings(config)
    form = format_for(settings, family.name, family.points)
    results = await collect(github, github.run, form)
    expected = Expected(family.points, family.points, NEW)
    comparison = compare(expected, results, Baseline(image=OLD), form, settings)
    target = Target(family, Image.parse(NEW), unmoved)
    return await check_versions(comparison, target, results, github, github.run, settings)


async def test_one_log_for_each_recipe_shows_the_version():
    github = Uploads(RESULTS | logs(conc4="0.28.0", conc8="0.28.0", conc16="0.28.0"))

    comparison = await checked(github, [LAUNCHER])

    assert not comparison.gaps
    assert sum(name.startswith("server_logs") for name in github.downloaded) == 2
    assert "reported vLLM 0.28.0, the new image's version, for 2 of 2 recipes" in str(
        summary.evidence(comparison)
    )


async def test_one_recipe_on_the_old_engine_spoils_the_run():
    comparison = await checked(RESULTS | logs(conc4="0.28.0", conc16="0.27.1"), [LAUNCHER])

    assert (comparison.engine.verdict, comparison.shortfall) == ("mismatch", "wrong")
    assert said(comparison.gaps) == [
        "The run did not use the new image: server.log shows vLLM 0.27.1, not v0.28.0. "
        f"launch.sh:85 still names {OLD}, and klaud cannot change it there."
    ]


@pytest.mark.parametrize(
    ("unmoved", "verdict"),
    [
        ([], "accepted"),
        ([LAUNCHER], "unproven"),
        ([UnmovedPin(where="external", file="b.yaml")], "unproven"),
        ([UnmovedPin(where="external", file="a.yaml")], "accepted"),
    ],
)
async def test_a_silent_recipe_is_unproven_only_beside_a_pin_that_could_hold_it(unmoved, verdict):
    comparison = await checked(RESULTS | logs(conc8="0.28.0"), unmoved)

    assert comparison.engine.verdict == verdict
    assert ["unproven" in gap for gap in said(comparison.gaps)] == [True] * (verdict == "unproven")


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"fingerprint_agg_w0.json": json.dumps({"frameworks": {"vllm": "0.28.0"}})}, "accepted"),
        (
            {"n1_prefill_w0.out": started("0.28.0"), "n2_decode_w0.out": started("0.27.1")},
            "mismatch",
        ),
        ({"config.yaml": started("0.28.0"), "fingerprint_agg_w0.json": "{"}, "unproven"),
    ],
)
async def test_every_worker_in_a_bundle_counts_and_a_copy_of_the_recipe_does_not(files, verdict):
    bundle = {"multinode_server_logs_wren_conc16_b200-1": bundled(files)}

    comparison = await checked(RESULTS | logs(conc4="0.28.0") | bundle, [LAUNCHER])

    assert comparison.engine.verdict == verdict


@pytest.mark.parametrize(
    ("artifacts", "verdict"),
    [
        ({"logs": {"vllm.log": started("0.27.1")}}, "mismatch"),
        (
            {"logs": {"vllm.log": started("0.27.1")}, "result-b": {"r.json": {"family": "b"}}},
            "accepted",
        ),
        (
            {"result": {"r.json": {"conc": 4, "out": 9, "image": NEW}, "s.log": started("0.27.1")}},
            "mismatch",
        ),
        (
            {"result": {"r.json": {"conc": 4, "out": 9, "image": NEW, "engine_version": "0.27.1"}}},
            "mismatch",
        ),
    ],
)
async def test_any_repository_s_logs_serve_unless_they_may_be_another_family_s(artifacts, verdict):
    family = FAMILY.but(points=(Point(identity={"conc": "4"}, label="c4", concurrency=4),))
    own = {"result": {"r.json": {"conc": 4, "out": 9, "image": NEW}}}

    comparison = await checked(own | artifacts, family=family, config=GENERIC)

    assert comparison.engine.verdict == verdict


async def test_the_check_can_be_turned_off():
    config = "preset: inferencex\nresults: {check-version: false}"

    comparison = await checked(RESULTS | logs(conc4="0.27.1"), [LAUNCHER], config=config)

    assert (comparison.engine, comparison.gaps) == (None, ())


@pytest.mark.parametrize(
    ("old", "new", "stated", "fit"),
    [
        (OLD, NEW, "0.28.0+cu130", "new"),
        (OLD, NEW, "0.11.0", "other"),
        (OLD, NEW, "0.28.0rc2", "unknown"),
        (OLD, NEW, "0.0.0", "unknown"),
        (f"{NEW}rc1", f"{NEW}rc2", "0.28.0rc1", "other"),
        (OLD, NEW, "0.28.1.dev5", "unknown"),
        (f"{NEW}-cu129", f"{NEW}-cu130", "0.28.0", "either"),
        ("team/vllm:v0.27.1", "team/vllm:v0.28.0", "0.27.1", "other"),
        ("lmcache/vllm-openai:v0.5.0", "lmcache/vllm-openai:v0.5.1", "0.28.0", "unknown"),
        (OLD, f"vllm/vllm-openai:nightly-{'ab12' * 10}", "0.28.1.dev5+gab12ab12a", "new"),
        (OLD, f"vllm/vllm-openai:nightly-{'ab12' * 10}", "0.28.1.dev5+gcd34cd34c", "other"),
        (f"vllm/vllm-openai:nightly-{'ab12' * 10}", NEW, "0.27.2.dev5+gab12ab12a", "other"),
        ("ai-dynamo/vllm-runtime:0.8.0", "ai-dynamo/vllm-runtime:0.9.0", "0.28.0", "unknown"),
    ],
)
def test_a_version_is_held_against_a_tag_only_where_the_tag_is_the_engine_s(old, new, stated, fit):
    assert Target(FAMILY.but(image=old), Image.parse(new)).fit(Stated(stated, "server.log")) == fit


@pytest.mark.parametrize(
    ("path", "stated", "fit"),
    [
        ("nvidia/ai-dynamo/vllm-runtime", "0.9.0", "new"),
        ("nvidia/ai-dynamo/vllm-runtime", "0.8.0", "unknown"),
        ("vllm/vllm-openai", "0.9.0", "unknown"),
    ],
)
def test_dynamo_s_version_can_show_that_its_own_new_image_ran(path, stated, fit):
    target = Target(FAMILY.but(image=f"{path}:0.8.0"), Image.parse(f"{path}:0.9.0"))

    assert target.fit(Stated(stated, "fingerprint_agg_w0.json", of_dynamo=True)) == fit
