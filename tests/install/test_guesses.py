import pytest
import yaml

from klaud.install.survey import survey
from klaud.install.wiring import wiring
from tests.recipes.repository import holding, repository

VLLM = "vllm/vllm-openai:v0.11.0"
SERVED = f"\n  serve:\n    image: {VLLM}"
APART = "image: {repository: lmsysorg/sglang, tag: v0.5.1}"
COMPOSE = (
    "services: {a: {image: 'grafana/grafana:11'}, b: {image: 'redis:7'}, c: {image: 'nginx:1'}}"
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        pytest.param(
            {
                "bench.yaml": f"suites:\n- {{name: a, image: '{VLLM}', gpu: h100, conc: [1, 8]}}",
                "compose.yml": COMPOSE,
                ".github/workflows/ci.yml": f"jobs: {{a: {{container: '{VLLM}'}}}}",
                "chart/broken.yaml": "{{ template }}: [",
            },
            {
                "files": ["bench.yaml"],
                "families": "suites.*",
                "name": "name",
                "image": "image",
                "hardware": "gpu",
                "concurrency": "conc",
            },
            id="a list, among other YAML",
        ),
        pytest.param(
            {"c/all.yml": f"qwen3.5:{SERVED}\nb:{SERVED}"},
            {"files": ["c/all.yml"], "families": "*", "image": "serve.image"},
            id="a mapping",
        ),
        pytest.param(
            {
                f"models/{name}.yaml": f"\ufeffserver:\r\n  image: {VLLM}\r\n  args: {{tp: 2}}\r\n"
                for name in "ab"
            },
            {"files": ["models/*.yaml"], "image": "server.image", "flags": "server.args"},
            id="a file each",
        ),
        pytest.param(
            {f"deploy/{name}/values.yaml": f"name: {name}\n{APART}" for name in "ab"}
            | {"deploy/notes.yaml": "a: 1"},
            {
                "files": ["deploy/**/values.yaml"],
                "name": "name",
                "image": "image.repository",
                "tag": "image.tag",
            },
            id="a tag apart",
        ),
        pytest.param({"a.yml": "image: logo.png\nloop: &a [*a, *a]"}, None, id="no image"),
    ],
)
def test_where_the_families_are(texts, expected):
    assert survey(holding(texts)) == expected


def manifests(*names):
    pod = f"{{containers: [{{name: server, image: '{VLLM}'}}, {{name: db, image: 'redis:7'}}]}}"
    kinds = [f"kind: Deployment\nspec: {{template: {{spec: {pod}}}}}", "kind: Service"]
    return "".join(f"---\nmetadata: {{name: {n}}}\n{kind}\n" for n in names for kind in kinds)


@pytest.mark.parametrize(
    "texts",
    [
        {"all.yaml": manifests("a", "b")},
        {"deploy/1.yaml": manifests("a"), "deploy/2.yaml": manifests("b").rpartition("---")[0]},
        {"all.yaml": f"name: a\nimage: {VLLM}\n---\nname: b\nimage: {VLLM}\n---\n"},
        {"all.yaml": f"a:{SERVED}\n---\nb:{SERVED}"},
    ],
    ids=["manifests", "beside a lone manifest", "a document each", "mappings"],
)
def test_the_families_in_a_file_of_several_documents_are_found(texts):
    *_, families = repository(texts, yaml.safe_dump({"benchmarks": survey(holding(texts))}))

    found = {name: one.image for name, one in families.items() if not one.problem}
    assert found == {"a": VLLM, "b": VLLM}


BENCH = """
name: Benchmark
run-name: ${{ inputs.suite }} ${{ inputs.title }}
on: {workflow_dispatch: {inputs: {suite: {}, git_ref: {}, title: {}, verbose: {}}}}
"""
INPUTS = {"git_ref": "{sha}", "suite": "{family}", "title": "{token}"}
LABELLED = """
on: {pull_request: {types: [labeled]}}
jobs: {a: {if: "github.event.label.name == 'run-all'"}}
"""


def test_one_dispatched_workflow_serves_as_both():
    found = wiring(holding({".github/workflows/gpu.yml": BENCH}))

    assert found == {
        "smoke": {"workflow": "gpu.yml", "inputs": INPUTS},
        "sweep": {"workflow": "gpu.yml", "trigger": "dispatch", "inputs": INPUTS},
    }


def test_a_labelled_sweep_gives_its_label():
    found = wiring(
        holding({".github/workflows/a.yml": BENCH, ".github/workflows/full.yaml": LABELLED})
    )

    assert found["sweep"] == {"workflow": "full.yaml", "trigger": "label", "label": "run-all"}


def test_an_unrelated_workflow_is_never_picked():
    assert wiring(holding({".github/workflows/release.yml": "on: workflow_dispatch"})) == {}
