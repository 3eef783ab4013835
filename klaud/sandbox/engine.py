"""A stand-in engine. Whether it starts follows from the commit's image and recipe.

It fails in the order, and in the words, of SGLang and vLLM: launcher, imports, variables,
arguments, memory, kernels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packaging.version import InvalidVersion, Version

from klaud.engines.origin import ref_in_tag, version_of
from klaud.images.reference import Image
from klaud.recipes.family import Setting
from klaud.sandbox.catalogue import Build

MEMORY_FRACTIONS = ("mem-fraction-static", "gpu-memory-utilization")
GRAPH_SIZES = ("cuda-graph-max-bs", "cuda-graph-max-bs-decode", "max-cudagraph-capture-size")
OUT_OF_MEMORY = (
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total "
    "capacity of 184.00 GiB of which 1.31 GiB is free."
)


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
    also: tuple[str, ...] = ()
    """The logs of other workers that failed the same way."""


def traceback(file: str, function: str, error: str) -> str:
    return f'Traceback (most recent call last):\n  File "{file}", line 212, in {function}\n{error}'


def version_in(engine: str, image: str) -> str | None:
    """The version that the engine in an image reports."""
    found = Image.find(image)
    ref = ref_in_tag(engine, found) if found else None
    return ref if version_of(ref) else ref and f"0.1.dev1+g{ref[:9]}"


def startup_log(engine: str, version: str | None) -> str:
    """What a healthy server prints. SGLang and ATOM state no version."""
    banner = {
        "vllm": f"INFO [core.py:97] Initializing a V1 LLM engine (v{version}) with config: {{}}",
        "trt": f"[TensorRT-LLM] TensorRT LLM version: {version}",
    }
    lines = [banner[engine]] if version and engine in banner else []
    return "\n".join([*lines, "INFO:     Application startup complete."])


def launch(
    image: str,
    build: Build | None,
    settings: Sequence[Setting],
    *,
    hardware: str = "",
    dynamo: str | None = None,
) -> Fault | None:
    if build is None:
        return Fault(f"Error response from daemon: manifest for {image} not found", None, 2)
    if build.refuses_digest and Image.parse(image).digest:
        return Fault(f"[ERROR] Invalid image reference: docker://{image}", None, 1)
    roles = sorted({setting.role for setting in settings}) or ["agg"]
    workers = [_Worker(image, build, role, settings) for role in roles]
    if dynamo and build.needs_dynamo and _is_older(dynamo, build.needs_dynamo):
        return workers[0].old_dynamo()
    for stage in (_Worker.read_variables, _Worker.parse_arguments, _Worker.allocate):
        if fault := _first([next(stage(worker), None) for worker in workers]):
            return fault
    return _first([next(worker.serve(hardware), None) for worker in workers])


def _is_older(pin: str, version: str) -> bool:
    try:
        return Version(pin) < Version(version)
    except InvalidVersion:
        # A commit, pinned before this engine came out.
        return True


def _first(outcomes: Sequence[Fault | None]) -> Fault | None:
    faults = [fault for fault in outcomes if fault]
    if not faults:
        return None
    error = faults[0].text.splitlines()[-1]
    also = [other.file for other in faults[1:] if other.file and other.text.endswith(error)]
    return replace(faults[0], also=tuple(also))


class _Worker:
    def __init__(self, image: str, build: Build, role: str, settings: Sequence[Setting]) -> None:
        self.build, self.role = build, role
        self.is_vllm = "vllm" in image
        self.package = "vllm" if self.is_vllm else "sglang"
        own = [setting for setting in settings if setting.role == role]
        self.flags = {s.name.replace("_", "-"): s.value for s in own if s.kind == "flag"}
        self.variables = {s.name: s.value for s in own if s.kind == "variable"}

    def old_dynamo(self) -> Fault:
        error = f"ImportError: cannot import name 'get_local_ip_auto' from '{self.package}.utils'"
        return self._raised(f"dynamo/{self.package}/main.py", "<module>", error, 3)

    def read_variables(self) -> Iterator[Fault]:
        for name, successor in self.build.fatal_variables.items():
            if name in self.variables:
                advice = f"Use {successor} instead." if successor else "Unset it."
                error = f"ValueError: Environment variable {name} has been removed. {advice}"
                yield self._raised(f"{self.package}/environ.py", "check_environment", error, 3)

    def parse_arguments(self) -> Iterator[Fault]:
        build, unknown = self.build, []
        for name, value in self.flags.items():
            new = build.renamed_flags.get(name, "")
            if new.startswith(f"{name}-"):
                matches = f"--{new}, --{name}-prefill"
                yield self._usage(f"ambiguous option: --{name} could match {matches}")
            elif new or name in build.removed_flags:
                unknown.append(f"--{name}" + (f" {value}" if value not in (None, "True") else ""))
            elif value in (choices := build.renamed_values.get(name, {})):
                valid = ", ".join(map(repr, ["auto", *choices.values()]))
                problem = f"invalid choice: {value!r} (choose from {valid})"
                yield self._usage(f"argument --{name}: {problem}")
        if unknown:
            yield self._usage(f"unrecognized arguments: {' '.join(unknown)}")

    def allocate(self) -> Iterator[Fault]:
        fraction, graph = self._number(MEMORY_FRACTIONS), self._number(GRAPH_SIZES)
        if fraction and fraction > self.build.most_memory:
            file = f"{self.package}/model_executor/model_runner.py"
            yield self._raised(file, "init_memory_pool", OUT_OF_MEMORY)
        if fraction and fraction < self.build.least_memory:
            error = (
                "ValueError: No available memory for the cache blocks. Try increasing "
                "`gpu_memory_utilization` when initializing the engine."
                if self.is_vllm
                else "RuntimeError: Not enough memory. Please try to increase "
                "--mem-fraction-static."
            )
            yield self._raised(f"{self.package}/kv_cache_utils.py", "profile_kv_cache", error)
        if graph and self.build.largest_graph and graph > self.build.largest_graph:
            error = f"Exception: Capture cuda graph failed: {OUT_OF_MEMORY.partition(': ')[2]}"
            yield self._raised(f"{self.package}/cuda_graph_runner.py", "capture", error)

    def serve(self, hardware: str) -> Iterator[Fault]:
        build = self.build
        if any(self.variables.get(name) != value for name, value in build.needs_variables.items()):
            error = "RuntimeError: NVCC compilation failed: deep_gemm/fp8_gemm.cuh(88): error"
            yield self._raised("deep_gemm/jit/compiler.py", "build", error)
        if build.crashes and (not build.only_on or hardware in build.only_on):
            file = f"{self.package}/attention/backend.py"
            yield self._raised(file, "forward_decode", build.crash, 20)

    def _number(self, names: Sequence[str]) -> float | None:
        """Return the first of these flags that is set to a plain number."""
        values = (self.flags.get(name) or "" for name in names)
        return next((float(v) for v in values if v.replace(".", "", 1).isdecimal()), None)

    def _usage(self, problem: str) -> Fault:
        program = "vllm serve" if self.is_vllm else "launch_server.py"
        usage = f"usage: {program} [-h] [--host HOST] [--port PORT] [options]"
        return self._fault(f"{usage}\n{program}: error: {problem}", 3)

    def _raised(self, file: str, function: str, error: str, minutes: float = 12) -> Fault:
        path = f"/usr/local/lib/python3.12/dist-packages/{file}"
        return self._fault(traceback(path, function, error), minutes)

    def _fault(self, text: str, minutes: float) -> Fault:
        start = "[node01 TP0] Starting the worker on 4 GPUs"
        return Fault(f"{start}\n{text}", f"node01_{self.role}_w0.out", minutes)
