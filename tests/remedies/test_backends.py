"""A crash inside one kernel library moves that part's work to another backend."""

import pytest

from klaud.engines.surface import Flag, Surface
from klaud.records.lessons import Lessons
from klaud.remedies.backends import switch_backend
from klaud.remedies.changes import describe
from klaud.remedies.choose import choose_repair
from klaud.remedies.diagnosis import Diagnosis, Recipes
from klaud.remedies.situation import FailedRun, Why
from tests.remedies.samples import (
    HERON,
    attempt,
    bump,
    diff,
    failure,
    recipes,
    situation,
    with_decode_flag,
    with_decode_variable,
)

CHOICES = {
    "attention-backend": ("fa3", "aiter", "flashinfer", "triton"),
    "mm-attention-backend": ("fa4", "sdpa", "triton_attn"),
    "moe-runner-backend": ("auto", "deep_gemm", "triton", "marlin", "flashinfer_cutlass"),
    "fp8-gemm-backend": ("auto", "deep_gemm", "cutlass", "triton"),
    "sampling-backend": ("flashinfer", "pytorch"),
    "mem-fraction-static": None,
}
LIBRARY, LAYERS = "/opt/lib/site-packages/", "/src/sglang/python/sglang/srt/layers/"
IN_MOE = (f"{LIBRARY}deep_gemm/jit/runtime.py", f"{LAYERS}moe/runner.py")


def source(choices=CHOICES):
    flags = tuple(Flag(names=(f"--{name}",), choices=listed) for name, listed in choices.items())
    return Surface(engine="sglang", ref="0.5.19", flags=flags)


def crash(*frames, **fields):
    return failure("RuntimeError: launch failed", frames=frames, category="kernel-crash").but(
        **fields
    )


def switches(failed, of=None, surface=None):
    repairs = list(switch_backend(Diagnosis([failed], of or recipes()), surface or source()))
    assert all(repair.costs_performance for repair in repairs)
    return [str(describe(repair.edits)).removeprefix("decode: ") for repair in repairs]


@pytest.mark.parametrize(
    ("inner", "outer", "first"),
    [
        ("deep_gemm/gemm.py", ["quantization/fp8_kernel.py"], "--fp8-gemm-backend=cutlass"),
        ("deep_gemm/gemm.py", [], "--fp8-gemm-backend=cutlass"),
        ("deep_gemm/gemm.py", ["moe/runner.py"], "--moe-runner-backend=flashinfer_cutlass"),
        ("triton/jit.py", ["moe/fused.py"], "--moe-runner-backend=flashinfer_cutlass"),
        ("flash_attn/fwd.py", ["attention/vision.py"], "--mm-attention-backend=triton_attn"),
        ("flash_attn/fwd.py", ["attention/fa_backend.py"], "--attention-backend=flashinfer"),
        ("flashinfer/decode.py", ["attention/mla.py"], "--attention-backend=triton"),
        ("flashinfer/sampling.py", ["sampler.py"], "--sampling-backend=pytorch"),
    ],
)
def test_the_part_that_crashed_gets_a_backend_of_another_library(inner, outer, first):
    assert switches(crash(LIBRARY + inner, *(LAYERS + one for one in outer)))[0] == first


@pytest.mark.parametrize(
    ("caller", "choice"), [("flashinfer.py", "TRITON_ATTN"), ("mla/flashinfer.py", "TRITON_MLA")]
)
def test_a_backend_for_another_kind_of_attention_is_not_chosen(caller, choice):
    surface = source({"attention-backend": ("TRITON_MSA", "TRITON_MLA", "TRITON_ATTN")})
    failed = crash(f"{LIBRARY}flashinfer/decode.py", f"vllm/v1/attention/backends/{caller}")

    assert switches(failed, surface=surface) == [f"--attention-backend={choice}"]


def test_an_amd_family_gets_no_backend_that_only_nvidia_has():
    of = recipes()
    amd = Recipes(of.family.but(hardware="mi355x"), of.layout, of.files)

    found = switches(crash(f"{LIBRARY}aiter/mla.py", f"{LAYERS}attention/aiter_backend.py"), amd)

    assert found == ["--attention-backend=triton"]


