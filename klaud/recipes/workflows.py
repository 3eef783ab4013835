"""What the target repository's workflow files declare."""

from collections.abc import Mapping

from klaud.config.workflows import Dispatched
from klaud.recipes.changelog import fill
from klaud.recipes.files import Files
from klaud.recipes.yamltext import at, load


def workflow_path(name: str) -> str:
    return f".github/workflows/{name}"


def declared_inputs(files: Files, name: str) -> set[str]:
    path = workflow_path(name)
    document = load(files.read(path), path)
    # YAML 1.1 reads the bare key `on` as true.
    triggers = at(document, [True]) or at(document, ["on"])
    return set(at(triggers, ["workflow_dispatch", "inputs"]) or ())


def dispatch_inputs(how: Dispatched, files: Files, values: Mapping[str, str]) -> dict[str, str]:
    """GitHub rejects a dispatch with an input that the workflow does not declare."""
    declared = declared_inputs(files, how.workflow)
    return {name: fill(text, values) for name, text in how.inputs.items() if name in declared}
