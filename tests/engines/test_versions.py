import pytest

from klaud.engines.origin import expected_version
from klaud.images.details import Details
from klaud.images.reference import Image
from klaud.known.engines import ENGINES


@pytest.mark.parametrize(
    ("engine", "text", "stated"),
    [
        ("vllm", "INFO [core.py:1] Initializing a V1 LLM engine (v0.18.1) with config", ["0.18.1"]),
        ("vllm", "vLLM API server version 0.11.1.dev14+g38f225c2a", ["0.11.1.dev14+g38f225c2a"]),
        ("vllm", "vLLM server version 0.35.0, serving model m", ["0.35.0"]),
        ("vllm", "█ ▀▄▀ █\x1b[0m  version \x1b[1m0.27.1\x1b[0m", ["0.27.1"]),
        ("vllm", "NCCL version 2.27.5", []),
        ("trt", "[TensorRT-LLM] TensorRT LLM version: 1.2.0rc2\n", ["1.2.0rc2"]),
        ("trt", "Minimum TensorRT LLM version: 1.3.0rc20", []),
        ("sglang", '"internal_states": [{}], "version": "0.5.20"}', ["0.5.20"]),
        ("sglang", '{"router": {"name": "dynamo", "version": "1.4.0"}}', []),
    ],
)
def test_a_log_or_result_states_the_version(engine, text, stated):
    assert ENGINES[engine].stated_versions(text) == stated


@pytest.mark.parametrize(
    ("engine", "image", "stated", "matches"),
    [
        ("vllm", "vllm/vllm-openai-rocm:v0.27.1", "0.27.1+rocm721", True),
        ("vllm", "vllm/vllm-openai:v0.27.1", "0.25.0", False),
        ("vllm", "vllm/vllm-openai:v0.27.1", "0.1.dev1+g38f225c2a", None),
        ("vllm", "vllm/vllm-openai:nightly-38f225c2a0", "0.11.1rc2.dev141+g38f225c2a", True),
        ("vllm", "vllm/vllm-openai:nightly-38f225c2a0", "0.11.1rc2.dev9+gaaaaaaaaa", False),
        ("trt", "nvcr.io/nvidia/tensorrt-llm/release:1.3.0rc24", "1.3.0rc22", False),
        ("trt", "nvcr.io/nvidia/tensorrt-llm/release:1.3.0rc22.post1", "1.3.0rc22", None),
        ("atom", "rocm/atom:rocm7.2.4_ubuntu24.04_py3.12_atom0.1.3", "0.1.3", True),
    ],
)
def test_a_stated_version_is_compared_with_the_images(engine, image, stated, matches):
    assert expected_version(engine, Image.parse(image)).matches(stated) is matches


@pytest.mark.parametrize(
    ("engine", "image"),
    [
        ("trt", "nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:0.8.1"),
        ("vllm", "nvcr.io/nvidia/vllm:25.10-py3"),
        ("sglang", "lmsysorg/sglang-rocm:v0.5.17-rocm720-mi35x-20260813"),
    ],
)
def test_a_tag_that_counts_something_else_gives_no_version(engine, image):
    assert expected_version(engine, Image.parse(image)) is None


def test_the_images_config_names_the_commit():
    environment = {"TRT_LLM_GIT_COMMIT": "c185066" * 5}
    details = Details(digest="", architectures=(), labels={}, environment=environment, created=None)
    assert expected_version("trt", Image.parse("acme/trt:dev"), details).commit == "c185066" * 5
