"""Generated repositories, in the sandbox or on disk."""

import json
import random
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date, timedelta

from klaud.sandbox.fleet.repository import LINES, files_of, members
from tests.story import staged

FAMILIES = 200
NIGHTLIES = 1000


def fleet_of(size):
    """Families whose every bump is sound."""
    return [replace(one, fate="clean", flaw={}) for one in members(size, random.Random(1))]


@asynccontextmanager
async def staged_fleet(fleet, open_bumps):
    """Every family has a newer image, and `open_bumps` of them may be in flight."""
    config = {
        "limits": {"open": open_bumps},
        "repair": {"canary": False},
        "baseline": {"models": {one.model: one.model for one in fleet}},
    }
    async with staged(files=files_of(fleet), config=config) as story:
        for line in LINES:
            story.world.release(line.new)
        story.family = fleet[0].name
        yield story


def write_checkout(folder, size):
    """With `tags.json`, in which each image repository also has years of nightlies."""
    for path, content in files_of(fleet_of(size)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    days = [date(2026, 9, 1) - timedelta(days=number) for number in range(NIGHTLIES)]
    tags = {}
    for line in LINES:
        name, _, old = line.old.partition(":")
        dates = tags.setdefault(name, {f"nightly-{day:%Y%m%d}-{day:%j}abcd": day for day in days})
        dates |= {old: days[40], line.new.partition(":")[2]: days[0]}
    listed = {
        name: [{"tag": tag, "first_seen": str(day)} for tag, day in dates.items()]
        for name, dates in tags.items()
    }
    (folder / "tags.json").write_text(json.dumps(listed))
