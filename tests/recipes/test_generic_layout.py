"""Families and pins, read by the paths that the config names."""

import pytest

from klaud.config.load import CONFIG_PATH, parse_settings
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.layouts import require_matches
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


def moved(text, paths, name="x"):
    config = f"benchmarks: {{files: [x.yml], {paths}}}"
    layout, files, families = repository({"x.yml": text}, config)
    target = Image.parse(families[name].image).with_tag("25.10")
    edits = layout.image_edits(families[name], files, target)
    return check_edits(edits, families[name], files, layout, parse_settings(config)).changes[
        "x.yml"
    ]


def test_every_match_of_a_wildcard_moves_but_a_side_image_stays():
    text = "s:\n  db: {image: redis:7}\n  a: {image: a/vllm:25.09}\n  b: {image: a/vllm:25.09}\n"
    assert moved(text, "image: s.*.image") == text.replace("25.09", "25.10")


def test_the_old_image_left_in_a_familys_entry_is_a_finding():
    text = "image: a/vllm:1\nworker: {image: a/vllm:1}\nclient: a/vllm:1  # klaud: ignore\n"
    layout, files, families = repository({"x.yml": text}, "benchmarks: {files: [x.yml]}")
    left = layout.unmoved_pins(families["x"], files, Image.parse("a/vllm:2"))
    assert [(one.file, one.line) for one in left] == [("x.yml", 2)]


@pytest.mark.parametrize(
    ("text", "paths", "after"),
    [
        ("{i: a/b, v: 25.09}", "image: i, tag: v", '{i: a/b, v: "25.10"}'),
        (
            "{repo: a/b, tag: '25.09', digest: 'sha256:%s'}" % ("a" * 64),
            "image: repo, tag: tag",
            "{repo: a/b, tag: '25.10', digest: ''}",
        ),
        ("image: a/b:${TAG:-25.09}", "image: image", "image: a/b:${TAG:-25.10}"),
    ],
)
def test_numbers_digests_and_variables_at_a_configured_path(text, paths, after):
    assert moved(text, paths) == after


def test_concurrencies_may_be_one_text():
    config = "benchmarks: {files: [x.yml], concurrency: c}"
    family = repository({"x.yml": "{image: a:1, c: 4x8x32}"}, config)[2]["x"]
    assert [point.concurrency for point in family.points] == [4, 8, 32]


def test_files_of_one_name_give_families_named_by_their_paths():
    texts = {"a/values.yml": "image: a:1", "b/values.yml": "image: a:1", "b/t.yml": "{{ if }}: ["}
    layout, _, families = repository(texts, "benchmarks: {files: ['*/*.yml']}")
    assert (list(families), list(layout.skipped)) == (["a/values", "b/values"], ["b/t.yml"])


def test_an_odd_name_a_repeated_key_and_a_comment_are_each_noticed():
    text = "a;id: {image: a:1}\nb: {image: a:1}\nb: {image: a:2}\nc: {image: a:1} # klaud: ignore\n"
    families = repository({"x.yml": text}, "benchmarks: {files: [x.yml], families: '*'}")[2]
    assert "rename it" in families["a;id"].problem
    assert [(one.repeated, one.ignored) for one in families.values()][1:] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("line", "key"),
    [("flags: arg", "flags"), ("copies: [no.where]", "copies"), ("images: [a, b/c]", "images")],
)
def test_a_path_that_matches_nothing_is_an_error_with_its_line(line, key):
    config = f"benchmarks:\n  files: [x.yml]\n  {line}\n"
    layout, files, _ = repository({"x.yml": "{image: a:1, args: []}", CONFIG_PATH: config}, config)
    with pytest.raises(InputError, match=rf"klaud\.yml:3: `benchmarks\.{key}`: nothing matches"):
        require_matches(layout, files)


@pytest.mark.parametrize(("path", "fits"), [("s.env", True), ("t.env", False), ("s.evn", False)])
def test_the_path_of_variables_may_be_where_the_first_will_go(path, fits):
    config = f"benchmarks: {{files: [x.yml], variables: {path}}}"
    layout, files, _ = repository({"x.yml": "{image: a:1, s: {tp: 1}}"}, config)
    assert any(layout.unmatched(files)) != fits
