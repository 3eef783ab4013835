"""Runs the bot on a fleet, job after job, killing some of them."""

import random
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from klaud.bot.loop import watch
from klaud.errors import KlaudError
from klaud.records.bump import Bump
from klaud.sandbox.api.server import serve
from klaud.sandbox.demo import JOB_LIMIT, Narrator, Thread, thread_of
from klaud.sandbox.fleet.conditions import Conditions
from klaud.sandbox.fleet.repository import Member, files_of, members
from klaud.sandbox.fleet.scorecard import Scorecard, score
from klaud.sandbox.job import fresh_job, killed_at
from klaud.sandbox.world import Call, World

FAMILIES, DAYS, SEED = 200, 30, 1
SUMMARY = (
    f"{FAMILIES} families on four clusters for {DAYS} days, with faults, outages, noise, restarts, "
    "repairs, and images that are slower or broken. It takes several minutes."
)
KILL_RATE = 0.002
"""Of the bot's writes."""
# Every budget, wait and limit is at its default, but for the pause between passes.
CONFIG: dict[str, Any] = {"waits": {"poll": "20m"}, "capacity": {"source": "runners"}}


@dataclass(frozen=True)
class Fleet:
    world: World
    members: list[Member]
    conditions: Conditions


@asynccontextmanager
async def serve_fleet(
    folder: Path, size: int = FAMILIES, seed: int = SEED, *, controls: bool = False
) -> AsyncIterator[Fleet]:
    fleet = members(size, random.Random(seed))
    config = CONFIG | {"baseline": {"models": {member.model: member.model for member in fleet}}}
    config |= {"experiments": {"control": True}} if controls else {}
    async with serve(folder, files_of(fleet), config) as world:
        yield Fleet(world, fleet, Conditions(world, fleet, seed))


async def play_month(
    fleet: Fleet, narrate: Narrator, days: int = DAYS
) -> tuple[Scorecard, list[Thread]]:
    world, clock = fleet.world, fleet.world.clock
    chance = random.Random(f"{fleet.conditions.seed} kills")
    records: dict[str, Bump] = {}
    restarts = kills = told = 0

    def fatal(call: Call) -> bool:
        return call.is_write and chance.random() < KILL_RATE

    while (left := clock.start + timedelta(days=days) - clock.now) > timedelta():
        job = _job(world, min(left, JOB_LIMIT), records)
        kills += await killed_at(world, job, fatal, applied=chance.random() < 0.5)
        restarts += 1
        clock.advance(20)
        if (elapsed := clock.now - clock.start).days > told:
            told = elapsed.days
            narrate(elapsed, "github", f"Day {told}: {_standing(world)}")
    scorecard = score(world, fleet.members, fleet.conditions, days, restarts, kills)
    return scorecard, [thread_of(world, record) for record in records.values()]


async def _job(world: World, limit: timedelta, records: dict[str, Bump]) -> None:
    async with fresh_job(world) as services, aclosing(watch(services, limit)) as passes:
        async for result in passes:
            if result.problems:
                raise KlaudError(result.problems[0])
            for turn in result.turns:
                if turn.error:
                    raise turn.error
                records[turn.record.id] = turn.record


def _standing(world: World) -> str:
    pulls = world.pulls.all.values()
    merged, going = sum(pull.merged for pull in pulls), sum(pull.is_open for pull in pulls)
    return (
        f"{merged} merged, {going} open, {len(pulls) - merged - going} closed, "
        f"{world.runs.node_hours():,.0f} node-hours."
    )
