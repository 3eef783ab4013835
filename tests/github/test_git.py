import pytest

from klaud.sandbox.job import fresh_job


@pytest.fixture
async def git(story):
    async with fresh_job(story.world) as services:
        yield services.github.git


@pytest.mark.parametrize("has_update_refs", [True, False])
async def test_a_push_between_the_look_and_the_delete_keeps_the_branch(story, git, has_update_refs):
    world, pushed = story.world, []
    world.quirks.has_update_refs = has_update_refs
    world.git.move("bump", world.pulls.main)

    async def push(call):
        if call.is_write and not pushed:
            pushed.append(world.pulls.push("bump", {"mine": b"work"}))

    world.meanwhile = push
    await git.delete_branch("bump", [world.pulls.main])
    assert [world.git.head("bump")] == pushed

    for _ in range(2):
        await git.delete_branch("bump", pushed)
        assert world.git.head("bump") is None


async def test_a_folder_is_listed_whole_past_githubs_cap(story, git):
    paths = {f"live/{number}.json" for number in range(1001)}
    story.world.pulls.push("main", dict.fromkeys([*paths, "live/deeper/file"], b"{}"))

    assert (await git.folder("live", "main")).keys() == paths


async def test_a_file_over_a_megabyte_is_read_and_written(story, git):
    text = "0123456789\n" * 100_000

    commit = await git.commit("Grow", {"big": text}, on=story.world.pulls.main)

    assert await git.blob((await git.entries(commit))["big"].sha) == text.encode()
