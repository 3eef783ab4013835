"""Delivers events to a repository's workflows with the real `act`, all on loopback."""

import asyncio
import json
import os
import re
import shutil
import sys
from pathlib import Path

from klaud.sandbox.world import REPOSITORY
from tests.install.repository import ACTION, write
from tests.tools import ROOT, download, program

PUBLISHED = ["action.yml", "action", "klaud", "templates"]

# GitHub's own actions cannot be fetched, so these stand in for them.
CHECKOUT = """
name: checkout
description: Clones the sandbox's repository.
inputs: {ref: {description: ref}, persist-credentials: {description: unused}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {REF: "${{ inputs.ref }}"}
      run: git clone --quiet --branch "$REF" "$ORIGIN" .
"""
SETUP_PYTHON = """
name: setup-python
description: The tests' own Python is new enough.
inputs: {python-version: {description: unused}}
runs: {using: composite, steps: [{shell: bash, run: exit 1}]}
"""
CACHE = """
name: cache
description: Keeps folders under $CACHE, and fails if that does not exist.
inputs: {key: {description: key}, path: {description: path}}
outputs: {cache-hit: {description: hit, value: "${{ steps.copy.outputs.hit }}"}}
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      env: {KEY: "${{ inputs.key }}", FOLDER: "${{ inputs.path }}"}
      run: |
        cd "$CACHE"
        COPY
"""
RESTORE = 'if [ -d "$KEY" ]; then cp -rT "$KEY" "$FOLDER"; echo hit=true >> "$GITHUB_OUTPUT"; fi'
STAND_INS = {
    "checkout/action.yml": CHECKOUT,
    "setup-python/action.yml": SETUP_PYTHON,
    "cache/restore/action.yml": CACHE.replace("COPY", RESTORE),
    "cache/save/action.yml": CACHE.replace("COPY", 'cp -rT "$FOLDER" "$KEY"'),
}


def github_actions():
    """The name and commit of each of GitHub's own actions that klaud uses."""
    files = [ROOT / "action.yml", *ROOT.glob("templates/workflows/*.yml")]
    text = "".join(file.read_text() for file in files)
    return set(re.findall(r"uses: actions/([\w-]+)[\w/]*@(\w+)", text))


class Act:
    def __init__(self, world, folder, secrets, variables):
        self.world, self.folder = world, folder
        self.secrets, self.variables = secrets, variables
        self._act, self._wheels = program("act"), download("wheels/fetched").parent
        self.cache = folder / "cached"
        write(folder, STAND_INS)
        for name in ("action", "home", "cached"):
            (folder / name).mkdir()
        for name in PUBLISHED:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, folder / "action" / name)

    async def deliver(self, event, workflow="klaud.yml", **payload):
        """The job's log, which is empty if its `if` turned the event away."""
        world, folder = self.world, self.folder
        repository = {"default_branch": "main", "full_name": REPOSITORY}
        write(folder, {"event.json": json.dumps({"repository": repository, **payload})})
        job = {
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_API_URL": world.url,
            "GITHUB_GRAPHQL_URL": f"{world.url}/graphql",
            "GITHUB_SERVER_URL": world.url,
            "ORIGIN": world.checkout.parent / "origin.git",
            "CACHE": self.cache,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": self._wheels,
        }
        actions = {f"actions/{name}@{commit}": folder / name for name, commit in github_actions()}
        actions[ACTION] = folder / "action"
        options = {
            "--env": job,
            "--local-repository": actions,
            "--secret": {"GITHUB_TOKEN": "default", **self.secrets},
            "--var": self.variables,
        }
        process = await asyncio.create_subprocess_exec(
            self._act,
            event,
            f"--workflows=.github/workflows/{workflow}",
            f"--eventpath={folder / 'event.json'}",
            "--platform=ubuntu-latest=-self-hosted",
            "--container-daemon-socket=-",
            "--no-cache-server",
            "--cache-server-addr=127.0.0.1",
            "--artifact-server-addr=127.0.0.1",
            "--action-offline-mode",
            *(f"{flag}={k}={v}" for flag, pairs in options.items() for k, v in pairs.items()),
            cwd=world.checkout,
            env={
                "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
                "HOME": str(folder / "home"),
                "ACT_DISABLE_VERSION_CHECK": "1",
            },
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        log = (await process.communicate())[0].decode()
        assert process.returncode == 0, log
        return log if "Job succeeded" in log else ""
