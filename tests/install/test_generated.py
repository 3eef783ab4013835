import json

import jsonschema
import pytest
import yaml

from klaud.config.load import parse_settings, preset_texts
from klaud.errors import InputError
from klaud.install import reference
from klaud.install.generate import OFF_UNLESS_ON, generated
from klaud.install.workflows import templates
from tests.tools import ROOT


def test_the_schema_the_reference_and_our_workflows_are_current():
    stale = [path for path, text in generated().items() if (ROOT / path).read_text("utf-8") != text]

    assert not stale, "run `make generate`"


@pytest.mark.parametrize("path", templates())
def test_our_own_workflows_are_inert_until_turned_on(path):
    for job in yaml.safe_load((ROOT / path).read_bytes())["jobs"].values():
        assert job["if"].startswith(f"{OFF_UNLESS_ON} &&")


def test_every_key_is_explained():
    rows = [line for line in reference.page().splitlines() if line.startswith("| `")]

    assert [row for row in rows if row.endswith("|  |") and "| keys |" not in row] == []


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(json.dumps(reference.schema()))
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize(
    "text",
    [
        *preset_texts().values(),
        "preset: inferencex\nchangelog: {file: other.yaml}",
        "waits: {retry: 90s, stall-limit: null}",
        "families: {'a-*': {ignore: true}}",
    ],
)
def test_the_schema_accepts_what_klaud_accepts(validator, text):
    parse_settings(text)
    validator.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text", ["limit: {}", "waits: {retry: 10}", "limits: {open: -1}", "sweep: {trigger: push}"]
)
def test_the_schema_refuses_what_klaud_refuses(validator, text):
    with pytest.raises(InputError):
        parse_settings(text)
    assert not validator.is_valid(yaml.safe_load(text))


def test_each_default_in_the_schema_can_be_written_back(validator):
    for section in validator.schema["$defs"].values():
        for field in section.get("properties", {}).values():
            if "default" in field:
                validator.evolve(schema=field).validate(field["default"])
