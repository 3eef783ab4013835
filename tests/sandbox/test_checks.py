import pytest

from klaud.github.errors import Refused
from klaud.sandbox.job import fresh_job
from klaud.sandbox.scenarios import NEW_IMAGE

DEPLOYMENT = "deploy/lynx-chat.yml"


def propose(world, path=DEPLOYMENT):
    text = world.read(DEPLOYMENT).replace("v0.5.17", "v0.5.19")
    world.git.move("change", world.pulls.main)
    world.pulls.push("change", {path: text.encode()})
    pull = world.pulls.open("change", "Change", "", "klaud-bot")
    world.clock.advance(90)
    return pull


@pytest.mark.parametrize(
    ("path", "crashes", "expected"),
    [
        (DEPLOYMENT, False, {"lint": "success", "serve": "success"}),
        (DEPLOYMENT, True, {"lint": "success", "serve": "failure"}),
        ("docs/example.yml", True, {"lint": "success"}),
    ],
)
async def test_a_pull_requests_checks_follow_from_its_files(stage, path, crashes, expected):
    world = (await stage("checks")).world
    world.release(NEW_IMAGE, crashes=crashes)
    pull = propose(world, path)

    async with fresh_job(world) as services:
        checks = await services.github.actions.check_runs(pull.head)

    assert {check.name.split()[0]: check.conclusion for check in checks} == expected


async def test_statuses_from_outside_actions_are_served(stage):
    world = (await stage("checks")).world
    pull = propose(world)
    world.statuses[pull.head] = {"buildkite": "pending", "licence": "error"}

    async with fresh_job(world) as services:
        statuses = await services.github.actions.statuses(pull.head)

    assert {one.name: one.conclusion for one in statuses} == {
        "buildkite": None,
        "licence": "failure",
    }


async def test_one_outsider_among_the_reviewers_refuses_the_whole_request(stage):
    world = (await stage("checks")).world
    pull = propose(world)

    async with fresh_job(world) as services:
        with pytest.raises(Refused):
            await services.github.pulls.request_reviewers(pull.number, ["maintainer", "reader"])
        assert pull.reviewers == []
        await services.github.pulls.request_reviewers(pull.number, ["maintainer"], ["org/gpu"])

    assert pull.reviewers == ["maintainer", "gpu"]
