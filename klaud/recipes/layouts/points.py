"""InferenceX's points: what identifies one, and how a config entry lists them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from klaud.recipes.family import Family, Identity, Point
from klaud.recipes.selection import at_same_concurrency, concurrencies_of

DASHBOARD_FRAMEWORKS = {"sglang-disagg": "mori-sglang", "atom-disagg": "mooncake-atom"}
VIDEO, VIDEO_SCENARIO = "video", "video-generation"
SEQ_LENS = {"1024/1024": "1k1k", "8192/1024": "8k1k"}
"""The only lengths that the generator's `--seq-lens` takes."""


@dataclass(frozen=True)
class Role:
    tp: int
    ep: int = 1
    dp_attention: bool = False
    workers: int = 0
    """How many workers have this role, or 0 on a single node."""

    def __str__(self) -> str:
        parts = [f"TP{self.tp}", f"EP{self.ep}" * (self.ep > 1), "DPA" * self.dp_attention]
        return f"{self.workers}x" * bool(self.workers) + "/".join(filter(None, parts))

    @classmethod
    def parse(cls, text: str) -> "Role":
        workers, _, shape = text.rpartition("x")
        tp, *rest = shape.split("/")
        ep = next((int(part[2:]) for part in rest if part.startswith("EP")), 1)
        return cls(int(tp[2:]), ep, "DPA" in rest, int(workers or 0))


def hardware_of(runner: str) -> str:
    return runner.lower().removeprefix("cluster:").partition("-")[0]


def identity(
    *,
    model: str,
    runner: str,
    framework: str,
    precision: str,
    speculation: str,
    disagg: bool,
    lengths: tuple[int, int] | None,
    offload: bool,
    prefill: Role,
    decode: Role,
    concurrency: int,
) -> Identity:
    """The fields on which config, artifacts and dashboard agree. No lengths means AgentX."""
    return {
        "model": model,
        "hardware": hardware_of(runner),
        "framework": DASHBOARD_FRAMEWORKS.get(framework, framework),
        "precision": precision,
        "speculation": speculation,
        "disagg": str(disagg).lower(),
        "workload": f"{lengths[0]}/{lengths[1]}" if lengths else "agentic",
        "offload": "on" if offload else "off",
        "prefill": str(prefill),
        "decode": str(decode),
        "conc": str(concurrency),
    }


def rows_of(entry: dict[str, Any]) -> Iterator[tuple[tuple[int, int] | None, dict[str, Any]]]:
    """Each search-space row, with its sequence lengths."""
    for kind, scenarios in entry["scenarios"].items():
        for scenario in scenarios or []:
            lengths = (scenario["isl"], scenario["osl"]) if kind == "fixed-seq-len" else None
            for row in scenario["search-space"]:
                yield lengths, _as_video(row) if kind == VIDEO_SCENARIO else row


def _as_video(row: dict[str, Any]) -> dict[str, Any]:
    """Give a video row the usual keys. It states its GPUs, and not its parallelism."""
    return row | {"tp": row["gpus"], "workload": VIDEO}


def points_of(
    entry: dict[str, Any],
    lengths: tuple[int, int] | None,
    row: dict[str, Any],
    *,
    recipe: str,
    variant: str,
    nodes: int,
) -> Iterator[Point]:
    first = row.get("prefill") or row.get("worker") or row
    prefill, decode = _role(first), _role(row.get("decode") or first)
    shape = f"{prefill.workers}P{decode.workers}D" if entry.get("disagg") else str(prefill)
    workload = "".join(f"{length // 1024}k" for length in lengths or ()) or row.get("workload", "")
    for concurrency in _concurrencies(row):
        yield Point(
            identity=identity(
                model=entry["model-prefix"],
                runner=entry["runner"],
                framework=entry["framework"],
                precision=entry["precision"],
                speculation=row.get("spec-decoding", "none"),
                disagg=entry.get("disagg", False),
                lengths=lengths,
                offload=row.get("kv-offloading", "none") != "none",
                prefill=prefill,
                decode=decode,
                concurrency=concurrency,
            )
            | ({"workload": VIDEO} if workload == VIDEO else {}),
            label=f"{workload} {shape} c{concurrency}".strip(),
            concurrency=concurrency,
            nodes=nodes,
            recipe=recipe,
            variant=variant,
        )


def generator_filters(family: Family, points: Sequence[Point]) -> tuple[str, list[Point]]:
    """Return the options of `test-config` that come nearest to these points, and what they run.

    The generator filters by concurrency, scenario and sequence lengths, but not by deployment.
    """
    options = ["--conc", *concurrencies_of(points)]
    selected = list(at_same_concurrency(family, points))
    scenarios = set(map(_scenario, points))
    if set(map(_scenario, selected)) != scenarios:
        options += ["--scenario-type", *sorted(scenarios)]
        selected = [point for point in selected if _scenario(point) in scenarios]
    lengths = set(filter(None, map(_lengths, points)))
    if set(filter(None, map(_lengths, selected))) != lengths and lengths <= SEQ_LENS.keys():
        options += ["--seq-lens", *sorted(map(SEQ_LENS.__getitem__, lengths))]
        selected = [point for point in selected if _lengths(point) in {*lengths, None}]
    return " ".join(options), selected


def _lengths(point: Point) -> str | None:
    return point.identity["workload"] if "/" in point.identity["workload"] else None


def _scenario(point: Point) -> str:
    others = {VIDEO: VIDEO_SCENARIO, "agentic": "agentic-coding"}
    return others.get(point.identity["workload"], "fixed-seq-len")


def _role(block: dict[str, Any]) -> Role:
    workers = block.get("num-worker", 0)
    return Role(block["tp"], block.get("ep") or 1, bool(block.get("dp-attn")), workers)


def _concurrencies(row: dict[str, Any]) -> list[int]:
    if "conc-list" in row:
        return list(row["conc-list"])
    start, end = max(row["conc-start"], 1), row["conc-end"]
    doubled = (start << step for step in range(end.bit_length()))
    return [*(value for value in doubled if value < end), end]
