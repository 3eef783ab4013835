"""What a repository's workflow files say of how to start them."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import InputError
from klaud.recipes.workflows import as_declared, dispatch_inputs
from tests.recipes.repository import holding


def workflow(text, name):
    return holding({f".github/workflows/{name}": text})


@pytest.mark.parametrize(
    ("text", "drafts"),
    [
        ("on: {pull_request: {types: [labeled]}}", "run"),
        ("on: [pull_request]\njobs: {a: {if: '!github.event.pull_request.draft'}}", "skipped"),
        ("'on': {pull_request: {types: [labeled, ready_for_review]}}", "skipped"),
    ],
)
def test_the_sweep_workflow_says_how_it_treats_drafts(text, drafts):
    settings = as_declared(parse_settings("layout: inferencex"), workflow(text, "sweep.yml"))
    assert settings.sweep.drafts == drafts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on: push", "no `workflow_dispatch`"),
        ("on: {workflow_dispatch: {inputs: {gpu: {required: true}}}}", "`gpu`"),
    ],
)
def test_a_workflow_that_cannot_be_dispatched_is_named(text, message):
    with pytest.raises(InputError, match=message):
        dispatch_inputs(parse_settings("layout: inferencex").smoke, workflow(text, "smoke.yml"), {})
