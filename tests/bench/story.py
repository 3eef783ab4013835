"""Scenario `flake`, played by one `klaud run` for each time that klaud's workflow would start."""

from klaud.install.workflows import waking_labels
from tests.bench.measure import Figure
from tests.bench.passes import one_pass
from tests.story import staged

SCHEDULE = (17, 47)
MOST_MINUTES = 48 * 60


class Triggers:
    """Those of templates/workflows/klaud.yml. Its concurrency group keeps one waiting pass."""

    def __init__(self, world):
        self._world, self._events, self._served = world, set(), set()
        world.pulls.listeners.append(self._on_pull)

    def _on_pull(self, action, pull, label):
        if action == "closed" or label in waking_labels(self._world.settings):
            self._events.add(len(self._events))

    def fired(self):
        """Since it was last asked."""
        clock = self._world.clock
        minutes = int((clock.now - clock.start).total_seconds()) // 60
        scheduled = {("cron", n) for n in range(minutes + 1) if n % 60 in SCHEDULE}
        ended = {
            (run.id, run.attempt)
            for run in self._world.runs.all.values()
            if run.conclusion not in (None, "skipped")
        }
        news = (self._events | scheduled | ended) - self._served
        self._served |= news
        return bool(news)


async def first_story(folder):
    costs = []
    async with staged("flake") as story:
        world, triggers = story.world, Triggers(story.world)
        for _ in range(MOST_MINUTES):
            world.clock.advance(1)
            if triggers.fired():
                cost, _ = await one_pass(world)
                costs.append(cost)
                world.clock.advance(cost.seconds / 60)
            elif story.ended:
                break
        assert story.score == ("validated", 0, 1), story.score
        hours = (story.record.ending.at - world.clock.start).total_seconds() / 3600
    seconds = sum(cost.seconds for cost in costs)
    yield Figure(
        f"The bot's running time over a bump of {hours:.0f} hours",
        f"{seconds:.0f} s in {len(costs)} processes ({sum(cost.cpu for cost in costs):.0f} CPU-s)",
    )
    yield Figure(
        "Its traffic, and its longest and largest pass",
        f"{len(world.calls)} requests, {len(story.writes)} writes; "
        f"{max(cost.seconds for cost in costs):.1f} s, "
        f"{max(cost.megabytes for cost in costs):.0f} MB",
    )
