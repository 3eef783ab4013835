"""The state branch is gone or protected, or the config changes under a watch."""

import pytest

from klaud.bot.loop import run_pass
from klaud.errors import KlaudError
from klaud.records.state import BRANCH
from klaud.sandbox.job import fresh_job
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from klaud.sandbox.world import Mishap


async def test_without_its_state_klaud_opens_nothing_until_someone_starts_afresh(story):
    await story.tick()
    story.world.pulls.close(story.pull)
    await story.until_ended()
    git, runs = story.world.git, len(story.gpu_runs)

    story.world.pulls.move_branch(BRANCH, None)
    with pytest.raises(KlaudError, match=r"is gone.*#101.*git switch --orphan"):
        await story.tick(60)
    assert len(story.gpu_runs) == runs

    git.move(
        BRANCH, git.commit_files(BRANCH, {"x": b""}, "Start", "maintainer", story.world.clock.now)
    )
    await story.tick(60)
    assert len(story.world.pulls.all) == 2


async def test_a_protected_state_branch_fails_the_pass(story):
    await story.tick()
    refusal = Mishap(409, message="Repository rule violations found")
    story.world.mishap = lambda call: refusal if call.method == "PUT" else None

    with pytest.raises(KlaudError, match="cannot write to klaud/state"):
        await story.tick(90)


async def test_one_process_obeys_a_config_that_was_merged_since_it_began(story):
    story.world.catalogue.withdraw(NEW_IMAGE)
    async with fresh_job(story.world) as services:
        await run_pass(services)
        config = (
            story.world.read(".github/klaud.yml") + f"\nfamilies:\n  {FAMILY}: {{ignore: true}}\n"
        )
        story.world.pulls.push("main", {".github/klaud.yml": config.encode()})
        story.world.release(NEW_IMAGE)
        result = await run_pass(services)

    assert not story.world.pulls.all
    assert result.skipped[FAMILY].key == "plan.ignored"
