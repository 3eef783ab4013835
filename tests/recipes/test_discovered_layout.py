"""Families, flags and companions in a repository whose config names only its images."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import RenameSetting
from tests.recipes.repository import repository

CONFIG = "benchmarks: {files: ['**'], exclude: ['old/**'], images: ['*vllm*', '*/sglang']}"
VLLM, SGLANG = "vllm/vllm-openai:v1.0.0", "lmsysorg/sglang:v1.0.0"
DYNAMO = f"""\
services:
  Frontend:
    main: {{image: '{VLLM}', command: [python3, -m, dynamo.frontend], args: [--http-port=1]}}
  Prefill:
    main:
      image: {VLLM}
      command: [sh, -c]
      args: ["pip install ai-dynamo[vllm]==0.8.0 && python3 -m dynamo.vllm --old 1"]
      env: [{{name: VLLM_X, value: "1"}}]
  Client:
    main: {{image: '{VLLM}', command: vllm bench serve --num-prompts 9}}
"""
RECIPE = f"""\
model: {{container: '{SGLANG}'}}
identity: {{frameworks: {{sglang: 1.0.0}}}}
resources: {{gpu_type: gb200, prefill_nodes: 1, decode_nodes: 2}}
dynamo: {{version: 0.8.0}}
backend: {{sglang_config: {{decode: {{old: 1}}}}}}
benchmark: {{concurrencies: 4x8x32}}
"""


def changes(texts, edits_of, config=CONFIG):
    layout, files, families = repository(texts, config)
    [family] = families.values()
    edits = edits_of(layout, family, files)
    return check_edits(edits, family, files, layout, parse_settings(config)).changes


def test_families_are_named_by_their_paths_without_clashes():
    one = f"image: {VLLM}"
    texts = {"a/x.yml": one, "b/x.yml": one, "b/x.sh": f"I={VLLM}", "my $(x).yml": one}
    texts |= {"old/x.yml": one, "two.yml": f"[{VLLM}, {SGLANG}]"}
    texts |= {"chart/Chart.yaml": "", "chart/values.yaml": one, "chart/run.sh": f"I={VLLM}"}

    families = repository(texts, CONFIG)[2]

    assert not any(family.problem for family in families.values())
    assert set(families) == {
        *("a/x", "b/x:vllm-openai", "b/x:vllm-openai:2", "my---x-", "chart"),
        *("two:vllm-openai", "two:sglang"),
    }
    assert families["chart"].recipes == ("chart/run.sh", "chart/values.yaml")
    assert families["two:sglang"].deployment == families["two:vllm-openai"].deployment != ""


@pytest.mark.parametrize(
    ("file", "text", "names"),
    [
        ("d.yaml", DYNAMO, ["old", "VLLM_X"]),
        ("c.yml", f"a:\n  image: {VLLM}\n  command: --old 1\n  environment: [A=1]", ["old", "A"]),
        (
            "v.yml",
            "repository: vllm/vllm-openai\ntag: v1\nvllmConfig: {extraArgs: [--old]}",
            ["old"],
        ),
        ("r.yaml", RECIPE, ["old"]),
        ("s.sh", f"IMAGE={VLLM}\nvllm serve m --old 1\n", ["old"]),
    ],
)
def test_the_engines_own_flags_are_found_and_can_be_repaired(file, text, names):
    def renamed(layout, family, files):
        found = layout.settings(family, files)
        assert [one.name for one in found] == names
        return [RenameSetting(setting=found[0], to="new")]

    assert changes({file: text}, renamed) == {file: text.replace("old", "new")}


def test_an_srt_slurm_recipe_gives_points_nodes_and_the_engines_version():
    layout, files, families = repository({"r.yaml": RECIPE}, CONFIG)
    family = layout.with_demand(families["r"], files)
    target = Image.parse("lmsysorg/sglang:v1.1.0")

    assert [(one.concurrency, one.nodes) for one in family.points] == [(4, 3), (8, 3), (32, 3)]
    assert (family.engine, family.architecture) == ("sglang", "arm64")
    moved = changes({"r.yaml": RECIPE}, lambda layout, *rest: layout.image_edits(*rest, target))
    assert moved == {"r.yaml": RECIPE.replace("1.0.0", "1.1.0")}


@pytest.mark.parametrize(
    ("file", "text", "config"),
    [
        ("r.yaml", RECIPE, CONFIG),
        ("r.yaml", RECIPE, "benchmarks: {files: [r.yaml], image: model.container}"),
        ("d.yaml", DYNAMO, CONFIG),
        ("Dockerfile", f"FROM {VLLM}\nRUN pip install 'ai-dynamo==0.8.0' other==0.8\n", CONFIG),
    ],
)
def test_dynamos_pin_moves_in_any_layout(file, text, config):
    moved = changes(
        {file: text}, lambda layout, *rest: layout.companion_edits(*rest, "0.9.0"), config
    )
    assert moved == {file: text.replace("0.8.0", "0.9.0")}


def test_two_images_with_one_version_variable_cannot_move_apart():
    text = "V=1.0\ndocker run a/vllm:$V\ndocker run a/sglang:$V\n"
    layout, files, families = repository({"a.sh": text}, CONFIG)
    with pytest.raises(EditRefused, match=r"a\.sh:1: other families"):
        layout.image_edits(families["a:vllm"], files, Image.parse("a/vllm:2.0"))


@pytest.mark.parametrize(
    ("section", "fix"),
    [
        ("images: [a/b], image: x", "Remove it"),
        ("images: ['a/b:1.0']", "without its tag"),
        ("patterns: {a/b: 'TAG=.+'}", "parentheses"),
    ],
)
def test_a_config_that_cannot_work_names_its_line_and_the_fix(section, fix):
    with pytest.raises(InputError, match=rf"klaud\.yml:1: .*{fix}"):
        parse_settings(f"benchmarks: {{files: [x], {section}}}")
