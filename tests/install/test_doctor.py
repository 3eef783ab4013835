import json
import re
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

import klaud.install
from klaud.config.load import CONFIG_PATH, merged, parse_settings, preset
from klaud.config.settings import Settings
from klaud.install import checkout, rights
from klaud.install.account import Account, Remote
from klaud.install.scaffold import scaffold
from klaud.install.workflows import MAIN, WAKE, sweep_names, templates
from klaud.messages import catalogue
from klaud.recipes.family import Family
from klaud.recipes.files import Checkout, Edited
from klaud.sandbox import repositories
from klaud.sandbox.api.server import serve
from klaud.sandbox.pulls import MAIN as DEFAULT_BRANCH
from tests.cli.process import klaud as command
from tests.install.findings import doctor, faults
from tests.install.repository import ACTION, as_app, without_klaud, write

SMOKE = ".github/workflows/e2e-tests.yml"
SWEEP = ".github/workflows/run-sweep.yml"


def settings_with(**config):
    return Settings.model_validate(merged(preset("inferencex"), config))


@pytest.fixture
async def world(story):
    """With klaud installed and merged."""
    world = story.world
    written = scaffold(world.checkout, ACTION).written
    world.pulls.push(DEFAULT_BRANCH, {p: (world.checkout / p).read_bytes() for p in written}, "Add")
    return world


def of_installation(findings):
    """The faults, but for the sandbox having had no sweep to replay."""
    return [fault for fault in faults(findings) if fault != "warn no-sweep"]


async def test_a_sound_installation_passes_and_nothing_is_written(world, tmp_path):
    env = world.environment() | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}

    status, out, _ = await command("doctor", "--json", cwd=world.checkout, env=env)

    checks = json.loads(out)["checks"]
    assert (status, {one["status"] for one in checks if one["check"] != "replay"}) == (0, {"ok"})
    assert {"token", "permissions", "labels", "registry", "baseline", "capacity"} < {
        check["check"] for check in checks
    }
    assert "acts as klaud-bot" in (tmp_path / "summary").read_text()
    assert not [call for call in world.calls if call.is_write]


@pytest.mark.parametrize("sample", ["later", "generic"])
async def test_the_other_layouts_pass(tmp_path, sample):
    async with serve(tmp_path, repositories.sample(sample)) as world:
        scaffold(world.checkout, ACTION)

        assert of_installation(await doctor(world)) == ["warn unpushed"] * 2


@pytest.mark.parametrize(("options", "expected"), [([], 0), (["--strict"], 1)])
async def test_the_default_token_fails_with_its_fix(world, options, expected):
    world.logins["default"] = "github-actions[bot]"
    env = world.environment("default")

    status, out, err = await command("doctor", *options, cwd=world.checkout, env=env)

    assert (status, err) == (expected, "")
    assert re.search(r"FAIL +token .*no sweep would run.\n +Fix: Use an App", out)


async def test_an_app_is_named_with_the_permissions_that_it_lacks(world):
    assert of_installation(await doctor(world, **as_app())) == []
    world.installation.permissions["actions"] = "read"
    del world.installation.permissions["checks"]

    found = await doctor(world, **as_app())

    said = " ".join(str(finding.message) for finding in found)
    assert of_installation(found) == ["fail lacking"]
    assert "klaud-app[bot]" in said
    assert "Actions: write, Checks: read." in said


async def test_credentials_that_open_nothing(world):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        silent = f"http://127.0.0.1:{ours.getsockname()[1]}"
        for env, fault in [
            ({"GITHUB_TOKEN": "expired"}, "bad-token"),
            ({"GITHUB_REPOSITORY": "example/other"}, "no-repository"),
            ({"GITHUB_API_URL": silent}, "no-answer"),
            (as_app() | {"KLAUD_APP_ID": "1"}, "bad-app"),
            (as_app() | {"GITHUB_REPOSITORY": "example/other"}, "not-installed"),
        ]:
            assert faults(await doctor(world, **env)) == [f"fail {fault}"]


