import io

import pytest

from klaud.engines.comparison import Comparison
from klaud.engines.findings import Item
from klaud.engines.origin import ref_in_labels, ref_in_tag
from klaud.engines.package import Unreadable
from klaud.engines.readers import READERS
from klaud.images.reference import Image
from tests.engines import sources
from tests.engines.sources import surface

CALLS = surface(sources.SGLANG_CALLS, "0.1.0")
FIELDS = surface(sources.SGLANG_FIELDS, "0.2.0")
GROUPS = surface(sources.SGLANG_GROUPS, "0.3.0")
SGLANG = Comparison(GROUPS, CALLS, [FIELDS], "https://example.org")
VLLM = Comparison(surface(sources.VLLM_NEW), surface(sources.VLLM_OLD))


def find(comparison, text):
    return comparison.finding(Item.parse(text))


@pytest.mark.parametrize(
    ("comparison", "item"),
    [
        (SGLANG, "--tensor-parallel-size=8"),
        (SGLANG, "--tp"),
        (SGLANG, "--backend=fast"),
        (SGLANG, "--parser=wren"),
        (SGLANG, "--max-running-requests"),
        (SGLANG, "SGLANG_JIT"),
        (SGLANG, "SGLANG_DIRECT"),
        (SGLANG, "SGLANG_COMPUTED"),
        (VLLM, "-tp"),
        (VLLM, "--max_model_len"),
        (VLLM, "--max-model"),
        (VLLM, "--no-enable-caching"),
        (VLLM, "--loader=anything"),
        (VLLM, "--port"),
        (VLLM, "--no-enable-tools"),
        (VLLM, "VLLM_KEPT"),
    ],
)
def test_what_the_parser_takes_is_unchanged(comparison, item):
    finding = find(comparison, item)

    assert (finding.change, finding.fatal, finding.note) == ("unchanged", False, None)


@pytest.mark.parametrize(
    ("item", "change", "fix"),
    [
        ("--graph-max-bs=16", "renamed", "--graph-max-bs-decode=16"),
        ("--block-size=64", "renamed", "--page-size=64"),
        ("--oldest=3", "renamed", "--newest=3"),
        ("--no-graph", "renamed", "--no-decode-graph --no-prefill-graph"),
        ("--disable-fusion", "renamed", "--fusion=never"),
        ("--enable-ep", "renamed", "--backend=slow"),
        ("--backend=nsa", "choice-removed", "--backend=dsa"),
        ("--max-running=4", "removed", "--max-running-requests=4"),
        ("--balance", "removed", ""),
        ("SGLANG_LEAF=1", "renamed", "SGLANG_RELEASE=1"),
        ("SGL_JIT=0", "renamed", "SGLANG_JIT=0"),
    ],
)
def test_a_refusal_is_fixed_where_the_meaning_survives(item, change, fix):
    finding = find(SGLANG, item)

    assert (finding.change, finding.fatal) == (change, True)
    assert " ".join(map(str, finding.fix)) == fix


@pytest.mark.parametrize(
    ("comparison", "item", "change", "note"),
    [
        (SGLANG, "--disable-overlap", "renamed", "preflight.inverts"),
        (SGLANG, "--wait-ms=500", "renamed", "preflight.unit"),
        (SGLANG, "SGLANG_QUEUE_MS=500", "renamed", "preflight.unit"),
        (SGLANG, "--split-mode=even", "renamed", "preflight.converts"),
        (SGLANG, "--split-mode", "renamed", "preflight.converts"),
        (SGLANG, "--torchao", "removed", None),
        (SGLANG, "--cache", "removed", None),
        (SGLANG, "--backend=legacy", "choice-removed", None),
        (VLLM, "--all2all=mori", "choice-removed", None),
        (VLLM, "--no-scales", "removed", None),
        (VLLM, "--guided", "removed", None),
        (VLLM, "VLLM_MARLIN", "removed", None),
    ],
)
def test_other_refusals_are_only_reported(comparison, item, change, note):
    finding = find(comparison, item)

    assert (finding.change, finding.fatal, finding.fix) == (change, True, None)
    assert (finding.note and finding.note.key) == note


