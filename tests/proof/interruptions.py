"""Ways to disturb a story at one of its writes."""

import asyncio

from klaud.errors import ServiceError
from klaud.sandbox.job import killed_at
from klaud.sandbox.world import Mishap

EVERY = 45
"""Minutes between passes."""
MOST_PASSES = 80
UNSAFE = ("pulls", "dispatches", "labels", "rerun-failed-jobs", "comments", "issues")


def is_unsafe(call):
    """Whether a maintainer would see it twice if it were sent twice."""
    return call.method == "POST" and call.path.endswith(UNSAFE)


async def play(story, tick=None):
    """Passes until the bump has ended, and then one that must find nothing left to do."""
    for number in range(MOST_PASSES):
        story.world.clock.advance(EVERY if number else 0)
        await (tick or story.tick)()
        if story.ended:
            await story.tick(EVERY)
            await story.tick(EVERY)
            return
    raise AssertionError(f"never ended: {story.record.wait or story.record.error}")


class AtWrite:
    """Recognises the story's n-th write, once."""

    def __init__(self, story, number):
        self.story, self.left, self.call = story, number, None

    def __call__(self, call):
        if self.call or not call.is_write:
            return False
        self.left -= 1
        if self.left < 0:
            self.call = call
        return bool(self.call)


async def killed_after(story, reached):
    """This leaves the same behind as a kill just before the next write."""
    await play(story, lambda: killed_at(story.world, story.tick(), reached, applied=True))


async def answered_502(story, reached):
    story.world.mishap = lambda call: Mishap(502, applied=True) if reached(call) else None

    async def tick():
        before, story.tolerate_errors = reached.call, True
        errors = [turn.error for turn in (await story.tick()).turns if turn.error]
        story.tolerate_errors = False
        assert not errors or reached.call is not before, errors
        assert all(isinstance(error, ServiceError) for error in errors), errors

    await play(story, tick)


async def overtaken(story, reached):
    """A second pass runs from start to end while the first one's write is on its way."""
    failures = []

    async def meanwhile(call):
        if reached(call):
            # An error raised here would only reach the first pass as a 500.
            failures.extend(await asyncio.gather(story.tick(), return_exceptions=True))

    story.world.meanwhile = meanwhile
    await play(story)
    assert not [failure for failure in failures if isinstance(failure, BaseException)]


DISTURBANCES = [killed_after, answered_502, overtaken]
