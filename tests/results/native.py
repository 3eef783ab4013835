"""Result files in the shapes that common benchmark tools write, with made-up numbers."""

import json


def vllm(conc=8, speed=1, **changes):
    return {
        "date": "20260822-101500",
        "backend": "vllm",
        "label": None,
        "model_id": "example/Wren",
        "num_prompts": 500,
        "request_rate": "inf",
        "max_concurrency": conc,
        "duration": 61.5,
        "completed": 500,
        "failed": 0,
        "total_input_tokens": 511500,
        "total_output_tokens": 64000,
        "request_throughput": 8.1 * speed,
        "output_throughput": 100.0 * speed,
        "total_token_throughput": 900.0 * speed,
        "mean_ttft_ms": 200.0,
        "median_ttft_ms": 180.0,
        "p99_ttft_ms": 400.0,
        "mean_tpot_ms": 20.0,
        "mean_itl_ms": 19.0,
    } | changes


def sglang(conc=8, speed=1, **changes):
    return {
        "tag": None,
        "backend": "sglang",
        "dataset_name": "random",
        "request_rate": float("inf"),
        "max_concurrency": conc,
        "random_input_len": 1024,
        "random_output_len": 128,
        "server_info": {"internal_states": [], "version": "0.5.19"},
        "completed": 500,
        "output_throughput": 100.0 * speed,
        "total_throughput": 900.0 * speed,
        "mean_e2e_latency_ms": 2800.0,
        "mean_ttft_ms": 200.0,
        "mean_tpot_ms": 20.0,
        "concurrency": conc * 0.97 * speed,
    } | changes


def perf(config, speed=1, **changes):
    return {
        "request_throughput": {"unit": "requests/sec", "avg": 8.1 * speed},
        "request_count": {"unit": "requests", "avg": 500.0},
        "request_latency": {"unit": "ms", "avg": 2800.0, "p99": 3000.0},
        "time_to_first_token": {"unit": "ms", "avg": 200.0, "p99": 400.0},
        "inter_token_latency": {"unit": "ms", "avg": 20.0, "p99": 30.0},
        "output_token_throughput": {"unit": "tokens/sec", "avg": 100.0 * speed},
        "input_config": config,
    } | changes


def aiperf(conc=8, speed=1, **changes):
    phases = [{"name": "warmup", "concurrency": 1}, {"name": "profiling", "concurrency": conc}]
    return perf({"phases": phases}, speed, **changes)


def early_aiperf(conc=8, speed=1):
    return perf({"loadgen": {"concurrency": conc}}, speed)


def genai_perf(conc=8, speed=1):
    return perf({"perf_analyzer": {"stimulus": {"concurrency": conc}}}, speed)


def early_genai_perf(conc=8, speed=1):
    return perf({"concurrency": conc, "request_rate": None, "model": ["example/Wren"]}, speed)


def guidellm_benchmark(strategy, speed=1, errored=0):
    means = {"output_tokens_per_second": 100.0 * speed, "tokens_per_second": 900.0 * speed}
    means |= {"time_to_first_token_ms": 200.0, "inter_token_latency_ms": 20.0}
    metrics = {name: {"successful": {"mean": mean}} for name, mean in means.items()}
    totals = {"successful": 500 - errored, "errored": errored, "incomplete": 40}
    return {"config": {"strategy": strategy}, "metrics": metrics | {"request_totals": totals}}


def guidellm(conc=8, speed=1, errored=0):
    strategy = {"type_": "concurrent", "streams": conc}
    return {"benchmarks": [guidellm_benchmark(strategy, speed, errored)]}


def early_guidellm(conc=8, speed=1):
    (one,) = guidellm(conc, speed)["benchmarks"]
    totals = one["metrics"].pop("request_totals")
    moved = {"args": one["config"], "metrics": one["metrics"], "request_totals": totals}
    return {"benchmarks": [moved]}


def lm_eval(**scores):
    results = {
        task: {
            "alias": task,
            "exact_match,flexible-extract": 0.99,
            "exact_match,strict-match": score,
            "exact_match_stderr,strict-match": "N/A",
        }
        for task, score in scores.items()
    }
    samples = {task: {"original": 1319, "effective": 1319} for task in scores}
    return {"results": results, "n-samples": samples, "date": 1787393700.1}


def appended(*rows):
    return "\n".join(map(json.dumps, rows))
