"""The files of common benchmark tools are compared with no mapping."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from klaud.config.load import parse_settings
from klaud.errors import InputError
from klaud.recipes.family import Family, Point
from klaud.report.posts import verdict
from klaud.results.collect import collect, collect_each, format_for
from klaud.results.offline import compare_files
from tests.results import native
from tests.results.native import aiperf, appended, guidellm, lm_eval, sglang, vllm
from tests.results.rows import Uploads, read, said

UNMAPPED = "benchmarks: {files: [b.yml]}"
MAPPED = f"{UNMAPPED}\nresults: {{metrics: {{out: {{field: output_throughput, better: higher}}}}}}"
TABLE = "Concurrency,Output Throughput (tok/s),Mean TTFT (s)\n8,{},0.2\n64,900,0.4\n"


@pytest.fixture
def compared(tmp_path):
    """Each side is one file's content, or contents by file name."""

    def run(old, new, config="preset: inferencex", family=None):
        for side, files in (("old", old), ("new", new)):
            is_named = isinstance(files, dict) and all("." in name for name in files)
            for name, content in (files if is_named else {"result.json": files}).items():
                (path := tmp_path / side / name).parent.mkdir(parents=True, exist_ok=True)
                text = content if isinstance(content, str | bytes) else json.dumps(content)
                path.write_bytes(text.encode() if isinstance(text, str) else text)
        return compare_files([tmp_path / "old"], [tmp_path / "new"], parse_settings(config), family)

    return run


def family_at(*identities):
    points = [
        Point(identity=one, label=" ".join(one.values()), concurrency=8) for one in identities
    ]
    return Family(name="wren", file="b.yml", image="a:1", engine="vllm", points=tuple(points))


@pytest.mark.parametrize(
    "tool",
    [
        *(vllm, sglang, aiperf, guidellm, native.genai_perf),
        *(native.early_aiperf, native.early_genai_perf, native.early_guidellm),
    ],
)
def test_each_tool_gives_its_concurrency_throughput_and_latencies(compared, tool):
    comparison = compared(
        {"a.json": tool(8), "b.json": tool(64)}, {"x.json": tool(64, 0.75), "y.json": tool(8)}
    )

    assert verdict(comparison) == "regressed"
    assert [(row.label, row.percent("output")) for row in comparison.rows] == [
        ("conc=8", 0),
        ("conc=64", -25),
    ]
    assert comparison.rows[0].new.items() >= {"output": 100, "ttft": 200, "tpot": 20}.items()


@pytest.mark.parametrize("config", ["preset: inferencex", UNMAPPED, MAPPED])
def test_results_appended_to_one_file_are_each_read(compared, config):
    comparison = compared(appended(vllm(8), vllm(64)), appended(vllm(8), vllm(64, 0.7)), config)

    assert (verdict(comparison), len(comparison.rows)) == ("regressed", 2)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.replace(",", ";").encode(),
        lambda text: f"# nightly\n{text}\n{text.splitlines()[0]}\n".replace(",", ", ").encode(),
    ],
)
def test_a_table_is_read_by_its_headings_however_it_was_saved(compared, save):
    comparison = compared({"a.csv": TABLE.format(100)}, {"a.csv": save(TABLE.format('"80"'))})

    assert [row.new for row in comparison.rows] == [
        {"output": 80, "ttft": 200},
        {"output": 900, "ttft": 400},
    ]
    assert verdict(comparison) == "regressed"


def test_a_latency_with_no_unit_is_still_compared(compared):
    row = {"max_concurrency": 8, "output_throughput": 100}

    comparison = compared(row | {"median_ttft": 3.0}, row | {"median_ttft": 6.0})

    assert said(comparison.regressions) == ["conc=8: TTFT +100.0% (limit 25%)."]


