"""InferenceX's rows, from artifacts and from the dashboard."""

import math
from typing import Any

from klaud.recipes.family import Identity
from klaud.recipes.points import Role, identity
from klaud.recipes.yamltext import at
from klaud.results.measurements import Measurement, Score

# Each metric's key in flat rows, and its path under an AgentX row's request_metrics.
METRICS = {
    "output": ("output_tput_per_gpu", "throughput.per_gpu.output_tput_tps"),
    "total": ("tput_per_gpu", "throughput.per_gpu.total_tput_tps"),
    "interactivity": ("median_intvty", "latency.intvty.p50"),
    "ttft": ("mean_ttft", "latency.ttft.mean"),
    "tpot": ("mean_tpot", "latency.tpot.mean"),
}


def measurement(row: dict[str, Any]) -> Measurement:
    flat = row.get("metrics", row)
    found = {
        name: flat.get(key) or at(row, ["request_metrics", *path.split(".")])
        for name, (key, path) in METRICS.items()
    }
    usable = {name: value for name, value in found.items() if value and math.isfinite(value)}
    return Measurement(identity=_identity(row), image=row.get("image"), metrics=usable)


def score(row: dict[str, Any]) -> Score:
    flat = row.get("metrics", row)
    return Score(
        identity=_identity(row), task=row["task"], score=flat["em_strict"], samples=flat["n_eff"]
    )


def _identity(row: dict[str, Any]) -> Identity:
    def role(name: str) -> Role:
        prefix = f"{name}_" if row.get(f"{name}_tp") else ""
        attention = str(row[f"{prefix}dp_attention"]).lower() == "true"
        workers = row.get(f"{prefix}num_workers", 0)
        return Role(row[f"{prefix}tp"], row[f"{prefix}ep"], attention, workers)

    return identity(
        model=row.get("infmax_model_prefix") or row.get("model_prefix") or row["model"],
        runner=row.get("hw") or row["hardware"],
        framework=row["framework"],
        precision=row["precision"],
        speculation=row.get("spec_decoding") or row["spec_method"],
        disagg=row.get("disagg", False),
        lengths=(row["isl"], row["osl"]) if row.get("isl") else None,
        offload=row.get("offload_mode") == "on" or row.get("kv_offloading", "none") != "none",
        prefill=role("prefill"),
        decode=role("decode"),
        concurrency=row["conc"],
    )