@pytest.mark.parametrize("page", ["<html>Sign in</html>", "[]", "{", ""])
async def test_a_server_that_is_not_github(world, page):
    async def answer(request):
        return web.Response(text=page)

    app = web.Application()
    app.router.add_route("*", "/{rest:.*}", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        for env in ({}, as_app()):
            found = await doctor(world, GITHUB_API_URL=str(server.make_url("")), **env)
            assert faults(found) in (["fail no-answer"], ["fail bad-app"])


async def test_every_fault_is_found_in_one_visit(world):
    world.installation.missing_labels = {"klaud-handoff"}
    world.installation.workflow_states["klaud.yml"] = "disabled_inactivity"
    world.installation.requests_left = 3
    world.down = {"registry", "dashboard"}
    config = world.checkout / CONFIG_PATH
    capacity = f"capacity: {{source: status, url: '{world.url}/_capacity/scheduler'}}\n"
    config.write_text(config.read_text() + capacity)

    found = await doctor(world, GITHUB_TOKEN="sandbox-reader")

    assert set(of_installation(found)) == {
        "warn few-requests",
        "fail reader",
        "warn config-unpushed",
        "fail disabled",
        "warn no-labels",
        "fail registry",
        "fail baseline-down",
        "fail status-down",
    }
    assert "Run `gh label create klaud-handoff`." in [str(finding.fix) for finding in found]


SOUND = Account("bot", "classic", {}, ["repo"], True, [], 5000)
REMOTE = Remote("o/r", "main", True, False, True, "blob", {}, [])


@pytest.mark.parametrize(
    ("account", "private", "expected"),
    [
        ({}, True, []),
        ({"scopes": ["public_repo"]}, False, []),
        ({"scopes": ["public_repo"]}, True, ["fail no-scope"]),
        ({"kind": "fine-grained"}, False, ["warn unlisted-rights"]),
        ({"kind": "fine-grained"}, True, ["warn unlisted-rights", "warn no-checks"]),
        ({"kind": "fine-grained", "unreadable": ["actions"]}, False, ["fail lacking"]),
        (
            {"kind": "installation", "can_push": False},
            True,
            ["warn unlisted-rights", "warn one-hour"],
        ),
    ],
)
def test_permissions_by_kind_of_token(account, private, expected):
    account, remote = replace(SOUND, **account), replace(REMOTE, private=private)

    assert faults(rights.check_permissions(settings_with(), account, remote)) == expected


def test_the_default_token_can_dispatch():
    settings = settings_with(sweep={"trigger": "dispatch"})

    found = rights.check_token(settings, replace(SOUND, login="github-actions[bot]"))

    assert faults(found) == ["warn default-token-dispatch"]


def test_repository_settings_that_stop_klaud():
    remote = replace(REMOTE, archived=True, has_issues=False)

    found = rights.check_repository(settings_with(), remote, "blob")

    assert faults(found) == ["fail archived", "fail no-issues"]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (SMOKE, "workflow_dispatch:", "workflow_call:", "fail no-dispatch"),
        (
            SMOKE,
            "    inputs:\n",
            "    inputs:\n      pool: {required: true}\n",
            "fail inputs-missing",
        ),
        (SMOKE, "    inputs:\n", "    inputs:\n      pool: {required: true, default: a}\n", None),
        (SMOKE, "      ref:", "      #ref:", "fail no-commit"),
        (SMOKE, "inputs.test-name", "inputs.test-name-2", "fail no-run-name"),
        (SMOKE, "inputs.test-name", "github.event.inputs['test-name']", None),
        (SMOKE, "\n", "\r\n", None),
        (SMOKE, "\non:", '\n"on":', None),
        (SWEEP, " labeled,", "", "fail not-labelled"),
        (SWEEP, "name: Run Sweep\n", "name: Renamed\n", "warn deaf"),
        (MAIN, '"Run Sweep"', '"Run *"', None),
        (MAIN, ', "klaud wake"', "", "warn deaf"),
        (WAKE, '"klaud-handoff", ', "", "warn deaf-to-labels"),
        (MAIN, ACTION, "OWNER/klaud@REF", "fail unpublished"),
        (MAIN, "jobs:", "jobs: [", "fail unreadable"),
    ],
)
def test_workflow_files(tmp_path, path, old, new, expected):
    scaffold(without_klaud(tmp_path), ACTION)
    text = (tmp_path / path).read_text()
    assert old in text
    files, settings = Edited(Checkout(tmp_path), {path: text.replace(old, new)}), settings_with()

    found = [
        *checkout.check_benchmark_workflows(settings, files),
        *checkout.check_own_workflows(settings, files),
    ]

    assert faults(found) == ([expected] if expected else [])


OLD_WORKFLOW = """
on:
  workflow_run: {workflows: [End-to-End Tests, Run Sweep], types: [completed]}
  pull_request_target: {types: [labeled]}
"""


@pytest.mark.parametrize(("private", "status"), [(False, "fail"), (True, "warn")])
def test_a_workflow_on_pull_request_target_is_spotted(tmp_path, private, status):
    files = Checkout(write(without_klaud(tmp_path), {MAIN: OLD_WORKFLOW}))

    assert faults(list(checkout.check_blocked_event(files, private))) == [f"{status} old"]
    assert faults(list(checkout.check_own_workflows(settings_with(), files))) == []


def test_without_the_wake_workflow_labels_are_noticed_late(tmp_path):
    scaffold(without_klaud(tmp_path), ACTION)
    (tmp_path / WAKE).unlink()

    found = checkout.check_own_workflows(settings_with(), Checkout(tmp_path))

    assert faults(found) == ["warn no-wake"]


