"""Valid points and rows, for tests to change one field of."""

import io
import json
import zipfile
from types import SimpleNamespace

from klaud.config.load import parse_settings
from klaud.github.actions import Artifact, Job
from klaud.recipes.family import Point
from klaud.recipes.layouts.points import Role, identity
from klaud.results.baseline import freeze
from klaud.results.collect import format_for
from klaud.results.expected import Expected
from klaud.results.matching import compare
from klaud.results.measurements import Results, Upload

OLD, NEW, HEAD = "example/engine:v1", "example/engine:v2", "c0ffee12" * 5
SETTING = {"framework": "vllm", "precision": "fp8", "spec_decoding": "none", "tp": 8, "ep": 1}
SETTING |= {"dp_attention": "false", "isl": 1024, "osl": 1024}
METRICS = {"output_tput_per_gpu": 100, "tput_per_gpu": 200, "median_intvty": 50}
METRICS |= {"mean_ttft": 1, "mean_tpot": 0.02, "p99_ttft": 1.5, "p99_tpot": 0.03}


def point(conc=4, **changes):
    fields = {"model": "wren", "runner": "b200", "framework": "vllm", "precision": "fp8"}
    fields |= {"speculation": "none", "disagg": False, "lengths": (1024, 1024), "offload": False}
    fields |= {"prefill": Role(8), "decode": Role(8), "concurrency": conc}
    return Point(identity=identity(**fields | changes), label=f"c{conc}", concurrency=conc)


def row(conc=4, image=NEW, **changes):
    names = {"hw": "cluster:b200-east", "infmax_model_prefix": "wren", "model": "example/Wren"}
    return SETTING | names | {"conc": conc, "image": image, "disagg": False} | METRICS | changes


def old(conc=4, **changes):
    return row(conc, OLD, **changes)


def agentic(conc=4, image=NEW, dataset="traces-1", **changes):
    flat = {key: value for key, value in row(conc, image).items() if key not in METRICS}
    latency = {"ttft": {"mean": 1}, "tpot": {"mean": 0.02}, "intvty": {"p50": 50}}
    throughput = {"per_gpu": {"output_tput_tps": 100, "total_tput_tps": 200}}
    return flat | {
        "scenario_type": "agentic-coding",
        "dataset": {"hf_dataset_name": dataset},
        "request_metrics": {"latency": latency, "throughput": throughput},
        **changes,
    }


def score(conc=4, value=0.95, **changes):
    fields = {"hw": "B200", "model_prefix": "wren", "conc": conc, "task": "gsm8k"}
    return SETTING | fields | {"em_strict": value, "n_eff": 1319} | changes


def job(name, conclusion="success"):
    absent = dict.fromkeys(["failed_step", "runner", "started_at", "completed_at"])
    return Job(
        id=1, attempt=1, name=name, status="completed", conclusion=conclusion, url="", **absent
    )


def read(form, *uploads, reran=False):
    """An upload is a list of rows, or documents by file name. Bytes are taken as they are."""
    results = Results(reran=reran)
    for order, upload in enumerate(uploads):
        files = upload if isinstance(upload, dict) else {"rows.json": upload}
        files = {k: v if isinstance(v, bytes) else json.dumps(v).encode() for k, v in files.items()}
        form.read(files, Upload(order), results)
    return results


def compared(before, *after, points=None, config="", jobs=(), full=True, smoke=None, reran=False):
    settings = parse_settings(config if "results:" in config else f"preset: inferencex\n{config}")
    points = [point()] if points is None else points
    form = format_for(settings, "wren", points)
    baseline = freeze(points, OLD, read(form, before), form)
    expected = Expected(points, points, NEW, HEAD, jobs, full)
    return compare(expected, read(form, *after, reran=reran), baseline, form, settings, smoke)


def settings_for(config=""):
    return parse_settings(f"preset: inferencex\n{config}")


def said(messages):
    return list(map(str, messages))


def reasons(remarks):
    return {label: str(remark.reason) for remark in remarks for label in remark.points}


class Uploads:
    """Stands in for GitHub with one run's artifacts: files by name, or an unzipped file's bytes."""

    def __init__(self, artifacts, attempt=1):
        self.actions, self.downloaded = self, []
        self.run = SimpleNamespace(id=1, attempt=attempt)
        pairs = artifacts.items() if isinstance(artifacts, dict) else artifacts
        self._all = [(name, of if isinstance(of, bytes) else zipped(of)) for name, of in pairs]

    async def artifacts(self, run_id):
        return [
            Artifact(id=number, name=name, size=len(content), expired=False, created_at=0)
            for number, (name, content) in enumerate(self._all)
        ]

    async def download_artifact(self, number, into, limit):
        name, content = self._all[number]
        self.downloaded.append(name)
        into.write(content)
        return True


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, one in files.items():
            archive.writestr(name, one if isinstance(one, str | bytes) else json.dumps(one))
    return content.getvalue()
