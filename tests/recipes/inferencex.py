"""Small repositories in InferenceX's layout."""

import yaml

from klaud.images.reference import Image
from tests.recipes.repository import repository

MASTER, SRT = "configs/nvidia-master.yaml", "benchmarks/multi_node/srt-slurm-recipes/"
RUNNERS = """\
labels: {b200: [east_0, west_1], b200-big: [odd_0], cluster:b200-east: [east_0],
  cluster:b200-west: [west_1], cluster:b200-idle: [idle_0], cluster:gb200-x: [x_0]}
hardware: {cluster:gb200-x: {gpus-per-node: 4}}
"""
NEW = Image.parse("nvcr.io/x/sglang:v2.0.0")


def entry(row, **fields):
    usual = {"image": "nvcr.io#x/sglang:v1.0.0", "model-prefix": "m", "precision": "fp8"}
    usual |= {"runner": "b200", "framework": "sglang", "multinode": "prefill" in row}
    scenario = {"isl": 8192, "osl": 1024, "search-space": [{"conc-list": [4]} | row]}
    return usual | {"scenarios": {"fixed-seq-len": [scenario]}} | fields


def disaggregated(*settings, workers=1):
    prefill = {"num-worker": workers, "tp": 4, "additional-settings": list(settings)}
    return {"prefill": prefill, "decode": {"num-worker": 3, "tp": 2}}


def inferencex(entries, others=None):
    texts = {MASTER: yaml.safe_dump(entries), "configs/runners.yaml": RUNNERS}
    return repository(texts | (others or {}))
