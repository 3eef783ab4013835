"""Tells stories: the real bot, over HTTP, against one sandbox."""

import json
import re
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from klaud.bot.loop import run_pass
from klaud.config.load import merged
from klaud.records.bump import Bump
from klaud.records.ledger import Ledger
from klaud.records.stages import AWAITS_MAINTAINER
from klaud.records.state import BRANCH, LEDGER, path_of
from klaud.sandbox import repositories
from klaud.sandbox.api.server import serve
from klaud.sandbox.job import fresh_job
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE, SCENARIOS


@asynccontextmanager
async def staged(scenario=None, *, config=None, files=None, sample=None, **behaviour):
    """A story on the sample repository: a named scenario, or just a new image."""
    chosen = SCENARIOS.get(scenario)
    files = repositories.sample(sample or (chosen.sample if chosen else "inferencex")) | (
        files or {}
    )
    config = merged(dict(chosen.config) if chosen else {}, config or {})
    with tempfile.TemporaryDirectory() as folder:
        async with serve(Path(folder), files, config) as world:
            if scenario:
                chosen.arrange(world, chosen.image)
            else:
                world.release(NEW_IMAGE, **behaviour)
            yield Story(world, chosen.family if chosen else FAMILY)


class Story:
    """Every pass is a new job with no memory. A pass that meets an error fails the test."""

    def __init__(self, world, family=FAMILY):
        self.world = world
        self.family = family
        self.tolerate_errors = False
        self.last_pass = None

    async def tick(self, minutes=0, **options):
        """Lets time go by, then runs one pass."""
        self.world.clock.advance(minutes)
        async with fresh_job(self.world) as services:
            self.last_pass = await run_pass(services, **options)
        for turn in self.last_pass.turns:
            if turn.error and not self.tolerate_errors:
                raise turn.error
        assert self.tolerate_errors or not self.last_pass.problems
        return self.last_pass

    async def until(self, happened, every=20, passes=120):
        for number in range(passes):
            await self.tick(every if number or self.last_pass else 0)
            if happened():
                return self.record
        raise AssertionError(f"never happened; the bump waits: {self.record and self.record.wait}")

    async def until_ended(self, every=20):
        """Until it has ended and is cleaned up, or only awaits a maintainer."""
        return await self.until(lambda: self.ended, every)

    async def until_running(self, phase):
        def running():
            record = self.record
            return record.attempts and record.attempt.phase == phase and record.attempt.run

        await self.until(running)
        self.world.clock.advance(2)
        return self.world.runs.all[self.record.attempt.run.id]

    @property
    def ended(self):
        record = self.record
        if not record or not record.ending:
            return False
        return not self.is_live or record.outcome in (*AWAITS_MAINTAINER, "handed-off")

    @property
    def is_live(self):
        return path_of(self.family) in self._state_files()

    @property
    def record(self):
        """The family's live record, or else its latest archived one."""
        if self.is_live:
            return Bump.model_validate_json(self.world.read(path_of(self.family), BRANCH))
        archived = [record for record in self.records if record.family.name == self.family]
        return max(archived, key=lambda record: record.timeline[0].began, default=None)

    @property
    def records(self):
        """Every family's, live and archived."""
        records = [
            Bump.model_validate_json(self.world.read(path, BRANCH))
            for path in sorted(self._state_files())
            if re.fullmatch(r"(live/bump-|archive/[\d-]+/)[^/]+\.json", path)
        ]
        return list({record.id: record for record in records}.values())

    @property
    def ledger(self):
        if LEDGER not in self._state_files():
            return Ledger()
        return Ledger(**json.loads(self.world.read(LEDGER, BRANCH)))

    @property
    def pull(self):
        return self.world.pulls.all[self.record.pr]

    @property
    def comments(self):
        return [comment.body for comment in self.world.pulls.thread(self.record.pr)]

    @property
    def branch_exists(self):
        return self.record.branch in self.world.git.branches()

    @property
    def gpu_runs(self):
        return [run for run in self.world.runs.all.values() if any(t.nodes for t in run.tasks)]

    @property
    def writes(self):
        return [call for call in self.world.calls if call.is_write]

    @property
    def score(self):
        record = self.record
        return record.outcome, record.repairs, record.retries

    def _state_files(self):
        head = self.world.git.head(BRANCH)
        return self.world.git.listing(head) if head else {}
