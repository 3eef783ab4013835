"""Job names in the form that InferenceX's workflow templates give them."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import KlaudError
from klaud.recipes.family import Point
from klaud.recipes.jobnames import JobKind, concurrencies_in, kind_of, points_in, runs_eval

JOBS = parse_settings("preset: inferencex").jobs
STEM = "/ / p5.250 | wren fp8 cluster:b200-c7 sgl"


def point(label, concurrency, prefill, decode=None, **others):
    identity = {"workload": "8192/1024", "speculation": "none", "offload": "off"} | others
    identity |= {"prefill": prefill, "decode": decode or prefill, "conc": str(concurrency)}
    return Point(identity=identity, label=label, concurrency=concurrency)


POINTS = [
    point("plain", 4, "TP8"),
    point("short", 4, "TP8", workload="1024/1024"),
    point("wide", 4, "TP8/EP8/DPA"),
    point("mtp", 4, "TP8", speculation="mtp"),
    point("offload", 4, "TP8", workload="agentic", offload="on"),
    point("1P2D c4", 4, "1xTP8", "2xTP8"),
    point("1P2D c8", 8, "1xTP8", "2xTP8"),
    point("2P1D c8", 8, "2xTP8", "1xTP8"),
    point("aggregated", 8, "1xTP16"),
]


@pytest.mark.parametrize(
    ("name", "kind", "labels"),
    [
        (f"single-node 8k1k {STEM} TP8    c4", "benchmark", ["plain"]),
        (f"single-node 1k1k {STEM} TP8/PP2    c4", "benchmark", ["short"]),
        (f"single-node 8k1k {STEM} TP8/DCP2/EP8/DPA    c4", "benchmark", ["wide"]),
        (f"single-node {STEM} TP8 mtp   c4 | eval", "benchmark", ["mtp"]),
        (f"canary {STEM} TP8    c4", "canary", ["plain", "short"]),
        (f"agentic eval {STEM} TP8  dram KV offload hicache c4 | eval-only", "eval", ["offload"]),
        (
            f"multi-node 8k1k {STEM} 1P (TP8) x 2D (TP8)    c8x4",
            "benchmark",
            ["1P2D c4", "1P2D c8"],
        ),
        (f"multi-node eval {STEM} 2P (TP8) x 1D (TP8)    c8 | eval-only", "eval", ["2P1D c8"]),
        (f"multi-node 8k1k {STEM} (TP16)     c8", "benchmark", ["aggregated"]),
        ("eval / klaud | p-1.000 | wren fp8 b200 sgl TP8 mtp   c4 | eval-only", "eval", ["mtp"]),
        ("benchmark / p1 | wren fp8 b200 c8", "benchmark", ["1P2D c8", "2P1D c8", "aggregated"]),
        (f"single-node 8k1k {STEM} TP8    c64", "benchmark", []),
        ("multi-node eval /", "other", []),
        ("canary-select", "other", []),
        ("collect-evals / collect-evals", "other", []),
    ],
)
def test_a_name_gives_the_kind_of_job_and_its_points(name, kind, labels):
    assert kind_of(name, JOBS) == kind
    assert [one.label for one in points_in(name, POINTS, JOBS)] == labels


def test_a_benchmark_can_run_an_eval_too():
    assert runs_eval(f"single-node {STEM} TP8    c4 | eval", JOBS)
    assert not runs_eval(f"single-node {STEM} TP8    c4", JOBS)
    assert not runs_eval("collect-evals", JOBS)


def test_another_repository_says_where_its_names_state_the_load():
    jobs = parse_settings(r"jobs: {benchmark: ^load, concurrency: 'users=([\d, ]+)'}").jobs
    assert concurrencies_in("load (a100, users=8, 64)", jobs) == [8, 64]
    assert kind_of("load eval", jobs) == JobKind.EVAL


def test_a_value_that_names_a_missing_group_is_refused():
    with pytest.raises(KlaudError, match=r"fields\.gpu"):
        parse_settings(r"jobs: {fields: {gpu: {'on (\w+)': '\2'}}}")
