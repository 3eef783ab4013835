"""What the target repository's workflow files declare."""

import shlex
from collections.abc import Mapping
from typing import Any

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.errors import InputError
from klaud.recipes.changelog import fill
from klaud.recipes.files import Files
from klaud.recipes.yamlread import at, children, load, matches


def workflow_path(name: str) -> str:
    return f".github/workflows/{name}"


def triggers(files: Files, name: str) -> dict[str, Any]:
    """Return the workflow's events, whether `on` is a word, a list or a mapping."""
    path = workflow_path(name)
    document = load(files.read(path), path)
    # YAML 1.1 reads the bare key `on` as true.
    found = at(document, [True]) or at(document, ["on"]) or {}
    if isinstance(found, dict):
        return found
    return dict.fromkeys(map(str, found if isinstance(found, list) else [found]))


def declared_inputs(files: Files, name: str) -> set[str]:
    return {str(key) for key, _ in _inputs(files, name)}


def dispatch_inputs(how: Dispatched, files: Files, values: Mapping[str, str]) -> dict[str, str]:
    """Fill in the inputs that the workflow declares. GitHub rejects any other."""
    path = workflow_path(how.workflow)
    if "workflow_dispatch" not in triggers(files, how.workflow):
        raise InputError(f"{path} has no `workflow_dispatch` trigger, so klaud cannot start it.")
    for name, spec in _inputs(files, how.workflow):
        if at(spec, ["required"]) and at(spec, ["default"]) is None and name not in how.inputs:
            raise InputError(
                f"{path} requires the input `{name}`. Add it to `inputs` in klaud.yml."
            )
    declared = declared_inputs(files, how.workflow)
    # An input with more than the name in it is a command's arguments, which a space would split.
    name = values.get("family", "")
    quoted = {**values, "family": shlex.quote(name)} if " " in name else values
    return {
        key: fill(text, values if text == "{family}" else quoted)
        for key, text in how.inputs.items()
        if key in declared
    }


def as_declared(settings: Settings, files: Files) -> Settings:
    """The settings with `drafts: auto` decided."""
    sweep = settings.sweep
    if sweep.drafts != "auto":
        return settings
    drafts = "skipped" if _wants_ready_first(files, sweep.workflow) else "run"
    return settings.model_copy(update={"sweep": sweep.model_copy(update={"drafts": drafts})})


def _wants_ready_first(files: Files, name: str) -> bool:
    """Whether the workflow skips drafts, or would run again when a draft is marked ready."""
    path = workflow_path(name)
    try:
        events, document = triggers(files, name), load(files.read(path), path)
    except InputError:
        # Ready first works with any workflow, and one that is broken must not stop a cleanup.
        return True
    types = [at(events, [event, "types"]) for event in ("pull_request", "pull_request_target")]
    conditions = [condition for _, condition in matches(document, ["jobs", "*", "if"])]
    return "ready_for_review" in str(types) or "pull_request.draft" in str(conditions)


def _inputs(files: Files, name: str) -> list[tuple[Any, Any]]:
    return children(at(triggers(files, name), ["workflow_dispatch", "inputs"]))
