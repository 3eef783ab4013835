"""The files that a sandbox starts from: the sample, or a copy of someone's repository."""

import os
from pathlib import Path

from klaud.config.load import load_settings
from klaud.recipes.workflows import workflow_path

SAMPLE = Path(__file__).with_name("sample")
LARGEST_FILE = 5 << 20


def sample() -> dict[str, bytes]:
    # Hidden folders do not get into a wheel, so the sample keeps .github without its dot.
    return {
        f".{path}" if path.startswith("github/") else path: content
        for path, content in _files_in(SAMPLE).items()
    }


def copy_of(repo: Path) -> dict[str, bytes]:
    """With stand-ins for the smoke and sweep workflows where it has none."""
    settings, ours = load_settings(repo), sample()
    stand_ins = {
        workflow_path(settings.smoke.workflow): ours[workflow_path("e2e-tests.yml")],
        workflow_path(settings.sweep.workflow): ours[workflow_path("run-sweep.yml")],
    }
    return stand_ins | _files_in(repo)


def _files_in(root: Path) -> dict[str, bytes]:
    files = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name == ".github" or name[0] != "."]
        for file in (Path(folder, name) for name in names if name != ".git"):
            if not file.is_symlink() and file.is_file() and file.stat().st_size <= LARGEST_FILE:
                files[file.relative_to(root).as_posix()] = file.read_bytes()
    return files
