"""Preflight follows settings into JSON, option files, harnesses and other repositories."""

from textwrap import dedent

import pytest

from klaud.engines.external import Clone, clones_in
from tests.engines import sources, structured
from tests.engines.upgrades import Upgrade, publish, recipe

HARNESS = "benchmarks/single_node/fixed_seq_len/serve.sh"
LAUNCHER = "runners/launch_b200-sim.sh"


@pytest.fixture
def trt(index):
    for version, files in {"v1.0.0": structured.TRT_OLD, "v1.1.0": structured.TRT_NEW}.items():
        publish(index, f"NVIDIA/TensorRT-LLM/raw/{version}", files)
    return lambda text: Upgrade(index, text, old="1.0.0", new="1.1.0", engine="trt")


def script(text):
    return f"#!/bin/bash\n{dedent(text).lstrip()}"


async def test_a_key_in_a_here_document_is_renamed(trt):
    text = script("""
        cat > options.yml <<EOF
        print_iter_log: false
        speculative_config:
            decoding_type: MTP
            loops: $MTP
        EOF
        trtllm-serve $MODEL --tp_size=$TP --extra_llm_api_options=options.yml
    """)

    bump = await trt(text).run()

    assert bump.text == text.replace("loops", "fused_loops")
    assert [(one.item, one.fixed) for one in bump.findings.items] == [
        ("speculative_config.loops", True)
    ]
    assert "Environment variables were not checked" in str(bump.findings.verdict)


async def test_a_key_of_a_mapping_in_a_recipe_is_renamed(trt):
    text = recipe("print_iter_log: false\nmoe_config:\n  loops: 3", backend="trtllm")

    bump = await trt(text).run()

    assert bump.text == text.replace("loops", "fused_loops")


async def test_a_value_that_an_option_lost_stops_the_bump(trt):
    bump = await trt(recipe("moe_config:\n  backend: WIDEEP", backend="trtllm")).run(guesses=True)

    assert "moe_config.backend=WIDEEP" in str(bump.findings.stop)


async def test_the_keys_of_a_config_file_are_the_flags_of_vllm(index):
    text = script("""
        cat > config.yaml <<EOF
        eager: true
        graph-sizes: 8
        EOF
        vllm serve $MODEL --config config.yaml
    """)

    bump = await Upgrade(index, text, engine="vllm").run()

    assert bump.text == text.replace("graph-sizes", "sizes")
    assert len(bump.findings.items) == 1


async def test_keys_are_seen_in_json_that_a_script_completes(index):
    text = script(r'vllm serve m --compilation-config "{\"level\": $LEVEL, \"graphs\": \"$G\"}"')

    bump = await Upgrade(index, text, engine="vllm").run(guesses=True)

    [finding] = bump.findings.items
    assert (finding.item, finding.line, finding.blocks) == ("--compilation-config.level", 2, True)
    assert bump.text == text


async def test_json_that_klaud_cannot_see_is_not_called_checked(index):
    text = script('vllm serve m --eager --compilation-config "$(cat x.json)"')

    bump = await Upgrade(index, text, engine="vllm").run()

    assert "1 setting could not be checked" in str(bump.findings.verdict)


@pytest.mark.parametrize(
    ("variable", "guesses", "flag"),
    [
        ("VLLM_SLOW=1", False, "--gemm-backend slow"),
        ("VLLM_SLOW=0", True, None),
        ("VLLM_GEMM_BACKEND=slow", True, "--gemm-backend slow"),
        ("VLLM_GEMM_BACKEND=slow", False, None),
        ("VLLM_GEMM_BACKEND=gone", True, None),
    ],
)
async def test_a_variable_that_is_now_ignored_becomes_its_flag(index, variable, guesses, flag):
    text = script(f"export {variable}\nvllm serve m --eager\n")

    bump = await Upgrade(index, text, engine="vllm").run(guesses)

    assert bump.text == (script(f"vllm serve m --eager {flag}\n") if flag else text)
    assert [one.fixed for one in bump.findings.items] == [bool(flag)]
    assert not bump.findings.stop


async def test_a_variable_of_one_branch_does_not_become_a_flag_of_all(index):
    text = script('if [ "$TP" = 8 ]; then\n  export VLLM_SLOW=1\nfi\nvllm serve m --eager\n')

    assert (await Upgrade(index, text, engine="vllm").run()).text == text


