"""Turns the nested reports of aiperf, genai-perf and guidellm into flat rows like vLLM's."""

import re
from collections.abc import Iterator
from typing import Any

from klaud.recipes.yamlread import at
from klaud.results import fields
from klaud.results.native.columns import MILLISECONDS

Row = dict[str, Any]
# What these tools and lm-eval write beside their report: requests, telemetry, other formats.
BY_PRODUCTS = re.compile(
    r"""(?x) (?:^|/) (?:
        (?:inputs|outputs|phase_manifest|mlflow_export)\.json
        | profile_export(?:_raw|_network_latency)?\.jsonl?
        | (?:server_metrics|gpu_telemetry)_export\.\w+
        | phases/[^/]+/profile_export[^/]*
        | samples_[^/]*\.jsonl
        | [^/]*(?:\.pytorch|_timeslices)\.\w+
        | \.[^/]*
    )$"""
)
PERF_LATENCIES = {
    "ttft": "time_to_first_token",
    "tpot": "inter_token_latency",
    "latency": "request_latency",
}
# guidellm's own time per output token includes the first token, which the other tools leave out.
GUIDELLM_LATENCIES = {
    "ttft_ms": "time_to_first_token_ms",
    "tpot_ms": "inter_token_latency_ms",
    "latency_s": "request_latency",
}


def flat_rows(document: Row) -> Iterator[Row]:
    """A report's benchmarks, or any other row as it is. Fields that a script added are kept."""
    if isinstance(at(document, ["benchmarks", 0, "metrics"]), dict):
        yield from (document | row for row in _guidellm(document["benchmarks"]))
    elif "input_config" in document or isinstance(document.get("request_throughput"), dict):
        yield {k: v for k, v in document.items() if not _is_statistic(v)} | _perf(document)
    else:
        yield document


def _is_statistic(value: Any) -> bool:
    return isinstance(value, dict) and "avg" in value


def _perf(report: Row) -> Row:
    """Flatten a report of aiperf or genai-perf, whose releases differ in where settings are."""
    config = report.get("input_config") or {}
    phases = [p for p in config.get("phases") or () if not p.get("exclude_from_results")]
    measured = [p for p in phases if "warmup" not in (p.get("kind"), p.get("name"))]
    load = (
        (measured[-1] if measured else None)
        or config.get("loadgen")
        or at(config, ["perf_analyzer", "stimulus"])
        or config
    )

    def mean(name: str) -> Any:
        return at(report, [name, "avg"])

    models = at(config, ["endpoint", "model_names"]) or config.get("model_names")
    row = {
        "model": at(config, ["models", "items", 0, "name"])
        or at(models or config.get("model"), [0]),
        "max_concurrency": load.get("concurrency"),
        "request_rate": load.get("request_rate") or load.get("rate"),
        "output_throughput": mean("output_token_throughput"),
        "total_throughput": mean("total_token_throughput"),
        # With every request failed there is no such key, and zero marks the result as unusable.
        "request_throughput": mean("request_throughput") or 0,
        "completed": mean("request_count"),
        "failed": mean("error_request_count") or 0,
        "lengths": _lengths(mean("input_sequence_length"), mean("output_sequence_length")),
        "date": report.get("start_time"),
    }
    for ours, theirs in PERF_LATENCIES.items():
        for statistic in ("avg", "p99"):
            if (value := at(report, [theirs, statistic])) is not None:
                scale = MILLISECONDS[report[theirs].get("unit", "ms")]
                row[f"{statistic}_{ours}_ms"] = value * scale
    if report.get("was_cancelled") or report.get("is_complete") is False:
        row["output_throughput"] = 0
    return row


def _guidellm(benchmarks: list[Row]) -> Iterator[Row]:
    strategies = [at(one, ["config", "strategy"]) or one["args"]["strategy"] for one in benchmarks]
    # A sweep works out its rates from what it has just measured, so no two runs share them.
    is_sweep = any(strategy["type_"] == "throughput" for strategy in strategies)
    for step, (one, strategy) in enumerate(zip(benchmarks, strategies, strict=True), 1):
        metrics, kind = one["metrics"], strategy["type_"]
        totals = metrics.get("request_totals") or one["request_totals"]
        good = {name: at(metrics, [name, "successful"]) or {} for name in metrics}
        rate = f"step {step}" if is_sweep and "rate" in strategy else strategy.get("rate")
        row = {
            "max_concurrency": 1 if kind == "synchronous" else strategy.get("streams"),
            "request_rate": "max" if kind == "throughput" else rate,
            "output_throughput": good["output_tokens_per_second"].get("mean", 0),
            "total_throughput": at(good, ["tokens_per_second", "mean"]),
            "completed": totals["successful"],
            # `incomplete` requests were cut off by the time limit.
            "failed": totals["errored"],
            "lengths": _lengths(
                *(at(good, [f"{n}_token_count", "mean"]) for n in ("prompt", "output"))
            ),
        }
        for ours, theirs in GUIDELLM_LATENCIES.items():
            # Without streaming, guidellm writes zeros for what it could not measure.
            row[f"mean_{ours}"] = at(good, [theirs, "mean"]) or None
            row[f"p99_{ours}"] = at(good, [theirs, "percentiles", "p99"]) or None
        yield {key: value for key, value in row.items() if value is not None}


def mean_lengths(row: Row) -> str | None:
    """Work out the mean request lengths, since vLLM states only their totals."""
    completed = fields.number(row.get("completed"))
    totals = [fields.number(row.get(f"total_{side}_tokens")) for side in ("input", "output")]
    return _lengths(*(total and completed and total / completed for total in totals))


def _lengths(prompt: Any, output: Any) -> str | None:
    """Round the lengths to two digits, since two runs of one workload differ slightly."""
    means = [fields.number(prompt), fields.number(output)]
    return (
        "~" + "/".join(f"{float(f'{mean:.2g}'):.0f}" for mean in means if mean)
        if all(means)
        else None
    )
