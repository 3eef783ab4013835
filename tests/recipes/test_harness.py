"""Files that a family uses and klaud never edits: harnesses, launchers and external recipes."""

import pytest

from klaud.recipes.files import Fetched
from tests.recipes.inferencex import NEW, SRT, disaggregated, entry, inferencex

SCRIPT = "benchmarks/multi_node/m_fp8_b200_sglang-disagg.sh"
UTILS = "benchmarks/multi_node/amd_utils/"
HARNESS = {
    SCRIPT: 'cd "$WORKSPACE/benchmarks/multi_node/amd_utils" || exit\nID=$(bash ./submit.sh 1)\n',
    UTILS + "submit.sh": '# see unused.sh\nsbatch "$(dirname "$0")/job.slurm"\n',
    UTILS + "job.slurm": "source $HERE/server_vllm.sh\n. ${HERE}/server_sglang.sh\nbash submit.sh",
    UTILS + "server_vllm.sh": "vllm serve --other-engine\n",
    UTILS + "server_sglang.sh": 'T="$HERE/models.yaml"\npython -m sglang.launch_server --old 1\n',
    UTILS + "models.yaml": "Else: {base_flags: --no}\nM:\n  base_flags: --a 1\n  mtp_flags: --b\n",
    UTILS + "unused.sh": "vllm serve --unused\n",
}
AMD = entry(disaggregated(), framework="sglang-disagg", model="org/M")


def test_flags_are_followed_into_the_harness_with_their_lines():
    layout, files, families = inferencex({"f": AMD}, HARNESS)
    found = layout.harness_settings(families["f"], files)
    assert [(s.file.removeprefix(UTILS), s.line, s.name, s.conditional) for s in found] == [
        ("server_sglang.sh", 2, "old", False),
        ("models.yaml", 3, "a", False),
        ("models.yaml", 4, "b", True),
    ]
    assert families["f"].recipes == (SCRIPT,)


def test_each_supporting_file_is_named_before_it_is_read():
    layout, files, families = inferencex({"f": AMD}, HARNESS | {"runners/launch_east.sh": ""})
    fetched = {path: files.contents[path] for path in [*layout.config_paths(), SCRIPT]}
    lazy = Fetched(files.paths, fetched)
    for path in layout.supporting_files(families["f"], lazy):
        fetched[path] = files.contents[path]
    assert len(layout.harness_settings(families["f"], lazy)) == 3
    assert layout.unmoved_pins(families["f"], lazy, NEW) == []


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({}, []),
        ({SRT + "r.yaml": "a: 1\nworker: nvcr.io/x/sglang:v1.0.0"}, [("own", 2)]),
        ({SRT + "r.yaml": "a: 1 # was nvcr.io/x/sglang:v1.0.0"}, []),
        ({"runners/launch_west.sh": '\nFILE="/c/x_sglang_v0.9.sqsh"'}, [("launcher", 2)]),
        ({"runners/launch_west.sh": "A=x/sglang:v2.0.0 B=x/sglang-router:v1.0.0"}, []),
        ({"runners/launch_elsewhere.sh": "A=x/sglang:v1.0.0"}, []),
        (None, [("external", 0)]),
    ],
)
def test_an_old_image_that_the_edits_leave_is_reported(others, expected):
    recipe = {SRT + "r.yaml": "model: {container: 'nvcr.io/x/sglang:v1.0.0'}"}
    entries = {name: entry(disaggregated(f"CONFIG_FILE=recipes/{name}.yaml")) for name in "rs"}
    layout, files, families = inferencex(entries, None if others is None else recipe | others)
    found = layout.unmoved_pins(families["r"], files, NEW)
    assert [(pin.where, pin.line) for pin in found] == expected
    assert all(pin.file in str(pin.message) for pin in found)
