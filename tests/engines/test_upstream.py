"""What changed upstream between two images."""

import pytest

from klaud.engines.requirements import declared_in
from klaud.images.reference import Image
from klaud.known.engines import SGLANG
from klaud.planning.upstream import library_versions, moves, releases_between

PUBLISHED = ["0.5.9", "0.5.10rc0", "0.5.10", "0.5.10", "0.5.10.post1", "0.5.11", "abcdef12", None]


@pytest.mark.parametrize(
    ("old", "new", "versions"),
    [
        ("0.5.9", "0.5.11", ["0.5.10", "0.5.10.post1", "0.5.11"]),
        ("0.5.9", "0.5.10rc1", ["0.5.10rc0", "0.5.10rc1"]),
        ("abcdef12", "0.5.11", ["0.5.11"]),
        ("0.5.9", "abcdef12", []),
        ("0.5.9", "0.5.9", []),
    ],
)
def test_releases_run_from_after_the_old_image_to_the_new_one(old, new, versions):
    found = releases_between("https://example.org", SGLANG, old, new, PUBLISHED)

    assert [(one.version, one.url) for one in found] == [
        (one, f"https://example.org/sgl-project/sglang/releases/tag/v{one}") for one in versions
    ]


@pytest.mark.parametrize(
    ("tag", "environment", "versions"),
    [
        ("v1.0-cu129", {}, {"CUDA": "12.9", "PyTorch": "2.9.1"}),
        ("v1.0-cu129", {"CUDA_VERSION": "12.9.1"}, {"CUDA": "12.9.1", "PyTorch": "2.9.1"}),
        ("v1.0", {"PYTORCH_VERSION": "2.10.0a0", "CUDA_VERSION": "<b>@x"}, {"PyTorch": "2.10.0a0"}),
        ("v1.0-rocm720", {"AITER_COMMIT": "ab" * 20}, {"ROCm": "7.2.0", "AITER": "ababababa"}),
    ],
)
def test_an_image_knows_its_libraries_better_than_the_engine_does(tag, environment, versions):
    image = Image.parse(f"lmsysorg/sglang:{tag}")

    assert library_versions(image, environment, {"torch": "2.9.1", "tqdm": "4"}) == versions


def test_a_move_needs_two_versions_that_differ():
    old = {"CUDA": "13.0", "PyTorch": "2.9.1", "FlashInfer": "0.6.8", "NCCL": "2.27"}
    new = {"CUDA": "13.0.1", "PyTorch": "2.9.1", "FlashInfer": "0.6.8.post1", "AITER": "v1"}

    assert [(one.name, one.old, one.new) for one in moves(old, new)] == [
        ("FlashInfer", "0.6.8", "0.6.8.post1")
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("METADATA", "Requires-Dist: A_b[x]==1\nRequires-Dist: c>=2\nRequires-Dist: d; extra=='t'"),
        ("pyproject.toml", '[project]\ndependencies = ["A_b[x]==1", "c>=2"]'),
        ("cuda.txt", "-r common.txt\r\nA_b[x] == 1 # why\r\n\r\nc>=2\r\n"),
    ],
)
def test_requirements_are_read_in_each_form(path, text):
    assert declared_in(path, text.encode()) == {"a-b": "1", "c": ">=2"}
