"""The list of known workarounds, and the notes on those that a recipe may have outgrown."""

from dataclasses import replace

import pytest
from packaging.specifiers import SpecifierSet

from klaud.config.load import parse_settings
from klaud.known.engines import ENGINES
from klaud.messages import say
from klaud.recipes.edits import SetSetting
from klaud.records.attempt import Repair
from klaud.records.lessons import KeptRepair, Lessons
from klaud.remedies import workarounds
from klaud.remedies.changes import named
from klaud.remedies.choose import choose_repair
from klaud.remedies.diagnosis import Recipes
from klaud.remedies.lessons import with_lessons
from klaud.remedies.notes import with_notes
from klaud.remedies.situation import FailedRun
from klaud.remedies.workarounds import Workaround, listed
from klaud.sandbox.world import START
from tests.remedies.samples import (
    HERON,
    attempt,
    bump,
    diff,
    failure,
    recipes,
    situation,
    with_decode_flag,
    with_decode_variable,
)

NIGHTLY = "nightly-dev-cu13-20260901-07c8f729"
HANG = failure("RuntimeError: overlap worker 3 is stuck")
SETS_FLAG = [{"flag": "--stream-interval", "set": 7}]


@pytest.fixture
def entry(monkeypatch):
    def listing(**fields):
        given = {"kind": "failure", "engine": "sglang", "versions": ">=2,<3", "edits": SETS_FLAG}
        given |= {"signature": "worker . is stuck", "source": "https://github.com/o/r/issues/1"}
        one = Workaround.model_validate(given | fields)
        monkeypatch.setattr(workarounds, "listed", lambda: [one])

    return listing


def moving(old, new, *replacements, **options):
    of = recipes(HERON, *replacements)
    of = Recipes(of.family.but(image=f"lmsysorg/sglang:{old}"), of.layout, of.files)
    record = bump(HERON, attempt("failed", HANG), of=of, target=f"lmsysorg/sglang:{new}")
    return situation(of, record, **options)


async def notes(moved):
    return [str(note.text) for note in (await with_notes(moved)).notes]


@pytest.mark.parametrize("one", listed(), ids=lambda one: one.source)
def test_each_entry_has_versions_and_a_public_source(one):
    assert one.engine in ENGINES
    assert len(SpecifierSet(one.versions))
    assert one.source.startswith("https://github.com/")
    assert bool(one.signature) == (one.kind == "failure")


@pytest.mark.parametrize(
    ("old", "new", "fields", "offered"),
    [
        ("v1.0.0", "v2.1.0", {}, True),
        ("v1.0.0", NIGHTLY, {}, True),
        ("v1.0.0", "v3.0.0", {}, False),
        ("v2.0.0", "v2.1.0", {}, False),
        ("v1.0.0", "v2.1.0", {"hardware": "mi3"}, False),
        ("v1.0.0", "v2.1.0", {"engine": "vllm"}, False),
        ("v1.0.0", "v2.1.0", {"signature": "another error"}, False),
    ],
)
async def test_a_workaround_answers_its_own_failure_in_its_own_versions(
    entry, old, new, fields, offered
):
    entry(**fields)

    result = await choose_repair(moving(old, new), FailedRun([HANG]))

    assert hasattr(result, "repair") == offered
    if offered:
        assert "--stream-interval" in str(result.repair.reason)
        assert result.repair.link == "https://redirect.github.com/o/r/issues/1"


async def test_config_turns_the_list_off(entry):
    entry()
    settings = parse_settings("preset: inferencex\nrepair: {workarounds: false}")

    result = await choose_repair(moving("v1.0.0", "v2.1.0", settings=settings), FailedRun([HANG]))

    assert not hasattr(result, "repair")


@pytest.mark.parametrize(
    ("new", "changed"), [("v2.0.0", True), ("v1.9.0", False), (NIGHTLY, False)]
)
async def test_a_variable_that_is_now_ignored_becomes_its_flag_in_the_first_commit(
    entry, new, changed
):
    edits = [{"flag": "--page-size", "set": 64}, {"variable": "SGLANG_BIG_PAGES", "drop": True}]
    entry(kind="retired", needs=["SGLANG_BIG_PAGES"], edits=edits)
    moved = moving("v1.0.0", new, with_decode_variable("SGLANG_BIG_PAGES: '1'"))

    record = await with_lessons(moved)

    lines = sorted(diff(moved.recipes, record.edits))
    assert lines == ["+page-size: 64", "-SGLANG_BIG_PAGES: '1'"] * changed


async def test_a_cure_for_a_slowdown_is_suggested_and_not_made(entry):
    entry(kind="slowdown")
    moved = moving("v1.0.0", "v2.0.0")

    record = await with_notes(replace(moved, bump=await with_lessons(moved)))

    assert not record.edits
    assert "--stream-interval=7" in str(record.notes[0].text)
    assert record.notes[0].link == "https://redirect.github.com/o/r/issues/1"


@pytest.mark.parametrize(("new", "count"), [("v3.0.0", 1), (NIGHTLY, 1), ("v2.5.0", 0)])
async def test_a_listed_workaround_may_be_needless_once_upstream_has_a_fix(entry, new, count):
    entry()

    found = await notes(moving("v2.0.0", new, with_decode_flag("stream-interval: 7")))

    assert [text.partition(".")[0] for text in found] == [
        "--stream-interval=7 may no longer be needed"
    ] * count


@pytest.mark.parametrize(("value", "count"), [("triton", 1), ("cutlass", 0)])
async def test_an_earlier_repair_may_be_needless_while_the_recipe_still_has_it(value, count):
    line = with_decode_flag(f"moe-runner-backend: {value}")
    setting, *_ = named(recipes(HERON, line).settings, "flag", "moe-runner-backend")
    repair = Repair(
        remedy="switch-backend",
        reason=say("repair.costs-performance"),
        edits=(SetSetting(setting=setting.but(value=None), value="triton"),),
        signature="crash",
        image="lmsysorg/sglang:v1.0.0",
    )
    lessons = Lessons(kept=(KeptRepair(at=START, family=HERON, pr=31, repair=repair),))

    found = await notes(moving("v1.0.0", "v1.1.0", line, lessons=lessons))

    assert len(found) == count
    assert all("#31" in text and "may no longer be needed" in text for text in found)


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ("# Workaround for a hang.\n      page-size: 8", 1),
        ("# Keep this until the scheduler\n      # is fixed upstream.\n      page-size: 8", 1),
        ("page-size: 8  # temporary", 1),
        ("# Fastest on this GPU.\n      page-size: 8", 0),
    ],
)
async def test_a_setting_that_a_comment_calls_a_workaround_may_be_needless(lines, count):
    found = await notes(moving("v1.0.0", "v1.1.0", with_decode_flag(lines)))

    assert [text.split()[0] for text in found] == ["--page-size=8"] * count
