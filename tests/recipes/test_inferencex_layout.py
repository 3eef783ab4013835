"""Families, points, recipes and pins, as the InferenceX layout reads them."""

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import SetSetting, apply_edits
from tests.recipes.inferencex import MASTER, NEW, SRT, disaggregated, entry, inferencex


@pytest.mark.parametrize(
    ("row", "fields", "path"),
    [
        ({"tp": 8}, {}, "benchmarks/single_node/fixed_seq_len/m_fp8_b200_sglang.sh"),
        ({"tp": 8}, {}, "benchmarks/single_node/fixed_seq_len/m_fp8_b200.sh"),
        (
            {"tp": 8, "spec-decoding": "mtp"},
            {},
            "benchmarks/single_node/fixed_seq_len/m_fp8_b200_mtp.sh",
        ),
        (
            disaggregated(),
            {"framework": "sglang-disagg"},
            "benchmarks/multi_node/m_fp8_b200_sglang-disagg.sh",
        ),
        (disaggregated("CONFIG_FILE=recipes/a.yaml:zip_override_x[1]"), {}, SRT + "a.yaml"),
        (
            disaggregated("CONFIG_FILE=a.yaml"),
            {"framework": "llmd-vllm"},
            "benchmarks/multi_node/llm-d-recipes/a.yaml",
        ),
    ],
)
def test_a_family_finds_its_recipe(row, fields, path):
    family = inferencex({"f": entry(row, **fields)}, {path: ""})[2]["f"]
    assert family.recipes == (path,) == (family.points[0].recipe,)


def test_recipes_are_own_shared_or_external():
    own = disaggregated("CONFIG_FILE=recipes/own.yaml", "EVAL_CONFIG_FILE=recipes/both.yaml:base")
    other = disaggregated("CONFIG_FILE=recipes/both.yaml:override_a", "EVAL_CONFIG_FILE=recipes/x")
    recipes = {
        SRT + name: "model: {container: 'nvcr.io/x/sglang:v1.0.0'}"
        for name in ("own.yaml", "both.yaml")
    }
    layout, files, families = inferencex({"a": entry(own), "b": entry(other)}, recipes)

    assert families["a"].shared_recipes == families["b"].shared_recipes == (SRT + "both.yaml",)
    assert families["b"].external_recipes == (SRT + "x",)
    assert {edit.file for edit in layout.image_edits(families["a"], files, NEW)} == {
        MASTER,
        SRT + "own.yaml",
    }
    assert layout.shared_pins(families["a"], files) == [SRT + "both.yaml"]


@pytest.mark.parametrize(
    ("runner", "clusters"),
    [
        ("b200", "east west"),
        ("cluster:b200-new", "new"),
        ("b200-east", "east"),
        ("b200-big", "east west idle"),
    ],
)
def test_a_runner_label_reaches_its_clusters(runner, clusters):
    family = inferencex({"f": entry({"tp": 8}, runner=runner)})[2]["f"]
    assert family.clusters == tuple(f"cluster:b200-{name}" for name in clusters.split())


ZIPPED = """\
base:
  model: {container: "nvcr.io#x/sglang:v1.0.0"}
  identity: {container: {image: "nvcr.io/x/sglang:v1.0.0"},
    frameworks: {sglang: 1.0.0, dynamo: abc1234}}
  frontend: {nginx_container: "nginx:1.27"}
  dynamo: {hash: abc1234, install: true}
  resources: {prefill_nodes: 1, decode_nodes: 2}
  backend: {sglang_config: {decode: {sizes: [1, 2], eager: false}}}
override_alias:
  model: {container: dynamo-sglang}
  infra: {etcd_nats_dedicated_node: true}
zip_override_wide:
  resources: {decode_nodes: [4, 8]}
  backend: {sglang_config: {decode: {mem-fraction-static: [0.9, 0.8]}}}
"""


def with_recipe(selector="", recipe=ZIPPED, **fields):
    row = disaggregated(f"CONFIG_FILE=recipes/r.yaml{selector}")
    layout, files, families = inferencex({"f": entry(row, **fields)}, {SRT + "r.yaml": recipe})
    return layout, files, families["f"]


@pytest.mark.parametrize(
    ("selector", "nodes"), [(":base", 3), (":override_alias", 4), (":zip_override_wide[1]", 9)]
)
def test_a_variant_states_its_nodes(selector, nodes):
    layout, files, family = with_recipe(selector)
    assert layout.with_demand(family, files).points[0].nodes == nodes


@pytest.mark.parametrize(
    ("row", "runner", "nodes"),
    [
        ({"tp": 8}, "gb200", 1),
        (disaggregated("PREFILL_NODES=2", "DECODE_NODES=3"), "b200", 5),
        (disaggregated(workers=3), "b200", 3),
        (disaggregated(workers=3), "gb200", 5),
    ],
)
def test_without_a_recipe_the_row_gives_the_nodes(row, runner, nodes):
    assert inferencex({"f": entry(row, runner=runner)})[2]["f"].points[0].nodes == nodes


