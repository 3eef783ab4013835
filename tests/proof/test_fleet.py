"""The fleet meets its targets, and its scorecard notices when it does not."""

import pytest

from klaud.sandbox.fleet.month import play_month, serve_fleet
from klaud.sandbox.fleet.scorecard import score
from klaud.sandbox.runs import Result, Task


@pytest.mark.slow
async def test_a_fleet_with_controls_validates_sound_bumps_and_no_broken_one(tmp_path):
    async with serve_fleet(tmp_path, size=40, seed=3, controls=True) as fleet:
        card, _ = await play_month(fleet, lambda *told: None, days=14)

    assert min(card.faults, card.outages, card.dips, card.kills) > 0
    # The same chance fault can strike one bump twice, which no rule can tell from a real one.
    assert card.sound - card.sound_validated <= card.sound_blamed <= 1
    assert (card.broken, card.broken_validated, card.wrong_lessons) == (2, 0, 0)
    assert (card.regressing, card.regressing_validated) == (2, 0)
    assert (card.orphaned_runs, card.orphaned_branches) == (0, 0)


async def test_a_small_fleet_validates_the_bumps_whose_image_has_come_out(tmp_path):
    async with serve_fleet(tmp_path, size=8, controls=True) as fleet:
        scorecard, threads = await play_month(fleet, lambda *told: None, days=2)

    due = {member.name for member in fleet.members if member.line.day == 0}
    assert due
    assert {t.record.family.name for t in threads if t.record.outcome == "merged"} == due
    assert (scorecard.sound_validated, scorecard.orphaned_branches) == (len(due), 0)


async def test_the_scorecard_sees_orphans_and_every_wrong_verdict(tmp_path):
    async with serve_fleet(tmp_path, size=20, controls=True) as fleet:
        world, by_fate = fleet.world, {member.fate: member for member in fleet.members}
        wrong = {"broken": "validated", "regressing": "validated", "clean": "regressed"}
        for fate, outcome in wrong.items():
            branch = f"klaud/bump-{fate}"
            world.pulls.move_branch(branch, world.pulls.main)
            pull = world.pulls.open(branch, f"Update {by_fate[fate].name}", "", "klaud-bot")
            world.pulls.label(pull, f"klaud:{outcome}")
            world.pulls.unlabel(pull, f"klaud:{outcome}")
        world.pulls.move_branch("klaud/bump-forgotten", world.pulls.main)
        task = Task("benchmark", lambda job: Result(60), nodes=2)
        world.runs.start("e2e-tests.yml", "Nobody's", "workflow_dispatch", "main", "", [task])
        world.clock.advance(59)

        scorecard = score(world, fleet.members, fleet.conditions, 0, 0, 0)

    assert [line.what for line in scorecard.lines() if not line.met] == [
        "Sound bumps validated",
        "Sound bumps ever blamed",
        "Regressing bumps validated",
        "Broken bumps validated",
        "Orphaned runs",
        "Orphaned branches",
    ]
