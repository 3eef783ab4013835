"""What the action costs before a pass begins, beside the first release's way of installing."""

import io
import os
import shutil
import subprocess
import sys
import tarfile

from tests.bench.measure import Figure, cost_of
from tests.tools import ROOT

FIRST_RELEASE = "5c28b62"
FIRST_INSTALL = (
    '"$0" -I -m venv "$1/venv" && cd "$1" && '
    "venv/bin/pip install -q --disable-pip-version-check --no-compile -c constraints.txt ."
)
# A runner's own Python, which has pip, and not this virtual environment's.
PYTHON = f"{sys.base_prefix}/bin/python3"
NETWORK = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("PIP_", "SSL_CERT_")) or name.lower().endswith("_proxy")
}


async def start_up(folder):
    """This one downloads from the package index that pip is set up to use."""
    install = [PYTHON, "-I", ROOT / "action/install.py", "install", "--folder", folder]
    cold = await cost_of(*install, env=NETWORK)
    warm = await cost_of(*install, env=NETWORK)
    assert ", 0 were downloaded" in warm.output, warm.output
    megabytes = sum(one.stat().st_size for one in (folder / "klaud-wheels").iterdir()) / 1e6
    loading = await compiling(folder / "klaud")
    yield figure("Install, cache missed", cold, loading)
    yield figure(f"Install, cache of {megabytes:.0f} MB restored", warm, loading)

    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        yield Figure(f"Install at {FIRST_RELEASE}", "not measured: this clone lacks that commit")
        return
    old = folder / "old"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as sources:
        sources.extractall(old, filter="data")
    before = await cost_of(shutil.which("sh"), "-c", FIRST_INSTALL, PYTHON, old, env=NETWORK)
    yield figure(f"Install at {FIRST_RELEASE}, every time", before, await compiling(old / "venv"))


async def compiling(venv):
    """Neither way installs bytecode, so a job's first import of the bot costs this much more."""
    load = [venv / "bin/python", "-I", "-c", "import klaud.cli.runtime, klaud.bot.loop"]
    first, second = await cost_of(*load), await cost_of(*load)
    return first.cpu - second.cpu


def figure(name, cost, compiling):
    return Figure(name, f"{cost.cpu:.1f} CPU-s, and {compiling:.1f} to compile on first use")
