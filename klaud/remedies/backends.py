"""Remedies for a crash inside one kernel library: have another library do that part's work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from klaud.engines.surface import Flag, Surface
from klaud.messages import say
from klaud.recipes.edits import DropSetting, Edit, SetSetting
from klaud.recipes.family import Family, Setting
from klaud.records.attempt import Repair
from klaud.records.lessons import SWITCH_BACKEND
from klaud.remedies.changes import describe, named
from klaud.remedies.diagnosis import Diagnosis

# An older image may still be the answer, so switches must not use up the budget.
MOST_SWITCHES = 2
IN_A_KERNEL = frozenset({"kernel-crash", "engine-bug", "compile-error", "accuracy"})
AMD = re.compile(r"(?i)(?<![a-z])(mi\d{3}|gfx\d|rocm)")
LEFT_TO_ENGINE = (None, "auto")


@dataclass(frozen=True)
class Library:
    title: str
    path: str
    """Matches the paths of its own files."""
    word: str
    """Matches the backends, and the variables, that select it."""
    part: str | None = None
    """The part that it serves when the trace names none."""

    def is_in(self, text: str | None) -> bool:
        return bool(re.search(self.word, text or "", re.IGNORECASE))


@dataclass(frozen=True)
class Part:
    """One part of a model's work, for which an engine has several backends."""

    name: str
    frame: str
    """Matches the files that hold or call its kernels."""
    flag: str
    """Matches the flags that choose its backend."""
    nvidia: tuple[str, ...]
    """The backends to try, most widely supported first."""
    amd: tuple[str, ...] = ("triton",)
    fp4: tuple[str, ...] = ()
    """Those for FP4 weights on NVIDIA GPUs, if they differ."""

    def backends(self, family: Family) -> tuple[str, ...]:
        if AMD.search(f"{family.hardware} {family.image}"):
            return self.amd
        is_fp4 = any("fp4" in point.shape.lower() for point in family.points)
        return self.fp4 if is_fp4 and self.fp4 else self.nvidia


# Some libraries are shipped inside others, so the innermost comes first.
LIBRARIES = (
    Library("DeepGEMM", r"deep_?gemm(/|\.py)", r"deep_?gemm", "fp8-gemm"),
    Library("TensorRT-LLM kernels", r"trtllm_\w+\.(cu|py)|/trtllm/", r"trtllm"),
    Library("FlashMLA", r"flash_?mla(/|_interface)", r"flash_?mla", "attention"),
    Library(
        "FlashAttention", r"flash[_-]attn?(ention)?(/|\.py)", r"^fa\d$|flash_attn", "attention"
    ),
    Library("FlashInfer", r"(?<!attention/)flashinfer/", r"flashinfer|trtllm"),
    Library("AITER", r"aiter(_meta)?/", r"aiter"),
    Library("TileLang", r"tilelang/", r"tilelang"),
    Library("Marlin", r"marlin\w*(/|\.cu)", r"marlin"),
    Library("CUTLASS", r"cutlass\w*(/|\.cu)", r"cutlass|cutedsl"),
    Library("Triton", r"-packages/triton(_kernels)?/", r"triton"),
)
# These compile other libraries' kernels, so a frame of theirs blames them only if no other does.
COMPILERS = ("CUTLASS", "Triton")
PARTS = (
    Part(
        "vision-attention",
        r"attention/vision|vit_attn|mm_encoder_attention",
        r"mm-(attention|encoder-attn)-backend",
        ("triton", "sdpa", "torch_sdpa"),
        ("triton", "sdpa", "torch_sdpa"),
    ),
    Part(
        "sparse-attention",
        r"attention/[nd]sa[_/]",
        r"[nd]sa-(prefill|decode)-backend",
        ("flashmla_sparse", "trtllm", "tilelang"),
        ("tilelang", "aiter"),
    ),
    Part(
        "linear-attention",
        r"attention/(linear|fla)/|gdn_",
        r"(linear-attn(-prefill|-decode)?|gdn-prefill)-backend",
        ("triton",),
    ),
    Part(
        "moe",
        r"/(fused_)?moe/|batched_gemm",
        r"moe(-runner)?-backend",
        ("triton", "flashinfer_cutlass"),
        fp4=("flashinfer_cutlass", "marlin"),
    ),
    Part(
        "fp4-gemm",
        r"(quantization|linear)/.*(fp4|modelopt)",
        r"(fp4-gemm|linear)-backend",
        ("flashinfer_cutlass", "cutlass", "marlin"),
    ),
    Part(
        "fp8-gemm",
        r"(quantization|linear)/.*(fp8|scaled_mm)",
        r"(fp8-gemm|linear)-backend",
        ("cutlass", "triton"),
    ),
    Part("sampling", r"sampler\.py", r"sampling-backend", ("pytorch",), ("pytorch",)),
    Part(
        "attention",
        r"(layers|v1)/attention/",
        r"((prefill|decode)-)?attention-backend",
        ("flashinfer", "triton"),
    ),
)


