"""The sample repository's two families, with no sandbox around them."""

import difflib

from klaud.config.load import parse_settings
from klaud.engines.advisor import Advisor
from klaud.engines.library import Library
from klaud.images.reference import Image
from klaud.recipes.edits import apply_edits
from klaud.recipes.files import Edited, Fetched
from klaud.recipes.layouts import layout_for
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.lessons import Lessons
from klaud.remedies.diagnosis import Diagnosis, Recipes
from klaud.remedies.situation import Situation
from klaud.sandbox.repositories import sample
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from klaud.sandbox.world import START
from klaud.triage.failure import Evidence, Failure, RunTriage

HERON, WREN = FAMILY, "wren-fp8-b200-vllm"
RECIPE = "benchmarks/multi_node/srt-slurm-recipes/heron/1p4d-c48.yaml"
SCRIPT = "benchmarks/single_node/fixed_seq_len/wren_fp8_b200_vllm.sh"
SETTINGS = parse_settings("preset: inferencex")
OFF = {"enabled": False}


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


def attempt(state="open", *failures, purpose=Purpose.SMOKE, **fields):
    return Attempt(purpose=purpose, state=state, triage=RunTriage(failures=failures), **fields)


def bump(name, *attempts, at=START, of=None, target=NEW_IMAGE, **family):
    family = (of or recipes()).family.but(name=name, **family)
    selected = Bump.select(family, Image.parse(target), "klaud/", at)
    return selected.but(pr=7, attempts=tuple(a.but(launched_at=at) for a in attempts))


def after(before, edits):
    files = Edited(before.files, apply_edits(before.files, edits))
    return Recipes(before.family, before.layout, files, (*before.edits, *edits))


def diff(before, edits):
    """The lines that change in RECIPE or SCRIPT, without their indentation."""
    path = RECIPE if before.family.name == HERON else SCRIPT
    old, new = (one.files.read(path).splitlines() for one in (before, after(before, edits)))
    lines = difflib.ndiff(old, new)
    return [line[0] + line[1:].partition("#")[0].strip(" \\") for line in lines if line[0] in "+-"]


class Source(Advisor):
    """An engine's source, given in place of downloaded."""

    def __init__(self, record, surface=None):
        super().__init__(
            Library(SETTINGS.preflight.model_copy(update=OFF)), record.family, record.image
        )
        self._given = surface

    async def surface(self):
        return self._given


def situation(of, record, *, surface=None, lessons=None, now=START, settings=SETTINGS):
    engine = Source(record, surface)
    return Situation(record, settings, lessons or Lessons(), of.layout, of.files, engine, now)


def flock(count):
    """Wren, and more families like it that each serve another model."""
    master = "configs/nvidia-master.yaml"
    script = changed(with_script_flag("--disable-log-requests"))[SCRIPT]
    entry = WREN + sample()[master].decode().partition(WREN)[2]
    names = [f"wren{number}" for number in range(count)]
    files = {SCRIPT.replace("wren", name): script for name in names}
    return files | {master: "".join(entry.replace("wren", name) for name in names).encode()}
