"""What `init` makes of a repository that has no preset."""

import pytest
import yaml

from klaud.errors import InputError
from klaud.install.guesses import guess
from klaud.install.wiring import wiring
from tests.recipes.repository import holding, repository

VLLM = "vllm/vllm-openai:v0.11.0"
SERVED = f"\n  gpu: h100\n  serve:\n    image: {VLLM}\n  warm: {VLLM}"
APART = "image: {repository: lmsysorg/sglang, tag: v0.5.1}\nconcurrencies: 4x8"
COMPOSE = "services: {a: {image: 'grafana/grafana:11'}, b: {image: 'redis:7'}}"
ON_GPU = "containers: [{image: 'r.example/a/b:1', resources: {limits: {nvidia.com/gpu: 1}}}]"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        pytest.param(
            {
                "bench.yaml": f"suites:\n- {{name: a, image: '{VLLM}', gpu: h100, conc: [1, 8]}}",
                "compose.yml": COMPOSE,
                "chart/broken.yaml": "{{ template }}: [",
            },
            {"files": ["bench.yaml"], "families": "suites.*", "name": "name", "image": "image"}
            | {"hardware": "gpu", "concurrency": "conc"},
            id="a list of benchmarks",
        ),
        pytest.param(
            {"c/all.yml": f"qwen3.5:{SERVED}\nb:{SERVED}"},
            {"files": ["c/all.yml"], "families": "*", "image": "serve.image"}
            | {"copies": ["warm"], "hardware": "gpu"},
            id="a mapping of benchmarks",
        ),
        pytest.param(
            {f"deploy/{name}/values.yaml": f"name: {name}\n{APART}" for name in "ab"}
            | {"deploy/notes.yaml": "a: 1"},
            {"files": ["deploy/**/values.yaml"], "name": "name", "concurrency": "concurrencies"}
            | {"image": "image.repository", "tag": "image.tag"},
            id="a file for each benchmark",
        ),
        pytest.param(
            {f"k/{name}.yaml": f"init: {{image: 'busybox:1'}}\nimage: {VLLM}" for name in "ab"}
            | {"k/testdata/a.yaml": f"image: {VLLM}", "k/r.yaml": "image: a/vllm-router:1"},
            {"files": ["k/**"], "exclude": ["**/testdata/**"], "images": ["vllm/vllm-openai"]},
            id="the server and not its side images",
        ),
        pytest.param(
            {"a.yaml": ON_GPU, "b.yaml": "image: r.example/a/web:1", "c.sh": "I=r.example/a/b:1"},
            {"files": ["a.yaml", "c.sh"], "images": ["r.example/a/b"]},
            id="an unknown image that asks for a GPU",
        ),
        pytest.param(
            {"v.yaml": f"gpu: {VLLM}\nhost: vllm:8000", "Dockerfile": "ARG B=a/cuda:12.1\nFROM $B"},
            {"files": ["Dockerfile", "v.yaml"], "images": ["a/cuda", "vllm/vllm-openai"]},
            id="under a key that does not say image",
        ),
        pytest.param(
            {"Dockerfile": "FROM r.example/a/b:1", "compose.yml": COMPOSE},
            {"files": ["Dockerfile"], "images": ["r.example/a/b"]},
            id="no sign of a GPU",
        ),
    ],
)
def test_where_the_families_are(texts, expected):
    assert guess(holding(texts)).sections["benchmarks"] == expected
    families = repository(texts, yaml.safe_dump({"benchmarks": expected}))[2]
    assert families
    assert not any(family.problem for family in families.values())


@pytest.mark.parametrize(
    ("text", "cause"),
    [("host: vllm:8000\nloop: &a [*a]", "No file here"), ("image: a/vllm:latest", "`latest`")],
)
def test_with_no_pin_it_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        guess(holding({"a.yml": text}))


def test_many_files_with_one_image_move_together_and_it_says_what_it_guessed():
    made = guess(holding({f"r/{n}.yml": f"image: {VLLM}" for n in range(9)} | {"c.yml": COMPOSE}))
    assert made.sections["groups"] == {"same-move": True}
    assert str(made.notes[0]) == "Found vllm/vllm-openai in 9 places."
    assert "No workflow here runs on pull requests" in str(made.notes[-1])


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


@pytest.mark.parametrize(
    "text",
    [
        "name: Release\non: workflow_dispatch",
        BENCH.replace("run-name", "# run-name"),
        BENCH.replace("verbose: {}", "region: {required: true}"),
        "name: Benchmark\non: pull_request",
    ],
    ids=["unrelated", "its run cannot be found", "an input has no value", "ordinary checks"],
)
def test_without_a_workflow_that_klaud_can_start_the_checks_decide(text):
    found = wiring(holding({".github/workflows/a.yml": text}))
    assert found == {"smoke": {"enabled": False}, "sweep": {"trigger": "checks"}}


@pytest.mark.parametrize(("name", "is_used"), [("Build", True), ("Build and publish", False)])
def test_a_dockerfiles_build_comes_first_unless_it_publishes(name, is_used):
    texts = {"a": BENCH.replace("verbose", "image"), "b": BENCH.replace("Benchmark", name)}
    found = wiring(
        holding({f".github/workflows/{n}.yml": t for n, t in texts.items()}), ["Dockerfile"]
    )
    assert ("build" in found) == is_used
    assert found["smoke"]["inputs"]["image"] == ("{built}" if is_used else "{image}")
