"""The workflows and the action, under the real act, actionlint and zizmor."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from klaud.config.load import CONFIG_PATH
from klaud.install.scaffold import scaffold
from klaud.install.workflows import templates
from klaud.sandbox import faults
from klaud.sandbox.installation import APP_LOGIN
from klaud.sandbox.pulls import MAIN, MAINTAINER
from klaud.sandbox.scenarios import NEW_IMAGE
from klaud.sandbox.world import BOT
from tests.cli.process import klaud
from tests.install.act import Act
from tests.install.repository import ACTION, as_app, without_klaud, write
from tests.tools import PATH, ROOT, program

FINISHED = {"action": "completed", "workflow_run": {"id": 1, "conclusion": "success"}}


def labelled(name):
    return {"action": "labeled", "label": {"name": name}, "pull_request": {"number": 1}}


def pushed(*labels):
    pull = {"number": 1, "labels": [{"name": name} for name in labels]}
    return {"action": "synchronize", "pull_request": pull}


def commented(body):
    return {"action": "created", "comment": {"body": body}, "issue": {"number": 1}}


@pytest.fixture
async def act(story, tmp_path):
    world = story.world
    assert (await klaud("init", "--action", ACTION, cwd=world.checkout))[0] == 0
    world.git.mirrored = True
    world.pulls.push(MAIN, {p: (world.checkout / p).read_bytes() for p in templates()}, "Add klaud")
    return Act(world, tmp_path / "act", {"KLAUD_TOKEN": "sandbox-bot"}, {})


@pytest.mark.slow
async def test_events_take_a_bump_to_validated(story, act):
    world = story.world
    log = await act.deliver("workflow_dispatch", inputs={"mode": "doctor"})
    assert "No check failed. Warnings: 0." in log
    assert "[dry run]" in await act.deliver("workflow_dispatch", inputs={"mode": "dry-run"})
    assert not story.writes

    await act.deliver("schedule")
    assert (story.record.stage, story.pull.author) == ("smoke", BOT)

    # From here on the repository uses an App.
    act.secrets = {"KLAUD_APP_PRIVATE_KEY": as_app()["KLAUD_APP_PRIVATE_KEY"]}
    act.variables = {"KLAUD_APP_ID": as_app()["KLAUD_APP_ID"]}
    world.clock.advance(240)
    await act.deliver("workflow_run", **FINISHED)
    assert story.record.stage == "full-sweep"

    world.clock.advance(1)
    assert await act.deliver("pull_request_target", **labelled(world.settings.sweep.label))
    world.pulls.comment(story.record.pr, "/klaud help", MAINTAINER)
    await act.deliver("issue_comment", **commented("/klaud help"))
    assert "/klaud retry" in story.comments[-1]

    world.clock.advance(600)
    log = await act.deliver("workflow_run", **FINISHED)
    assert story.score == ("validated", 0, 0)
    assert f"| {story.family} | [#{story.record.pr}]" in log, "the job summary"
    assert story.writes[-1].login == APP_LOGIN

    # Nothing that klaud wrote leads to another write.
    writes = len(story.writes)
    for body in set(story.comments) - {"/klaud help"}:
        assert not await act.deliver("issue_comment", **commented(body))
    for label in list(story.pull.labels):
        await act.deliver("pull_request_target", **labelled(label))
    assert len(story.writes) == writes


@pytest.mark.slow
async def test_the_triage_workflow_comments_with_the_default_token(story, act):
    world = story.world
    world.logins["default"] = "github-actions[bot]"
    world.cluster.fault = lambda trial: faults.DNS
    entry = f"\n- config-keys:\n    - {story.family}\n  description:\n    - Tune\n"
    changelog = world.read("perf-changelog.yaml") + entry
    world.pulls.move_branch("tune", world.pulls.main)
    family = world.families[story.family]
    master = world.read(family.file).replace(family.image, NEW_IMAGE)
    edits = {"perf-changelog.yaml": changelog.encode(), family.file: master.encode()}
    world.pulls.push("tune", edits)
    pull = world.pulls.open("tune", "Tune", "", MAINTAINER)
    world.pulls.label(pull, world.settings.sweep.label)
    world.clock.advance(600)
    run = {"id": story.gpu_runs[-1].id, "event": "pull_request", "conclusion": "failure"}

    for branch, wakes in [("klaud/bump-x", False), ("tune", True)]:
        ended = run | {"head_branch": branch}
        assert (
            bool(await act.deliver("workflow_run", "klaud-triage.yml", workflow_run=ended)) == wakes
        )

    [comment] = world.pulls.thread(pull.number)
    assert comment.author == "github-actions[bot]"
    assert comment.body.startswith("<!-- klaud:")


@pytest.mark.slow
async def test_which_events_wake_a_pass(act):
    stub = "{name: a, description: a, runs: {using: composite, steps: [{shell: sh, run: 'true'}]}}"
    write(act.folder, {"action/action.yml": stub})
    cases = [
        ("schedule", {}, True),
        ("workflow_run", FINISHED, True),
        ("workflow_run", {"workflow_run": {"conclusion": "skipped"}}, False),
        ("pull_request_target", labelled("klaud"), True),
        ("pull_request_target", labelled("klaud-triage"), True),
        ("pull_request_target", labelled("klaud-handoff") | {"action": "unlabeled"}, True),
        ("pull_request_target", labelled("klaud:smoke"), False),
        ("pull_request_target", pushed("klaud") | {"label": {"name": "klaud:smoke"}}, False),
        ("pull_request_target", pushed("bug") | {"action": "closed"}, True),
        ("pull_request_target", pushed("bug", "klaud"), True),
        ("pull_request_target", pushed("klaud:smoke"), False),
        ("issue_comment", commented("Flaky.\n/klaud retry"), True),
        ("issue_comment", commented("Looks good"), False),
        ("issue_comment", commented("<!-- klaud:1:help -->\nSay `/klaud retry`."), False),
    ]

    woke = [(event, data, bool(await act.deliver(event, **data))) for event, data, _ in cases]

    assert woke == cases
    act.variables = {"KLAUD_ENABLED": "false"}
    assert not await act.deliver("schedule")


@pytest.fixture
def written(tmp_path):
    """What `init` writes where names are awkward."""
    config = 'preset: inferencex\nlabels: {adopt: "bot\'s"}\nsweep: {label: \'go: "all"\'}\n'
    sweep = {".github/workflows/run-sweep.yml": "name: '[GPU] C++'\non: push\n"}
    scaffold(write(without_klaud(tmp_path), {CONFIG_PATH: config, **sweep}), "actions/klaud@v1")
    return [tmp_path / path for path in templates()]


def ours():
    return [*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("templates/workflows/*.yml")]


def lint(*command):
    env = os.environ | {"PATH": PATH}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
def test_actionlint_passes(written):
    assert lint(program("actionlint"), *ours(), *written) == (0, "")


def test_zizmor_passes(written):
    zizmor = [Path(sys.executable).with_name("zizmor"), "--offline", "--strict-collection"]

    status, said = lint(*zizmor, "--config=.github/zizmor.yml", "action.yml", *ours(), *written)

    assert status == 0, said
