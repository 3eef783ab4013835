"""A stand-in engine. Whether it starts follows from the commit's image and recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

from klaud.recipes.family import Setting
from klaud.sandbox.catalogue import Build

MEMORY_FRACTIONS = ("mem-fraction-static", "gpu-memory-utilization")


@dataclass(frozen=True)
class Fault:
    """Why a job fails, and where that shows."""

    text: str
    file: str | None = "node01_decode_w0.out"
    """A file in the server-logs artifact, or None for the job's own log."""
    minutes: float = 12
    conclusion: str = "failure"
    annotation: str = "Process completed with exit code 1."
    has_log: bool = True


def traceback(file: str, function: str, error: str) -> str:
    return f'Traceback (most recent call last):\n  File "{file}", line 212, in {function}\n{error}'


def launch(image: str, build: Build | None, settings: Sequence[Setting]) -> Fault | None:
    if build is None:
        return Fault(f"Error response from daemon: manifest for {image} not found", None, 2)
    for setting in settings:
        log = f"node01_{setting.role}_w0.out"
        name = setting.name.replace("_", "-")
        if setting.kind == "flag" and name in build.removed_flags:
            return Fault(f"launch_server.py: error: unrecognized arguments: --{name}", log, 3)
    for setting in settings:
        is_fraction = setting.name.replace("_", "-") in MEMORY_FRACTIONS
        if is_fraction and float(setting.value or 0) > build.most_memory:
            error = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
            log = f"node01_{setting.role}_w0.out"
            return Fault(traceback("model_executor/cuda_graph_runner.py", "capture", error), log)
    if build.crashes:
        error = "RuntimeError: CUDA error: an illegal memory access was encountered"
        return Fault(traceback("layers/attention/backend.py", "forward_decode", error), minutes=20)
    return None
