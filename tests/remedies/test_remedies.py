"""From an error to the lines that change."""
# ruff: noqa: E501

import pytest

from klaud.config.repair import Repairs
from klaud.messages import Message
from klaud.recipes.edits import DropSetting, RenameSetting, SetSetting
from klaud.records.attempt import Repair
from klaud.records.lessons import Lessons
from klaud.remedies.changes import named
from klaud.remedies.choose import proposals
from klaud.remedies.pins import blames_companion
from klaud.remedies.repeats import repeated_setting
from klaud.remedies.vetting import check_offline
from tests.remedies.samples import (
    HERON,
    RECIPE,
    SCRIPT,
    SETTINGS,
    WREN,
    after,
    diagnosis,
    diff,
    recipes,
    with_decode_flag,
    with_decode_variable,
    with_script_flag,
)

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 464.00 MiB."
CAPTURE = "Exception: Capture cuda graph failed: CUDA out of memory."
NO_CACHE = (
    "ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`."
)


def first(found):
    return next(proposals(found, Lessons(), "engine:v2.0.0", {}), None)


CASES = {
    "memory at load": (HERON, [], OOM, ["-mem-fraction-static: 0.9", "+mem-fraction-static: 0.85"]),
    "memory on ROCm, in a script": (
        WREN, [], "torch.OutOfMemoryError: HIP out of memory.",
        ["---gpu-memory-utilization 0.9", "+--gpu-memory-utilization 0.85"],
    ),
    "memory with no fraction given": (
        HERON, [("      mem-fraction-static: 0.9  # the rest is for CUDA graphs\n", "")], OOM,
        ["+mem-fraction-static: 0.85"],
    ),
    "memory in TensorRT-LLM's mapping": (
        HERON, [("mem-fraction-static: 0.9", "kv_cache_config:\n        free_gpu_memory_fraction: 0.8")], OOM,
        ["-free_gpu_memory_fraction: 0.8", "+free_gpu_memory_fraction: 0.75"],
    ),
    "memory just above the floor": (
        HERON, [("static: 0.9", "static: 0.72")], OOM,
        ["-mem-fraction-static: 0.72", "+mem-fraction-static: 0.7"],
    ),
    "memory at the floor": (HERON, [("static: 0.9", "static: 0.7")], OOM, None),
    "memory that a script computes": (WREN, [("utilization 0.9", 'utilization "$(pick)"')], OOM, None),
    "graph capture": (HERON, [], CAPTURE, ["-cuda-graph-max-bs: 16", "+cuda-graph-max-bs: 8"]),
    "graphs far larger than the batch": (
        HERON, [("max-bs: 16", "max-bs: 1024")], CAPTURE,
        ["-cuda-graph-max-bs: 1024", "+cuda-graph-max-bs: 64"],
    ),
    "no room for the cache": (
        WREN, [], NO_CACHE, ["---gpu-memory-utilization 0.9", "+--gpu-memory-utilization 0.95"],
    ),
    "no room at the ceiling": (WREN, [("utilization 0.9", "utilization 0.96")], NO_CACHE, None),
    "removed flag": (
        WREN, [with_script_flag("--disable-log-requests")],
        "vllm: error: unrecognized arguments: --disable-log-requests", ["---disable-log-requests"],
    ),
    "a flag that is not the engine's": (
        WREN, [], "bench.py: error: unrecognized arguments: --max-concurrency 4", None,
    ),
    "flag split by phase": (
        HERON, [],
        "error: ambiguous option: --cuda-graph-max-bs could match --cuda-graph-max-bs-prefill, "
        "--cuda-graph-max-bs-decode",
        ["-cuda-graph-max-bs: 16", "+cuda-graph-max-bs-decode: 16"],
    ),
    "abbreviation that stopped being unique": (
        HERON, [with_decode_flag("dp: 4")],
        "error: ambiguous option: --dp could match --dp-balance, --dp-size", ["-dp: 4", "+dp-size: 4"],
    ),
    "ambiguous with no clear successor": (
        HERON, [with_decode_flag("log: x")],
        "error: ambiguous option: --log could match --log-level, --log-requests", None,
    ),
    "flag whose error names its successor": (
        HERON, [with_decode_flag("nsa_backend: fa3")],
        "ValueError: --nsa-backend has been removed. Use `--dsa-backend` instead.",
        ["-nsa_backend: fa3", "+dsa_backend: fa3"],
    ),
    "successor that takes another value": (
        HERON, [with_decode_flag("fast-moe: true")],
        "ValueError: --fast-moe is deprecated. Please set --moe-runner-backend triton", None,
    ),
    "value extended": (
        HERON, [with_decode_flag("moe-a2a-backend: mori")],
        "error: argument --moe-a2a-backend: invalid choice: 'mori' (choose from none, mori_low_latency)",
        ["-moe-a2a-backend: mori", "+moe-a2a-backend: mori_low_latency"],
    ),
    "value with two successors": (
        HERON, [with_decode_flag("moe-a2a-backend: mori")],
        "error: argument --moe-a2a-backend: invalid choice: 'mori' (choose from 'mori_a', 'mori_b')",
        None,
    ),
    "variable renamed": (
        HERON, [with_decode_variable("SGL_JIT_GEMM: '0'")],
        "ValueError: Environment variable SGL_JIT_GEMM was renamed to SGLANG_JIT_GEMM.",
        ["-SGL_JIT_GEMM: '0'", "+SGLANG_JIT_GEMM: '0'"],
    ),
    "variable whose successor is set already": (
        HERON, [with_decode_variable("OLD_GEMM: '0'"), with_decode_variable("NEW_GEMM: '1'")],
        "ValueError: OLD_GEMM is no longer read. Use NEW_GEMM instead.", ["-OLD_GEMM: '0'"],
    ),
    "variable fatal in a script": (
        WREN, [], "ValueError: Unknown vLLM environment variable detected: VLLM_LOGGING_LEVEL",
        ["-export VLLM_LOGGING_LEVEL=INFO"],
    ),
    "value whose error names its successor": (
        HERON, [with_decode_flag("sampler: nsa")],
        "error: argument --sampler: nsa was removed in SGLang 1.0; use dsa", ["-sampler: nsa", "+sampler: dsa"],
    ),
    "value whose successor has conditions": (
        HERON, [with_decode_flag("sampler: nsa")],
        "ValueError: --sampler: nsa was removed in SGLang 1.0; use dsa with --page-size 64", None,
    ),
    "value that gained a prefix": (
        HERON, [with_decode_flag("fp4-gemm-backend: cutlass")],
        "error: argument --fp4-gemm-backend: invalid choice: 'cutlass' (choose from 'auto', 'flashinfer_cutlass')",
        ["-fp4-gemm-backend: cutlass", "+fp4-gemm-backend: flashinfer_cutlass"],
    ),
    "switch split in two": (
        HERON, [with_decode_flag("no-graph: true")],
        "error: --no-graph was removed in SGLang 1.0; use --no-decode-graph --no-prefill-graph.",
        ["+no-prefill-graph: true", "-no-graph: true", "+no-decode-graph: true"],
    ),
    "switch that became a choice": (
        HERON, [with_decode_flag("fast-moe: true")],
        "ValueError: NOTE: --fast-moe is deprecated. Please set `--moe-backend` to 'fast' instead.",
        ["-fast-moe: true", "+moe-backend: fast"],
    ),
    "successor that inverts": (
        HERON, [with_decode_variable("SGL_DISABLE_CHECK: '1'")],
        "ValueError: SGL_DISABLE_CHECK was removed; use SGLANG_ENABLE_CHECK.", None,
    ),
    "successor in another unit": (
        HERON, [with_decode_flag("wait-ms: 500")], "error: --wait-ms was renamed to --wait", None,
    ),
    "variable that became a flag": (
        HERON, [with_decode_variable("USE_IPC: '1'")],
        "ValueError: Environment variable USE_IPC was removed in SGLang 1.0; pass --transport ipc.", None,
    ),
    "two flags that no longer go together": (
        HERON, [with_decode_flag("symm-mem: true"), with_decode_flag("nvls: true")],
        "ValueError: --symm-mem is no longer supported with --nvls.", ["-symm-mem: true"],
    ),
    "keyword that TensorRT-LLM refuses": (
        HERON, [with_decode_flag("use_cuda_graph: true")],
        "ValueError: LLM got invalid argument: use_cuda_graph", ["-use_cuda_graph: true"],
    ),
    "a remark beside another failure": (
        HERON, [], "The command line argument '--cuda-graph-max-bs' is deprecated and will be removed.", None,
    ),
    "the cache runs out under load": (
        WREN, [], "RuntimeError: Prefill out of memory. Try to lower your batch size.",
        ["---gpu-memory-utilization 0.9", "+--gpu-memory-utilization 0.95"],
    ),
    "the engine names the least fraction": (
        HERON, [("static: 0.9", "static: 0.7")], "ValueError: Raise --mem-fraction-static above 0.812",
        ["-mem-fraction-static: 0.7", "+mem-fraction-static: 0.862"],
    ),
    "and that is past the ceiling": (HERON, [], "ValueError: Raise --mem-fraction-static above 0.962", None),
    "capture of prefill graphs": (
        HERON, [], "Exception: Capture prefill CUDA graph failed: CUDA out of memory.",
        ["-mem-fraction-static: 0.9", "+mem-fraction-static: 0.85"],
    ),
    "a mere warning": (WREN, [], "UserWarning: VLLM_LOGGING_LEVEL is deprecated", None),
    "a kernel crash": (HERON, [], "CUDA error: an illegal memory access was encountered", None),
}  # fmt: skip


