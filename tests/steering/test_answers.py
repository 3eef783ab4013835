"""What commands change and how klaud replies, decided without a sandbox."""

from dataclasses import replace

import pytest

from klaud.github.pulls import Comment, PullRequest
from klaud.images.reference import Image
from klaud.messages import say
from klaud.planning.choice import Admission, Choice
from klaud.records.desk import Desk, LastBump
from klaud.records.ledger import Ledger
from klaud.steering.answer import ON_DASHBOARD, ON_PULL, answer, look_ups
from klaud.steering.orders import obeying
from klaud.steering.parse import commands_in
from klaud.steering.situation import Heard, Situation
from tests.report.records import START, configured, opened
from tests.report.test_posts import regressed, validated, waiting
from tests.results.rows import NEW, OLD

NAMES = ["wren-fp8", "wren-fp4", "heron-fp4", *(f"kite-{number}" for number in range(30))]
FAMILIES = {name: opened().family.but(name=name) for name in NAMES}
DUE = {
    name: Admission.of(Choice(family, Image.parse(NEW), say("plan.newer")))
    for name, family in FAMILIES.items()
}
SITUATION = Situation(FAMILIES, "main", {}, DUE, {}, configured(), START)
DASHBOARD = 1


def heard(text, pull=None, may_write=True):
    number = pull.number if pull else DASHBOARD
    comment = Comment.model_construct(id=5, number=number, url="", created_at=START, author="kim")
    return Heard(comment, commands_in(text), may_write, pull)


def says(text, bump=None, *, on=None, **desk):
    """The desk after the comment, and the reply in English."""
    situation = replace(SITUATION, live={bump.family.name: bump} if bump else {})
    ledger = Ledger(desk=Desk(dashboard=DASHBOARD, **desk))
    desk = answer(ledger, heard(text, on), situation).desk
    return desk, "\n".join(map(str, desk.replies[-1].lines))


def pull(is_open=True):
    fields = {"number": 7, "head": "abc", "labels": (), "from_fork": False, "merged": False}
    return PullRequest.model_construct(is_open=is_open, **fields)


def on_its_pull(text, bump):
    """The bump once it has obeyed, the desk and the reply."""
    bump = bump.but(commits=("abc",))
    desk, reply = says(text, bump, on=pull())
    return obeying(bump, desk.orders, START), desk, reply


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("/klaud status", "Nothing needs a maintainer."),
        ("/klaud status wren-fp8", "wren-fp8: Its next image is v2. Its bump can start now."),
        ("/klaud status kite-*", "matches 30 families, and this command takes at most 25"),
        ("/klaud bump wren-pf8", "Did you mean wren-fp8"),
        ("/klaud bump HERON", "Did you mean heron-fp4?"),
        ("/klaud release owl-*", "No family on the default branch matches owl-*."),
        ("/klaud ignore kite-*", "kite-7 and 22 more"),
        ("/klaud stauts", "Did you mean `/klaud status`?"),
        ("/klaud pause now", "`/klaud pause` takes no arguments"),
        ("/klaud bump", "Write it as: /klaud bump FAMILY [IMAGE]"),
        ("/klaud ignore wren-fp8 please", '"please" is not a version'),
        ("/klaud bisect", "works only on a pull request"),
    ],
)
def test_replies_on_the_dashboard(text, words):
    assert words in says(text)[1]


def test_a_glob_bumps_each_family_that_is_not_ignored():
    desk, reply = says("/klaud bump *-fp4\n/klaud bump wren-*", ignored={"wren-fp4": "lee"})

    assert list(desk.requests) == ["heron-fp4", "wren-fp8"]
    assert "wren-fp4: lee told klaud to ignore it." in reply
    assert list(desk.ignored) == ["wren-fp4"]


def test_one_version_is_ignored_until_it_is_released():
    desk, _ = says("/klaud ignore wren-* 2")
    released, _ = says("/klaud release wren-fp4", ignored_versions=desk.ignored_versions)

    assert not desk.ignored
    assert desk.ignored_versions == {"wren-fp8": {"2": "kim"}, "wren-fp4": {"2": "kim"}}
    assert list(released.ignored_versions) == ["wren-fp8"]


@pytest.mark.parametrize(
    ("version", "outcome"),
    [("v2", "closed-by-maintainer"), (NEW, "closed-by-maintainer"), ("v3", None)],
)
def test_ignoring_a_version_closes_only_a_bump_to_that_version(version, outcome):
    bump, desk, _ = on_its_pull(f"/klaud ignore {version}", waiting())

    assert bump.outcome == outcome
    assert (desk.ignored, desk.ignored_versions) == ({}, {"wren-fp8": {version: "kim"}})


def test_status_on_a_pull_request_gives_the_body_s_first_lines_and_changes_nothing():
    _, desk, reply = on_its_pull("/klaud status", validated())

    assert reply.startswith("✅ **Validated:**")
    assert reply.endswith("**Next:** Review and merge.")
    assert not desk.orders


@pytest.mark.parametrize("verb", ["control", "bisect"])
@pytest.mark.parametrize(
    ("make", "ordered"), [(waiting, True), (regressed, True), (validated, False)]
)
def test_control_and_bisect_are_ordered_while_there_is_a_doubt(verb, make, ordered):
    bump, _, _ = on_its_pull(f"/klaud {verb}", make())

    assert getattr(bump.steering, verb) == ordered


def test_bisect_on_a_closed_bump_asks_for_the_image_again():
    last = {"wren-fp8": LastBump(pr=7, pin=OLD, target=NEW)}

    desk, reply = says("/klaud bisect", on=pull(is_open=False), last=last)

    assert (desk.requests["wren-fp8"].target, desk.requests["wren-fp8"].bisect) == (NEW, True)
    assert "new pull request" in reply


def test_only_a_writer_s_commands_cost_reads_of_the_registry():
    text = "/klaud status heron-*\n/klaud bump wren-fp8 v9\n/klaud bump kite-*"

    assert look_ups([heard(text)], FAMILIES) == {("heron-fp4", None), ("wren-fp8", "v9")}
    assert not look_ups([heard(text, may_write=False)], FAMILIES)


def test_a_stranger_s_long_comment_is_not_parsed_whole():
    body = "/klaud stop\n" + "![" * 32_000 + "\n/klaud pause"

    assert [command.verb for command in commands_in(body, trusted=False)] == ["stop"]
    assert [command.verb for command in commands_in(body)] == ["stop", "pause"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_help_lists_every_command_with_its_arguments(language):
    text = say("steer.help").text(language)

    for verb, usage in [*ON_PULL.items(), *ON_DASHBOARD.items()]:
        assert f"`{f'/klaud {verb} {usage}'.strip()}`" in text
