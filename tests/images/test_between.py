import json
from datetime import UTC, datetime

import pytest

from klaud.images.between import images_between
from klaud.images.facts import KnownImages
from klaud.images.reference import Image
from klaud.images.sources import Registries, TagFile

NOW = datetime(2026, 9, 30, tzinfo=UTC)
PUBLISHED = {
    "v0.5.16-cu130": "08-20",
    "nightly-dev-cu13-20260825-aaaaaaa1": "08-25",
    "v0.5.17-cu130": "09-01",
    "nightly-dev-cu13-20260903-bbbbbbb1": "09-03",
    "nightly-dev-cu12-20260903-bbbbbbb1": "09-03",
    "v0.5.18-cu130": "09-05",
    "v0.5.18-cu129": "09-05",
    "v0.5.19rc1-cu130": "09-06",
    "nightly-dev-cu13-20260907-ccccccc1": "09-07",
    "v0.5.19-cu130": "09-10",
    "nightly-dev-cu13-20260912-ddddddd1": "09-12",
    "v0.5.17-rocm720": "09-01",
    "v0.5.18-rocm720": "09-20",
    "v0.5.19-rocm720": "09-10",
    "v0.5.17": "09-01",
    "nightly-ffffffff": "09-02",
    "nightly-eeeeeeee": "09-08",
    "v0.5.19": "09-10",
}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "v0.5.17-cu130",
            "v0.5.19-cu130",
            "nightly-dev-cu13-20260903-bbbbbbb1 v0.5.18-cu130 nightly-dev-cu13-20260907-ccccccc1",
        ),
        (
            "nightly-dev-cu13-20260825-aaaaaaa1",
            "v0.5.18-cu130",
            "v0.5.17-cu130 nightly-dev-cu13-20260903-bbbbbbb1",
        ),
        (
            "nightly-dev-cu13-20260907-ccccccc1",
            "nightly-dev-cu13-20260912-ddddddd1",
            "v0.5.19-cu130",
        ),
        ("v0.5.17-rocm720", "v0.5.19-rocm720", "v0.5.18-rocm720"),
        ("v0.5.17", "v0.5.19", "nightly-ffffffff nightly-eeeeeeee"),
        ("v0.5.15-cu130", "v0.5.18-cu130", "v0.5.16-cu130 v0.5.17-cu130"),
        ("v0.5.19-cu130", "v0.5.17-cu130", ""),
    ],
)
async def test_images_of_one_variant_are_listed_oldest_first(tmp_path, old, new, expected):
    listed = [{"tag": tag, "first_seen": f"2026-{day}"} for tag, day in PUBLISHED.items()]
    (tmp_path / "tags.json").write_text(json.dumps({"example/engine": listed}))
    ends = (Image("example/engine", tag) for tag in (old, new))

    found = await images_between(TagFile(tmp_path / "tags.json", NOW), *ends)

    assert [image.tag for image in found] == expected.split()


async def test_a_git_tag_that_is_not_there_yet_is_asked_for_again_in_the_next_pass():
    answers = [None, True]

    async def upstream(engine, version, commit):
        return answers.pop(0)

    known, seen = KnownImages(ancestry={"vllm 0.9.0 abc": None}), []
    for _ in range(3):
        source = Registries(None, NOW, known, upstream)
        seen += [await source.contains("vllm", "0.9.0", "abc") for _ in range(2)]
        known = known.adding(source.news)

    assert seen == [None, None, True, True, True, True]
