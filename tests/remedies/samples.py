"""The sample repository's two families, with no sandbox around them."""

import difflib

from klaud.config.load import parse_settings
from klaud.recipes.edits import apply_edits
from klaud.recipes.files import Edited, Fetched
from klaud.recipes.layouts import layout_for
from klaud.remedies.diagnosis import Diagnosis, Recipes
from klaud.sandbox.repositories import sample
from klaud.sandbox.scenarios import FAMILY
from klaud.triage.failure import Evidence, Failure

HERON, WREN = FAMILY, "wren-fp8-b200-vllm"
RECIPE = "benchmarks/multi_node/srt-slurm-recipes/heron/1p4d-c48.yaml"
SCRIPT = "benchmarks/single_node/fixed_seq_len/wren_fp8_b200_vllm.sh"
SETTINGS = parse_settings("preset: inferencex")


def changed(*replacements):
    """The sample's recipes and scripts, with each (old, new) text replaced."""
    files = {path: text for path, text in sample().items() if path.startswith("benchmarks/")}
    for old, new in replacements:
        assert any(old.encode() in text for text in files.values()), old
        files = {path: text.replace(old.encode(), new.encode()) for path, text in files.items()}
    return files


def with_decode_flag(line):
    return "    decode:\n", f"    decode:\n      {line}\n"


def with_decode_variable(line):
    return "  decode_environment:\n", f"  decode_environment:\n    {line}\n"


def with_script_flag(words):
    return "  --gpu-memory-utilization", f"  {words} \\\n  --gpu-memory-utilization"


def recipes(name=HERON, *replacements):
    contents = sample() | changed(*replacements)
    files = Fetched(contents, contents)
    layout = layout_for(SETTINGS, files)
    return Recipes(layout.families(files)[name], layout, files)


def failure(*lines, log="node01_decode_w0.out", **fields):
    evidence = tuple(Evidence(file=f"logs.zip/{log}", line=1, text=line) for line in lines)
    defaults = {"job": "c48", "verdict": "code", "retry": False, "category": "config"}
    return Failure(**defaults | {"signature": lines[0], "evidence": evidence} | fields)


def diagnosis(of, *lines, log="node01_decode_w0.out", **fields):
    return Diagnosis([failure(*lines, log=log)], of, **fields)


def after(before, edits):
    files = Edited(before.files, apply_edits(before.files, edits))
    return Recipes(before.family, before.layout, files, (*before.edits, *edits))


def diff(before, edits):
    """The lines that change in RECIPE or SCRIPT, without their indentation."""
    path = RECIPE if before.family.name == HERON else SCRIPT
    old, new = (one.files.read(path).splitlines() for one in (before, after(before, edits)))
    lines = difflib.ndiff(old, new)
    return [line[0] + line[1:].partition("#")[0].strip(" \\") for line in lines if line[0] in "+-"]
