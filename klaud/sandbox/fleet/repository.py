"""A made-up repository of many families, and the images that will come out for them."""

import random
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

import yaml

from klaud.sandbox import repositories
from klaud.sandbox.catalogue import Build

Fate = Literal["clean", "repairable", "regressing", "broken"]

GPUS_PER_NODE = {"gb200": 4, "gb300": 4, "b200": 8, "h200": 8}
REPAIRABLE, REGRESSING, BROKEN = 0.30, 0.05, 0.05
DRIFTING, DRIFT = "b200", 0.88
"""This cluster has become slower since its baselines were measured."""
OLD_DRIVER = (
    "RuntimeError: CUDA error: CUDA driver version is insufficient for CUDA runtime version"
)
# The image fetches kernels from a host that exists only where it was built.
DOWNLOAD = (
    "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='cubins.example.org', "
    "port=443): Failed to resolve 'cubins.example.org' ([Errno -2] Name or service not known)"
)
HANG = (
    "torch.distributed.DistBackendError: [Rank 1] Watchdog caught collective operation timeout: "
    "WorkNCCL(SeqNum=12, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600012 milliseconds"
)
MASTER = "configs/nvidia-master.yaml"
RECIPES = "benchmarks/multi_node/srt-slurm-recipes"


@dataclass(frozen=True)
class Line:
    """Families that pin the same image, and so are offered the same next one."""

    old: str
    new: str
    day: int
    """When the new image comes out."""
    crashes_on: str
    """The hardware on which the new image is broken."""
    crash: str = Build.crash

    @property
    def engine(self) -> str:
        return "vllm" if "vllm" in self.old else "sglang"

    def build(self, now: datetime) -> Build:
        """Return the new image. Each recipe decides which of its changes cause a failure."""
        quirks = Build(now, most_memory=0.88, least_memory=0.7)
        if self.engine == "sglang":
            renamed = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}
            quirks = replace(quirks, renamed_flags=renamed, largest_graph=256)
        only_on = frozenset([self.crashes_on])
        return replace(quirks, crashes=True, crash=self.crash, only_on=only_on)


LINES = (
    Line("lmsysorg/sglang:v0.5.17-cu130", "lmsysorg/sglang:v0.5.19-cu130", 0, "h200", DOWNLOAD),
    Line("vllm/vllm-openai:v0.27.1", "vllm/vllm-openai:v0.28.0", 3, "gb200", HANG),
    Line("lmsysorg/sglang:v0.5.17-cu129", "lmsysorg/sglang:v0.5.19-cu129", 7, "gb300"),
    Line(
        "vllm/vllm-openai:v0.27.1-cu130", "vllm/vllm-openai:v0.28.0-cu130", 11, "h200", OLD_DRIVER
    ),
)
# What a recipe says, over the defaults, when the next image will not start with it.
FLAWS: dict[str, list[dict[str, Any]]] = {
    "sglang": [
        {"cuda-graph-max-bs": 16},
        {"mem-fraction-static": 0.9},
        {"mem-fraction-static": 0.68},
    ],
    "vllm": [{"gpu-memory-utilization": 0.9}, {"gpu-memory-utilization": 0.68}],
}


@dataclass(frozen=True)
class Member:
    name: str
    model: str
    hardware: str
    line: Line
    fate: Fate
    flaw: dict[str, Any]
    concurrencies: tuple[int, ...]
    speed: float = 1
    """Of the new image, as a multiple of the old one's."""
    slow_point: tuple[int, float] | None = None
    """A concurrency at which the new image has another speed, and that speed."""

    @property
    def is_sound(self) -> bool:
        return self.fate in ("clean", "repairable")

    def speed_at(self, concurrency: int) -> float:
        return dict([self.slow_point] if self.slow_point else []).get(concurrency, self.speed)


def members(size: int, chance: random.Random) -> list[Member]:
    fates: list[Fate] = ["broken"] * round(size * BROKEN)
    fates += ["repairable"] * round(size * REPAIRABLE)
    fates += ["regressing"] * round(size * REGRESSING)
    fates += ["clean"] * (size - len(fates))
    chance.shuffle(fates)
    return [_member(f"finch{number:03}", fate, chance) for number, fate in enumerate(fates)]


