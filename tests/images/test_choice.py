"""Which tag follows a pin."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from klaud.config.images import FamilyRules
from klaud.images.choice import Chooser
from klaud.images.facts import toolkit_of
from klaud.images.reference import Image
from klaud.images.sources import TagFile
from klaud.images.tags import Tag

NOW = datetime(2026, 9, 11, 12, tzinfo=UTC)
SHA = "c0ffee1" + "0" * 33
STACK = "rocm7.3.1_ubuntu24.04_py3.12_pytorch_release_2.11.0"


@pytest.fixture
def pick(tmp_path):
    async def picked(pin, listing, words=(), **rules):
        """`listing` has tags, each with `@MM-DD` unless it came out long ago."""
        dated = [tag.partition("@") for tag in listing.split()]
        tags = [{"tag": tag, "first_seen": f"2026-{day or '01-01'}"} for tag, _, day in dated]
        (tmp_path / "tags.json").write_text(json.dumps({"docker.io/example/engine": tags}))
        source, image = TagFile(tmp_path / "tags.json", NOW), Image("example/engine", pin)
        config = FamilyRules.model_validate({k.replace("_", "-"): v for k, v in rules.items()})
        return await Chooser(image, "sglang", "amd64", config, frozenset(words), source).pick()

    return picked


@pytest.mark.parametrize(
    ("pin", "listing", "target"),
    [
        ("v1.9.0", "v1.10.0 v1.9.9 v1.11.0-cu140 latest v1.12 v2", "v1.10.0"),
        (
            "v1.0.0-cu140",
            "v1.0.1-cu140 v1.0.1.post2-cu140 v1.0.1.post10-cu140",
            "v1.0.1.post10-cu140",
        ),
        ("v1.0.0", "v1.1.0 v1.2.0rc1 v1.2.0-rc.2 v1.2.0b1 v1.3.0.dev4", "v1.1.0"),
        ("2.0.0rc9", "2.0.0rc10 v2.0.0rc10 2.0.0rc9.post3 2.1.0-dev.1", "2.0.0rc10"),
        ("2.0.0rc9", "2.0.0rc10 2.0.0", "2.0.0"),
        ("0.5.1-rc0.pre1", "0.5.1-rc0.pre3", "0.5.1-rc0.pre3"),
        ("1.3.0-dev.1-cuda13", "1.3.0-cuda13 1.4.0 1.4.0-owl-dev.1", "1.3.0-cuda13"),
        ("v1.0.0-b200", "v1.0.0 v1.1.0 v1.1.0-b200 v1.2.0-b300", "v1.1.0-b200"),
        ("v1.0.0-x86_64-cu140", "v1.1.0-cu140-amd64 v1.2.0-aarch64-cu140", "v1.1.0-cu140-amd64"),
        ("1.1.0-dev.2", "1.1.0 1.2.0rc1", "1.1.0"),
        ("server-cuda-b9589", "server-cuda-b10012 full-cuda-b10013", "server-cuda-b10012"),
        ("v0.9.2-l40s", "v0.10.1.1-l40s v0.10.1-l40s v0.11.0-h20", "v0.10.1.1-l40s"),
        ("2026.03.15", "2026.04.01 2025.12.30 latest", "2026.04.01"),
        ("24.08-py3", "25.01-py3 25.02-py3-sdk", "25.01-py3"),
        ("v1.0.0-rocm800-mi45x", "v1.1.0-rocm800-mi45x-20260801", None),
        (
            "v1.0.0-rocm800-mi45x-20260801",
            "v1.0.0-rocm800-mi45x-20260830 v1.0.1-rocm800-mi45x-20260820 "
            "v1.1.0-rocm810-mi45x-20260901",
            "v1.0.1-rocm800-mi45x-20260820",
        ),
        (
            "nightly_202608010900",
            "nightly_202608011700 nightly_202608020100-fix",
            "nightly_202608011700",
        ),
        (
            "vllm-v1.0.0-nightly_20260801",
            "vllm-v1.1.0-nightly_20260802 nightly_202609010000",
            "vllm-v1.1.0-nightly_20260802",
        ),
        (
            f"{STACK}_atom0.2.0",
            f"{STACK.replace('_', '-')}-atom0.2.0.post",
            f"{STACK.replace('_', '-')}-atom0.2.0.post",
        ),
        (f"{STACK}_atom0.2.0", f"{STACK.replace('7.3', '8.0')}_atom0.3.0", None),
        ("nightly-dev-cu14-20260701-12345678", "v1.1.0-cu140@08-01 v1.1.0@08-01", "v1.1.0-cu140"),
        (
            "nightly-dev-20260701-abcd1234",
            "v1.1.0-cu140@08-01 v1.1.0@08-01 v1.2.0rc1@09-01",
            "v1.1.0",
        ),
        (
            "nightly-dev-arm64-cu14.0.1-abcd123",
            "nightly-dev-arm64-cu14.0.1-abcd123 v1.1.0-cu140@08-01",
            "v1.1.0-cu140",
        ),
        (
            f"cu129-nightly-{SHA}",
            f"cu129-nightly-{SHA} v1.1.0-cu129@08-01 v1.2.0@08-09",
            "v1.1.0-cu129",
        ),
    ],
)
async def test_the_newest_tag_of_the_same_variant_wins(pick, pin, listing, target):
    assert (await pick(pin, listing)).tag == target


@pytest.mark.parametrize(
    ("pin", "listing", "rules", "reason", "stranded"),
    [
        ("v1.1.0", "v1.0.0 v1.1.0 v1.1.0-cu140", {}, "current", False),
        ("owl-k9", "v9.0.0", {}, "special", True),
        ("latest", "v9.0.0", {}, "special", True),
        ("v1.0.0-rocm800-mori-0227", "v1.1.0-rocm800-mori-0227", {}, "special", True),
        ("v1.0.0-abc1234", "v1.1.0", {}, "special", True),
        ("v1.0.0-cu129", "v1.1.0-cu130", {}, "retired-variant", True),
        ("rocm7.2_atom20260511", "rocm7.3_atom20260711", {}, "retired-variant", True),
        ("v1.0.0-bnxt", "v1.1.0-bnxt", {}, "unknown-word", True),
        # A mistyped tag from long ago, and a release whose other variants are still building.
        ("v1.1.0-cu130", "v1.1.0-cu130@08-01 v1.67.0-cu129", {}, "current", False),
        ("v1.1.0-cu130", "v1.1.0-cu130@08-01 v1.2.0@09-11", {}, "current", False),
        ("v1.1.0-cu130", "v1.1.0-cu130@08-01 v1.67.0-cu129 v1.2.0@09-01", {}, "retired", True),
        ("nightly-cu13-20260901-abcd123", "v1.1.0-cu130 v1.2.0@08-01", {}, "retired", True),
        ("v1.0.0", "v1.1.0", {"versions": "<1.1"}, "limited", False),
        ("v1.0.0", "v1.1.0@09-11", {}, "young", False),
        ("v1.0.0", "v1.1.0@09-05", {"min_age": "7d"}, "young", False),
        (
            "nightly-20260701-abcd123",
            "nightly-20260701-abcd123 v1.1.0@07-01",
            {},
            "before-nightly",
            False,
        ),
        # The later one is a backport to an older line.
        ("nightly-20260701-abcd123", "v1.1.0@06-20 v1.0.1@07-20", {}, "before-nightly", True),
        (f"nightly-{SHA}", "v1.1.0@08-01", {}, "undated", True),
    ],
)
async def test_a_pin_that_stays_has_a_reason(pick, pin, listing, rules, reason, stranded):
    picked = await pick(pin, listing, **rules)
    assert (picked.tag, picked.reason.key, picked.stranded) == (None, f"plan.{reason}", stranded)


@pytest.mark.parametrize(
    ("pin", "listing", "rules", "target"),
    [
        ("v1.0.0", "v1.1.0 v1.2.0 v2.0.0", {"versions": "<2, !=1.2.0"}, "v1.1.0"),
        ("v1.0.0", "v1.1.0 v1.2.0@09-11", {}, "v1.1.0"),
        ("v1.0.0", "v1.1.0 v1.2.0@09-11", {"min_age": "0s"}, "v1.2.0"),
        (
            "v1.0.0-cu129",
            "v1.1.0-cu129 v1.2.0-cu130",
            {"successors": {"cu129": "cu130"}},
            "v1.2.0-cu130",
        ),
        (
            "v1.0.0-cu129",
            "v1.1.0-cu129 v1.1.0-cu130",
            {"successors": {"cu129": "cu130"}},
            "v1.1.0-cu129",
        ),
        (
            "v1.0.0-cu129",
            "v1.3.0 v1.2.0-cu130",
            {"successors": {"cu130": "", "cu129": "cu130"}},
            "v1.3.0",
        ),
        (
            "v1.0.0-rocm700-mi35x",
            "v1.1.0-rocm720-mi35x v1.2.0-rocm720-mi30x v1.2.0-rocm720",
            {"successors": {"rocm700-mi30x": "rocm720-mi30x", "rocm700": "rocm720"}},
            "v1.1.0-rocm720-mi35x",
        ),
        ("v1.0.0-bnxt", "v1.1.0-bnxt v1.2.0", {"words": ["bnxt"]}, "v1.1.0-bnxt"),
        (
            "nightly-cu13-20260701-abcd123",
            "nightly-cu13-20260901-abcd124 nightly-20260902-abcd125 v1.1.0-cu130@08-01",
            {"follow_nightlies": True},
            "nightly-cu13-20260901-abcd124",
        ),
        (
            "nightly-fff0000",
            "nightly-fff0000@08-01 nightly-eee0000@07-01 "
            "nightly-aaa0000@09-01 nightly-bbb0000@08-15",
            {"follow_nightlies": True},
            "nightly-aaa0000",
        ),
        ("v1.0.0", "v1.0.0@08-01 nightly-20260701-abcd123", {"follow_nightlies": True}, None),
    ],
)
async def test_a_familys_rules_change_the_pick(pick, pin, listing, rules, target):
    assert (await pick(pin, listing, **rules)).tag == target


@pytest.mark.parametrize(
    ("tag", "environment", "toolkit"),
    [
        ("v1.0.0", {"CUDA_VERSION": "12.9.1"}, "CUDA 12"),
        ("v1.0.0-cu130", {}, "CUDA 13"),
        ("v1.0.0-rocm720-mi35x", {}, "ROCm 7"),
        ("v1.0.0-rocm10-mi30x", {}, "ROCm 10"),
        ("v1.0.0-rocm1010-mi30x", {}, "ROCm 10"),
        ("rocm7.2.4_atom0.1.3", {}, "ROCm 7"),
        ("v1.0.0", {}, ""),
    ],
)
def test_the_toolkit_comes_from_the_image_or_else_its_tag(tag, environment, toolkit):
    assert toolkit_of(Tag.parse(tag), environment) == toolkit


PIECES = ["v", "1", "0", ".", "-", "_", "rc", "post", "pre", "dev", "b", "20261399", "cu", "٣"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_tag_can_be_read(text):
    tag = Tag.parse(text)
    assert (tag.kind == "release") == bool(tag.release)


@pytest.mark.parametrize(
    ("pin", "listing", "target"),
    [
        ("v0.3.16", "v3.0.8 v0.3.16@08-01 v0.3.17@09-01", "v0.3.17"),
        ("v0.3.16", "v0.30.1 v0.3.16@08-01", None),
        ("5.2.3", " ".join(f"2021.{n}.1" for n in range(30)) + " 5.2.3@08-01 6.0.0@09-01", "6.0.0"),
        ("1.2.9", "2.0.0@05-01 1.2.9@08-01", "2.0.0"),
        ("nightly-20260801-abcdef1", "v9.0.0 v0.5.0@09-01", "v0.5.0"),
    ],
    ids=["typo", "only-a-stray", "old-scheme", "backport", "nightly"],
)
async def test_a_higher_number_far_older_than_the_pin_is_passed_over(pick, pin, listing, target):
    assert (await pick(pin, listing)).tag == target


@pytest.mark.parametrize(
    ("name", "host", "path"),
    [
        ("docker://r.example.org:5000#team/serve", "r.example.org:5000", "team/serve"),
        ("docker://$oauthtoken@nvcr.io#nvidia/pytorch", "nvcr.io", "nvidia/pytorch"),
        ("docker://ubuntu", "docker.io", "library/ubuntu"),
        ("registry-1.docker.io#library/ubuntu", "docker.io", "library/ubuntu"),
        ("index.docker.io/team/serve", "docker.io", "team/serve"),
    ],
)
def test_a_reference_keeps_its_spelling(name, host, path):
    image = Image.parse(f"{name}:1.0")

    assert (image.host, image.path, str(image.with_tag("1.1"))) == (host, path, f"{name}:1.1")
