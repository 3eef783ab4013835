"""The workflows and the action, under the real act, actionlint and zizmor."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from klaud.config.load import CONFIG_PATH
from klaud.github.actions import WAKE_JOB
from klaud.github.actions import WAKE_WORKFLOW as WAKE
from klaud.images import logins
from klaud.install.scaffold import scaffold
from klaud.install.workflows import UNPUBLISHED, templates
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
    assert "No check failed." in log
    assert "passed=true" in log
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
    assert await act.deliver("pull_request", WAKE, **labelled(world.settings.sweep.label))
    world.pulls.comment(story.record.pr, "/klaud help", MAINTAINER)
    await act.deliver("issue_comment", **commented("/klaud help"))
    assert "/klaud retry" in story.comments[-1]

    world.clock.advance(600)
    log = await act.deliver("workflow_run", **FINISHED)
    assert story.score == ("validated", 0, 0)
    assert f"| {story.family} | [#{story.record.pr}]" in log, "the job summary"
    assert f"validated=[{story.record.pr}]" in log, "the action's output"
    assert story.writes[-1].login == APP_LOGIN

    # Nothing that klaud wrote leads to another write.
    writes = len(story.writes)
    for body in set(story.comments) - {"/klaud help"}:
        assert not await act.deliver("issue_comment", **commented(body))
    await act.deliver("workflow_run", **FINISHED)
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
        log = await act.deliver("workflow_run", "klaud-triage.yml", workflow_run=ended)
        assert bool(log) == wakes

    assert 'verdicts=["infra"]' in log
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
        ("pull_request", labelled("klaud"), True),
        ("pull_request", labelled("klaud-triage"), True),
        ("pull_request", labelled("klaud-handoff") | {"action": "unlabeled"}, True),
        ("pull_request", labelled("klaud:smoke"), False),
        ("pull_request", pushed("klaud") | {"label": {"name": "klaud:smoke"}}, False),
        ("pull_request", pushed("bug") | {"action": "closed"}, True),
        ("pull_request", pushed("bug", "klaud"), True),
        ("pull_request", pushed("klaud:smoke"), False),
        ("issue_comment", commented("Flaky.\n/klaud retry"), True),
        ("issue_comment", commented("Looks good"), False),
        ("issue_comment", commented("<!-- klaud:1:help -->\nSay `/klaud retry`."), False),
    ]

    woke = []
    for event, data, _ in cases:
        workflow = WAKE if event == "pull_request" else "klaud.yml"
        woke.append((event, data, bool(await act.deliver(event, workflow, **data))))

    assert woke == cases
    act.variables = {"KLAUD_ENABLED": "false"}
    assert not await act.deliver("schedule")
    assert not await act.deliver("pull_request", WAKE, **labelled("klaud"))


@pytest.mark.slow
async def test_the_cache_is_kept_for_the_default_branch_alone_and_may_be_down(act):
    def downloaded(log):
        return int(re.search(r"(\d+) were downloaded", log)[1])

    dry_run = {"inputs": {"mode": "dry-run"}, "ref": "refs/heads/main"}
    assert downloaded(await act.deliver("issue_comment", **commented("/klaud help")))
    assert not list(act.cache.iterdir()), "anyone can comment, so that job saves nothing"

    assert downloaded(await act.deliver("workflow_dispatch", **dry_run))
    assert not downloaded(await act.deliver("workflow_dispatch", **dry_run))
    elsewhere = dry_run | {"ref": "refs/heads/topic"}
    assert downloaded(await act.deliver("workflow_dispatch", **elsewhere))

    shutil.rmtree(act.cache)
    assert "[dry run]" in await act.deliver("workflow_dispatch", **dry_run)


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def test_a_pull_requests_event_reaches_klaud_through_a_workflow_with_no_rights():
    main, wake = (load(f".github/workflows/{name}") for name in ("klaud.yml", WAKE))

    assert not [path for path in ours() if "pull_request_target" in path.read_text()]
    assert wake["name"] in main[True]["workflow_run"]["workflows"]
    assert [job["name"] for job in wake["jobs"].values()] == [WAKE_JOB]
    assert wake["permissions"] == {}
    assert not re.search("secrets|permissions|uses", str(wake["jobs"]))


def test_a_waiting_manual_run_is_replaced_only_by_one_with_the_same_inputs():
    main = load("templates/workflows/klaud.yml")

    group = main["jobs"]["pass"]["concurrency"]["group"]

    assert set(re.findall(r"inputs\.(\w+)", group)) == set(
        main[True]["workflow_dispatch"]["inputs"]
    )


def test_every_action_that_klaud_uses_is_pinned_to_a_commit():
    text = "".join(path.read_text() for path in [ROOT / "action.yml", *ours()])

    used = set(re.findall(r"uses: (\S+)", text)) - {"./", UNPUBLISHED}

    assert used
    assert [one for one in used if not re.search("@[0-9a-f]{40}$", one)] == []


def test_the_workflow_hands_every_secret_to_klaud():
    action = load("action.yml")
    given = load("templates/workflows/klaud.yml")["jobs"]["pass"]["steps"][-1]["with"]

    assert given.keys() <= action["inputs"].keys()
    assert all(f"inputs.{name} " in str(action["runs"]["steps"][-1]["env"]) for name in given)
    assert action["runs"]["steps"][-1]["env"][logins.VARIABLE] == "${{ inputs.registry-logins }}"


@pytest.fixture
def written(tmp_path):
    """What `init` writes where names are awkward."""
    config = 'preset: inferencex\nlabels: {adopt: "bot\'s"}\nsweep: {label: \'go: "all"\'}\n'
    sweep = {".github/workflows/run-sweep.yml": "name: '[GPU] C++'\non: push\n"}
    scaffold(write(without_klaud(tmp_path), {CONFIG_PATH: config, **sweep}), f"o/klaud@{'a' * 40}")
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
