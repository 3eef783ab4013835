"""What one workflow file says about how it is started."""

import re
from dataclasses import dataclass
from posixpath import basename
from typing import Any

from klaud.recipes.files import Files
from klaud.recipes.workflows import triggers
from klaud.recipes.yamlread import at, load


@dataclass(frozen=True)
class Declared:
    path: str
    name: str
    run_name: str
    triggers: dict[str, Any]

    @classmethod
    def read(cls, files: Files, path: str) -> "Declared":
        document = load(files.read(path), path)
        name, run_name = at(document, ["name"]), at(document, ["run-name"])
        return cls(path, str(name or path), str(run_name or ""), triggers(files, basename(path)))

    @property
    def file(self) -> str:
        return basename(self.path)

    @property
    def inputs(self) -> dict[str, Any]:
        inputs = at(self.triggers, ["workflow_dispatch", "inputs"])
        return (
            {str(name): spec for name, spec in inputs.items()} if isinstance(inputs, dict) else {}
        )

    @property
    def required_inputs(self) -> list[str]:
        """The inputs without which GitHub refuses a dispatch."""
        return [
            name
            for name, spec in self.inputs.items()
            if at(spec, ["required"]) is True and at(spec, ["default"]) is None
        ]

    def shows(self, name: str) -> bool:
        """Whether each run's title holds this input."""
        return bool(re.search(rf"inputs(\.|\[\s*'){re.escape(name)}(?![\w-])", self.run_name, re.I))

    @property
    def starts_on_label(self) -> bool:
        events = ("pull_request", "pull_request_target")
        return any("labeled" in listed(at(self.triggers, [event, "types"])) for event in events)

    @property
    def checks_pull_requests(self) -> bool:
        """Whether a new commit on any pull request's branch can start it."""
        for event in self.triggers.keys() & {"pull_request", "pull_request_target"}:
            types = listed(at(self.triggers, [event, "types"]))
            if not types or {"opened", "synchronize", "ready_for_review"} & set(types):
                return True
        only_some = any(at(self.triggers, ["push", key]) for key in ("branches", "tags"))
        return "push" in self.triggers and not only_some

    @property
    def follows(self) -> list[str]:
        """The patterns under `workflow_run`."""
        return listed(at(self.triggers, ["workflow_run", "workflows"]))


def listed(value: object) -> list[str]:
    """The value as a list of strings. A workflow may write a list of one as a plain string."""
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]
