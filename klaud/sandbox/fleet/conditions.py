"""What happens to a fleet: releases, faults, outages, noise, busy clusters and merges."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from klaud.recipes.family import Family, Point
from klaud.sandbox.api.capacity import NODES
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.engine import Fault
from klaud.sandbox.fleet import faults, noise
from klaud.sandbox.fleet.repository import DRIFT, DRIFTING, GPUS_PER_NODE, LINES, Line, Member
from klaud.sandbox.numbers import Numbers, numbers_for
from klaud.sandbox.pulls import Pull
from klaud.sandbox.world import World

HOUR, DAY = 60, 24 * 60
FAULT_RATE = 0.10
"""Of GPU jobs, besides those that meet an outage."""
Span = tuple[float, float]
"""The least and the most minutes."""


class Conditions:
    def __init__(self, world: World, members: Sequence[Member], seed: int) -> None:
        self._world, self.seed = world, seed
        self._members = {member.name: member for member in members}
        self._chance = random.Random(seed)
        self._outages: dict[str, Fault | None] = {}
        self.faults = self.dips = self.outages = 0
        self.labelled: list[tuple[Pull, str]] = []
        """Every label that was ever put on a pull request."""
        world.pulls.listeners.append(self._note_label)
        world.workflows.sweep_fails_fast = True
        world.cluster.fault = self._fault
        world.cluster.run_minutes = self.minutes
        world.cluster.queue_minutes = self._queue_minutes
        world.cluster.measured = self._measured
        olds = {
            p.key: self._baseline(one, p) for one in world.families.values() for p in one.points
        }
        world.baseline = lambda family, point: olds[point.key]
        for line in LINES:
            world.clock.after(line.day * DAY, partial(self._release, line))
        for gpu in GPUS_PER_NODE:
            self._repeat(self._dip, gpu, every=(DAY, 7 * DAY), lasting=(2 * HOUR, 20 * HOUR))
            self._repeat(self._outage, gpu, every=(3 * DAY, 14 * DAY), lasting=(HOUR, 8 * HOUR))
        self._review()

    def minutes(self, trial: Trial) -> float:
        """How long a point takes when nothing goes wrong. The same every time it is run."""
        return 30 if trial.is_eval else self._seeded(trial.point.key).randint(30, 90)

    def _seeded(self, *subject: object) -> random.Random:
        return random.Random(f"{self.seed} {subject}")

    def _fault(self, trial: Trial) -> Fault | None:
        """Each job draws once, so that one with several points is no likelier to fail."""
        chance, outage = self._seeded("job", trial.job), self._outages.get(trial.family.hardware)
        is_hit = chance.random() < FAULT_RATE and trial.place == chance.randrange(trial.job_size)
        if not (outage or is_hit):
            return None
        self.faults += 1
        return outage or faults.draw(chance, self.minutes(trial))

    def _measured(self, trial: Trial, usual: Numbers) -> Numbers:
        member, today = self._members[trial.family.name], self._world.clock.now.date()
        speed = noise.day_factor(self._seeded(member.hardware, today))
        speed *= DRIFT if member.hardware == DRIFTING else 1
        if not trial.family.image.startswith(member.line.old):
            speed *= member.speed_at(trial.point.concurrency)
        return noise.noisy(numbers_for(trial.point, new=False).scaled(speed), self._chance)

    def _baseline(self, family: Family, point: Point) -> Numbers:
        """The dashboard's number is one noisy measurement too."""
        day = noise.day_factor(self._seeded("baseline", family.name))
        true = numbers_for(point, new=False).scaled(day)
        return noise.noisy(true, self._seeded("baseline", point.key))

    def _queue_minutes(self, trial: Trial) -> float:
        busy = any(self._world.capacity.get(cluster) for cluster in trial.family.clusters)
        return self._chance.uniform(HOUR, 4 * HOUR) if busy else self._chance.uniform(1, 10)

    def _release(self, line: Line) -> None:
        self._world.catalogue.publish(line.new, line.build(self._world.clock.now))

    def _repeat(
        self, switch: Callable[[str, bool], None], gpu: str, *, every: Span, lasting: Span
    ) -> None:
        clock, chance = self._world.clock, self._seeded(gpu, every)

        def begin() -> None:
            switch(gpu, True)
            clock.after(chance.uniform(*lasting), end)

        def end() -> None:
            switch(gpu, False)
            clock.after(chance.uniform(*every), begin)

        clock.after(chance.uniform(*every), begin)

    def _dip(self, gpu: str, begins: bool) -> None:
        self.dips += begins
        self._world.capacity[f"cluster:{gpu}-sim"] = NODES * begins

    def _outage(self, gpu: str, begins: bool) -> None:
        self.outages += begins
        chance = self._seeded("outage", gpu, self._world.clock.now)
        self._outages[gpu] = faults.draw_outage(chance) if begins else None

    def _note_label(self, action: str, pull: Pull, label: str | None) -> None:
        if action == "labeled" and label:
            self.labelled.append((pull, label))

    def _review(self) -> None:
        """Each hour the maintainer merges the oldest validated pull request that can be merged."""
        pulls, validated = self._world.pulls, f"{self._world.settings.labels.status}validated"
        for pull in pulls.all.values():
            ready = pull.is_open and validated in pull.labels
            if ready and not pull.draft and not pulls.conflicts(pull):
                pulls.merge(pull)
                break
        self._world.clock.after(HOUR, self._review)
