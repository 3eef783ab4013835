"""The files of this repository that follow from its code. `make generate` writes them."""

import json
from pathlib import Path

from klaud.config.load import parse_settings
from klaud.install import reference, workflows
from klaud.install.starter import SCHEMA
from klaud.triage.rules.book import built_in_keywords

ON_UNLESS_OFF = "vars.KLAUD_ENABLED != 'false'"
OFF_UNLESS_ON = "vars.KLAUD_ENABLED == 'true'"
INFERENCEX_SWEEPS = ["End-to-End Tests", "Run Sweep"]


def own_workflow(template: str) -> str:
    """What `init` writes for InferenceX, but inert, and using the action beside it."""
    text = workflows.filled(template, "./", INFERENCEX_SWEEPS, parse_settings("preset: inferencex"))
    heading = "# Generated from templates/workflows/ by `make generate`.\n"
    return heading + text.replace(ON_UNLESS_OFF, OFF_UNLESS_ON)


def _one_key_a_line(mapping: dict[str, list[str]]) -> str:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in mapping.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def generated() -> dict[str, str]:
    return {
        SCHEMA: json.dumps(reference.schema(), indent=2, ensure_ascii=False) + "\n",
        "docs/configuration.md": reference.page(),
        "klaud/triage/rules/keywords.json": _one_key_a_line(built_in_keywords()),
        **{path: own_workflow(template) for path, template in workflows.templates().items()},
    }


if __name__ == "__main__":
    for path, text in generated().items():
        Path(path).write_bytes(text.encode())