@pytest.mark.parametrize(
    ("old", "new", "config", "ending"),
    [
        (vllm(), vllm(completed=100, failed=400), UNMAPPED, "regressed"),
        (vllm(), vllm(completed=100, failed=400), MAPPED, "regressed"),
        (vllm(), vllm(completed=100, failed=None), MAPPED, "regressed"),
        (sglang(), sglang(completed=1, errors=["", "timeout"]), UNMAPPED, "regressed"),
        (sglang(), sglang(completed=100), UNMAPPED, "unproven"),
        (aiperf(), aiperf(error_request_count={"avg": 400}), UNMAPPED, "regressed"),
        (aiperf(), aiperf(was_cancelled=True), UNMAPPED, "unproven"),
        (aiperf(), {"input_config": aiperf()["input_config"]}, UNMAPPED, "unproven"),
        (guidellm(), guidellm(errored=400), UNMAPPED, "regressed"),
        (guidellm(), guidellm(), UNMAPPED, "passed"),
    ],
)
def test_failed_requests_never_pass(compared, old, new, config, ending):
    assert verdict(compared(old, new, config)) == ending


def test_a_guidellm_sweep_is_matched_by_step_since_its_rates_are_measured(compared):
    def sweep(rate):
        kinds = [{"type_": "synchronous"}, {"type_": "throughput"}]
        kinds.append({"type_": "constant", "rate": rate})
        return {"benchmarks": list(map(native.guidellm_benchmark, kinds))}

    comparison = compared(sweep(4.31), sweep(4.27))

    assert (verdict(comparison), comparison.compared) == ("passed", 3)


@pytest.mark.parametrize(
    ("other", "label"),
    [
        ({"model_id": "example/Heron"}, "model_id=example/Heron conc=8"),
        ({"total_input_tokens": 4095500}, "lengths=~8200/130 conc=8"),
        ({"duration": 3.5, "mean_tpot_ms": 21.0}, "file=b conc=8"),
    ],
)
def test_rows_of_one_concurrency_are_told_apart(compared, other, label):
    old = {"a-20260801-101500.json": vllm(), "b-20260801-111500.json": vllm(**other)}
    new = {"a-20260822-090000.json": vllm(), "b-20260822-100000.json": vllm(speed=0.5, **other)}

    assert [row.label for row in compared(old, new).rows if row.flag] == [label]


def test_two_results_that_nothing_tells_apart_prove_nothing(compared):
    assert verdict(compared(vllm(), appended(vllm(), vllm(speed=0.5)))) == "unproven"


def test_a_field_that_the_tool_does_not_state_is_taken_from_the_file_s_path(compared):
    family = family_at({"conc": "8", "isl": "1024"}, {"conc": "8", "isl": "8192"})
    old = {"isl8192_osl1024.json": vllm(), "1024/out.json": vllm()}

    comparison = compared(old, old | {"isl8192_osl1024.json": vllm(speed=0.5)}, UNMAPPED, family)

    assert [(row.label, row.flag) for row in comparison.rows] == [
        ("8 1024", None),
        ("8 8192", "fail"),
    ]


@pytest.mark.parametrize("config", [UNMAPPED, MAPPED])
@pytest.mark.parametrize("family", [None, family_at({"conc": "8"}, {"conc": "64"})])
def test_an_eval_needs_no_concurrency(compared, config, family):
    speeds = {"speed.json": [vllm(conc) | {"conc": conc} for conc in (8, 64)]}

    comparison = compared(
        speeds | {"results_1.json": lm_eval(gsm8k=0.9)},
        speeds | {"results_2.json": lm_eval(gsm8k=0.72)},
        config,
        family,
    )

    assert verdict(comparison) == "regressed"
    assert [(row.task, row.old, row.new) for row in comparison.evals] == [("gsm8k", 0.9, 0.72)]