ONLY_CHECKS = "smoke: {enabled: false}\nsweep: {trigger: checks}\n"


@pytest.mark.parametrize(
    ("on", "expected"),
    [
        ("pull_request", []),
        ("[push]", []),
        ("{pull_request: {types: [opened, synchronize]}}", []),
        ("{pull_request: {types: [closed]}}", ["warn no-check-workflow"]),
        ("{push: {branches: [main]}}", ["warn no-check-workflow"]),
    ],
)
def test_ordinary_checks_need_no_smoke_or_sweep_workflow(tmp_path, on, expected):
    write(tmp_path, {".github/workflows/ci.yml": f"name: CI\non: {on}\n"})
    write(tmp_path, {WAKE: templates()[WAKE]})
    settings, files = parse_settings(ONLY_CHECKS), Checkout(tmp_path)

    assert faults(checkout.check_benchmark_workflows(settings, files)) == expected
    assert ("CI" in sweep_names(settings, files)) == (not expected)


def test_ordinary_checks_need_a_token_that_starts_them_and_reads_statuses():
    settings = parse_settings(ONLY_CHECKS)

    found = rights.check_token(settings, replace(SOUND, login="github-actions[bot]"))

    assert faults(found) == ["fail default-token"]
    assert rights.needed(settings)["statuses"] == "read"


@pytest.mark.parametrize(
    ("workflow", "image", "expected"),
    [
        ("e2e-tests.yml", "{built}", []),
        ("e2e-tests.yml", "{image}", ["warn built-unsent"]),
        ("absent.yml", "{built}", ["fail no-workflow"]),
    ],
)
def test_the_build_workflow_can_be_started_and_its_image_is_passed_on(
    tmp_path, workflow, image, expected
):
    settings = settings_with(
        build={"workflow": workflow, "inputs": preset("inferencex")["smoke"]["inputs"]},
        smoke={"inputs": {"generate-cli-command": image}},
    )

    found = checkout.check_benchmark_workflows(settings, Checkout(without_klaud(tmp_path)))

    assert faults(found) == expected


@pytest.mark.parametrize(
    ("account", "expected"),
    [
        ({"scopes": ["repo", "workflow"]}, []),
        ({}, ["fail no-workflows-right"]),
        ({"kind": "app", "granted": {"workflows": "write"}}, []),
        ({"kind": "app", "granted": {"contents": "write"}}, ["fail no-workflows-right"]),
        ({"kind": "installation", "login": "github-actions[bot]"}, ["fail no-workflows-right"]),
        ({"kind": "fine-grained"}, ["warn unlisted-workflows-right"]),
    ],
)
def test_a_pin_in_a_workflow_file_needs_the_workflows_permission(account, expected):
    family, account = Family(name="a", file=SMOKE, image="", engine=""), replace(SOUND, **account)

    assert faults(rights.check_workflow_pins(account, [family])) == expected
    assert not list(rights.check_workflow_pins(account, [family.but(file="values.yml")]))


@pytest.mark.parametrize(
    ("rules", "can_bypass", "expected"),
    [
        (["pull_request"], "never", ["fail ruleset"] * 2),
        (["required_signatures"], "pull_requests_only", ["fail ruleset"] * 2),
        (["pull_request"], "always", []),
        (["deletion", "non_fast_forward"], "never", ["warn undeletable"]),
    ],
)
async def test_a_ruleset_on_klauds_branches_is_found_before_the_first_write(
    world, rules, can_bypass, expected
):
    world.installation.rules, world.installation.can_bypass = rules, can_bypass

    assert of_installation(await doctor(world)) == expected


def test_missing_workflows_and_rules_for_no_family(tmp_path):
    settings, files = parse_settings("families: {'a-*': {}, typo: {}}"), Checkout(tmp_path)

    assert faults(checkout.check_benchmark_workflows(settings, files)) == ["fail no-workflow"] * 2
    assert faults(checkout.check_own_workflows(settings, files)) == ["warn no-own"]
    odd = Family(name="a-1", file="a.yml", image="", engine="", problem="image is missing")
    found = checkout.check_families(settings, {"a-1": odd})
    assert faults(found) == ["warn odd-family", "warn unused-rules"]


def test_every_warning_and_failure_has_a_fix():
    source = "".join(p.read_text() for p in Path(klaud.install.__file__).parent.glob("*.py"))
    keys = re.findall(
        r'(?:(?:fail|warn)\(\s*[\w"]+,\s*|NoAccess\(|append\()say\("([\w.-]+)"', source
    )

    assert len(keys) > 30
    assert {f"{key}-fix" for key in keys} <= catalogue().keys()