async def test_a_recipe_gives_each_worker_the_flag_for_its_variable(index):
    head = "environment:\n  VLLM_SLOW: '1'\n  OTHER: x"
    text = recipe("eager: true", head, "vllm") + "    prefill:\n      eager: true\n"

    bump = await Upgrade(index, text, engine="vllm").run()

    assert (bump.text.count("gemm-backend: slow"), bump.text.count("VLLM_SLOW")) == (2, 0)


async def test_an_entry_point_that_is_gone_stops_the_bump(index):
    text = script("\n# python -m vllm.x_server\npython3 -m vllm.entrypoints.api_server --eager")

    bump = await Upgrade(index, text, engine="vllm").run(guesses=True)

    assert f"vllm.entrypoints.api_server in {bump.path}:3" in str(bump.findings.stop)


async def test_a_refusal_in_a_sourced_script_names_its_line_and_edits_nothing(index):
    harness = script("""
        if [ "$DEBUG" ]; then python3 -m sglang.launch_server --graph-max-bs 1; fi
        python3 -m sglang.launch_server --tp 8 \\
          --graph-max-bs 16
    """)
    text = script('source "$(dirname "$0")/serve.sh"')

    bump = await Upgrade(index, text, files={HARNESS: harness}).run(guesses=True)

    assert f"--graph-max-bs in {HARNESS}:4" in str(bump.findings.stop)
    assert "--graph-max-bs-decode" in str(bump.findings.stop)
    assert bump.files.read(HARNESS) == harness


@pytest.mark.parametrize(("other", "stops"), [("graph-max-bs: 1", True), ("tp: 8", False)])
async def test_a_recipe_of_another_repository_stops_the_bump_if_every_clone_would(
    index, other, stops
):
    launcher = "".join(
        f"git clone https://github.com/example/slurm.git x\ngit checkout {ref}\n"
        for ref in ("v1", "v2", "without")
    )
    for ref, flags in {"v1": "graph-max-bs: 1", "v2": other}.items():
        publish(index, f"example/slurm/raw/{ref}", {"recipes/a.yaml": recipe(flags)})

    bump = await Upgrade(index, None, files={LAUNCHER: launcher}).run(guesses=True)

    [finding] = bump.findings.fatal
    assert (finding.where, finding.blocks) == ("example/slurm@v1/recipes/a.yaml:6", stops)


async def test_a_recipe_that_is_nowhere_is_not_checked(index):
    bump = await Upgrade(index, None).run()

    assert str(bump.findings.verdict).startswith("Not checked: ")
    assert "could not find 1 recipe" in str(bump.findings.verdict)


def test_a_clone_is_at_the_ref_that_the_launcher_checks_out():
    launcher = """
        git clone --branch main --single-branch https://github.com/a/b.git "$DIR" || exit 1
        cd "$DIR"
        git checkout 217f9438 || exit 1
        git clone --branch cam/q2 https://github.com/c/d.e "$DIR"
        git clone "$URL" "$DIR"
        git checkout of-another
        # git clone https://github.com/commented/out.git
        git clone https://github.com/f/g
    """

    assert clones_in(launcher) == [
        Clone("a/b", "217f9438"),
        Clone("c/d.e", "cam/q2"),
        Clone("f/g", "HEAD"),
    ]


async def test_dynamos_own_flags_are_checked_against_the_build_that_it_moves_to(index):
    for version, files in {"1.4.0": structured.DYNAMO_OLD, "1.6.0": structured.DYNAMO_NEW}.items():
        wheel = index / f"ai-dynamo/ai_dynamo-{version}-py3-none-any.whl"
        pin = "0.1.0" if version == "1.4.0" else "0.31.0"
        about = {f"ai_dynamo-{version}.dist-info/METADATA": f"Requires-Dist: vllm=={pin}"}
        wheel.write_bytes(sources.archive(files | about))
    (index / "vllm/vllm-0.3.0-py3-none-any.whl").rename(index / "vllm/vllm-0.31.0-py3-none-any.whl")
    listing = index / "vllm/index.html"
    listing.write_text(listing.read_text().replace("0.3.0", "0.31.0"))
    text = recipe("is-prefill: true\nconnector: nixl", "dynamo:\n  version: 1.4.0", "vllm")

    bump = await Upgrade(index, text, engine="vllm", new="v0.31.0").run(guesses=True)

    assert "role: prefill" in bump.text
    assert [(one.item, one.blocks) for one in bump.findings.fatal] == [("--connector", True)]


async def test_settings_that_the_source_does_not_know_are_not_called_checked(index):
    bump = await Upgrade(index, recipe("from-a-wrapper: 1")).run()

    assert str(bump.findings.verdict).startswith("Not checked: ")
    assert not bump.findings.was_checked
