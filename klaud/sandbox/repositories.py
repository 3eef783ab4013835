"""The files that a sandbox starts from: a sample, or a copy of someone's repository."""

import os
from pathlib import Path
from typing import Any

import yaml

from klaud.config.load import load_settings
from klaud.config.workflows import Dispatched, Sweep
from klaud.recipes.files import Checkout
from klaud.recipes.layouts import layout_for
from klaud.recipes.workflows import workflow_path

SAMPLES = Path(__file__).with_name("samples")
LARGEST_FILE = 5 << 20


def sample(name: str = "inferencex") -> dict[str, bytes]:
    """`inferencex`, `later` (its later layout) or `generic`."""
    # Hidden folders do not get into a wheel, so a sample keeps .github without its dot.
    return {
        f".{path}" if path.startswith("github/") else path: content
        for path, content in _files_in(SAMPLES / name).items()
    }


def copy_of(repo: Path) -> dict[str, bytes]:
    """With stand-ins for the smoke and sweep workflows where it has none."""
    settings = load_settings(repo)
    is_first = settings.preset == "inferencex" and not layout_for(settings, Checkout(repo)).root
    stand_ins = {
        workflow_path(how.workflow): _stand_in(how, ready_starts_it=is_first)
        for how in (settings.smoke, settings.sweep)
    }
    return stand_ins | _files_in(repo)


def _stand_in(how: Dispatched, *, ready_starts_it: bool) -> bytes:
    events: dict[str, Any] = {"workflow_dispatch": {"inputs": {name: {} for name in how.inputs}}}
    if isinstance(how, Sweep):
        ready = ["ready_for_review"] if ready_starts_it else []
        events["pull_request"] = {"types": [*ready, "synchronize", "labeled", "unlabeled"]}
    return yaml.safe_dump({"name": how.workflow, "on": events}).encode()


def _files_in(root: Path) -> dict[str, bytes]:
    files = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name == ".github" or name[0] != "."]
        for file in (Path(folder, name) for name in names if name != ".git"):
            if not file.is_symlink() and file.is_file() and file.stat().st_size <= LARGEST_FILE:
                files[file.relative_to(root).as_posix()] = file.read_bytes()
    return files
