"""Plays a scenario from start to end, and tells what happens."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import timedelta

from klaud.bot.actions import Waiting
from klaud.bot.loop import Pass, watch
from klaud.errors import KlaudError
from klaud.records.bump import Bump
from klaud.records.stages import AWAITS_MAINTAINER
from klaud.records.state import BRANCH
from klaud.sandbox.job import fresh_job
from klaud.sandbox.world import World

JOB_LIMIT = timedelta(minutes=350)
MOST_JOBS = 12

Narrator = Callable[[timedelta, str, str], None]
"""Is called with the virtual time elapsed, who acted, and what happened."""


@dataclass(frozen=True)
class Thread:
    """An ended bump, and its pull request as posted."""

    record: Bump
    title: str = ""
    body: str = ""
    comments: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    state: str = ""
    charts: dict[str, bytes] = field(default_factory=dict)
    """Each chart, by the URL that the comments use."""


async def play(world: World, family: str | None, narrate: Narrator) -> list[Thread]:
    story = _Story(world, narrate)
    for number in range(1, MOST_JOBS + 1):
        story.tell("actions", f"klaud's job {number} starts, knowing only what GitHub holds.")
        async with (
            fresh_job(world) as services,
            aclosing(watch(services, JOB_LIMIT, family=family)) as passes,
        ):
            async for result in passes:
                story.follow(result)
                if not story.records:
                    why = [*result.problems, *map(str, result.skipped.values())]
                    raise KlaudError(f"There is nothing to bump. {' '.join(why[:1])}")
                if story.over:
                    return [thread_of(world, record) for record in story.records.values()]
        story.tell("actions", f"klaud's job {number} reaches its time limit and stops.")
        world.clock.advance(20)
    raise KlaudError(f"The bump had not ended after {MOST_JOBS} jobs.")


class _Story:
    def __init__(self, world: World, narrate: Narrator) -> None:
        self._world, self._narrate = world, narrate
        self._last: dict[str, str] = {}
        self._told = {(run.id, run.attempt) for run in world.runs.all.values()}
        self.records: dict[str, Bump] = {}
        self._archived: set[str] = set()

    @property
    def over(self) -> bool:
        return all(
            record.id in self._archived or record.outcome in AWAITS_MAINTAINER
            for record in self.records.values()
        )

    def tell(self, who: str, what: str) -> None:
        self._narrate(self._world.clock.now - self._world.clock.start, who, what)

    def follow(self, result: Pass) -> None:
        self._follow_runs()
        for turn in result.turns:
            if turn.error:
                raise turn.error
            self.records[turn.record.id] = turn.record
            if turn.archived:
                self._archived.add(turn.record.id)
            for step in turn.steps:
                if self._last.get(turn.record.id) != str(step):
                    self.tell("klaud", str(step))
                if isinstance(step, Waiting):
                    self._last[turn.record.id] = str(step)

    def _follow_runs(self) -> None:
        for run in self._world.runs.all.values():
            if run.conclusion in (None, "skipped") or (run.id, run.attempt) in self._told:
                continue
            self._told.add((run.id, run.attempt))
            notes = [note for job in run.latest if job.result for note in job.result.annotations]
            why = f" {notes[0]}" if notes and run.conclusion == "cancelled" else ""
            self.tell("github", f"Run {run.id}, attempt {run.attempt}: {run.conclusion}.{why}")


def thread_of(world: World, record: Bump) -> Thread:
    if not record.pr:
        return Thread(record)
    pull = world.pulls.all[record.pr]
    comments = [comment.body for comment in world.pulls.thread(pull.number)]
    files = world.git.changed(record.base or world.pulls.main, pull.head)
    ended = "Merged" if pull.merged else "Closed"
    state = ended if not pull.is_open else "Draft" if pull.draft else "Open"
    urls = [a.comparison.chart for a in record.attempts if a.comparison and a.comparison.chart]
    charts = {
        url: world.read(url.partition(f"/{BRANCH}/")[2].partition("?")[0], BRANCH).encode()
        for url in urls
    }
    return Thread(record, pull.title, pull.body, comments, files, state, charts)
