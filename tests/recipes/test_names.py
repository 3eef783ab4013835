"""A family's name, which goes into commands and the changelog."""

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.planning.planner import caveats
from klaud.recipes.changelog import changelog_entry
from klaud.recipes.workflows import dispatch_inputs
from klaud.recipes.yamlread import LONG
from tests.recipes.inferencex import MASTER, NEW, entry, inferencex
from tests.recipes.repository import holding, repository


@pytest.mark.parametrize("name", ["a b", "a;id", "$(id)", "--all", "a\nb: c", "a*", "it's"])
def test_a_name_that_a_command_would_misread_strands_its_family_alone(name):
    families = inferencex({name: entry({"tp": 8}), "qwen3.5-fp8": entry({"tp": 8})})[2]
    assert "rename it" in families[name].problem
    assert not families["qwen3.5-fp8"].problem


@pytest.mark.parametrize("name", ["true", "1.10", "null", "a:", "plain-1.5"])
def test_the_changelog_reads_back_the_very_name(name):
    layout, _, families = inferencex({name: entry({"tp": 8})})
    settings = parse_settings("preset: inferencex")
    text = changelog_entry(families[name], NEW, "https://example.org/pull/7", settings, layout).text
    assert yaml.safe_load(text)[0]["config-keys"] == [name]


def test_a_name_with_a_space_is_quoted_among_other_arguments():
    how = parse_settings("smoke: {inputs: {a: '{family}', b: '--key {family}'}}").smoke
    workflow = "on: {workflow_dispatch: {inputs: {a: {}, b: {}}}}"
    files = holding({".github/workflows/smoke.yml": workflow})
    assert dispatch_inputs(how, files, {"family": "big one"}) == {
        "a": "big one",
        "b": "--key 'big one'",
    }


@pytest.mark.parametrize("padding", [0, LONG])
def test_a_family_written_twice_gets_a_warning(padding):
    once, other = (yaml.safe_dump({name: entry({"tp": 8})}) for name in "ab")
    families = repository({MASTER: f"#{'x' * padding}\n{once}{other}{once}"})[2]
    assert f"a is written twice in {MASTER}" in str(caveats(families["a"])[0])
    assert not families["b"].repeated
