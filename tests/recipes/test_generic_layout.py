"""Families and pins, read by the paths that the config names."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from tests.recipes.repository import repository


def test_a_generic_family_may_keep_its_tag_apart_and_be_named_by_its_file():
    config = "benchmarks: {files: ['**/values-*.yaml'], image: image.name, tag: image.tag}"
    text = "image:\n  name: vllm/vllm-openai\n  tag: 'v1.0.0'\n"
    layout, files, families = repository(
        {"a/b/values-owl.yaml": text, "a/other.yaml": text}, config
    )
    [family] = families.values()
    assert (family.name, family.engine, family.image) == (
        "values-owl",
        "vllm",
        "vllm/vllm-openai:v1.0.0",
    )
    edits = layout.image_edits(family, files, Image.parse("vllm/vllm-openai:v1.1.0"))
    changes = check_edits(edits, family, files, layout, parse_settings(config)).changes
    assert changes == {family.file: text.replace("1.0.0", "1.1.0")}


@pytest.mark.parametrize(
    ("fields", "engine", "architecture"),
    [
        ("image: a/anatomy:v1, gpu: NVIDIA GB200", "engine", "arm64"),
        ("image: rocm/atom-dev:vllm-v1, gpu: a100-80gb, cpu: x86_64", "vllm", "amd64"),
        ("image: a/tensorrt-llm:v1, cpu: linux/aarch64", "trt", "arm64"),
    ],
)
def test_a_generic_familys_engine_and_architecture_have_many_spellings(
    fields, engine, architecture
):
    config = "benchmarks: {files: [x.yml], hardware: gpu, architecture: cpu}"
    family = repository({"x.yml": f"{{{fields}}}"}, config)[2]["x"]
    assert (family.engine, family.architecture) == (engine, architecture)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("{files: ['*.yaml']}", "no file matches"),
        ("{files: ['*.yml'], image: a.b}", "nothing is at `a.b`"),
    ],
)
def test_a_generic_layout_that_finds_nothing_says_so(config, message):
    with pytest.raises(InputError, match=message):
        repository({"x.yml": "image: a:1"}, f"benchmarks: {config}")