def test_pins_keep_their_spelling_and_aliases_and_side_images_stay():
    layout, files, family = with_recipe()
    changes = apply_edits(files, layout.image_edits(family, files, NEW))
    assert changes == {path: files.read(path).replace("1.0.0", "2.0.0") for path in changes}
    assert set(changes) == {MASTER, SRT + "r.yaml"}


@pytest.mark.parametrize(
    ("image", "version"),
    [
        ("a/sglang:v0.6.0.post1-cu130", "0.6.0.post1"),
        ("nvcr.io/nvidia/sglang:26.01-py3", "0.5.9"),
        ("nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.4.0", "0.5.9"),
    ],
)
def test_the_engines_version_moves_only_if_the_tag_gives_it(image, version):
    recipe = "identity: {frameworks: {sglang: 0.5.9}}"
    layout, files, families = inferencex(
        {"f": entry(disaggregated("CONFIG_FILE=recipes/r.yaml"))}, {f"{SRT}r.yaml": recipe}
    )
    changes = apply_edits(files, layout.image_edits(families["f"], files, Image.parse(image)))
    assert changes.get(f"{SRT}r.yaml", recipe) == recipe.replace("0.5.9", version)


def test_dynamo_moves_everywhere_at_once_and_a_hash_becomes_a_wheel():
    layout, files, family = with_recipe(router={"name": "dynamo-router", "version": "abc1234"})
    edits = layout.companion_edits(family, files, "1.5.0")
    changes = check_edits(
        edits, family, files, layout, parse_settings("preset: inferencex")
    ).changes
    assert changes == {
        path: files.read(path).replace("abc1234", "1.5.0").replace("hash", "wheel")
        for path in (MASTER, SRT + "r.yaml")
    }


def test_a_dynamo_pin_of_another_form_is_reported_and_left():
    layout, files, family = with_recipe(recipe="dynamo: {source: {git: x, rev: abc1234}}")
    assert [(p.form, p.movable) for p in layout.companions(family, files)] == [
        ("source.rev", False)
    ]
    assert not layout.companion_edits(family, files, "1.5.0")


def test_each_zipped_value_is_a_setting_and_a_new_variable_gets_its_section():
    layout, files, family = with_recipe()
    settings = layout.settings(family, files)
    assert [(s.value, s.omitted, s.line) for s in settings] == [
        ("[1, 2]", False, 8),
        ("False", True, 8),
        ("0.9", False, 14),
        ("0.8", False, 14),
    ]
    variable = layout.new_setting(family, settings[0], "variable", "JIT")
    edits = [SetSetting(setting=settings[3], value="0.7"), SetSetting(setting=variable, value="0")]
    recipe = yaml.safe_load(apply_edits(files, edits)[SRT + "r.yaml"])
    assert recipe["base"]["backend"]["decode_environment"] == {"JIT": "0"}
    assert recipe["zip_override_wide"]["backend"]["sglang_config"]["decode"] == {
        "mem-fraction-static": [0.9, 0.7]
    }


@pytest.mark.parametrize(
    ("odd", "problem"),
    [
        ("text", "expected keys"),
        ({"image": "a:1"}, "`model-prefix` is missing"),
        (entry({"tp": "8"}), "`tp` must be a whole number"),
        (entry({}), "'tp' is missing"),
    ],
)
def test_one_odd_entry_stops_no_other_family(odd, problem):
    families = inferencex({"good": entry({"tp": 8}), "odd": odd})[2]
    assert problem in families["odd"].problem
    assert not families["good"].problem


def test_a_long_config_is_parsed_again_only_where_it_changed():
    entries = {f"f{n}": entry({"tp": 8}, **{"model-prefix": f"m{n}"}) for n in range(150)}
    before = inferencex(entries)[2]
    after = inferencex(entries | {"f7": entries["f7"] | {"image": "a:2"}})[2]
    assert [n for n in entries if before[n].points is not after[n].points] == ["f7"]


def test_a_video_family_has_a_point_for_each_concurrency():
    row = {"gpus": 2, "conc-list": [1, 2], "srt-recipe": "serving.yaml"}
    video = {"video-generation": [{"spec": "clips.json", "search-space": [row]}]}
    fields = {"scenarios": video, "framework": "vllm-omni", "srt-recipe-dir": "h3"}
    recipe = "benchmarks/single_node/srt-slurm-recipes/h3/serving.yaml"
    layout, files, families = inferencex({"a": entry({}, **fields)}, {recipe: "services: []"})
    family = families["a"]

    assert [point.label for point in family.points] == ["video TP2 c1", "video TP2 c2"]
    assert {point.identity["workload"] for point in family.points} == {"video"}
    assert (family.engine, family.recipes) == ("vllm-omni", (recipe,))
    assert [edit.path for edit in layout.image_edits(family, files, NEW)] == [("a", "image")]
