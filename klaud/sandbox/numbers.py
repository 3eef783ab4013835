"""Scripted measurements, in the row formats of InferenceX's artifacts and dashboard."""

from dataclasses import dataclass
from typing import Any

from klaud.config.results import ResultFormat
from klaud.config.settings import Settings
from klaud.recipes.family import Family, Point
from klaud.recipes.layouts.points import Role

SAMPLES = 1319
EVAL_OUTPUT = "results_2026-09-11.json"
DATASET = {"loader": "coding_traces", "hf_dataset_name": "example/coding-traces"}
REQUESTS = {"records_total": 1700, "records_dropped_total": 300, "records_warmup_dropped": 300}


@dataclass(frozen=True)
class Numbers:
    output: float
    total: float
    interactivity: float
    ttft: float
    tpot: float
    gsm8k: float

    def scaled(self, speed: float) -> "Numbers":
        faster = self.output * speed, self.total * speed, self.interactivity * speed
        return Numbers(*faster, self.ttft / speed, self.tpot / speed, self.gsm8k)


# Old and new, by concurrency: the published figures of one real AgentX bump. Of the new evals
# only the one at 48 was published; the other two repeat their baseline.
AGENTIC = {
    45: (
        Numbers(56.96, 8901.6, 225.2, 3.346, 0.00472, 0.9568),
        Numbers(56.80, 8800.9, 238.6, 3.721, 0.00446, 0.9568),
    ),
    48: (
        Numbers(73.10, 10499.0, 204.9, 6.815, 0.00522, 0.9545),
        Numbers(75.01, 10603.5, 214.8, 6.558, 0.00497, 0.9719),
    ),
    128: (
        Numbers(137.32, 16607.7, 102.8, 7.095, 0.01018, 0.9401),
        Numbers(141.57, 17459.1, 105.8, 5.939, 0.00971, 0.9401),
    ),
}


def numbers_for(point: Point, *, new: bool) -> Numbers:
    if is_agentic(point) and point.concurrency in AGENTIC:
        return AGENTIC[point.concurrency][new]
    load = max(point.concurrency, 1)
    interactivity = 240 / load**0.35
    output, ttft = interactivity * load / 8, 0.2 + load / 100
    old = Numbers(output, output * 9, interactivity, ttft, 1 / interactivity, 0.955)
    return old.scaled(1.02) if new else old


def is_agentic(point: Point) -> bool:
    return point.identity.get("workload") == "agentic"


def plain_row(
    family: str, point: Point, image: str, numbers: Numbers, mapping: ResultFormat
) -> dict[str, Any]:
    """A row in the form that the config describes, or else as `vllm bench serve` writes it."""
    row = {} if mapping.metrics else _vllm_result(point, numbers)
    put(row, mapping.family, family)
    put(row, mapping.image, image)
    for name, value in point.identity.items():
        put(row, mapping.point.get(name, name), value)
    for name, metric in mapping.metrics.items():
        latency = numbers.tpot if "tpot" in name else numbers.ttft
        put(row, metric.field, numbers.output if metric.better == "higher" else latency)
    return row


def _vllm_result(point: Point, numbers: Numbers) -> dict[str, Any]:
    prompts = 10 * max(point.concurrency, 1)
    return {
        "endpoint_type": "vllm",
        "backend": "vllm",
        "model_id": "example/model",
        "num_prompts": prompts,
        "request_rate": "inf",
        "max_concurrency": point.concurrency or None,
        "duration": prompts * 1024 / numbers.output,
        "completed": prompts,
        "failed": 0,
        "total_input_tokens": prompts * 8192,
        "total_output_tokens": prompts * 1024,
        "request_throughput": numbers.output / 1024,
        "output_throughput": numbers.output,
        "total_token_throughput": numbers.total,
        "mean_ttft_ms": numbers.ttft * 1000,
        "mean_tpot_ms": numbers.tpot * 1000,
    }


def published_rows(family: Family, settings: Settings) -> list[dict[str, Any]]:
    """The old image's result at each point, as a run would upload it."""
    olds = [(point, numbers_for(point, new=False)) for point in family.points]
    if settings.results.format == "inferencex":
        return [result_row(point, family.image, old) for point, old in olds]
    return [plain_row(family.name, p, family.image, old, settings.results) for p, old in olds]


def put(row: dict[str, Any], path: str, value: object) -> None:
    """Set the value at a dotted path."""
    *parents, last = path.split(".")
    for key in parents:
        row = row.setdefault(key, {})
    row[last] = value


def is_multinode(point: Point) -> bool:
    return Role.parse(point.identity["prefill"]).workers > 0


def is_video(point: Point) -> bool:
    return point.identity.get("workload") == "video"


def video_row(point: Point, image: str, numbers: Numbers) -> dict[str, Any]:
    fields = point.identity
    return {name: fields[name] for name in ("model", "framework", "precision")} | {
        "scenario_type": "video-generation",
        "cluster": fields["hardware"],
        "image": image,
        "num_gpus": Role.parse(fields["prefill"]).tp,
        "max_concurrency": point.concurrency,
        "scheduled": 20,
        "valid": 20,
        "clips_per_hour": numbers.output,
        "latency_median_seconds": 3600 * point.concurrency / numbers.output,
    }


