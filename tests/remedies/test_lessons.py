"""What is learned from a repair, and when it is forgotten."""

from datetime import timedelta

import pytest

from klaud.messages import say
from klaud.recipes.edits import SetPin, SetSetting
from klaud.records.attempt import Purpose, Repair
from klaud.records.lessons import Lessons
from klaud.remedies.changes import named
from klaud.remedies.diagnosis import Diagnosis
from klaud.remedies.lessons import with_lessons
from klaud.remedies.pins import bare_tag
from klaud.remedies.refused import refused_by_engine
from klaud.sandbox.scenarios import NEW_IMAGE
from klaud.sandbox.world import START
from tests.remedies.samples import (
    HERON,
    after,
    attempt,
    bump,
    failure,
    recipes,
    situation,
    with_decode_flag,
    with_decode_variable,
)

LATER = START + timedelta(hours=3)
YAML = recipes()
OOM = failure("CUDA out of memory")
FRACTION = named(YAML.settings, "flag", "mem-fraction-static")[-1]
LOWER = Repair(
    remedy="lower-memory",
    reason=say("x"),
    edits=(SetSetting(setting=FRACTION, value="0.85"),),
    signature=OOM.signature,
    image=NEW_IMAGE,
)
PIN = SetPin(file=YAML.family.file, path=(HERON, "image"), value=f"{NEW_IMAGE}@sha256:{'a' * 64}")
SMOKE, SWEEP = attempt("passed"), attempt("passed", purpose=Purpose.SWEEP)


def teacher(repair=LOWER, *more, failed_in=Purpose.SMOKE):
    failed = attempt("failed", OOM, purpose=failed_in)
    return bump("a", failed, attempt("passed", repair=repair), *more)


SIBLINGS = {
    "passes without it": (teacher(), bump("b", SMOKE, at=LATER), False),
    "passed before it was learned": (teacher(), bump("b", SMOKE, at=START), True),
    "is still running": (teacher(), bump("b", attempt(), at=LATER), True),
    "starts with it": (teacher(), bump("b", SMOKE, at=LATER).but(taught=(LOWER,)), True),
    "needs it too": (teacher(), bump("b", attempt("passed", repair=LOWER), at=LATER), True),
    "has other hardware": (teacher(), bump("b", SMOKE, at=LATER, hardware="h200"), True),
    "has another version": (teacher(), bump("b", SMOKE, at=LATER, target="e/sglang:v9.0.0"), True),
    "has only run smoke": (teacher(failed_in=Purpose.SWEEP), bump("b", SMOKE, at=LATER), True),
    "has swept": (teacher(failed_in=Purpose.SWEEP), bump("b", SMOKE, SWEEP, at=LATER), False),
    "may lack the flag": (teacher(LOWER.but(any_hardware=True)), bump("b", SMOKE, at=LATER), True),
}


@pytest.mark.parametrize(("first", "sibling", "kept"), SIBLINGS.values(), ids=list(SIBLINGS))
def test_a_lesson_is_dropped_when_a_sibling_shows_it_needless(first, sibling, kept):
    orders = [Lessons().learning(first).learning(sibling), Lessons().learning(sibling, first)]
    orders.append(Lessons().learning(sibling).learning(first))

    assert [bool(lessons.repairs) for lessons in orders] == [kept] * 3


def test_a_repair_whose_failure_comes_back_teaches_nothing():
    came_back = attempt("failed", OOM, purpose=Purpose.SWEEP)

    assert not Lessons().learning(teacher(LOWER, came_back)).repairs


def test_a_failure_that_a_rerun_cured_teaches_nothing():
    assert not Lessons().learning(bump("a", attempt("passed", OOM))).repairs


@pytest.mark.parametrize(("days", "applied"), [(13, True), (15, False)])
async def test_a_lesson_lapses(days, applied):
    lessons, now = Lessons().learning(teacher()), START + timedelta(days=days)

    sibling = await with_lessons(situation(YAML, bump(HERON), lessons=lessons, now=now))

    assert bool(sibling.taught) == applied


def without_digest(line, category):
    [repair] = bare_tag(Diagnosis([failure(line, category=category)], after(YAML, [PIN])))
    return teacher(repair.but(image=NEW_IMAGE))


def test_a_missing_manifest_does_not_teach_that_the_launcher_refuses_digests():
    lagging = without_digest(f"manifest for {PIN.value} not found", "image-missing")

    assert not Lessons().learning(lagging).repairs


def test_a_launcher_is_known_to_refuse_digests_until_it_takes_one():
    lessons = Lessons().learning(without_digest("[ERROR] Invalid image reference", "config"))
    by_tag = bump("b", SMOKE, at=LATER)

    assert lessons.learning(by_tag).repairs
    assert not lessons.learning(by_tag.but(edits=(PIN,))).repairs


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("error: unrecognized arguments: --cuda-graph-max-bs 16", ["--cuda-graph-max-bs"]),
        ("error: unrecognized arguments: --a-flag-of-the-launcher", []),
        (
            "argument --moe-a2a-backend: invalid choice: 'x' (choose from 'y')",
            ["--moe-a2a-backend"],
        ),
        ("ValueError: Environment variable SGL_JIT has been removed.", ["SGL_JIT"]),
        ("WARNING: SGL_JIT is deprecated, and an error in the next release", []),
        (f"manifest for {NEW_IMAGE} not found", []),
        ("RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.", []),
    ],
)
def test_the_commit_explains_a_failure_only_if_the_engine_refuses_one_of_its_settings(line, names):
    of = recipes(HERON, with_decode_flag("moe-a2a-backend: x"), with_decode_variable("SGL_JIT: a"))

    assert refused_by_engine(failure(line), of) == names
