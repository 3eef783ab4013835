"""The files that a sandbox starts from: a sample, or a copy of someone's repository."""

import os
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
LARGEST_FILE = 5 << 20


def sample(name: str = "inferencex") -> dict[str, bytes]:
    """`inferencex`, `later` (its later layout), `generic`, `build` or `checks`."""
    # Hidden folders do not get into a wheel, so a sample keeps .github without its dot.
    return {
        f".{path}" if path.startswith("github/") else path: content
        for path, content in files_in(SAMPLES / name).items()
    }


def files_in(root: Path) -> dict[str, bytes]:
    files = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name == ".github" or name[0] != "."]
        for file in (Path(folder, name) for name in names if name != ".git"):
            if not file.is_symlink() and file.is_file() and file.stat().st_size <= LARGEST_FILE:
                files[file.relative_to(root).as_posix()] = file.read_bytes()
    return files
