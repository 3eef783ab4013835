"""What befalls a fleet: releases, faults, capacity dips, and a maintainer who merges."""

import random
from dataclasses import replace
from functools import partial

from klaud.sandbox import faults
from klaud.sandbox.api.capacity import NODES
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.engine import Fault
from klaud.sandbox.fleet.repository import GPUS_PER_NODE, LINES, Line
from klaud.sandbox.world import World

HOUR, DAY = 60, 24 * 60
FAULT_RATE = 0.10
# These strike while a job sets up. The others strike at any moment of it.
EARLY = (faults.DNS, Fault("OSError: [Errno 98] Address already in use", minutes=5))
ANY_TIME = (
    faults.DOWNLOAD_TIMEOUT,
    faults.RUNNER_LOST,
    Fault("RuntimeError: CUDA error: uncorrectable ECC error encountered"),
)


class Weather:
    def __init__(self, world: World, seed: int) -> None:
        self._world, self.seed = world, seed
        self._chance = random.Random(seed)
        self.faults = self.dips = 0
        world.workflows.sweep_fails_fast = True
        world.cluster.fault = self._fault
        world.cluster.run_minutes = self.minutes
        world.cluster.queue_minutes = self._queue_minutes
        for line in LINES:
            world.clock.after(line.day * DAY, partial(self._release, line))
        for hardware in GPUS_PER_NODE:
            self._plan_dip(f"cluster:{hardware}-sim", random.Random(f"{seed} {hardware}"))
        self._review()

    def minutes(self, trial: Trial) -> float:
        """How long a job takes when nothing goes wrong. The same every time it is run."""
        chance = random.Random(f"{self.seed} {trial.point.key}")
        return 30 if trial.is_eval else chance.randint(30, 90)

    def _fault(self, trial: Trial) -> Fault | None:
        if self._chance.random() >= FAULT_RATE:
            return None
        self.faults += 1
        fault = self._chance.choice(EARLY + ANY_TIME)
        if fault in EARLY:
            return fault
        return replace(fault, minutes=self._chance.uniform(1, self.minutes(trial)))

    def _queue_minutes(self, trial: Trial) -> float:
        busy = any(self._world.capacity.get(cluster) for cluster in trial.family.clusters)
        return self._chance.uniform(HOUR, 4 * HOUR) if busy else self._chance.uniform(1, 10)

    def _release(self, line: Line) -> None:
        self._world.catalogue.publish(line.new, line.build(self._world.clock.now))

    def _plan_dip(self, cluster: str, chance: random.Random) -> None:
        def begin() -> None:
            self.dips += 1
            self._world.capacity[cluster] = NODES
            self._world.clock.after(chance.uniform(2 * HOUR, 20 * HOUR), end)

        def end() -> None:
            self._world.capacity[cluster] = 0
            self._plan_dip(cluster, chance)

        self._world.clock.after(chance.uniform(1 * DAY, 7 * DAY), begin)

    def _review(self) -> None:
        """Each hour the maintainer merges the oldest validated pull request that can be merged."""
        pulls = self._world.pulls
        for pull in pulls.all.values():
            ready = pull.is_open and validated_label(self._world) in pull.labels
            if ready and not pull.draft and not pulls.conflicts(pull):
                pulls.merge(pull)
                break
        self._world.clock.after(HOUR, self._review)


def validated_label(world: World) -> str:
    return f"{world.settings.labels.status}validated"
