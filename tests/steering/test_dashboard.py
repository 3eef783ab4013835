import re
from dataclasses import replace
from datetime import timedelta

from klaud.config.settings import Settings
from klaud.images.reference import Image
from klaud.messages import say
from klaud.planning.choice import Admission, Choice, Status
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.desk import Desk
from klaud.records.ledger import Hold, Ledger, Summary
from klaud.report.dashboard import Board, body
from klaud.sandbox.scenarios import FAMILY
from klaud.sandbox.world import START, Mishap
from klaud.triage.failure import Failure
from klaud.triage.flakes import Flakes
from tests.report.records import configured
from tests.report.test_posts import validated
from tests.steering.people import DAY, MASTER, WREN, dashboard


def fleet(count, word="wren"):
    """So many families in every section, each with a reason of its own."""
    names = [f"{word}-{number}-fp8-b200-dynamo-sglang-agentic-mtp" for number in range(count)]
    image, later = Image("lmsysorg/sglang", "v0.5.19-cu130"), START + timedelta(days=3)
    why = [say("end.failure", category=name, quote=word * 50) for name in names]
    running = [
        Bump.select(Family(name=name, file="f", image="a:1", engine="e"), image, "", START)
        for name in names
    ]
    ended = [c.ended("validated", cause, START) for c, cause in zip(running, why, strict=True)]
    holds = [
        Hold(family=name, target=str(image), outcome="blocked", cause=cause, until=later)
        for name, cause in zip(names, why, strict=True)
    ]
    failures = [
        Failure(job="j", verdict="infra", retry=True, category="dns", signature=name, runner=name)
        for name in names
    ]
    ledger = Ledger(
        holds=tuple(holds),
        recent=tuple(map(Summary.of, ended[:50])),
        flakes=Flakes().with_cured(failures, START),
        desk=Desk(ignored=dict.fromkeys(names, word), spent={START.date(): 12.5}),
    )
    admissions = [
        Admission(Choice(bump.family.but(image=f"{name}:dev"), target, cause), status, cause)
        for bump, name, cause in zip(running, names, why, strict=True)
        for status, target in ((Status.WAITING, image), (Status.STRANDED, None))
    ]
    return Board(running + ended, ledger, admissions, problems=[], now=START)


def section(text, heading):
    return text.partition(heading)[2].partition("### ")[0]


def test_it_opens_with_one_line_and_then_what_needs_a_person():
    summary, _, heading, *_ = body(fleet(2), Settings()).splitlines()

    assert summary == (
        "**2 bumps need a maintainer, 2 bumps are under way, "
        "2 families are waiting to start, 2 images are on hold.**"
    )
    assert heading == "### Needs a maintainer (2)"


def test_every_section_is_there_in_both_languages():
    english, chinese = body(fleet(1), Settings()).split("<summary>中文</summary>")

    assert english.count("### ") == chinese.count("### ") == 5
    assert "14 September, 00:00 UTC" in english
    assert "9 月 14 日 00:00 UTC" in chinese
    for fact in ("2026-09-11: 12.5", ":dev", "| 1 | dns |"):
        assert fact in english
        assert fact in chinese


def test_a_long_queue_shows_its_head_and_gives_its_reason_once():
    full = say("capacity.open-limit", limit=5)
    queue = [replace(one, reason=full) for one in fleet(20).admissions[::2]]

    text = body(Board([], Ledger(), queue, [], START), configured("report: {languages: [en]}"))

    assert re.findall(r"wren-(\d+)", text) == list("01234")
    assert "and 15 more" in text
    assert text.count("limits.open") == 1


def test_empty_sections_are_hidden():
    text = body(Board([], Ledger(), [], [], START), configured("report: {languages: [en]}"))

    summary, _, footer = text.splitlines()

    assert summary == "**Nothing needs a maintainer.**"
    assert "/klaud help" in footer


def test_a_bump_s_row_has_its_result():
    text = body(Board([validated()], Ledger(), [], [], START), Settings())

    assert (
        "| #7 wren-fp8 | v2 | ✅\xa0Validated | total throughput +0.0% | Review and merge. |"
        in text
    )


async def test_it_says_when_the_next_bump_may_start(stage):
    story = await stage(config={"schedule": {"hours": "20:00-06:00", "days": ["sat"]}})

    await story.tick()

    assert not story.record
    assert "12 September, 20:00 UTC" in section(dashboard(story), "Coming next")
    await story.tick(44 * 60)
    assert story.record.pr


def test_it_fits_githubs_limit_at_2000_families_and_keeps_the_counts():
    text = body(fleet(2000, "鹪鹩"), Settings())

    assert len(text.encode()) < 65_000
    assert "Under way (2000)" in text
    assert text.endswith("</details>")


def test_names_and_reasons_stay_text():
    text = body(fleet(1, "@all <!-- klaud:x -->\n/klaud pause"), Settings())

    assert "<!--" not in text
    assert "\n/klaud" not in text


async def test_it_shows_what_is_held_and_stranded_and_changes_only_with_news(stage):
    story = await stage("outage", config={"budgets": {"retries": 0}, "holds": {"infra": "9d"}})
    master = story.world.read(MASTER).replace("vllm-openai:v0.27.1", "vllm-openai:wren-preview")
    story.world.pulls.push("main", {MASTER: master.encode()})

    await story.tick()
    await story.tick(1)
    assert FAMILY in section(dashboard(story), "Under way")
    await story.until_ended()
    assert "20 September" in section(dashboard(story), "On hold")
    assert WREN in section(dashboard(story), "cannot bump")
    assert "#101" in section(dashboard(story), "Recently ended")

    before = len(story.writes)
    await story.tick(3 * DAY)
    assert len(story.writes) == before


async def test_a_deleted_dashboard_is_opened_again(story):
    await story.tick()
    story.world.pulls.issues.clear()

    await story.tick(1)

    assert list(story.world.pulls.issues) == [story.ledger.desk.dashboard]


async def test_a_transferred_dashboard_overwrites_no_other_issue(story):
    await story.tick()
    pulls, number = story.world.pulls, story.ledger.desk.dashboard
    theirs = pulls.open_issue("Mine", "My words")
    moved = pulls.issues.pop(number)
    # What the redirect leads to: the same issue, under its number in the other repository.
    pulls.issues[number] = replace(moved, number=theirs.number, is_open=False, body="Moved")

    await story.tick(1)

    assert theirs.body == "My words"
    assert story.ledger.desk.dashboard not in (number, theirs.number)


async def test_a_closed_and_edited_dashboard_is_still_the_one(story):
    await story.tick()
    [issue] = story.world.pulls.issues.values()
    issue.is_open, issue.body = False, "Mine now"

    await story.tick(1)

    assert FAMILY in dashboard(story)


async def test_a_registry_outage_is_shown(story):
    story.world.down.add("registry")

    await story.tick()

    assert "The registry could not be read" in section(dashboard(story), "Coming next")


async def test_a_repository_without_issues_is_asked_once_and_still_gets_its_bumps(story):
    story.tolerate_errors = True
    story.world.mishap = lambda call: (
        Mishap(410, message="Issues are disabled for this repo")
        if call.is_write and call.path.endswith("/issues")
        else None
    )

    assert "Issues are disabled" in (await story.tick()).problems[0]
    await story.tick(20)

    assert story.record.pr
    assert sum(call.path.endswith("/issues") for call in story.writes) == 1
