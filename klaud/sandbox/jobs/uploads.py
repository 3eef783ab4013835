"""The artifacts that InferenceX's jobs upload."""

import io
import json
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from klaud.sandbox import engine, numbers
from klaud.sandbox.benchmarks import Cluster, Execution
from klaud.sandbox.jobs.matrix import Row
from klaud.sandbox.runs import Artifacts, Run

PACKAGES = {"trt": "tensorrt_llm"}
GPU_METRICS = b"timestamp,index,power.draw [W]\n"


def as_json(files: Mapping[str, Any]) -> dict[str, bytes]:
    return {name: json.dumps(document).encode() for name, document in files.items()}


def of_gpu_job(
    row: Row, stem: str, done: Execution, cluster: Cluster, engine_name: str
) -> Artifacts:
    """Return a GPU job's artifacts. A job whose runner was lost uploads nothing."""
    if done.fault and not done.fault.has_log:
        return {}
    uploads = dict(_server_logs(row, stem, done, engine_name))
    if not row.is_multinode and not done.fault:
        uploads[f"{'eval_' * row.is_eval}gpu_metrics_{stem}"] = {"gpu_metrics.csv": GPU_METRICS}
    uploads |= (
        _scores(row, stem, done, cluster) if row.is_eval else _results(row, stem, done, cluster)
    )
    return {name: files for name, files in uploads.items() if files}


def _results(row: Row, stem: str, done: Execution, cluster: Cluster) -> dict[str, dict[str, bytes]]:
    files = {}
    if numbers.is_video(row.highest):
        for trial, measured in done.measured:
            result = numbers.video_row(trial.point, trial.stated_image, measured)
            if reported := cluster.reported(trial, result):
                files[f"gpu/c{trial.point.concurrency}/aggregate.json"] = reported
        return {f"h3-results-{stem}": as_json(files)}
    for trial, measured in done.measured:
        result = numbers.result_row(trial.point, trial.stated_image, measured)
        if reported := cluster.reported(trial, result):
            suffix = f"_conc{trial.point.concurrency}" * row.is_multinode
            files[f"{'agg_' * bool(row.lengths)}{stem}{suffix}.json"] = reported
    return {f"bmk_{'agentic_' * (not row.lengths)}{stem}": as_json(files)}


def _scores(row: Row, stem: str, done: Execution, cluster: Cluster) -> dict[str, dict[str, bytes]]:
    name = f"eval_{stem}" if row.is_multinode else f"eval_{row.experiment}_{stem}"
    rows = (cluster.reported(t, numbers.eval_row(t.point, found)) for t, found in done.measured)
    score = next(rows, None)
    return {name: as_json(numbers.eval_files(score))} if score else {}


def _server_logs(
    row: Row, stem: str, done: Execution, engine_name: str
) -> Iterator[tuple[str, dict[str, bytes]]]:
    fault = done.fault
    if fault and not fault.file:
        return
    text = fault.text if fault else engine.startup_log(engine_name, done.version)
    if row.is_multinode:
        workers = [fault.file or "", *fault.also] if fault else ["node01_decode_w0.out"]
        logs = {"sweep_4211.log": "Starting workers\nStopping workers"}
        if done.version and not fault and "CONFIG_FILE=" in str(row.space):
            # srt-slurm records what is installed in each worker's container.
            frameworks = {PACKAGES.get(engine_name, engine_name): done.version}
            logs["fingerprint_decode_w0.json"] = json.dumps({"frameworks": frameworks})
        archive = _tar(logs | dict.fromkeys(workers, text))
        yield f"multinode_server_logs_{stem}", {"multinode_server_logs.tar.gz": archive}
    else:
        path = "server.log" if row.lengths else "results/server.log"
        yield f"{'eval_' * row.is_eval}server_logs_{stem}", {path: f"{text}\n".encode()}


def collected_results(run: Run) -> Artifacts:
    """Every row that the run has uploaded, in whichever attempt."""
    rows = [row for files in _documents(run, "bmk_") for row in files.values()]
    return {"results_bmk": as_json({"agg_bmk.json": rows})}


def collected_scores(run: Run) -> Artifacts:
    found = [files for files in _documents(run, "eval_") if "meta_env.json" in files]
    return {"eval_results_all": as_json({"agg_eval_all.json": [*map(numbers.eval_row_in, found)]})}


def _documents(run: Run, prefix: str) -> Iterator[dict[str, Any]]:
    """The JSON files of each artifact. Of two with one name, a download takes the newer."""
    for artifact in {a.name: a for a in run.artifacts if a.name.startswith(prefix)}.values():
        with zipfile.ZipFile(io.BytesIO(artifact.content)) as archive:
            names = [name for name in archive.namelist() if name.endswith(".json")]
            yield {name: json.loads(archive.read(name)) for name in names}


def _tar(files: Mapping[str, str]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, text in files.items():
            member, data = tarfile.TarInfo(f"./{name}"), f"{text}\n".encode()
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()