def test_a_group_of_tasks_is_judged_by_its_own_score(compared):
    groups = {"group_subtasks": {"mmlu": ["mmlu_law"], "mmlu_law": []}}

    comparison = compared(
        lm_eval(mmlu=0.8, mmlu_law=0.9) | groups, lm_eval(mmlu=0.8, mmlu_law=0.8) | groups
    )

    assert (verdict(comparison), [row.task for row in comparison.evals]) == ("passed", ["mmlu"])


def test_an_eval_that_the_baseline_has_must_be_repeated(compared):
    comparison = compared(lm_eval(gsm8k=0.9, mmlu=0.8), lm_eval(gsm8k=0.9))

    assert said(comparison.gaps) == ["all mmlu: The run has no result for it."]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gpu.json", {"watts": 700}),
        ("gpu.csv", "a,b\n1,2\n"),
        ("cut.json", '{"output'),
        ("e.csv", ""),
    ],
)
def test_a_file_that_is_not_understood_is_named_and_is_no_pass(compared, side, name, content):
    sides = [{"a.json": vllm()}, {"a.json": vllm()}]
    sides[side][name] = content

    comparison = compared(*sides)

    assert verdict(comparison) == "noted"
    assert name in str(comparison.footnotes[0])


def test_with_no_file_understood_the_command_says_how_to_map_them(compared):
    with pytest.raises(
        InputError, match=r"result\.json is not a result file .* `results\.metrics`"
    ):
        compared({"speed": 1}, {"speed": 1})


def test_what_a_tool_writes_beside_its_report_is_left_alone(compared):
    files = {"profile_export_aiperf.json": aiperf(), "profile_export_aiperf.csv": "Metric,avg\nx,1"}
    files |= {
        "inputs.json": {"data": []},
        "profile_export.jsonl": "{}",
        "samples_gsm8k_1.jsonl": "{}",
    }

    files |= {"phases/warmup/profile_export_aiperf.json": aiperf(speed=0.1), ".ready.json": "{}"}

    comparison = compared(files, files)

    assert (verdict(comparison), len(comparison.rows)) == ("passed", 1)


async def test_of_a_run_of_several_families_the_artifacts_that_name_this_one_count():
    github = Uploads({"bench-wren": {"a.json": vllm()}, "bench-heron": {"a.json": vllm(speed=2)}})
    form = format_for(parse_settings(UNMAPPED), "wren", family_at({"conc": "8"}).points)

    results = await collect(github, github.run, form)

    assert [(row.metrics["output"], row.date) for row in results.measurements] == [
        (100, "2026-08-22")
    ]
    assert results.has_others


async def test_a_family_of_a_group_whose_upload_is_lost_does_not_take_another_s():
    github, points = (
        Uploads({"bench-wren-large": {"a.json": vllm()}}),
        family_at({"conc": "8"}).points,
    )
    names = ("heron", "wren", "wren-large")
    forms = [format_for(parse_settings(UNMAPPED), name, points) for name in names]

    found = await collect_each(github, github.run, forms)

    assert [len(results.measurements) for results in found] == [0, 0, 1]


def test_sglang_s_result_states_the_version_of_its_server():
    results = read(format_for(parse_settings(UNMAPPED), "wren", ()), [sglang()])

    assert results.measurements[0].version == "0.5.19"


def paths_in(value, path=()):
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    return [path, *(one for key, child in children for one in paths_in(child, (*path, key)))]


@given(st.sampled_from([vllm, sglang, aiperf, guidellm, lambda: lm_eval(gsm8k=0.9)]), st.data())
def test_no_field_of_a_tool_s_file_can_crash_the_reader(tool, data):
    document = parent = tool()
    *way, last = data.draw(st.sampled_from(paths_in(document)[1:]))
    for key in way:
        parent = parent[key]
    parent[last] = data.draw(
        st.sampled_from([None, [], {}, "x", -1, 1e999, [[1]], {"a": None}, True])
    )
    form = format_for(parse_settings(UNMAPPED), "wren", ())

    results = read(form, [document])
    form.settle(results)

    assert results.measurements or results.scores or results.problems
