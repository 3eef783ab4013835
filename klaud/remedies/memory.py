"""Remedies for too little GPU memory."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from klaud.known.engines import ENGINES
from klaud.recipes.edits import Edit, SetSetting
from klaud.recipes.family import Setting
from klaud.recipes.protected import plain
from klaud.records.attempt import Repair
from klaud.remedies.changes import named, number
from klaud.remedies.diagnosis import Diagnosis, workers

FRACTIONS = [key for one in ENGINES.values() for key in (one.memory_flag, *one.memory_keys) if key]
GRAPH_SIZES = [flag for one in ENGINES.values() for flag in one.graph_flags]
BATCH_TOKENS = [flag for one in ENGINES.values() for flag in one.batch_token_flags]
# For a recipe that leaves the fraction to the engine, which then takes about 0.9.
DEFAULT_FRACTION = 0.9
SMALLEST_GRAPH = 8
FEWEST_BATCH_TOKENS = 16_384

KV_CACHE_TOO_SMALL = (
    r"(increas|rais)\w* [^.]{0,20}(mem.fraction.static|gpu.memory.utilization)"
    r"|no available memory for the cache|larger than the .{0,60}kv cache"
    r"|to fit .{0,30}in kv.?cache|(prefill|decode) out of memory"
)
EXHAUSTED = (
    r"(cuda|hip|gpu)\b.{0,40}out.?of.?memory|OutOfMemoryError|ALLOC_FAILED"
    r"|ErrorMemoryAllocation|HSA_STATUS_ERROR_OUT_OF_RESOURCES"
    r"|less than desired gpu memory|(decreas|lower|reduc)\w* [^.]{0,20}(mem.fraction|gpu.memory)"
)
LEAST_FRACTION = re.compile(r"(?:fraction.static|utilization)\W* (?:above|to at least) (\d\.\d+)")
CAPTURING = r"captur|cuda.?graph"
LOADING = r"load_(model|weights)|create_weights|less than desired gpu memory"
# These graphs are sized in tokens, by other flags.
CAPTURING_PREFILL = r"(prefill|piecewise).(cuda.?)?graph"


def memory(diagnosis: Diagnosis) -> Iterator[Repair]:
    rules = diagnosis.rules
    if diagnosis.says(KV_CACHE_TOO_SMALL):
        least = max(map(float, LEAST_FRACTION.findall("\n".join(diagnosis.lines))), default=0)
        # A step that stops short of what the engine asks for would only spend a run.
        if least < rules.memory_ceiling:
            yield from diagnosis.answer(
                "raise-memory", _fraction_edits(diagnosis, rules.memory_step, least)
            )
    elif diagnosis.says(EXHAUSTED):
        edits = {"lower-memory": _fraction_edits(diagnosis, -rules.memory_step)}
        if diagnosis.says(CAPTURING) and not diagnosis.says(CAPTURING_PREFILL):
            edits = {"cap-graphs": _graph_size_edits(diagnosis)} | edits
        elif not diagnosis.says(LOADING):
            edits["cap-batch-tokens"] = _batch_token_edits(diagnosis)
        # The log does not show which of them is needed, so they take turns.
        for remedy in sorted(edits, key=diagnosis.tried.count):
            yield from diagnosis.answer(remedy, edits[remedy], costs_performance=True)


def _fraction_edits(diagnosis: Diagnosis, step: float, least: float = 0) -> list[Edit]:
    """Move the fractions that failed, and untried ones that are no safer than those."""
    rules, recipes = diagnosis.rules, diagnosis.recipes

    def moved(value: float) -> str | None:
        limit = rules.memory_floor if step < 0 else rules.memory_ceiling
        stepped = max(value, least) + step
        new = round(max(stepped, limit) if step < 0 else min(stepped, limit), 3)
        return str(new) if (new - value) * step > 0 else None

    failed = _numbers(diagnosis.failed, FRACTIONS)
    if not _given(diagnosis.failed, FRACTIONS):
        engine = ENGINES.get(recipes.family.engine)
        flag, new = engine.memory_flag if engine else None, moved(DEFAULT_FRACTION)
        return recipes.setting(workers(diagnosis.failed), "flag", flag, new) if flag and new else []
    return [
        SetSetting(setting=setting, value=new)
        for setting, value in _numbers(diagnosis.unproven, FRACTIONS)
        if any(other.role == setting.role and (bad - value) * step >= 0 for other, bad in failed)
        if (new := moved(value))
    ]


def _graph_size_edits(diagnosis: Diagnosis) -> list[Edit]:
    """Cap graphs at the largest batch that the points can make, and after that halve them."""
    failed = _numbers(diagnosis.failed, GRAPH_SIZES)
    edits: list[Edit] = []
    for setting, size in _numbers(diagnosis.unproven, GRAPH_SIZES):
        points = [p for p in diagnosis.recipes.family.points if p.recipe in (setting.file, None)]
        needed = max((point.concurrency for point in points), default=int(size))
        cap = max(min(int(size) // 2, 1 << (needed - 1).bit_length()), SMALLEST_GRAPH)
        if cap < size and any(size >= bad for _, bad in failed):
            edits.append(SetSetting(setting=setting, value=str(cap)))
    return edits


def _batch_token_edits(diagnosis: Diagnosis) -> list[Edit]:
    """Halve the tokens of one forward pass, and with them the memory that its activations take."""
    failed = _numbers(diagnosis.failed, BATCH_TOKENS)
    # Without chunking, a pass must hold the longest prompt.
    unchunked = {s.file for s in named(diagnosis.suspects, "flag", "no-enable-chunked-prefill")}
    return [
        SetSetting(setting=setting, value=str(int(tokens) // 2))
        for setting, tokens in _numbers(diagnosis.unproven, BATCH_TOKENS)
        if tokens // 2 >= FEWEST_BATCH_TOKENS and setting.file not in unchunked
        if any(tokens >= bad for _, bad in failed)
    ]


def _numbers(settings: Sequence[Setting], names: Sequence[str]) -> list[tuple[Setting, float]]:
    """Return the named settings that are numbers, which one that a script computes is not."""
    return [(s, value) for s in _given(settings, names) if (value := number(s.value))]


def _given(settings: Sequence[Setting], names: Sequence[str]) -> list[Setting]:
    flags = [flag for s in settings if s.kind == "flag" for flag in (s, *_inside(s))]
    return [flag for flag in flags if plain(flag.name) in names]


def _inside(setting: Setting) -> Iterator[Setting]:
    """Yield the keys of `kv_cache_config`, where TensorRT-LLM keeps its fraction."""
    if plain(setting.name) == "kv-cache-config" and setting.item is None:
        with suppress(ValueError, AttributeError):
            section = (*setting.section, setting.name)
            for name, value in json.loads(setting.value or "").items():
                yield setting.but(section=section, name=name, value=str(value))
