"""Whether a family gets a bump now."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from klaud.config.load import parse_settings
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.messages import say
from klaud.planning.choice import Choice, Obstacle
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.desk import Desk
from klaud.records.ledger import Hold, Ledger
from klaud.records.state import State
from klaud.sandbox.pulls import MAINTAINER, READER
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from klaud.steering.admission import Rules
from tests.cli.process import klaud
from tests.steering.people import DAY, MASTER, Person

FRIDAY_NOON = datetime(2026, 9, 11, 12, tzinfo=UTC)
WREN = Family(name="wren", file="f", image="example/engine:v1.0.0-cu130", engine="vllm")
OLDER, NEWER = (Image("example/engine", f"v1.{minor}.0-cu130") for minor in (1, 2))
NEWEST = NEW_IMAGE.replace("0.5.19", "0.5.20")
DUE = Choice(WREN, NEWER, say("plan.newer"))
ASKED = replace(DUE, requested=True)


def hold(image, outcome="incompatible", days=3):
    until = FRIDAY_NOON + timedelta(days=days) if days else None
    cause = say("end.closed")
    return Hold(family="wren", target=str(image), outcome=outcome, cause=cause, until=until, pr=7)


def bump(outcome=None, family=WREN):
    found = Bump.select(family, OLDER, "", FRIDAY_NOON)
    return found.ended(outcome, say("end.closed"), FRIDAY_NOON) if outcome else found


def admit(choice, *, live=(), holds=(), config="", outside=None, **desk):
    state = State(list(live), Ledger(holds=tuple(holds), desk=Desk(**desk)))
    settings = parse_settings(f"preset: inferencex\n{config}")
    return Rules(state, settings, FRIDAY_NOON, {}).admit(choice, outside)


@pytest.mark.parametrize(
    ("choice", "facts", "status", "words"),
    [
        (DUE, {}, "ready", "A newer release"),
        (DUE, {"ignored": {"wren": "kim"}}, "ignored", "kim"),
        (DUE, {"ignored_versions": {"wren": {"1.2.0": "kim"}}}, "ignored", "skip 1.2.0"),
        (DUE, {"ignored_versions": {"wren": {NEWER.tag: "kim"}}}, "ignored", "kim"),
        (DUE, {"ignored_versions": {"wren": {"v1.2.0-cu129": "kim"}}}, "ready", ""),
        (DUE, {"ignored_versions": {"wren": {"1.1.0": "kim"}}}, "ready", ""),
        (DUE, {"holds": [hold(NEWER)]}, "held", "until 14 September, 12:00 UTC"),
        (DUE, {"holds": [hold(NEWER, "closed-by-maintainer", None)]}, "held", "closed #7"),
        (DUE, {"holds": [hold(NEWER, days=-1)]}, "ready", ""),
        (DUE, {"holds": [hold(OLDER), hold(OLDER, "infra-failed")]}, "ready", ""),
        (ASKED, {"holds": [hold(NEWER)]}, "ready", ""),
        (DUE, {"live": [bump()]}, "in-flight", OLDER.tag),
        (DUE, {"live": [bump("regressed")]}, "in-flight", ""),
        (replace(DUE, supersedes=True), {"live": [bump("regressed")]}, "ready", ""),
        (replace(DUE, supersedes=True), {"live": [bump("validated")]}, "in-flight", ""),
        (ASKED, {"paused_by": "kim"}, "waiting", "kim"),
        (ASKED, {"config": "limits: {open: 0}"}, "waiting", "limit"),
        (DUE, {"config": "schedule: {days: [sun]}"}, "waiting", "13 September, 00:00 UTC"),
        (ASKED, {"config": "schedule: {days: [sun]}"}, "ready", ""),
        (DUE, {"outside": Obstacle(say("steer.edited", pr=9))}, "waiting", "#9"),
        (replace(DUE, target=None), {"paused_by": "kim"}, "current", ""),
        (replace(DUE, target=None, outage=True), {}, "waiting", ""),
        (replace(DUE, target=None, stranded=True), {}, "stranded", ""),
        (replace(DUE, target=None, stranded=True, provisional=True), {}, "current", ""),
    ],
)
def test_admission(choice, facts, status, words):
    found = admit(choice, **facts)

    assert found.status == status
    assert words in str(found.reason)


@pytest.mark.parametrize(
    ("schedule", "start"),
    [
        ("{}", "Fri 12:00"),
        ("{hours: 09:00-12:00}", "Sat 09:00"),
        ("{hours: 12:00-12:30}", "Fri 12:00"),
        ("{hours: 20:00-06:00}", "Fri 20:00"),
        ("{hours: 20:00-13:00, days: [thu]}", "Fri 12:00"),
        ("{hours: 9:00 - 11:00, days: [fri]}", "Fri 09:00"),
        ("{hours: 22:00-24:00, timezone: Asia/Shanghai}", "Fri 14:00"),
    ],
)
def test_the_next_start_that_a_schedule_allows(schedule, start):
    settings = parse_settings(f"preset: inferencex\nschedule: {schedule}")

    found = settings.schedule.next_start(FRIDAY_NOON)

    assert (f"{found:%a %H:%M}", found >= FRIDAY_NOON) == (start, True)


@pytest.mark.parametrize("schedule", ["{hours: 25:00-03:00}", "{timezone: Mars}", "{days: []}"])
def test_a_schedule_that_makes_no_sense_is_refused(schedule):
    with pytest.raises(InputError, match="schedule"):
        parse_settings(f"preset: inferencex\nschedule: {schedule}")


async def test_plan_and_status_agree_with_the_pass_about_an_ignored_family(stage):
    story = await stage(config={"limits": {"open": 0}})
    await story.tick()
    await Person(story).says_on_dashboard(f"/klaud ignore {FAMILY}")
    where = {"cwd": story.world.checkout, "env": story.world.environment()}

    [planned] = json.loads((await klaud("plan", "--json", "--family", FAMILY, **where))[1])[
        "families"
    ]
    status = json.loads((await klaud("status", "--json", **where))[1])

    assert (planned["status"], planned["held"]) == ("ignored", True)
    assert planned["reason"] == str(story.last_pass.skipped[FAMILY])
    assert status["ignored"] == [FAMILY]


@pytest.mark.parametrize(("author", "claims"), [(READER, False), (MAINTAINER, True)])
async def test_only_a_writer_claims_from_a_fork(story, author, claims):
    pull = await Person(story).opens({MASTER: "{}\n"})
    pull.from_fork, pull.author = True, author

    await story.tick()

    assert (story.record is None) == claims
    assert any(f"/pulls/{pull.number}/files" in call.path for call in story.world.calls) == claims


async def test_a_claim_lapses_without_a_new_commit_however_much_is_said(story):
    pull = await Person(story).opens({MASTER: "{}\n"})
    await story.tick()
    await story.tick(13 * DAY)
    assert not story.record

    pull.updated_at = story.world.clock.now
    await story.tick(2 * DAY)

    assert story.record.pr


async def test_a_newer_image_replaces_a_regressed_draft(stage):
    story = await stage(speed=0.5)
    draft = await story.until_ended(every=70)
    await story.tick(DAY)
    assert story.record.outcome == "regressed"

    story.world.release(NEW_IMAGE.replace("19", "20"))
    await story.until(lambda: story.record.id != draft.id, passes=3)

    assert "v0.5.20" in story.record.target
    assert not story.world.pulls.all[draft.pr].is_open
    assert {record.outcome for record in story.records} == {"superseded", None}


async def test_a_hold_keeps_no_newer_image_from_being_offered(stage):
    story = await stage("incompatible")
    await story.until_ended()
    assert story.ledger.holds

    story.world.release(NEWEST)
    await story.tick(DAY)

    assert (story.record.target, story.record.outcome) == (NEWEST, None)


async def test_an_ignored_version_is_skipped_and_the_next_is_offered(stage):
    story = await stage(config={"schedule": {"days": ["sat"]}})
    await story.tick()
    maintainer = Person(story)

    await maintainer.says_on_dashboard("/klaud ignore * 0.5.19")
    await story.tick(DAY)
    assert not story.record
    assert "skip 0.5.19" in await maintainer.says_on_dashboard(f"/klaud status {FAMILY}")

    story.world.release(NEWEST)
    await story.tick(20)
    assert story.record.target == NEWEST