@pytest.mark.parametrize(
    ("comparison", "item", "change"),
    [
        (Comparison(FIELDS, CALLS), "--graph-max-bs", "deprecated-alias"),
        (Comparison(FIELDS, CALLS), "SGL_JIT", "deprecated-alias"),
        (SGLANG, "SGLANG_THINK", "deprecated-alias"),
        (SGLANG, "SGLANG_GONE", "removed"),
        (SGLANG, "SGLANG_V2", "removed"),
        (VLLM, "VLLM_RPC", "removed"),
        (SGLANG, "--from-a-wrapper", "unknown"),
        (SGLANG, "--page_size", "unknown"),
        (SGLANG, "--no-enable-overlap", "unknown"),
        (SGLANG, "--backend=from_a_plugin", "unknown"),
        (SGLANG, "NCCL_DEBUG", "unknown"),
        (Comparison(FIELDS, FIELDS), "--secret", "unknown"),
        (Comparison(GROUPS), "--torchao", "unknown"),
        (Comparison(GROUPS.but(complete=False), CALLS), "--torchao", "unknown"),
    ],
)
def test_these_never_stop_a_launch(comparison, item, change):
    finding = find(comparison, item)

    assert (finding.change, finding.fatal) == (change, False)


def test_the_link_goes_to_the_version_that_names_the_replacement():
    assert find(SGLANG, "--graph-max-bs").link == (
        "https://example.org/sgl-project/sglang/blob/v0.2.0/python/sglang/srt/server_args.py#L11"
    )


def test_earlier_releases_are_wanted_only_while_they_could_help():
    def wanted(comparison, text):
        return comparison.wants_history(Item.parse(text))

    assert wanted(Comparison(GROUPS, CALLS), "--graph-max-bs")
    assert wanted(Comparison(GROUPS), "--torchao")
    assert not wanted(Comparison(GROUPS, CALLS, [FIELDS]), "--graph-max-bs")
    assert not wanted(Comparison(GROUPS, None, [CALLS]), "--torchao")
    assert not wanted(Comparison(GROUPS, CALLS), "--from-a-wrapper")
    assert not wanted(Comparison(GROUPS), "NCCL_DEBUG")


def test_a_source_is_never_run(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"

    assert surface(sources.SGLANG_CALLS | {"sglang/srt/parsers.py": trap}).flag("--parser")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"not a zip",
        sources.archive({"other/x.py": ""}),
        sources.archive({"sglang/srt/server_args.py": "def ("}),
        sources.archive({"sglang/srt/server_args.py": "class ServerArgs(ServerArgs): ..."}),
        sources.archive({"sglang/srt/server_args.py": "flags = computed()"}),
    ],
    ids=["no zip", "another package", "bad syntax", "endless", "no flags"],
)
def test_an_odd_source_is_unreadable(content):
    with pytest.raises(Unreadable):
        READERS["sglang"].read(io.BytesIO(content))


@pytest.mark.parametrize(
    ("engine", "image", "ref"),
    [
        ("sglang", "lmsysorg/sglang:v0.5.12.post1-cu130-runtime", "0.5.12.post1"),
        ("sglang", "lmsysorg/sglang:v0.5.10rc0-rocm720-mi35x", "0.5.10rc0"),
        ("sglang", "lmsysorg/sglang:nightly-dev-cu13-20260805-211ee642", "211ee642"),
        ("vllm", "vllm/vllm-openai:v0.27.1-x86_64-cu130-ubuntu2404", "0.27.1"),
        ("vllm", f"vllm/vllm-openai:cu129-nightly-{'ab' * 20}", "ab" * 20),
        ("trt", "nvcr.io#nvidia/tensorrt-llm/release:1.3.0rc14", "1.3.0rc14"),
        ("sglang", "lmsysorg/sglang:nightly-dev-20260805", None),
        ("sglang", "rocm/sgl-dev:v0.5.17-rocm720-mi35x-20260805", None),
        ("sglang", "lmsysorg/sglang:deepseek-v4-hopper", None),
        ("sglang", "nvcr.io/nvidia/ai-dynamo/sglang-runtime:0.8.1", None),
    ],
)
def test_a_tag_names_a_source_only_if_it_is_the_engines_own(engine, image, ref):
    assert ref_in_tag(engine, Image.parse(image)) == ref


def test_a_label_that_is_no_commit_is_passed_over():
    labels = {"ai.vllm.build.commit": "unknown", "org.opencontainers.image.revision": "abc1234"}

    assert ref_in_labels("vllm", labels) == "abc1234"