@pytest.mark.parametrize(("family", "changes", "error", "lines"), CASES.values(), ids=list(CASES))
def test_an_error_gets_the_edit_that_a_maintainer_would_make(family, changes, error, lines):
    before = recipes(family, *changes)

    repair = first(diagnosis(before, error))

    assert (repair and diff(before, repair.edits)) == lines
    if repair:
        assert not isinstance(check_offline(repair, before, [], SETTINGS), Message)
        assert repair.reason.text("zh") != repair.reason.text("en")


@pytest.mark.parametrize(
    ("log", "roles"),
    [
        ("gpu-07_prefill_w1.out", {"prefill"}),
        ("gen_worker_0.log", {"decode"}),
        ("job.log", {"prefill", "decode"}),
    ],
)
def test_only_the_role_that_failed_changes(log, roles):
    repair = first(diagnosis(recipes(), OOM, log=log))

    assert {edit.setting.role for edit in repair.edits} == roles
    assert repair.costs_performance


def test_memory_is_left_alone_in_recipes_that_passed_and_lowered_in_those_that_never_ran():
    before = recipes()
    passed, untried = sorted(set(before.family.recipes) - {RECIPE})

    repair = first(diagnosis(before, OOM, failed_files={RECIPE}, passed_files={passed}))

    assert {edit.file for edit in repair.edits} == {RECIPE, untried}


