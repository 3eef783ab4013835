"""One description for each engine."""

import re

from klaud.known.description import Engine

VERSION = r"(\d+\.\d+[\w.+]*(?<![.+]))"
COLOUR = r"(?:\x1b\[[\d;]*m)*"

SGLANG = Engine(
    name="sglang",
    title="SGLang",
    words=("sgl",),
    tag_words=("sglang", "sgl"),
    module="sglang",
    package="sglang",
    repository="sgl-project/sglang",
    folder="python/",
    requirements="python/pyproject.toml",
    commit_keys=("ai.sglang.build.commit",),
    images=("lmsysorg/sglang", "rocm/sgl-dev"),
    version_patterns=(
        rf"(?m)(?:^|\s)sglang version: {VERSION}",
        # Its log states no version. `/server_info` does, and its benchmark copies that reply.
        rf'\],\s*"version":\s*"{VERSION}"',
    ),
    commands=("sglang serve",),
    server_modules=(r"sglang\.launch_server",),
    option_file_flags=("config",),
    backend="sglang",
    prefixes=("SGLANG_", "SGL_"),
    memory_flag="mem-fraction-static",
    graph_flags=("cuda-graph-max-bs", "cuda-graph-max-bs-decode"),
    batch_token_flags=("chunked-prefill-size",),
)

VLLM = Engine(
    name="vllm",
    title="vLLM",
    words=("vllm",),
    tag_words=("vllm",),
    module="vllm",
    package="vllm",
    repository="vllm-project/vllm",
    requirements="requirements/cuda.txt",
    commit_keys=("ai.vllm.build.commit",),
    images=("vllm/vllm-openai",),
    version_patterns=(
        rf"LLM engine \(v{VERSION}\)",
        rf"vLLM (?:API )?server version {VERSION}",
        rf"█{COLOUR}  version {COLOUR}{VERSION}",
    ),
    commands=("vllm serve",),
    server_modules=(r"vllm\.entrypoints\.[\w.]*server",),
    option_file_flags=("config",),
    backend="vllm",
    prefixes=("VLLM_",),
    memory_flag="gpu-memory-utilization",
    graph_flags=("max-cudagraph-capture-size",),
    batch_token_flags=("max-num-batched-tokens",),
)

TRT = Engine(
    name="trt",
    title="TensorRT-LLM",
    words=("tensorrt", "trt"),
    tag_words=("trtllm",),
    module="tensorrt_llm",
    package="tensorrt-llm",
    repository="NVIDIA/TensorRT-LLM",
    requirements="requirements.txt",
    commit_keys=("TRT_LLM_GIT_COMMIT",),
    images=("nvidia/tensorrt-llm/",),
    version_patterns=(rf"\[TensorRT-LLM\] TensorRT[- ]LLM version: {VERSION}",),
    commands=("trtllm-serve serve", "trtllm-serve"),
    option_file_flags=("extra_llm_api_options", "config", "extra-engine-args"),
    backend="trtllm",
    prefixes=("TRTLLM_", "TLLM_"),
    memory_keys=("free-gpu-memory-fraction",),
)

ATOM = Engine(
    name="atom",
    title="ATOM",
    words=("atom",),
    tag_words=("atom",),
    module="atom",
    package=None,
    repository="ROCm/ATOM",
    server_modules=(r"atom\.entrypoints\.[\w.]*server",),
    backend="atom",
    prefixes=("ATOM_",),
    memory_keys=("gpu-memory-utilization",),
)

ENGINES = {engine.name: engine for engine in (SGLANG, VLLM, TRT, ATOM)}

DYNAMO_WORKERS = {
    engine.name: Engine(
        name=f"dynamo-{engine.name}",
        title="Dynamo",
        words=(),
        tag_words=(),
        module="dynamo",
        package="ai-dynamo",
        repository="ai-dynamo/dynamo",
        folder="components/src/",
        backend=engine.backend,
        prefixes=("DYN_",),
    )
    for engine in (SGLANG, VLLM, TRT)
}
"""By engine: the Dynamo worker that wraps it, and that takes flags of its own."""
SOURCES = ENGINES | {worker.name: worker for worker in DYNAMO_WORKERS.values()}


def title_of(name: str) -> str:
    """The engine's name as people write it. An unknown engine keeps the name it was given."""
    return ENGINES[name].title if name in ENGINES else name


def engines_in(text: str) -> list[Engine]:
    """The engines that an image's or a framework's name mentions."""
    return [
        engine
        for engine in ENGINES.values()
        if re.search(rf"(?<![a-z])(?:{'|'.join(engine.words)})", text.lower())
    ]