def result_row(point: Point, image: str, numbers: Numbers) -> dict[str, Any]:
    fields = point.identity
    row = _artifact_fields(point) | {
        "hw": fields["hardware"],
        "image": image,
        "infmax_model_prefix": fields["model"],
        "disagg": fields["disagg"] == "true",
        "is_multinode": is_multinode(point),
    }
    if not is_agentic(point):
        return row | _lengths(point, None) | _flat_metrics(numbers)
    per_gpu = {"output_tput_tps": numbers.output, "total_tput_tps": numbers.total}
    latency = {
        "ttft": {"mean": numbers.ttft},
        "tpot": {"mean": numbers.tpot},
        "intvty": {"p50": numbers.interactivity},
    }
    return row | {
        "scenario_type": "agentic-coding",
        "kv_offloading": "dram" if fields["offload"] == "on" else "none",
        "dataset": DATASET,
        "request_accounting": REQUESTS,
        "request_metrics": {"throughput": {"per_gpu": per_gpu}, "latency": latency},
    }


def eval_row(point: Point, numbers: Numbers) -> dict[str, Any]:
    names = {"hw": point.identity["hardware"].upper(), "model_prefix": point.identity["model"]}
    score = {"task": "gsm8k", "em_strict": numbers.gsm8k, "score": numbers.gsm8k, "n_eff": SAMPLES}
    return _artifact_fields(point) | _lengths(point, 0) | names | score


def eval_files(row: dict[str, Any]) -> dict[str, Any]:
    """An eval job's own upload: lm-eval's output, and the setting that it ran in."""
    outcome = ("task", "em_strict", "score", "n_eff")
    task, setting = row["task"], {key: row[key] for key in row if key not in outcome}
    output = {
        "results": {task: {"exact_match,strict-match": row.get("em_strict")}},
        "n-samples": {task: {"effective": row.get("n_eff")}},
    }
    return {"meta_env.json": setting, EVAL_OUTPUT: output}


def eval_row_in(files: dict[str, Any]) -> dict[str, Any]:
    """The row that the collector makes of an eval job's upload."""
    setting, output = files["meta_env.json"], files[EVAL_OUTPUT]
    [(task, scores)] = output["results"].items()
    score, samples = scores["exact_match,strict-match"], output["n-samples"][task]["effective"]
    return {**setting, "task": task, "em_strict": score, "score": score, "n_eff": samples}


def dashboard_row(point: Point, image: str, old: Numbers) -> dict[str, Any]:
    fields, metrics = _dashboard_fields(point), _flat_metrics(old)
    if is_agentic(point) and fields["disagg"]:
        # The dashboard divides output by decode GPUs, where the artifact divides by all.
        gpus = fields["num_prefill_gpu"] + fields["num_decode_gpu"]
        metrics |= {"output_tput_tps": old.output * gpus, "total_tput_tps": old.total * gpus}
        metrics["output_tput_per_gpu"] = old.output * gpus / fields["num_decode_gpu"]
    return (
        fields
        | _lengths(point, None)
        | {
            "benchmark_type": "agentic_traces" if is_agentic(point) else "single_turn",
            "offload_mode": point.identity["offload"],
            "image": image,
            "metrics": metrics,
        }
    )


def dashboard_eval_row(point: Point) -> dict[str, Any]:
    metrics = {"em_strict": numbers_for(point, new=False).gsm8k, "n_eff": SAMPLES}
    return _dashboard_fields(point) | {"task": "gsm8k", "metrics": metrics}


def _flat_metrics(numbers: Numbers) -> dict[str, float]:
    return {
        "output_tput_per_gpu": numbers.output,
        "tput_per_gpu": numbers.total,
        "median_intvty": numbers.interactivity,
        "mean_ttft": numbers.ttft,
        "mean_tpot": numbers.tpot,
    }


def _lengths(point: Point, agentic: int | None) -> dict[str, Any]:
    if is_agentic(point):
        return {"isl": agentic, "osl": agentic}
    isl, osl = map(int, point.identity["workload"].split("/"))
    return {"isl": isl, "osl": osl}


def _artifact_fields(point: Point) -> dict[str, Any]:
    fields = point.identity
    row: dict[str, Any] = {
        "framework": fields["framework"],
        "precision": fields["precision"],
        "spec_decoding": fields["speculation"],
        "conc": point.concurrency,
    }
    for name in ("prefill", "decode") if is_multinode(point) else ("",):
        role, prefix = Role.parse(fields[name or "prefill"]), f"{name}_" if name else ""
        attention = str(role.dp_attention).lower()
        row |= {f"{prefix}tp": role.tp, f"{prefix}ep": role.ep, f"{prefix}dp_attention": attention}
        if name:
            row |= {f"{name}_num_workers": role.workers, f"num_{name}_gpu": role.tp * role.workers}
    return row


def _dashboard_fields(point: Point) -> dict[str, Any]:
    fields = point.identity
    row: dict[str, Any] = {name: fields[name] for name in ("model", "hardware", "framework")}
    for name in ("prefill", "decode"):
        role = Role.parse(fields[name])
        row |= {
            f"{name}_tp": role.tp,
            f"{name}_ep": role.ep,
            f"{name}_dp_attention": role.dp_attention,
            f"{name}_num_workers": role.workers,
            f"num_{name}_gpu": role.tp * max(role.workers, 1),
        }
    return row | {
        "precision": fields["precision"],
        "spec_method": fields["speculation"],
        "disagg": fields["disagg"] == "true",
        "is_multinode": is_multinode(point),
        "conc": point.concurrency,
    }
