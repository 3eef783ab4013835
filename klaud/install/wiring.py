"""Guesses which workflows run the benchmarks, and how: `build`, `smoke` and `sweep`."""

import re
from collections.abc import Iterable
from typing import Any

from klaud.errors import InputError
from klaud.install.declared import Declared
from klaud.install.workflows import templates
from klaud.recipes.files import Files

# Words in a workflow's name, the likeliest first.
SMOKE_WORDS = ("smoke", "quick", "canary", "e2e", "bench", "perf", "sweep")
SWEEP_WORDS = ("sweep", "full", "bench", "perf", "load", "stress", "nightly")
BUILD_WORDS = ("build", "docker", "image")
PUBLISHES = re.compile(r"release|publish|deploy|nightly", re.IGNORECASE)
# What to send, by what workflows call the input.
VALUES = {
    "{sha}": "(git-|head-|commit-)?(ref|sha)|commit|revision",
    "{image}": "(container-|docker-)?image",
    "{concurrencies}": "conc(urrenc(y|ies))?|users",
    "{family}": "family|bench(mark)?|config(-key|-name)?|recipe|suite|target|case|model",
    "{file}": "((config|recipe|values|manifest)-)?(file|path)|(docker|container)file",
    "{pr}": "(pr|pull-request)(-number)?",
}
SELECTS = {"{family}", "{file}", "{concurrencies}"}
LABEL = re.compile(r"(?:label\.name\s*==|labels\.\*\.name\s*,)\s*'([^']+)'")


def wiring(files: Files, pinned: Iterable[str] = ()) -> dict[str, dict[str, Any]]:
    """Guess the sections from the workflows' names and inputs. `pinned` are the files with pins.

    Where no workflow fits, there is no smoke run, and the sweep is the pull request's checks.
    """
    found = []
    for path in files.glob(".github/workflows/*.y*ml"):
        try:
            found += [Declared.read(files, path)] if path not in templates() else []
        except InputError:
            continue
    dispatched = list(filter(_can_dispatch, found))
    sections: dict[str, dict[str, Any]] = {}
    build = None
    if any(re.search("(docker|container)file", path, re.IGNORECASE) for path in pinned):
        # A workflow that publishes must never be started on an unproven image.
        private = [one for one in dispatched if not PUBLISHES.search(f"{one.file} {one.name}")]
        if build := _likeliest(private, BUILD_WORDS):
            sections["build"] = {"workflow": build.file, "inputs": _inputs(build, "{image}")}
            dispatched.remove(build)
    image = "{built}" if build else "{image}"
    selective = [one for one in dispatched if SELECTS & set(_inputs(one, image).values())]
    smoke = _likeliest(selective, SMOKE_WORDS)
    sections["smoke"] = (
        {"workflow": smoke.file, "inputs": _inputs(smoke, image)} if smoke else {"enabled": False}
    )
    labels = {one.file: LABEL.search(files.read(one.path)) for one in found if one.starts_on_label}
    startable = [one for one in found if one in dispatched or labels.get(one.file)]
    sweep = _likeliest(sorted(startable, key=lambda one: one == smoke), SWEEP_WORDS)
    if not sweep:
        return sections | {"sweep": {"trigger": "checks"}}
    how: dict[str, Any] = {"trigger": "dispatch", "inputs": _inputs(sweep, image)}
    if label := labels.get(sweep.file):
        how = {"trigger": "label", "label": label[1]}
    return sections | {"sweep": {"workflow": sweep.file, **how}}


def _can_dispatch(workflow: Declared) -> bool:
    """Whether klaud has a value for each required input, and can find its run afterwards."""
    inputs = _inputs(workflow, "{image}")
    return "{token}" in inputs.values() and set(workflow.required_inputs) <= inputs.keys()


def _likeliest(workflows: list[Declared], words: tuple[str, ...]) -> Declared | None:
    named = (w for word in words for w in workflows if word in f"{w.file} {w.name}".lower())
    return next(named, None)


def _inputs(workflow: Declared, image: str) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for value, names in VALUES.items():
        matches = (n for n in workflow.inputs if re.fullmatch(names, n.lower().replace("_", "-")))
        if name := next(matches, None):
            inputs[name] = image if value == "{image}" else value
    shown = (name for name in workflow.inputs if name not in inputs and workflow.shows(name))
    if name := next(shown, None):
        inputs[name] = "{token}"
    return inputs