def test_only_a_backend_that_the_source_lists_is_tried():
    surface = source({"moe-runner-backend": ("deep_gemm", "marlin")})

    assert switches(crash(*IN_MOE), surface=surface) == ["--moe-runner-backend=marlin"]


def test_a_variable_that_selects_the_library_is_switched_off_even_without_the_source():
    of = recipes(HERON, with_decode_variable("SGLANG_USE_DEEP_GEMM: '1'"))

    assert switches(crash(*IN_MOE), of, source({})) == ["SGLANG_USE_DEEP_GEMM 1 → 0"]


def test_a_backend_that_the_recipe_chose_stays_if_another_library_crashed():
    of = recipes(HERON, with_decode_flag("moe-runner-backend: flashinfer_cutlass"))

    assert switches(crash(*IN_MOE), of) == []


@pytest.mark.parametrize(
    "failed",
    [
        crash(f"{LAYERS}moe/runner.py"),
        crash(*IN_MOE, category="memory-budget"),
        crash(*IN_MOE, verdict="infra", category="gpu-fault"),
        crash(*IN_MOE, already_failing="https://example.org/job/1"),
    ],
)
def test_nothing_is_switched_unless_the_new_image_crashes_in_a_library(failed):
    assert switches(failed) == []


async def repaired(record, of, failed):
    result = await choose_repair(situation(of, record, surface=source()), FailedRun([failed]))
    if not hasattr(result, "repair"):
        return result
    return result.bump.attempting(attempt("failed", failed, repair=result.repair))


async def test_a_switch_that_did_not_help_is_taken_back_and_two_are_the_limit():
    of = recipes(HERON, with_decode_variable("SGLANG_USE_DEEP_GEMM: '1'"))
    failed = crash(*IN_MOE)

    first = await repaired(bump(HERON, attempt("failed", failed), of=of), of, failed)
    second = await repaired(first, of, failed)
    third = await repaired(second, of, failed)

    assert diff(of, first.edits) == ["+moe-runner-backend: flashinfer_cutlass"]
    assert diff(of, second.edits) == ["-SGLANG_USE_DEEP_GEMM: '1'", "+SGLANG_USE_DEEP_GEMM: '0'"]
    assert "taken back" in str(second.attempt.repair.reason)
    assert (third.why, third.bump.edits) == (Why.NO_REMEDY, second.edits)


async def test_a_switch_that_brings_a_new_failure_gives_way_to_the_next():
    of, failed = recipes(), crash(*IN_MOE)
    refusal = failure("NotImplementedError: this runner has no kernel for these weights")
    first = await repaired(bump(HERON, attempt("failed", failed)), of, failed)

    second = await repaired(
        first.with_attempt(triage=attempt("failed", refusal).triage), of, refusal
    )

    assert diff(of, second.edits) == ["+moe-runner-backend: marlin"]
    assert second.attempt.repair.signature == failed.signature


async def test_a_switch_stays_if_the_next_failure_has_a_remedy_of_its_own():
    of, failed = recipes(), crash(*IN_MOE)
    first = await repaired(bump(HERON, attempt("failed", failed)), of, failed)

    second = await repaired(first, of, failure("torch.OutOfMemoryError: CUDA out of memory."))

    assert second.attempt.repair.remedy == "lower-memory"
    assert "+moe-runner-backend: flashinfer_cutlass" in diff(of, second.edits)


async def test_siblings_learn_only_the_switch_that_helped():
    of, failed = recipes(), crash(*IN_MOE)
    first = await repaired(bump(HERON, attempt("failed", failed)), of, failed)
    second = await repaired(first, of, failed)
    passed = second.with_attempt(state="passed", triage=attempt().triage)

    lessons = Lessons().learning(passed.with_attempt(launched_at=first.timeline[0].began))

    assert [str(describe(lesson.repair.edits)) for lesson in lessons.repairs] == [
        "decode: --moe-runner-backend=marlin"
    ]
