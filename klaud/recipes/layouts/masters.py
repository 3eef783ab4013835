"""One entry of an InferenceX master config, as a family."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from math import ceil, prod
from typing import Any

from klaud.known.engines import ENGINES
from klaud.recipes.family import Family, Point, limited, require_plain_name, unreadable
from klaud.recipes.layouts.points import hardware_of, points_of, rows_of
from klaud.recipes.layouts.runners import Runners, is_grace
from klaud.recipes.yamlread import Parsed, at

SRT_RECIPES = "benchmarks/{}_node/srt-slurm-recipes/"
LLMD_RECIPES = "benchmarks/multi_node/llm-d-recipes/"
TEXTS = ("image", "model-prefix", "precision", "framework", "runner")
NUMBERS = ("gpus", "tp", "ep", "pp", "pcp-size", "num-worker", "conc-start", "conc-end")
ROLE_BLOCKS = ("prefill", "worker", "decode")


@lru_cache(maxsize=16_384)
def family_of(
    name: str, file: str, root: str, parsed: Parsed, runners: Runners, plain: frozenset[str]
) -> Family:
    """Read one entry. The scripts in `plain` exist only without the framework in their name."""
    entry = parsed.value
    try:
        require_plain_name(name, spaces=False)
        _require_types(entry)
        runner, gpus = entry["runner"], runners.gpus_per_node(entry["runner"])
        rows: list[Iterator[Point]] = []
        recipes = []
        for lengths, row in rows_of(entry):
            references = [root + found for found in _references(entry, lengths, row)]
            path, _, variant = references[0].partition(":")
            path = plain_script(path) if path in plain else path
            recipes += [path, *(other.partition(":")[0] for other in references[1:])]
            nodes = _nodes(entry, row, gpus)
            rows.append(points_of(entry, lengths, row, recipe=path, variant=variant, nodes=nodes))
        return Family(
            name=name,
            file=file,
            entry=(name,),
            image=entry["image"],
            engine=_engine_of(entry["framework"]),
            hardware=hardware_of(runner),
            architecture="arm64" if is_grace(runner) else "amd64",
            clusters=runners.clusters(runner),
            points=limited(chain.from_iterable(rows)),
            recipes=tuple(dict.fromkeys(recipes)),
        )
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        return unreadable(name, file, at(entry, ["image"]), error)


def plain_script(path: str) -> str:
    """Return the script's name without the framework, which a launcher falls back on."""
    return re.sub(r"_(sglang|vllm)(?=(_mtp)?\.sh$)", "", path)


def _engine_of(framework: str) -> str:
    """Return a framework's engine. `dynamo-vllm` runs vLLM, but `vllm-omni` has its own flags."""
    last = framework.removesuffix("-disagg").rpartition("-")[2]
    return last if last in ENGINES else framework


def _require_types(entry: Any) -> None:
    """Raise ValueError for a value of the wrong type, naming its key."""
    if not isinstance(entry, dict):
        raise ValueError("expected keys such as `image`")
    for key in TEXTS:
        if not isinstance(entry.get(key), str):
            raise ValueError(f"`{key}` is missing, or is not text")
    for lengths, row in rows_of(entry):
        blocks = [row, *(row[role] for role in ROLE_BLOCKS if role in row)]
        numbers = [
            *zip(("isl", "osl"), lengths or (), strict=False),
            *(("conc-list", value) for value in row.get("conc-list", ())),
            *((key, block[key]) for block in blocks for key in NUMBERS if key in block),
        ]
        for key, value in numbers:
            if not isinstance(value, int):
                raise ValueError(f"`{key}` must be a whole number without quotes, not {value!r}")


def _references(entry: Any, lengths: object, row: Any) -> Iterator[str]:
    """Yield the row's recipe and then its evals' recipe, each with its variant."""
    given, is_multinode = _additional(row), entry.get("multinode")
    folder = SRT_RECIPES.format("multi" if is_multinode else "single")
    if "srt-recipe" in row:
        for key in ("srt-recipe", "eval-srt-recipe"):
            if key in row:
                yield posixpath.normpath(f"{folder}{entry.get('srt-recipe-dir', '')}/{row[key]}")
    elif "CONFIG_FILE" in given:
        folder = LLMD_RECIPES if entry["framework"].startswith("llmd") else folder
        for path in filter(None, map(given.get, ("CONFIG_FILE", "EVAL_CONFIG_FILE"))):
            yield path if path.startswith("benchmarks/") else folder + path.removeprefix("recipes/")
    else:
        parts = (entry["model-prefix"], entry["precision"], hardware_of(entry["runner"]))
        stem = "_".join([*parts, entry["framework"]])
        if is_multinode:
            yield f"benchmarks/multi_node/{'' if lengths else 'agentic/'}{stem}.sh"
        else:
            suffix = "_mtp" if row.get("spec-decoding") == "mtp" else ""
            kind = "fixed_seq_len" if lengths else "agentic"
            yield f"benchmarks/single_node/{kind}/{stem}{suffix}.sh"


def _additional(row: Any) -> dict[str, str]:
    return dict(
        setting.partition("=")[::2]
        for role in reversed(ROLE_BLOCKS)
        for setting in at(row, [role, "additional-settings"]) or ()
    )


def _nodes(entry: Any, row: Any, gpus_per_node: int) -> int:
    """Work out a row's nodes. A recipe that states its nodes later overrules this."""
    if not entry.get("multinode"):
        return 1
    if stated := row.get("num-nodes") or at(row, ["worker", "num-nodes"]):
        return int(stated)
    given = _additional(row)
    if "PREFILL_NODES" in given:
        return max(1, int(given["PREFILL_NODES"]) + int(given.get("DECODE_NODES", 0)))
    sizes = ("num-worker", "tp", "pp", "pcp-size")
    gpus = (prod(row[role].get(size, 1) for size in sizes) for role in ROLE_BLOCKS if role in row)
    return max(1, sum(ceil(count / gpus_per_node) for count in gpus))
