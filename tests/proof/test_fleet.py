"""The fleet meets its targets, and its scorecard notices when it does not."""

import json

import pytest

from klaud.sandbox.fleet.month import play_month, serve_fleet
from klaud.sandbox.fleet.scorecard import Scorecard, score
from klaud.sandbox.runs import Result, Task
from tests.cli.process import klaud


@pytest.mark.slow
async def test_the_whole_fleet_meets_every_target():
    status, out, errors = await klaud("demo", "--scenario", "fleet", "--json")

    assert status == 0, errors
    scorecard = Scorecard(**json.loads(out)["scorecard"])
    assert (scorecard.families, scorecard.days, scorecard.broken) == (200, 30, 10)
    assert min(scorecard.faults, scorecard.dips, scorecard.kills) > 0
    assert [str(line) for line in scorecard.lines() if not line.met] == []


async def test_a_small_fleet_validates_the_bumps_whose_image_has_come_out(tmp_path):
    async with serve_fleet(tmp_path, size=8) as fleet:
        scorecard, threads = await play_month(fleet, lambda *told: None, days=2)

    due = {member.name for member in fleet.members if member.line.day == 0}
    assert due
    assert {t.record.family.name for t in threads if t.record.outcome == "merged"} == due
    assert (scorecard.sound_validated, scorecard.orphaned_branches) == (len(due), 0)


async def test_the_scorecard_sees_orphans_and_a_broken_bump_called_validated(tmp_path):
    async with serve_fleet(tmp_path, size=20) as fleet:
        world, [broken] = fleet.world, [m for m in fleet.members if m.fate == "broken"]
        for branch in ("klaud/bump-forgotten", "klaud/bump-wrong"):
            world.pulls.move_branch(branch, world.pulls.main)
        pull = world.pulls.open("klaud/bump-wrong", f"Update {broken.name}", "", "klaud-bot")
        world.pulls.label(pull, "klaud:validated")
        task = Task("benchmark", lambda job: Result(60), nodes=2)
        world.runs.start("e2e-tests.yml", "Nobody's", "workflow_dispatch", "main", "", [task])
        world.clock.advance(59)

        scorecard = score(world, fleet.members, fleet.conditions, 0, 0, 0)

    missed = [line.what for line in scorecard.lines() if not line.met]
    assert missed == [
        "Sound bumps validated",
        "Broken bumps validated",
        "Orphaned runs",
        "Orphaned branches",
    ]
