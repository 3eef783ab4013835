"""InferenceX's rows: fixed-sequence, AgentX and eval, from artifacts and from the dashboard."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from klaud.messages import say
from klaud.recipes.family import Identity, Point, key_of
from klaud.recipes.layouts.points import Role, identity
from klaud.recipes.yamlread import at
from klaud.results import fields, video
from klaud.results.fields import MALFORMED
from klaud.results.format import Format
from klaud.results.measurements import Manifest, Measurement, Metric, Results, Score, Upload

# Name, unit, better, role, key in a flat row, path under an AgentX row's request_metrics.
METRICS: tuple[tuple[Any, ...], ...] = (
    ("output", "tok/s/GPU", "higher", "gated", "output_tput_per_gpu", "per_gpu.output_tput_tps"),
    ("total", "tok/s/GPU", "higher", "gated", "tput_per_gpu", "per_gpu.total_tput_tps"),
    ("interactivity", "tok/s/user", "higher", "gated", "median_intvty", "intvty.p50"),
    ("ttft", "s", "lower", "gated", "mean_ttft", "ttft.mean"),
    ("tpot", "ms", "lower", "gated", "mean_tpot", "tpot.mean"),
    ("p99-ttft", "ms", "lower", "hidden", "p99_ttft", "ttft.p99"),
    ("p99-tpot", "ms", "lower", "hidden", "p99_tpot", "tpot.p99"),
    ("power", "W/GPU", "lower", "shown", "avg_power_w", ""),
)
AGGREGATES = ("results_bmk", "eval_results_all")
ARTIFACTS = re.compile(r"bmk_|eval_(?!server_logs_|gpu_metrics_)|(results_bmk|.*sweep-manifest)$")
MANIFEST, EVAL_SETTING = "sweep_manifest.json", "meta_env.json"
# lm-eval's names for a task's score, in order of preference.
SCORES = ("exact_match,strict-match", "exact_match,", "acc,")


class InferenceX(Format):
    metrics = tuple(
        Metric(
            name=name,
            title=say(f"results.{name}"),
            heading=say(f"results.{name}-column"),
            unit=unit,
            better=better,
            role=role,
        )
        for name, unit, better, role, _, _ in METRICS
    )
    metrics = (*video.METRICS, *metrics)
    # A family has only one of these pairs.
    axes = ("interactivity", "total", "clip-latency", "clips")
    names_image = names_eval_jobs = True

    def wants_artifact(self, name: str) -> bool:
        return bool(ARTIFACTS.match(name) or video.BUNDLE.match(name))

    def wants_file(self, name: str) -> bool:
        if video.BUNDLE.search(name):
            return bool(video.RESULT.search(name))
        return name.endswith(".json") and not name.endswith("changelog_metadata.json")

    def usual(self, identity: Identity) -> Collection[str]:
        clips = [metric.name for metric in video.METRICS]
        others = [name for name in super().usual(identity) if name not in clips]
        return clips if video.is_video(identity) else others

    def required(self, identity: Identity) -> Collection[str]:
        return ["clips" if video.is_video(identity) else "total"]

    def is_aggregate(self, artifact: str) -> bool:
        return artifact in AGGREGATES

    def key(self, identity: Identity) -> str:
        if video.is_video(identity):
            return key_of(video.shared_fields(identity))
        aggregated = identity["disagg"] == "false"
        return key_of(
            _plain(identity | {"decode": identity["prefill"]} if aggregated else identity)
        )

    def eval_key(self, identity: Identity) -> str:
        return _key_without(_plain(identity), "offload", "disagg", "workload")

    def eval_shape(self, identity: Identity) -> str:
        return _key_without(_plain(identity), "offload", "disagg", "workload", "conc")

    def family_key(self, identity: Identity) -> str:
        if video.is_video(identity):
            return _key_without(video.shared_fields(identity), "gpus", "conc")
        kind = {"workload": str(identity["workload"] == "agentic")}
        return _key_without(identity | kind, "offload", "prefill", "decode", "conc")

    def label(self, identity: Identity) -> str:
        if video.is_video(identity):
            return f"video {Role.parse(identity['prefill']).tp} GPU c{identity['conc']}"
        lengths = re.findall(r"\d+", identity["workload"])
        prefill, decode = identity["prefill"], identity["decode"]
        split = identity["disagg"] == "true" or decode != prefill
        words = [
            "".join(n if int(n) % 1024 else f"{int(n) // 1024}k" for n in lengths),
            f"{prefill}+{decode}" if split else prefill,
            identity["speculation"] * (identity["speculation"] != "none"),
            "offload" * (identity["offload"] == "on"),
            f"c{identity['conc']}",
        ]
        return " ".join(filter(None, words))

    def footnotes(self, points: Sequence[Point]) -> list[str]:
        split = [point.identity for point in points if point.identity["disagg"] == "true"]
        bases = {"all" if one["workload"] == "agentic" else "decode" for one in split}
        return [f"results.per-{basis}-gpus" for basis in sorted(bases)]

    def rows(self, documents: Mapping[str, Any], into: Results) -> Iterator[tuple[str, Any]]:
        plain = {}
        # Sorted, so that of lm-eval's timestamped files the newest stands.
        evals: dict[tuple[str, str, str], tuple[str, Any]] = {}
        for name in sorted(documents):
            path, document = PurePosixPath(name), documents[name]
            try:
                if path.name == MANIFEST:
                    into.manifest = _manifest(document)
                elif path.name.startswith("results") and isinstance(
                    at(document, ["results"]), dict
                ):
                    setting = documents[str(path.with_name(EVAL_SETTING))]
                    for row in _eval_rows(path.stem, document, setting):
                        evals[str(path.parent), str(row["conc"]), row["task"]] = name, row
                elif path.name != EVAL_SETTING:
                    plain[name] = document
            except MALFORMED:
                into.report(say("results.bad-file", file=fields.clipped(name)))
        yield from super().rows(plain, into)
        yield from evals.values()

    def reading(self, row: dict[str, Any], upload: Upload) -> Measurement | Score:
        if row.get("scenario_type") == "video-generation":
            return video.measurement(row, upload)
        flat, point = row.get("metrics") or row, _identity(row)
        if "task" in row:
            name = "em_strict" if flat.get("em_strict") is not None else "score"
            score = fields.fraction(flat.get(name))
            stderr = fields.number(flat.get(f"{name}_se"))
            stderr = stderr or fields.standard_error(score, flat.get("n_eff"))
            task = fields.clipped(row["task"])
            return Score(identity=point, task=task, score=score, stderr=stderr, upload=upload)
        accounts = row.get("request_accounting") or {}
        dropped, warmup = (
            fields.count(accounts.get(key))
            for key in ("records_dropped_total", "records_warmup_dropped")
        )
        dataset = [at(row, ["dataset", key]) for key in ("hf_dataset_name", "loader")]
        return Measurement(
            identity=point,
            image=fields.stated(row.get("image")),
            fingerprint=fields.stated(row.get("recipe_fingerprint")),
            metrics=_metrics(row, flat, point),
            dataset=fields.stated(" ".join(map(str, filter(None, dataset)))),
            errors=max(dropped - warmup, 0),
            requests=max(fields.count(accounts.get("records_total")) - warmup, 0),
            upload=upload,
        )


def _metrics(row: dict[str, Any], flat: dict[str, Any], point: Identity) -> dict[str, float | None]:
    nested = row.get("request_metrics") or {}
    nested = (nested.get("throughput") or {}) | (nested.get("latency") or {})
    metrics = {}
    for name, unit, _, _, key, path in METRICS:
        value = flat[key] if key in flat else at(nested, path.split("."))
        if value is not None:
            # Rows give every latency in seconds.
            metrics[name] = fields.number(value, 1000 if unit == "ms" else 1)
    if flat.get("power_valid", 1) not in (1, None) or not metrics.get("power"):
        metrics.pop("power", None)
    published = "metrics" in row and point["workload"] == "agentic" and point["disagg"] == "true"
    if published and metrics.get("output"):
        metrics["output"] = _output_over_all_gpus(flat)
    return metrics


def _output_over_all_gpus(flat: dict[str, Any]) -> float | None:
    """An AgentX artifact divides output by all GPUs. The dashboard once did, and now divides by
    decode GPUs, so its figure is worked out again from totals. None if the row has too few."""
    output, total, per_gpu, inputs = (
        fields.number(flat.get(key))
        for key in ("output_tput_tps", "total_tput_tps", "tput_per_gpu", "input_tput_per_gpu")
    )
    if output and total and per_gpu:
        return fields.number(output * per_gpu / total)
    stated = fields.number(flat["output_tput_per_gpu"])
    if stated and per_gpu and inputs and abs(per_gpu - inputs - stated) < stated / 100:
        return stated
    return None


def _identity(row: dict[str, Any]) -> Identity:
    def role(name: str) -> Role:
        prefix = next((p for p in (f"{name}_", "prefill_") if row.get(f"{p}tp")), "")
        return Role(
            int(row[f"{prefix}tp"]),
            int(row.get(f"{prefix}ep") or 1),
            _true(row.get(f"{prefix}dp_attention")),
            int(row.get(f"{prefix}num_workers") or 0),
        )

    lengths = int(row.get("isl") or 0), int(row.get("osl") or 0)
    agentic = row.get("scenario_type") == "agentic-coding" or not all(lengths)
    offloading = row.get("kv_offloading") or "none"
    model = row.get("infmax_model_prefix") or row.get("model_prefix") or row["model"]
    return identity(
        model=fields.clipped(model),
        runner=fields.clipped(row.get("hw") or row["hardware"]),
        framework=fields.clipped(row["framework"]),
        precision=fields.clipped(row["precision"]),
        speculation=fields.clipped(row.get("spec_decoding") or row.get("spec_method") or "none"),
        disagg=_true(row.get("disagg")),
        lengths=None if agentic else lengths,
        offload=row.get("offload_mode") == "on" or offloading != "none",
        prefill=role("prefill"),
        decode=role("decode"),
        concurrency=int(row["conc"]),
    )


def _true(value: Any) -> bool:
    return str(value).lower() == "true"


def _plain(point: Identity) -> Identity:
    """Gives one spelling to a deployment with one role or one worker. Sources have several."""
    prefill, decode = Role.parse(point["prefill"]), Role.parse(point["decode"])
    if not decode.workers:
        decode = prefill
    if prefill == decode and prefill.workers == 1:
        prefill = decode = replace(prefill, workers=0)
    return point | {"prefill": str(prefill), "decode": str(decode)}


def _key_without(point: Identity, *names: str) -> str:
    return key_of({name: value for name, value in point.items() if name not in names})


def _eval_rows(stem: str, output: Any, setting: Any) -> Iterator[dict[str, Any]]:
    """Yields a row for each task of an lm-eval file. A job has one for each concurrency."""
    batched = re.search(r"_conc(\d+)", stem) if "eval_concs" in setting else None
    concurrency = int(batched[1]) if batched else setting["conc"]
    if concurrency in (setting.get("failed_eval_concs") or ()):
        return
    for task, found in output["results"].items():
        name = next((key for start in SCORES for key in found if key.startswith(start)), "")
        yield setting | {
            "conc": concurrency,
            "task": task,
            "score": found.get(name),
            "score_se": found.get(name.replace(",", "_stderr,", 1)),
            "n_eff": at(output, ["n-samples", task, "effective"]),
        }


def _manifest(document: Any) -> Manifest:
    rows = []
    for group in document["matrix"].values():
        for listed in group.values() if isinstance(group, dict) else [group]:
            if isinstance(listed, list):
                rows += [row for row in listed if isinstance(row, dict) and "conc" in row]
    evals: list[tuple[Identity, ...]] = []
    for row in rows:
        if row.get("run-eval") or row.get("eval-only"):
            every = row["conc"] if isinstance(row["conc"], list) else [row["conc"]]
            if row.get("eval-all-concs"):
                evals += [(_planned(row, concurrency),) for concurrency in every]
            else:
                chosen = [row["eval-conc"]] if row.get("eval-conc") else every
                evals.append(tuple(_planned(row, concurrency) for concurrency in chosen))
    fingerprints = frozenset(filter(None, (row.get("recipe-fingerprint") for row in rows)))
    return Manifest(fields.stated(document.get("head")), fingerprints, tuple(filter(None, evals)))


def _planned(row: dict[str, Any], concurrency: int) -> Identity:
    """The identity of a matrix row, which has dashes in its keys and nests its roles."""
    flat = {key.replace("-", "_"): value for key, value in row.items()}
    flat |= {"hw": row["runner"], "conc": concurrency, "dp_attention": row.get("dp-attn")}
    spellings = {"tp": "tp", "ep": "ep", "dp_attention": "dp-attn", "num_workers": "num-worker"}
    for name in ("prefill", "decode"):
        flat |= {f"{name}_{ours}": at(row, [name, theirs]) for ours, theirs in spellings.items()}
    return _identity(flat)
