"""Each scenario that calls for an experiment or another kind of repository ends as it says."""

import json

import pytest

from tests.cli.process import klaud


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "outcome", "purposes"),
    [
        ("noisy", "validated", ["smoke", "sweep", "confirm"]),
        ("drift", "validated", ["smoke", "sweep", "control", "control"]),
        ("regression", "regressed", ["smoke", "sweep", "control", "control", *["probe"] * 5]),
        ("build", "validated", ["build", "sweep"]),
        ("checks", "validated", ["sweep"]),
    ],
)
async def test_a_scenario_ends_after_the_runs_that_it_calls_for(scenario, outcome, purposes):
    status, out, errors = await klaud("demo", "--scenario", scenario, "--json")

    assert status == 0, errors
    [bump] = json.loads(out)["candidates"]
    assert (bump["outcome"], [trial["purpose"] for trial in bump["trials"]]) == (outcome, purposes)
    if scenario == "regression":
        days = [bump["culprit"][side].split("-")[-2] for side in ("good", "bad")]
        assert days == ["20260824", "20260825"]
