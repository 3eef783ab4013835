"""The expectations follow the filter patterns in GitHub's workflow syntax."""

import pytest
import yaml

from klaud.sandbox.triggers import starts


@pytest.mark.parametrize(
    ("on", "action", "expected"),
    [
        ("pull_request", "opened", True),
        ("[push, pull_request]", "synchronize", True),
        ("{pull_request: }", "labeled", False),
        ("push", "opened", False),
        ("pull_request_target", "opened", False),
        ("{pull_request: {types: [labeled]}}", "labeled", True),
        ("{pull_request: {types: labeled}}", "opened", False),
        ("{pull_request: {branches: [main]}}", "opened", True),
        ("{pull_request: {branches: ['release/**']}}", "opened", False),
        ("{pull_request: {branches-ignore: ['ma*']}}", "opened", False),
        ("{pull_request: {paths: ['*.yml']}}", "opened", False),
        ("{pull_request: {paths: ['**.yml']}}", "opened", True),
        ("{pull_request: {paths: ['**/deploy/**']}}", "opened", True),
        ("{pull_request: {paths: ['deploy/gpu/[a-c]hat.ya?ml']}}", "opened", True),
        ("{pull_request: {paths: ['deploy/**', '!deploy/gpu/**']}}", "opened", False),
        ("{pull_request: {paths: ['deploy/**', '!deploy/gpu/**', '**/chat.*']}}", "opened", True),
        ("{pull_request: {paths-ignore: ['deploy/**']}}", "opened", False),
        ("{pull_request: {paths-ignore: ['docs/**']}}", "opened", True),
    ],
)
def test_a_workflow_starts_by_its_own_triggers(on, action, expected):
    assert starts(yaml.safe_load(f"on: {on}"), action, ["deploy/gpu/chat.yml"]) == expected
