import aiohttp

from klaud.bot.loop import run_pass
from klaud.install.doctor import examine
from klaud.sandbox.job import fresh_job, virtual_pace
from klaud.sandbox.world import BOT


async def test_a_token_of_another_login_keeps_the_bump_and_doctor_names_it(story):
    world = story.world
    await story.until_running("smoke")
    world.logins["rotated"] = "other-account"

    for _ in range(10):
        world.clock.advance(120)
        async with fresh_job(world, "rotated") as services:
            await run_pass(services)
    async with aiohttp.ClientSession() as session:
        env, pace = world.environment("rotated"), virtual_pace(world)
        found = [f async for f in examine(world.checkout, world.settings, env, session, pace)]

    markers = [body.splitlines()[0] for body in story.comments]
    assert story.score == ("validated", 0, 0)
    assert ([pull.author for pull in world.pulls.all.values()], len(story.gpu_runs)) == ([BOT], 2)
    assert len(markers) == len(set(markers))
    assert any("acts as other-account" in str(finding.message) for finding in found)
