"""Guesses which workflows run the benchmarks, and how: the `smoke` and `sweep` sections."""

import re
from typing import Any

from klaud.errors import InputError
from klaud.install.declared import Declared
from klaud.install.workflows import templates
from klaud.recipes.files import Files

# Words in a workflow's name, the likeliest first.
SMOKE_WORDS = ("smoke", "quick", "canary", "e2e", "bench", "perf", "sweep")
SWEEP_WORDS = ("sweep", "full", "bench", "perf", "load", "stress", "nightly")
# What to send, by what workflows call the input.
VALUES = {
    "{sha}": "(git-|head-|commit-)?(ref|sha)|commit|revision",
    "{image}": "(container-|docker-)?image",
    "{concurrencies}": "conc(urrenc(y|ies))?|users",
    "{family}": "family|bench(mark)?|config(-key|-name)?|recipe|suite|target|case|model",
    "{pr}": "(pr|pull-request)(-number)?",
}
LABEL = re.compile(r"(?:label\.name\s*==|labels\.\*\.name\s*,)\s*'([^']+)'")


def wiring(files: Files) -> dict[str, dict[str, Any]]:
    """A section is left out where no workflow looks like it."""
    found = []
    for path in files.glob(".github/workflows/*.y*ml"):
        try:
            found += [Declared.read(files, path)] if path not in templates() else []
        except InputError:
            continue
    dispatched = [workflow for workflow in found if "workflow_dispatch" in workflow.triggers]
    startable = [w for w in found if w in dispatched or w.starts_on_label]
    sections = {}
    if smoke := _likeliest(dispatched, SMOKE_WORDS):
        sections["smoke"] = {"workflow": smoke.file, "inputs": _inputs(smoke)}
    if sweep := _likeliest(sorted(startable, key=lambda w: w == smoke), SWEEP_WORDS):
        label = LABEL.search(files.read(sweep.path))
        if sweep.starts_on_label and (label or sweep not in dispatched):
            how = {"trigger": "label"} | ({"label": label[1]} if label else {})
            sections["sweep"] = {"workflow": sweep.file, **how}
        else:
            sections["sweep"] = {"workflow": sweep.file, "trigger": "dispatch"}
            sections["sweep"]["inputs"] = _inputs(sweep)
    return sections


def _likeliest(workflows: list[Declared], words: tuple[str, ...]) -> Declared | None:
    named = (w for word in words for w in workflows if word in f"{w.file} {w.name}".lower())
    return next(named, None)


def _inputs(workflow: Declared) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for value, names in VALUES.items():
        matches = (n for n in workflow.inputs if re.fullmatch(names, n.lower().replace("_", "-")))
        if name := next(matches, None):
            inputs[name] = value
    shown = (name for name in workflow.inputs if name not in inputs and workflow.shows(name))
    if name := next(shown, None):
        inputs[name] = "{token}"
    return inputs
