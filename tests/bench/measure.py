"""What one process costs, and the rows that report it."""

import asyncio
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

PROBE = Path(__file__).with_name("probe.py")
KLAUD = Path(sys.executable).with_name("klaud")


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    output: str

    @property
    def json(self):
        return json.loads(self.output)


async def cost_of(*command, env=None):
    """Like a new job, the process has an empty home, and no token, proxy or cache of ours."""
    with TemporaryDirectory() as home, TemporaryFile() as report:
        process = await asyncio.create_subprocess_exec(
            *map(str, [sys.executable, "-IS", PROBE, report.fileno(), *command]),
            cwd=home,
            env={"PATH": os.environ["PATH"], "HOME": home} | (env or {}),
            pass_fds=[report.fileno()],
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        output, errors = await process.communicate()
        assert process.returncode == 0, f"{command} failed: {errors.decode()}"
        report.seek(0)
        return Cost(*map(float, report.read().split()), output.decode())


async def medians(*measures, rounds=3):
    """Each one's median run. They take turns, so that a busy moment slows them alike."""
    runs = [[await measure() for measure in measures] for _ in range(rounds)]
    return [
        sorted(costs, key=lambda cost: cost.seconds)[rounds // 2]
        for costs in zip(*runs, strict=True)
    ]
