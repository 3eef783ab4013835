"""What the action costs before a pass begins, beside the first release's way of installing."""

import io
import os
import shutil
import subprocess
import sys
import tarfile

from tests.bench.measure import Figure, cost_of
from tests.story import staged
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
    then = await first_pass(folder / "klaud")
    yield figure("Install, cache missed", cold, then)
    yield figure(f"Install, cache of {megabytes:.0f} MB restored", warm, then)

    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        yield Figure(f"Install at {FIRST_RELEASE}", "not measured: this clone lacks that commit")
        return
    old = folder / "old"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as sources:
        sources.extractall(old, filter="data")
    before = await cost_of(shutil.which("sh"), "-c", FIRST_INSTALL, PYTHON, old, env=NETWORK)
    yield figure(f"Install at {FIRST_RELEASE}, every time", before)


async def first_pass(venv):
    """A dry run that opens one bump. It also pays for compiling what it imports."""
    async with staged() as story:
        command = ["-I", "-m", "klaud", "run", "--dry-run", "--repo", story.world.checkout]
        return await cost_of(venv / "bin/python", *command, env=story.world.environment())


def figure(name, cost, then=None):
    after = f", then {then.cpu:.1f} for a dry run" if then else ""
    return Figure(name, f"{cost.cpu:.1f} CPU-s{after}")
