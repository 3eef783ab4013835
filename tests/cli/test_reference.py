"""The public surface is what docs/reference.md says. Set UPDATE_SNAPSHOTS=1 to accept a field."""

import os
import re
from pathlib import Path

import pytest
import typer

from klaud.cli import app, models, tool_models
from klaud.records.stages import Outcome, Stage

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "reference.md").read_text(encoding="utf-8")
COMMANDS = typer.main.get_command(app).commands
OUTPUTS = {
    name: getattr(models, model, None) or getattr(tool_models, model)
    for name in COMMANDS
    for model in [f"{name.title()}Output"]
}


def section(command):
    return PAGE.partition(f"\n### `klaud {command}")[2].partition("\n#")[0]


def json_fields(node, definitions, path=""):
    """Each field's path and types."""
    kinds = []
    for option in node.get("anyOf", [node]):
        option = definitions[option["$ref"].rpartition("/")[2]] if "$ref" in option else option
        kinds.append(option["type"])
        for name, field in option.get("properties", {}).items():
            yield from json_fields(field, definitions, f"{path}.{name}")
        if "items" in option:
            yield from json_fields(option["items"], definitions, f"{path}[]")
    yield path, " or ".join(kinds)


def fields_of(command):
    schema = OUTPUTS[command].model_json_schema(mode="serialization")
    return sorted(json_fields(schema, schema.get("$defs", {})))[1:]


def test_the_json_of_every_command_is_as_pinned():
    text = "".join(
        f"{name} {path}: {kind}\n" for name in COMMANDS for path, kind in fields_of(name)
    )
    snapshot = Path(__file__).with_name("json-fields.txt")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")

    assert text == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_lists_exactly_the_options_of_each_command(command):
    options = {name for param in COMMANDS[command].params for name in param.opts if "--" in name}

    assert set(re.findall(r"`(--\w[\w-]*)", section(command))) == options - {"--json", "--repo"}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_lists_exactly_the_json_fields_of_each_command(command):
    fields = {re.findall(r"\w+", path)[-1] for path, _ in fields_of(command)}
    described = section(command).partition("JSON:")[2]
    # Some commands extend the fields of another.
    for other in re.findall(r"as in `klaud (\w+)`", described):
        fields -= {re.findall(r"\w+", path)[-1] for path, _ in fields_of(other)}
    listed = set(re.findall(r"`(\w+)`", described))

    assert fields <= listed
    assert listed <= {re.findall(r"\w+", path)[-1] for path, _ in fields_of(command)}


def test_the_manual_names_every_stage_and_outcome():
    steering = (DOCS / "steering.md").read_text(encoding="utf-8")

    assert set(Stage) <= set(re.findall(r"[\w-]+", section("status")))
    assert set(Outcome) <= set(re.findall(r"`([\w-]+)`", steering))