@pytest.mark.parametrize(("family", "path"), [(HERON, RECIPE), (WREN, SCRIPT)])
def test_a_file_saved_with_crlf_keeps_every_other_byte(family, path):
    before = recipes(family, ("\n", "\r\n"))

    repaired = after(before, first(diagnosis(before, OOM)).edits)

    assert repaired.files.read(path) == before.files.read(path).replace(" 0.9 ", " 0.85 ")


@pytest.mark.parametrize(
    ("error", "frames", "blamed"),
    [
        ("AttributeError: server_args.port is read-only", ["sglang", "dynamo"], True),
        ("AttributeError: 'NoneType' object has no attribute 'a'", ["dynamo"], True),
        ("AttributeError: 'NoneType' object has no attribute 'a'", ["sglang", "dynamo"], False),
        ("ImportError: cannot import name 'a'", ["torch/_dynamo"], False),
    ],
)
def test_the_companion_is_not_blamed_for_the_engines_own_bug(error, frames, blamed):
    lines = [f'File "/lib/{package}/a.py", line 1, in f' for package in frames]

    assert blames_companion(diagnosis(recipes(), error, *lines)) == blamed


def test_at_capture_the_two_memory_remedies_take_turns():
    assert first(diagnosis(recipes(), CAPTURE, tried=["cap-graphs"])).remedy == "lower-memory"


@pytest.mark.parametrize(
    ("tokens", "error", "remedy"),
    [
        (65536, OOM, "cap-batch-tokens"),
        (16384, OOM, "lower-memory"),
        (65536, f"load_weights: {OOM}", "lower-memory"),
    ],
)
def test_large_forward_passes_are_halved_once_less_memory_has_not_helped(tokens, error, remedy):
    of = recipes(WREN, with_script_flag(f"--max-num-batched-tokens {tokens}"))

    assert first(diagnosis(of, error, tried=["lower-memory"])).remedy == remedy


def test_a_remedy_from_config_comes_first_and_keeps_to_its_families():
    remedy = {
        "name": "no-estimate",
        "signature": "out of memory",
        "families": ["wren-*"],
        "edits": [
            {"variable": "VLLM_ESTIMATE_GRAPHS", "set": 0},
            {"flag": "--max-num-seqs", "set": 64},
        ],
    }
    rules, wren = Repairs.model_validate({"remedies": [remedy]}), recipes(WREN)

    repair = first(diagnosis(wren, OOM, rules=rules))

    given = {setting.name: setting.value for setting in after(wren, repair.edits).settings}
    assert (given["VLLM_ESTIMATE_GRAPHS"], given["max-num-seqs"]) == ("0", "64")
    assert first(diagnosis(recipes(), OOM, rules=rules)).remedy == "lower-memory"


def repair_of(edit):
    return Repair(remedy="any", reason=Message(key="any"), edits=(edit,), signature="")


SIZE = named(recipes().settings, "flag", "cuda-graph-max-bs")[0]
NEW = SIZE.but(name="page-size", value=None)
HALVED = SetSetting(setting=SIZE, value="8")
RENAMED = RenameSetting(setting=SIZE, to="graph-size")


@pytest.mark.parametrize(
    ("earlier", "edit", "refused"),
    [
        (HALVED, SetSetting(setting=SIZE.but(value="8"), value="4"), False),
        (HALVED, SetSetting(setting=SIZE.but(value="8"), value="12"), False),
        (HALVED, HALVED, True),
        (HALVED, SetSetting(setting=SIZE.but(value="8"), value="16.0"), True),
        (HALVED, SetSetting(setting=SIZE.but(value="8"), value="32"), True),
        (HALVED, RenameSetting(setting=SIZE.but(value="8"), to="graph-size"), False),
        (RENAMED, RenameSetting(setting=SIZE.but(name="graph-size"), to=SIZE.name), True),
        (RENAMED, SetSetting(setting=SIZE.but(name="graph-size"), value="8"), False),
        (DropSetting(setting=SIZE), SetSetting(setting=SIZE.but(value=None), value="4"), True),
        (SetSetting(setting=NEW, value="64"), DropSetting(setting=NEW.but(value="64")), True),
    ],
)
def test_no_edit_is_tried_twice_or_undone(earlier, edit, refused):
    assert bool(repeated_setting(repair_of(edit), [repair_of(earlier)])) == refused
