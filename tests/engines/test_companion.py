import pytest
from packaging.version import Version

from klaud.engines.companion import Declaration, Search

BUILDS = {
    "0.1.0": None,
    "1.4.0": "0.5.16",
    "1.5.0.dev1": "0.5.20",
    "1.5.0.dev20260908": "0.5.18",
    "1.5.0.dev20260910": "0.5.19",
    "1.5.0": "0.5.18",
    "1.6.0.dev20260920": "0.5.19",
    "1.6.0.dev20261001": "0.5.21",
    "1.6.0": "0.5.21",
}


def search(builds, asked=None):
    async def declaration(version):
        (asked if asked is not None else []).append(version)
        pin = builds[str(version)]
        return Declaration(pins={"sglang": pin} if pin else {})

    return Search("sglang", list(map(Version, builds)), declaration)


@pytest.mark.parametrize(
    ("engine", "companion"),
    [
        ("0.5.18", "1.5.0"),
        ("0.5.21", "1.6.0"),
        ("0.5.19", "1.6.0.dev20260920"),
        ("0.5.20", "1.6.0.dev20260920"),
        ("0.5.17", "1.4.0"),
        ("1.0.0", "1.6.0"),
        ("0.4.0", None),
    ],
)
async def test_a_final_then_the_newest_dev_build_then_the_nearest_lower(engine, companion):
    best = await search(BUILDS).best(Version(engine))

    assert (best and str(best.companion)) == companion


async def test_after_the_nearest_lower_comes_the_nearest_higher():
    ranked = await search(BUILDS).ranked(Version("0.5.20"))

    assert [str(one.companion) for one in ranked][:3] == ["1.6.0.dev20260920", "1.5.0", "1.6.0"]


async def test_a_thousand_builds_take_ten_lookups():
    builds, asked = {f"2.0.dev{20260000 + day}": f"0.{day // 10}.0" for day in range(1000)}, []

    best = await search(builds, asked).best(Version("0.42.0"))

    assert str(best.companion) == "2.0.dev20260429"
    assert len(asked) <= 10


def test_only_an_exact_requirement_is_a_declaration():
    metadata = (
        b"Name: ai-dynamo\r\n"
        b"Requires-Dist: sglang[diffusion]==0.5.19; extra == 'sglang'\r\n"
        b"Requires-Dist: TensorRT_LLM (==1.3.0rc25); extra == 'trtllm'\r\n"
        b"Requires-Dist: vllm>=0.28; extra == 'vllm'\r\n"
        b"Requires-Dist: not a requirement\r\n"
    )

    assert Declaration.of(metadata).pins == {"sglang": "0.5.19", "tensorrt-llm": "1.3.0rc25"}
