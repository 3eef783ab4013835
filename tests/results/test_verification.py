"""What a sweep must show, and what bad rows become."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.results.rows import (
    HEAD,
    OLD,
    agentic,
    compared,
    job,
    old,
    point,
    reasons,
    row,
    said,
    score,
)

UNUSABLE = "Its total throughput is missing, zero or not a number."
EVAL_JOB = "eval / p1 | wren fp8 b200 vllm TP8 c{} | eval-only"


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([], "The run has no result for it."),
        ([row(image=OLD)], f"It ran {OLD}, not the new image."),
        ([row(image=None)], "The result names no image."),
        ([row(), row(tput_per_gpu=201)], "It has more than one result."),
        ([row(), row()], "It has more than one result."),
        *(
            ([row(tput_per_gpu=bad)], UNUSABLE)
            for bad in (float("nan"), float("inf"), 0, -1, None, "fast", True, [1], 10**400)
        ),
    ],
)
def test_a_bad_result_is_neither_a_delta_nor_a_pass(rows, why):
    result = compared([old()], rows)

    assert (result.rows, said(result.gaps)) == ((), [f"c4: {why}"])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'[{"conc": 4', "rows.json is not valid JSON."),
        (b"", "rows.json is not valid JSON."),
        (b"[" * 100_000, "rows.json is not valid JSON."),
        (b'[1, null, {"conc": "many"}]', "rows.json has 3 rows that name no point."),
    ],
    ids=["cut", "empty", "deep", "strange"],
)
def test_a_broken_file_is_named_and_spares_the_others(content, problem):
    result = compared([], {"rows.json": content, "good.json": row(8)}, points=[point(), point(8)])

    assert said(result.footnotes) == [problem]
    assert [r.label for r in result.rows] == ["c8"]
    assert said(result.gaps) == [f"c4: The run has no result for it. {problem}"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    saved = json.dumps([row()], indent=1).replace("\n", "\r\n").encode(encoding)

    assert compared([old()], {"rows.json": saved}) == compared([old()], [row()])


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([], "The baseline has no result for it."),
        ([row(image="example/engine:v0")], "measured on example/engine:v0, not the old image."),
        ([row(image=None)], "The baseline's row names no image."),
        ([old(), old(tput_per_gpu=1)], "cannot tell which to use."),
        ([old(tput_per_gpu=0)], "The baseline has no usable total throughput."),
        ({"base.json": b"{"}, "base.json is not valid JSON."),
    ],
)
def test_a_bad_baseline_gives_no_delta_and_blocks_nothing(rows, why):
    result = compared(rows, [row()])

    assert reasons(result.uncompared)["c4"].endswith(why)
    assert (result.rows[0].percent("total"), result.gaps) == (None, ())


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@settings(max_examples=150)
@given(st.sampled_from([row(), agentic(), score()]), st.data())
def test_no_field_of_a_row_can_crash_or_spoil_the_record(valid, data):
    fields = sorted({*valid, "metrics", "request_accounting", "run_url", "power_valid"})
    spoiled = valid | data.draw(st.dictionaries(st.sampled_from(fields), JSON, max_size=2))

    result = compared([spoiled | {"image": OLD}], [spoiled], points=[point(), point(lengths=None)])

    assert type(result).model_validate_json(result.model_dump_json()) == result


@pytest.mark.parametrize(
    ("jobs", "evals", "missing"),
    [
        ([job(EVAL_JOB.format(4))], [score(4)], 0),
        ([job(EVAL_JOB.format(4)), job(EVAL_JOB.format(8))], [score(4)], 1),
        ([job(EVAL_JOB.format(8))], [score(4), score(16)], 1),
        ([job(EVAL_JOB.format(4))], [score(4, tp=2)], 1),
        ([job(EVAL_JOB.format(c)) for c in ("4x8", "2x4")], [score(4), score(8)], 0),
        ([job(EVAL_JOB.format(c)) for c in ("4x8", "2x4", "4x16")], [score(4), score(8)], 1),
        ([job(EVAL_JOB.format(4), "skipped")], [], 1),
        ([job("eval", "skipped"), job("collect-evals")], [], 0),
    ],
)
def test_each_eval_job_needs_a_result_of_its_own(jobs, evals, missing):
    assert len(compared([old()], [row(), *evals], jobs=jobs).gaps) == missing


def test_a_baseline_with_evals_demands_one_of_the_sweep_and_none_of_smoke():
    uploads = [row()], {"agg_eval_all.json": []}

    assert said(compared([old(), score()], *uploads).gaps) == [
        "The baseline has evals, and this run has none."
    ]
    assert not compared([old(), score()], *uploads, full=False).gaps


def test_latencies_alone_are_no_result_even_with_no_baseline():
    assert said(compared([], [row(tput_per_gpu=None)]).gaps) == [f"c4: {UNUSABLE}"]


LONG = {"isl": 8192}


def with_two_workloads(before, *evals, **options):
    """Two points that differ only in their lengths, as most families have."""
    points = [point(), point(lengths=(8192, 1024))]
    before, after = [old(), old(**LONG), *before], [row(), row(**LONG)]
    return compared(before, after, *([one] for one in evals), points=points, **options)


@pytest.mark.parametrize("first", [None, 0.5])
def test_a_rerun_replaces_the_eval_that_failed(first):
    evals = score(value=first, **LONG), score(**LONG)

    result = with_two_workloads([score(**LONG)], *evals, reran=True)

    assert ([one.new for one in result.evals], result.gaps, result.regressions) == ([0.95], (), ())


def test_one_eval_uploaded_twice_does_not_serve_two_jobs():
    jobs = [job(EVAL_JOB.format(4))] * 2

    assert with_two_workloads([], score(**LONG), score(**LONG), jobs=jobs).gaps
    assert not with_two_workloads([], score(), score(**LONG), jobs=jobs).gaps


@pytest.mark.parametrize(
    ("before", "olds"),
    [([score(), score(value=0.9, **LONG)], [0.95, 0.9]), ([score(isl=0, osl=0)], [0.95, 0.95])],
    ids=["its own", "one that names none"],
)
def test_an_eval_meets_the_baseline_of_its_workload(before, olds):
    result = with_two_workloads(before, score(value=0.5), score(value=0.5, **LONG))

    assert [(one.old, one.flag) for one in result.evals] == [(value, "fail") for value in olds]


@pytest.mark.parametrize("bad", [False, float("nan"), None, 95])
def test_an_eval_without_a_score_proves_nothing(bad):
    result = compared([old()], [row(), score(value=bad)])

    assert said(result.gaps) == ["c4 gsm8k: The eval has no usable score."]


def manifest(head=HEAD):
    planned = {"runner": "b200", "model-prefix": "wren", "framework": "vllm", "precision": "fp8"}
    planned |= {"tp": 8, "isl": 1024, "osl": 1024, "conc": 4}
    matrix = {
        "single_node": {"1k1k": [planned | {"recipe-fingerprint": "planned"}]},
        "evals": [planned | {"run-eval": True, "eval-only": True}],
    }
    return {"sweep_manifest.json": {"head": head, "matrix": matrix}}


@pytest.mark.parametrize(
    ("plan", "rows", "gaps"),
    [
        (manifest(), [row(recipe_fingerprint="planned"), score()], []),
        (manifest(), [row()], ["c4: The planned eval has no result."]),
        (
            manifest(),
            [row(recipe_fingerprint="other"), score()],
            ["c4: The result's recipe is not one that the run planned."],
        ),
        (
            manifest("0" * 40),
            [row(), score()],
            ["The run's manifest names commit 00000000, not c0ffee12."],
        ),
    ],
)
def test_a_manifest_says_what_was_planned_whatever_the_jobs_are(plan, rows, gaps):
    assert said(compared([old()], plan, rows, jobs=[job(EVAL_JOB.format(64))]).gaps) == gaps


def test_a_sweep_with_no_eval_job_is_complete_and_says_what_was_not_evaluated():
    result = compared([old(), score()], [row()], jobs=[job("single-node / p5.250 | wren TP8 c4")])

    assert not result.gaps
    assert reasons(result.uncompared) == {
        "c4 gsm8k": "The baseline has evals, and this run has none."
    }