def _member(model: str, fate: Fate, chance: random.Random) -> Member:
    line, hardware = chance.choice(
        [
            (line, hardware)
            for line in LINES
            for hardware in GPUS_PER_NODE
            if (hardware == line.crashes_on) == (fate == "broken")
        ]
    )
    flaw = chance.choice(FLAWS[line.engine]) if fate == "repairable" else {}
    concurrencies = (4, 8, 16, 32, 64)[: chance.randint(2, 5)]
    name = f"{model}-fp8-{hardware}-{line.engine}"
    speed = chance.uniform(0.98, 1.03)
    member = Member(name, model, hardware, line, fate, flaw, concurrencies, speed)
    if fate != "regressing":
        return member
    # Each is past klaud's default limit: 5% for a whole sweep, and 10% for one point.
    if chance.random() < 0.5:
        return replace(member, speed=chance.uniform(0.75, 0.92))
    return replace(member, slow_point=(chance.choice(concurrencies), chance.uniform(0.6, 0.85)))


def files_of(fleet: list[Member]) -> dict[str, bytes]:
    """The sample's workflows and changelog, around the fleet's own families."""
    files = {
        path: content
        for path, content in repositories.sample().items()
        if not path.startswith(("configs/", "benchmarks/"))
    }
    clusters = {f"cluster:{name}-sim": name for name in GPUS_PER_NODE}
    files["configs/runners.yaml"] = _dump(
        {
            "labels": {cluster: [f"{name}-sim_00"] for cluster, name in clusters.items()},
            "hardware": {c: {"gpus-per-node": GPUS_PER_NODE[name]} for c, name in clusters.items()},
        }
    )
    files[MASTER] = b"\n".join(_dump({member.name: _entry(member)}) for member in fleet)
    for member in fleet:
        path, recipe = _recipe(member) if member.line.engine == "sglang" else _script(member)
        files[path] = recipe
    return files


def _entry(member: Member) -> dict[str, Any]:
    multinode = member.line.engine == "sglang"
    worker = {"num-worker": 1, "tp": 8, "ep": 1, "dp-attn": False}
    recipe = {"additional-settings": [f"CONFIG_FILE=recipes/{member.model}.yaml"]}
    shape = {"prefill": worker | recipe, "decode": worker} if multinode else {"tp": 4}
    space = [shape | {"conc-list": list(member.concurrencies)}]
    return {
        "image": member.line.old,
        "model": f"example/{member.model}",
        "model-prefix": member.model,
        "runner": f"cluster:{member.hardware}-sim",
        "precision": "fp8",
        "framework": "dynamo-sglang" if multinode else "vllm",
        "multinode": multinode,
        "disagg": multinode,
        "scenarios": {"fixed-seq-len": [{"isl": 8192, "osl": 1024, "search-space": space}]},
    }


def _recipe(member: Member) -> tuple[str, bytes]:
    gpus = GPUS_PER_NODE[member.hardware]
    flags = {"tensor-parallel-size": 8, "mem-fraction-static": 0.8}
    roles = {"prefill": flags, "decode": flags | member.flaw}
    recipe = {
        "name": member.model,
        "model": {"path": member.model, "container": member.line.old},
        "resources": {"gpus_per_node": gpus, "prefill_nodes": 8 // gpus, "decode_nodes": 8 // gpus},
        "backend": {"type": "sglang", "sglang_config": roles},
    }
    return f"{RECIPES}/{member.model}.yaml", _dump(recipe)


def _script(member: Member) -> tuple[str, bytes]:
    flags = {"gpu-memory-utilization": 0.8} | member.flaw
    words = " ".join(f"--{name} {value}" for name, value in flags.items())
    script = f'#!/usr/bin/env bash\nvllm serve "$MODEL" --tensor-parallel-size "$TP" {words}\n'
    name = f"{member.model}_fp8_{member.hardware}_vllm.sh"
    return f"benchmarks/single_node/fixed_seq_len/{name}", script.encode()


def _dump(document: dict[str, Any]) -> bytes:
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
