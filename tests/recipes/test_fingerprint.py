"""What does and does not change a family's fingerprint."""

import pytest
import yaml

from klaud.recipes.fingerprint import fingerprint
from tests.recipes.inferencex import MASTER, SRT, disaggregated, entry
from tests.recipes.repository import repository

SCRIPT, LIBRARY = "benchmarks/single_node/fixed_seq_len/m_fp8_b200.sh", "benchmarks/lib.sh"
RECIPE = SRT + "r.yaml"
TEXTS = {
    MASTER: yaml.safe_dump(
        {"one": entry({"tp": 8}), "many": entry(disaggregated("CONFIG_FILE=recipes/r.yaml"))}
    ),
    SCRIPT: 'source "$(dirname "$0")/../../lib.sh"\nvllm serve m --seed 1 --name "a # b"\n',
    LIBRARY: "export SGLANG_A=1\nexport CLIENT_RETRIES=3\n",
    RECIPE: "a: 1\nb: {c: 2}\n",
    "perf-changelog.yaml": "- old\n",
}


def fingerprints(texts):
    layout, files, families = repository(texts)
    return {name: fingerprint(family, files, layout) for name, family in families.items()}


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        (MASTER, "tp: 8", "tp: 4", {"one"}),
        (MASTER, "model-prefix: m", "model-prefix: m\n  model: other", {"one", "many"}),
        (MASTER, "\n", "  # why\r\n", set()),
        (SCRIPT, "--seed 1", "--seed 1 --new-flag", {"one"}),
        (SCRIPT, "a # b", "a # c", {"one"}),
        (SCRIPT, "\n", " # why\n\n", set()),
        (LIBRARY, "SGLANG_A=1", "SGLANG_A=2", {"one"}),
        (LIBRARY, "RETRIES=3", "RETRIES=4", set()),
        (RECIPE, "c: 2", "c: 3", {"many"}),
        (RECIPE, "a: 1\nb: {c: 2}", "b:\n  c: 2\na: 1", set()),
        ("perf-changelog.yaml", "old", "new", set()),
    ],
)
def test_only_what_defines_a_family_changes_its_fingerprint(file, old, new, changed):
    before, after = fingerprints(TEXTS), fingerprints(TEXTS | {file: TEXTS[file].replace(old, new)})
    assert {name for name in before if before[name] != after[name]} == changed
