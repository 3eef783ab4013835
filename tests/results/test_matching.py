"""Rows find their points by identity, in every format."""

import pytest

from klaud.recipes.family import Point
from klaud.recipes.layouts.points import Role
from klaud.results.baseline import freeze
from klaud.results.inferencex import InferenceX
from tests.results.rows import (
    HEAD,
    METRICS,
    NEW,
    OLD,
    agentic,
    compared,
    old,
    point,
    read,
    reasons,
    row,
    said,
    score,
)

AGENTIC = [point(lengths=None)]
SPLIT = {"disagg": True, "prefill_tp": 8, "prefill_num_workers": 1}
SPLIT |= {"decode_tp": 4, "decode_num_workers": 6}
ROLES = {"disagg": True, "prefill": Role(8, workers=1), "decode": Role(4, workers=6)}


def published(metrics, **changes):
    """In the dashboard's format."""
    fields = {"hardware": "b200", "model": "wren", "framework": "vllm", "precision": "fp8"}
    fields |= {"spec_method": "none", "conc": 4, "image": OLD, "isl": None, "osl": None}
    return fields | SPLIT | {"metrics": metrics} | changes


def test_order_and_strangers_do_not_matter():
    before = [old(8, tput_per_gpu=400), old(4, hw="h200"), old(4)]
    after = [row(4, tput_per_gpu=210), row(16), row(8, tput_per_gpu=440)]

    result = compared(before, after, points=[point(8), point(4)])

    assert [(r.label, round(r.percent("total"))) for r in result.rows] == [("c8", 10), ("c4", 5)]


@pytest.mark.parametrize(
    "other",
    [
        {"conc": 8},
        {"tp": 4},
        {"ep": 8},
        {"dp_attention": "true"},
        {"isl": 8192},
        {"hw": "h200"},
        {"precision": "fp4"},
        {"framework": "sglang"},
        {"spec_decoding": "mtp"},
        {"infmax_model_prefix": "heron"},
        {"kv_offloading": "dram"},
        {"disagg": True},
    ],
    ids=str,
)
def test_a_row_that_differs_in_any_field_is_another_point(other):
    assert said(compared([old()], [row(**other)]).gaps) == ["c4: The run has no result for it."]


def test_latencies_are_seconds_in_rows_and_take_their_column_s_unit():
    result = compared([old()], [row()], config="regression: {metrics: {p99-ttft: {ceiling: 2s}}}")

    shown = {m.name: (result.rows[0].new[m.name], m.unit) for m in result.columns}
    assert (shown["ttft"], shown["tpot"], shown["p99-ttft"]) == ((1, "s"), (20, "ms"), (1500, "ms"))


@pytest.mark.parametrize("output_per_gpu", [100, 3200 / 24], ids=["all GPUs", "decode GPUs"])
def test_agentx_output_is_compared_over_all_gpus_whatever_the_dashboard_divides_by(output_per_gpu):
    totals = {"output_tput_tps": 3200, "total_tput_tps": 6400}
    before = published(METRICS | totals | {"output_tput_per_gpu": output_per_gpu})

    result = compared([before], [agentic(**SPLIT)], points=[point(lengths=None, **ROLES)])

    assert result.rows[0].percent("output") == 0


def test_agentx_output_of_an_unknown_basis_gives_no_delta():
    points = [point(lengths=None, **ROLES)]

    result = compared([published(METRICS)], [agentic(**SPLIT)], points=points)

    assert (result.rows[0].percent("output"), result.rows[0].percent("total")) == (None, 0)
    assert reasons(result.uncompared) == {"c4": "The baseline has no usable output throughput."}


def test_fixed_sequence_output_stays_per_decode_gpu_on_both_sides():
    before = published(METRICS | {"output_tput_tps": 2400}, isl=1024, osl=1024)

    result = compared([before], [row(**SPLIT)], points=[point(**ROLES)])

    assert result.rows[0].percent("output") == 0
    assert said(result.footnotes) == ["Fixed-sequence output throughput is per decode GPU."]


