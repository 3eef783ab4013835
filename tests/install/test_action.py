"""What the action installs, and from where."""

import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.tools import ROOT, download

IMPORT_EVERYTHING = """
import importlib, pkgutil, klaud
for module in pkgutil.walk_packages(klaud.__path__, "klaud."):
    if module.name not in ("klaud.__main__", "klaud.remedies.llm"):
        importlib.import_module(module.name)
"""


def pins(path):
    found = re.findall(r"(?m)^([\w.-]+)==(\S+)", (ROOT / path).read_text())
    return {canonicalize_name(name): version for name, version in found}


def test_the_action_installs_every_dependency_at_the_version_that_is_tested():
    """If this fails, run `make lock`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    unused = re.findall(r"(?m)^[\w-]+$", (ROOT / "action/unused.txt").read_text())
    locked, tested = pins("action/pass.txt") | pins("action/llm.txt"), pins("constraints.txt")

    def names(requirements):
        return {canonicalize_name(Requirement(line).name) for line in requirements}

    assert names(project["dependencies"]) - pins("action/pass.txt").keys() == set(unused)
    assert names(project["optional-dependencies"]["llm"]) <= locked.keys()
    assert {name: tested.get(name, version) for name, version in locked.items()} == locked


def install(folder, links):
    """The action's install step, with pip kept to a local folder."""
    env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(links), "PIP_CONFIG_FILE": os.devnull}
    command = [sys.executable, "-I", ROOT / "action/install.py", "install", "--folder", folder]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_a_cached_wheel_is_used_only_if_its_hash_is_pinned(tmp_path):
    wheels, cached = download("wheels/fetched").parent, tmp_path / "klaud-wheels"
    assert install(tmp_path, wheels).returncode == 0
    assert ", 0 were downloaded" in install(tmp_path, tmp_path / "nowhere").stdout

    changed = next(cached.glob("tenacity-*"))
    changed.write_bytes(changed.read_bytes() + b"\0")
    (cached / "extra-1-py3-none-any.whl").write_bytes(b"")

    assert ", 1 were downloaded" in install(tmp_path, wheels).stdout
    assert changed.read_bytes() == (wheels / changed.name).read_bytes()
    assert not list(cached.glob("extra-*"))


@pytest.mark.slow
def test_all_of_klaud_but_the_sandbox_imports_with_what_the_action_installs(tmp_path):
    install(tmp_path, download("wheels/fetched").parent)

    python = [tmp_path / "klaud/bin/python", "-I", "-c", IMPORT_EVERYTHING]
    done = subprocess.run(python, capture_output=True, text=True, check=False)

    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_with_no_cache_and_no_index_it_fails_in_words(tmp_path):
    done = install(tmp_path, tmp_path)

    assert done.returncode == 1
    assert done.stderr.endswith("could not download klaud's dependencies. Its error is above.\n")
