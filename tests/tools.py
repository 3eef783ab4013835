"""Finds what `make tools` installs. A test that lacks it skips, and under .ci/run it fails."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TOOLS = ROOT / ".tools"
PATH = f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"


def program(name):
    """The full path of act, actionlint, gh or docker-registry."""
    return shutil.which(name, path=PATH) or _lacking(name)


def download(path):
    """A file under .tools, such as openapi/api.github.com.json."""
    return TOOLS / path if (TOOLS / path).exists() else _lacking(path)


def _lacking(what):
    give_up = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
    give_up(f"needs {what}: run `make tools test-slow`")