def crashed_library(diagnosis: Diagnosis) -> Library | None:
    """Return the kernel library that the error names, or else that the trace ends in."""
    failure = diagnosis.failure
    if failure.verdict != "code" or failure.category not in IN_A_KERNEL or failure.already_failing:
        return None
    places = [*diagnosis.lines[:1], *failure.frames]
    found = [one for place in places for one in LIBRARIES if re.search(one.path, place)]
    return min(found, key=lambda one: one.title in COMPILERS, default=None)


def switch_backend(diagnosis: Diagnosis, surface: Surface | None) -> Iterator[Repair]:
    """Yield each single change that takes the crashed library out of the work."""
    library = crashed_library(diagnosis)
    if not library or diagnosis.tried.count(SWITCH_BACKEND) >= MOST_SWITCHES:
        return
    part = _part([*diagnosis.failure.frames, *diagnosis.lines[:1]], library)
    by_flag = list(_by_flag(diagnosis, library, part, surface)) if part and surface else []
    # If another backend did not help, the library runs elsewhere too, so its own switch is next.
    for edits in (*by_flag[:1], *_by_variable(diagnosis, library), *by_flag[1:]):
        yield Repair(
            remedy=SWITCH_BACKEND,
            reason=say("repair.switch-backend", library=library.title, changes=describe(edits)),
            edits=tuple(edits),
            signature=diagnosis.failure.signature,
            costs_performance=True,
        )


def _part(frames: Sequence[str], library: Library) -> Part | None:
    """Return the innermost part. Plain attention comes last: every kind runs through its files."""
    found = [part for frame in frames for part in PARTS if re.search(part.frame, frame)]
    usual = next((part for part in PARTS if part.name == library.part), None)
    return min(found, key=lambda part: part.name == "attention", default=usual)


def _by_flag(
    diagnosis: Diagnosis, library: Library, part: Part, surface: Surface
) -> Iterator[list[Edit]]:
    recipes = diagnosis.recipes
    flags = {
        name[2:]: flag
        for name, flag in surface.spellings.items()
        if re.fullmatch(part.flag, name[2:]) and flag.choices and not flag.notice
    }
    given = [s for name in flags for s in named(diagnosis.failed, "flag", name)]
    selecting = [s.name.replace("_", "-") for s in given if library.is_in(s.value)]
    # A recipe that names another library for this part did not crash because of that choice.
    if not flags or (not selecting and any(s.value not in LEFT_TO_ENGINE for s in given)):
        return
    name = selecting[0] if selecting else min(flags, key=len)
    is_mla = any("/mla/" in frame for frame in diagnosis.failure.frames)
    for backend in part.backends(recipes.family):
        choice = None if library.is_in(backend) else _choice(flags[name], backend, is_mla)
        if choice and (edits := recipes.setting(diagnosis.unproven, "flag", name, choice)):
            yield edits


def _choice(flag: Flag, backend: str, is_mla: bool) -> str | None:
    """Return the flag's name for this backend. vLLM has one for each kind of attention."""
    listed = {one.lower(): one for one in flag.choices or () if one not in flag.removed_choices}
    names = (f"{backend}_mla", backend) if is_mla else (backend, f"{backend}_attn")
    return next((listed[name] for name in names if name in listed), None)


def _by_variable(diagnosis: Diagnosis, library: Library) -> Iterator[list[Edit]]:
    """Undo the recipe's own choice of the library, the narrowest first."""
    edits: dict[str, list[Edit]] = {}
    for setting in diagnosis.unproven:
        if setting.kind == "variable" and (edit := _unselected(setting, library)):
            edits.setdefault(setting.name, []).append(edit)
    for name in sorted(edits, key=len, reverse=True):
        yield edits[name]


def _unselected(variable: Setting, library: Library) -> Edit | None:
    name, value = variable.name.upper(), (variable.value or "").lower()
    if name.endswith("_BACKEND") and library.is_in(value):
        return DropSetting(setting=variable)
    if re.search("(^|_)(USE|ENABLE)_", name) and library.is_in(name) and value in ("1", "true"):
        return SetSetting(setting=variable, value="0" if value == "1" else "false")
    return None
