"""Asking a dispatched run for some of a family's points."""

import json

import pytest
import yaml

from klaud.config.load import parse_settings
from tests.recipes.inferencex import MASTER, entry
from tests.recipes.repository import repository

ROWS = [{"tp": 4, "conc-list": [4, 8]}, {"tp": 8, "conc-list": [8]}]
SCENARIOS = {
    "fixed-seq-len": [{"isl": isl, "osl": 1024, "search-space": ROWS} for isl in (1024, 8192)],
    "agentic-coding": [{"search-space": ROWS[1:]}],
}


def selection(labels, root="", **options):
    master = yaml.safe_dump({"a": entry({}, scenarios=SCENARIOS)})
    layout, _, families = repository({root + MASTER: master})
    family = families["a"]
    points = [one for one in family.points if one.label in labels] or family.smoke_points
    return layout.selection(family, points, **options)


@pytest.mark.parametrize(
    ("labels", "arguments", "others"),
    [
        (["1k1k TP4 c4", "8k1k TP4 c4"], "--conc 4", []),
        (["8k1k TP4 c4"], "--conc 4 --seq-lens 8k1k", []),
        (["TP8 c8"], "--conc 8 --scenario-type agentic-coding", []),
        (
            ["8k1k TP8 c8"],
            "--conc 8 --scenario-type fixed-seq-len --seq-lens 8k1k",
            ["8k1k TP4 c8"],
        ),
        (["1k1k TP8 c8", "TP8 c8"], "--conc 8 --seq-lens 1k1k", ["1k1k TP4 c8"]),
    ],
)
def test_inferencex_filters_by_concurrency_scenario_and_lengths(labels, arguments, others):
    made = selection(labels)
    assert made.arguments == arguments
    assert {point.label for point in made.selected} == {*labels, *others}


def test_only_a_whole_smoke_run_uses_the_later_generators_smoke_option():
    assert selection([], "inferencex-e2e/").arguments == "--smoke"
    lone = selection(["8k1k TP4 c4"], "inferencex-e2e/", evals=False)
    assert lone.arguments == "--conc 4 --seq-lens 8k1k --no-evals"


@pytest.mark.parametrize(
    ("sent", "count"), [("{points}", 1), ("{selection}", 2), ("{concurrencies}", 2), ("x", 4)]
)
def test_what_runs_depends_on_the_placeholder_that_the_workflow_is_sent(sent, count):
    config = "benchmarks: {files: [x.yml], concurrency: users, axes: {size: sizes}}"
    layout, _, families = repository(
        {"x.yml": "{image: a:1, users: [1, 8], sizes: [s, l]}"}, config
    )
    made = layout.selection(families["x"], families["x"].points[-1:])

    assert len(made.runs(parse_settings(f"smoke: {{inputs: {{a: '{sent}'}}}}").smoke)) == count
    assert json.loads(made.values["points"]) == [{"size": "l", "conc": "8"}]