def test_only_equal_datasets_are_compared():
    result = compared([agentic(image=OLD)], [agentic(dataset="traces-2")], points=AGENTIC)

    assert (result.compared, result.gaps) == (0, ())
    assert reasons(result.uncompared) == {"c4": "The datasets differ: traces-1 then, traces-2 now."}


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"avg_power_w": 600, "power_valid": 1}, 600),
        ({"avg_power_w": 600}, 600),
        ({"avg_power_w": 600, "power_valid": 0}, None),
        ({"avg_power_w": 0, "power_valid": 1}, None),
    ],
)
def test_power_is_shown_where_valid_and_gates_nothing(fields, shown):
    result = compared([old(avg_power_w=100)], [row(**fields)])

    assert result.rows[0].new.get("power") == shown
    assert not result.gaps + result.regressions + result.notes


def test_warm_up_requests_are_not_errors():
    accounts = {"records_dropped_total": 103, "records_warmup_dropped": 100}

    assert compared([], [agentic(request_accounting=accounts)], points=AGENTIC).errors == 3


def test_after_a_rerun_the_newest_result_stands():
    result = compared([old()], [row(tput_per_gpu=100)], [row(tput_per_gpu=220)], reran=True)

    assert [r.new["total"] for r in result.rows] == [220]


def test_a_copy_in_another_file_is_no_duplicate():
    assert compared([old()], {"own.json": row(), "agg_bmk.json": [row()]}).compared == 1


def test_points_with_one_short_label_get_longer_ones():
    points = [point(), point(speculation="mtp"), point(8), point(8, runner="h200")]

    labels = list(InferenceX().labels(points).values())

    assert labels == ["1k1k TP8 c4", "1k1k TP8 mtp c4", "b200 1k1k TP8 c8", "h200 1k1k TP8 c8"]


def test_published_evals_count_only_from_the_run_that_made_the_old_rows():
    run = "https://github.example/runs/"
    rows = [old(run_url=f"{run}1/attempts/2", date="2026-05-01")]
    rows += [score(value=0.5, run_url=f"{run}7"), score(run_url=f"{run}1")]

    baseline = freeze([point()], OLD, read(InferenceX(), rows), InferenceX())

    assert [one.score for one in baseline.scores] == [0.95]
    assert (baseline.date, baseline.runs) == ("2026-05-01", (f"{run}1",))


MAPPING = """
results:
  rows: runs
  point: {batch: config.batch}
  commit: git.sha
  evals: {score: accuracy}
  metrics:
    speed: {field: stats.tps, unit: tok/s, better: higher}
    tail: {field: p99.9, unit: ms, scale: 1000, better: lower}
"""
BATCH = [Point(identity={"batch": "8"}, label="b8", concurrency=8)]


def report(image, tps, tail, sha=HEAD, **more):
    run = {"config": {"batch": 8.0}, "stats": {"tps": tps}, "p99.9": tail}
    return {"out.json": {"image": image, "git": {"sha": sha}, "runs": [run], **more}}


def test_a_field_mapping_gives_metric_unit_and_direction():
    result = compared(report(OLD, 100, 0.1), report(NEW, 150, 0.13), points=BATCH, config=MAPPING)

    assert result.rows[0].new == {"speed": 150, "tail": 130}
    assert [str(metric.heading) for metric in result.columns] == ["speed (tok/s)", "tail (ms)"]
    assert said(result.regressions) == ["b8: tail +30.0% (limit 25%)."]


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        ({"sha": "0123456789"}, "b8: The result is from commit 01234567, not the one under test."),
        ({"family": "heron"}, "b8: The run has no result for it."),
    ],
)
def test_a_mapped_row_of_another_commit_or_family_proves_nothing(change, gap):
    result = compared([], report(NEW, 150, 0.1, **change), points=BATCH, config=MAPPING)

    assert said(result.gaps) == [gap]


def test_with_no_metric_mapped_a_result_is_still_demanded_and_nothing_is_compared():
    config = "results: {rows: runs, point: {batch: config.batch}}"

    with_row, without = (
        compared([], after, points=BATCH, config=config) for after in (report(NEW, 1, 1), [])
    )

    assert (len(with_row.gaps), with_row.compared, len(without.gaps)) == (0, 0, 1)


def test_a_family_without_points_must_repeat_those_of_its_baseline():
    before, after = report(OLD, 100, 0.1), report(NEW, 100, 0.1)
    before["out.json"]["runs"].append({"config": {"batch": 16}, "stats": {"tps": 1}})

    result = compared(before, after, points=[], config=MAPPING)

    assert (result.compared, said(result.gaps)) == (1, ["batch=16: The run has no result for it."])
