"""The release workflow's own scripts, and the ways to install klaud, all from local copies."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.install.repository import write
from tests.tools import ROOT, download

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())
STEPS = {step["name"]: step["run"] for step in WORKFLOW["jobs"]["release"]["steps"][1:]}
SOURCES = ["pyproject.toml", "constraints.txt", "README.md", "klaud", "templates"]
GH = '#!/bin/sh\necho "$@" >> "$RUNNER_TEMP/gh.log"\n[ "$2" = create ]\n'


class Clone:
    """A repository with a local remote, and a `gh` that only records what it is asked."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "clone"
        write(folder, {"bin/gh": GH})
        (folder / "bin/gh").chmod(0o755)
        self.root.mkdir()
        path = [folder / "bin", Path(sys.executable).parent, os.defpath]
        self.env = {"PATH": os.pathsep.join(map(str, path)), "HOME": folder, "RUNNER_TEMP": folder}
        self.run("git init -q --bare ../remote && git init -q && git remote add origin ../remote")

    def run(self, script, tag=""):
        env = self.env | {"GITHUB_REF_NAME": tag}
        command = ["bash", "-ec", script]
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)

    def tag(self, name):
        commit = f"git -c user.name=a -c user.email=a@example.org commit -qm {name} --allow-empty"
        return self.run(f"git add -A && {commit} && git tag {name} && git rev-parse HEAD").stdout


@pytest.fixture
def clone(tmp_path):
    """With klaud's sources, and pip kept to a local folder."""
    clone = Clone(tmp_path)
    links = download("wheels/fetched").parent
    clone.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": links, "PIP_CONFIG_FILE": os.devnull}
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone.root / name)
    write(clone.root, {".gitignore": "__pycache__\n"})
    clone.tag(f"v{VERSION}")
    return clone


def test_the_major_tag_follows_the_highest_version_of_that_major(tmp_path):
    clone, commits = Clone(tmp_path), {}
    for tag, highest in [
        ("v1.9.0", "v1.9.0"),
        ("v1.10.0", "v1.10.0"),
        ("v1.9.1", "v1.10.0"),
        ("v2.0.0", "v1.10.0"),
    ]:
        commits[tag] = clone.tag(tag)

        assert clone.run(STEPS["Move the major tag"], tag).returncode == 0
        assert clone.run("git -C ../remote rev-parse v1").stdout == commits[highest]
    assert clone.run("git -C ../remote rev-parse v2").stdout == commits["v2.0.0"]


@pytest.mark.slow
def test_a_version_tag_publishes_a_wheel_that_plays_the_demo(clone):
    for script in STEPS.values():
        done = clone.run(script, f"v{VERSION}")
        assert done.returncode == 0, done.stderr

    asked = (clone.folder / "gh.log").read_text()
    assert f"release create v{VERSION} dist/klaud-{VERSION}-py3-none-any.whl" in asked


@pytest.mark.slow
def test_a_tag_that_is_not_the_version_publishes_nothing(clone):
    done = clone.run(STEPS["Build the wheel"], "v99.0.0")

    assert (done.returncode, "not the version in pyproject.toml" in done.stderr) == (1, True)


@pytest.mark.slow
def test_the_demo_runs_from_a_git_url(clone):
    install = f"venv/bin/pip install -q --no-compile git+{clone.root.as_uri()}@v{VERSION}"

    done = clone.run(f"cd .. && python3 -m venv venv && {install} && venv/bin/klaud demo --json")

    assert done.returncode == 0, done.stderr
    assert '"outcome": "validated"' in done.stdout
