"""Installs klaud for one job, or prints the key under which its wheels are cached.

It uses only the standard library, and pip for downloads. The wheels may come from a cache, so one
is used only if its SHA-256 is in this folder's requirement files, which `make lock` writes.
Unpacking them takes a fraction of the time that `pip install` does.
"""

import argparse
import hashlib
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The simulator is for `klaud demo`, which the action does not offer.
LEFT_OUT = shutil.ignore_patterns("sandbox", "__pycache__")


def requirements(llm: bool) -> list[str]:
    """Each pinned package as one line, with the hashes of its wheels."""
    text = "".join((HERE / name).read_text() for name in ["pass.txt", *["llm.txt"] * llm])
    return text.replace("\\\n", "").splitlines()


def cache_key(required: list[str]) -> str:
    """Names everything that decides which wheels pip picks."""
    pins = hashlib.sha256("\n".join(required).encode()).hexdigest()[:16]
    system = [sysconfig.get_platform(), *filter(None, platform.libc_ver())]
    return "-".join(["klaud-wheels", sysconfig.get_config_var("SOABI"), *system, pins])


def trusted_wheels(folder: Path, required: list[str]) -> dict[str, Path]:
    """The wheel for each requirement that has one. Every other file is deleted."""
    by_hash = {found: line for line in required for found in re.findall(r"sha256:(\w+)", line)}
    wheels = {}
    for file in filter(Path.is_file, folder.iterdir()):
        if line := by_hash.get(hashlib.sha256(file.read_bytes()).hexdigest()):
            wheels[line] = file
        else:
            file.unlink()
    return wheels


def download(python: str | Path, folder: Path, missing: list[str]) -> None:
    """Asks pip, so that the runner's index, proxy and certificates apply."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as listed:
        print(*missing, sep="\n", file=listed, flush=True)
        pip = [python, "-I", "-m", "pip", "download", "-qq", "--disable-pip-version-check"]
        exactly = ["--no-deps", "--require-hashes", "--only-binary=:all:", "--no-cache-dir"]
        if subprocess.run([*pip, *exactly, "-r", listed.name, "-d", folder]).returncode:
            sys.exit("klaud: pip could not download klaud's dependencies. Its error is above.")


def install(folder: Path, target: Path, required: list[str]) -> None:
    """Makes the environment `target` from the wheels in `folder`, and fetches those it lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    venv.create(target, clear=True, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(target)}))
    wheels = trusted_wheels(folder, required)
    missing = [line for line in required if line not in wheels]

    # The pinned pip comes first and fetches the rest: older ones take twice as long over an index.
    pip = [line for line in required if line.startswith("pip==")]
    rest = [line for line in required if line not in pip]
    for python, group in [(sys.executable, pip), (target / "bin/python", rest)]:
        if wanted := [line for line in group if line in missing]:
            download(python, folder, wanted)
            wheels = trusted_wheels(folder, required)
        for line in group:
            with zipfile.ZipFile(wheels[line]) as wheel:
                wheel.extractall(packages)

    shutil.copytree(HERE.parent / "klaud", packages / "klaud", ignore=LEFT_OUT)
    shutil.copytree(HERE.parent / "templates", packages / "klaud/templates", ignore=LEFT_OUT)
    print(f"Installed klaud. Of its {len(required)} dependencies, {len(missing)} were downloaded.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["key", "install"])
    parser.add_argument("--llm", action="store_true", help="with the extra of that name")
    parser.add_argument("--folder", type=Path, default=Path(), help="for klaud-wheels and klaud")
    given = parser.parse_args()
    required = requirements(given.llm)
    if given.command == "key":
        print(f"key={cache_key(required)}")
    else:
        install(given.folder / "klaud-wheels", given.folder / "klaud", required)


if __name__ == "__main__":
    main()
