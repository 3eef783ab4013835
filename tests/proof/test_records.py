"""What is on the state branch: damaged, from a newer klaud, or from an earlier one."""

import json
from pathlib import Path

import pytest

from klaud.bot.state.store import BRANCH, Unreadable, decode, encode
from klaud.records.bump import FORMAT, Bump
from klaud.records.ledger import Ledger
from klaud.records.state import LEDGER, path_of
from klaud.sandbox.job import fresh_job
from klaud.sandbox.scenarios import FAMILY

OTHER = "wren-fp8-b200-vllm"
STATE_V1 = Path(__file__).parents[2] / "fixtures" / "state-v1"
LIVE_V1 = STATE_V1 / path_of(FAMILY)


def changed(content, **fields):
    return json.dumps(json.loads(content) | fields).encode()


DAMAGE = {
    "cut short": lambda content: content[:200],
    "empty": lambda content: b"",
    "no object": lambda content: b"[]",
    "no timeline": lambda content: changed(content, timeline=[]),
    "no attempt for its stage": lambda content: changed(content, attempts=[]),
    "no image": lambda content: changed(content, target="not an image"),
    "unknown field": lambda content: changed(content, repairs_left=3),
}


async def two_bumps_with(story, path, damage):
    """The path's content once damaged. The other family's bump has then been played out."""
    story.world.release("vllm/vllm-openai:v0.28.0")
    await story.until_running("smoke")
    content = damage(story.world.read(path, BRANCH).encode())
    story.world.pulls.push(BRANCH, {path: content})
    story.family, story.tolerate_errors = OTHER, True
    await story.until_ended(every=45)
    return content


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_is_named_with_its_file(damage):
    with pytest.raises(Unreadable, match=r"live/bump-x\.json on klaud/state is damaged"):
        decode(Bump, "live/bump-x.json", damage(LIVE_V1.read_bytes()))


async def test_a_damaged_record_stops_only_its_own_bump(story):
    path = path_of(FAMILY)
    content = await two_bumps_with(story, path, DAMAGE["no timeline"])

    assert story.score == ("validated", 0, 0)
    assert story.world.read(path, BRANCH).encode() == content
    assert len(story.world.pulls.all) == 2
    [problem] = story.last_pass.problems
    assert path in problem
    [dashboard] = story.world.pulls.issues.values()
    assert path in dashboard.body


async def test_a_record_from_a_newer_klaud_is_refused_untouched(story):
    path = path_of(FAMILY)
    content = await two_bumps_with(story, path, lambda old: changed(old, format=FORMAT + 1))

    assert story.score == ("validated", 0, 0)
    assert story.world.read(path, BRANCH).encode() == content
    assert "from a newer klaud" in story.last_pass.problems[0]


async def test_with_a_damaged_ledger_bumps_go_on_and_none_is_opened(stage):
    story = await stage("flake")
    await story.until_running("smoke")
    story.world.pulls.push(BRANCH, {LEDGER: b"{"})
    story.world.release("vllm/vllm-openai:v0.28.0")
    story.tolerate_errors = True

    await story.until_ended(every=45)

    assert story.score == ("validated", 0, 1)
    assert story.world.read(LEDGER, BRANCH) == "{"
    assert len(story.world.pulls.all) == 1


async def test_a_record_under_another_family_s_name_is_not_followed(story):
    await story.until_running("smoke")
    story.world.pulls.push(
        BRANCH, {path_of(OTHER): story.world.read(path_of(FAMILY), BRANCH).encode()}
    )
    story.tolerate_errors = True

    result = await story.tick(1)

    assert len(result.turns) == 1
    assert path_of(OTHER) in result.problems[0]


def test_a_record_saved_with_a_bom_and_crlf_opens():
    saved = b"\xef\xbb\xbf" + LIVE_V1.read_bytes().replace(b"\n", b"\r\n")

    assert decode(Bump, "x", saved) == decode(Bump, "x", LIVE_V1.read_bytes())


def holds_all_of(new, old):
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


@pytest.mark.parametrize("file", sorted(STATE_V1.rglob("*.json")), ids=lambda file: file.name)
def test_version_1_state_opens_whole(file):
    """Never regenerate these files. A new format gets a folder of its own, and a migration."""
    model = Ledger if file.name == "ledger.json" else Bump

    record = decode(model, file.name, file.read_bytes())

    stored = json.loads(file.read_text().replace('"phase":', '"purpose":')) | {"format": FORMAT}
    assert holds_all_of(json.loads(encode(record)), stored)


async def test_the_store_opens_a_version_1_branch_with_its_counts(story):
    git, now = story.world.git, story.world.clock.now
    files = {str(f.relative_to(STATE_V1)): f.read_bytes() for f in STATE_V1.rglob("*.json")}
    git.move(BRANCH, git.commit_files(BRANCH, files, "Version 1", "klaud-bot", now))

    async with fresh_job(story.world) as services:
        state = await services.store.load()

    assert not state.unreadable
    [record] = state.candidates
    assert (record.stage, record.repairs, record.intent.effect) == ("full-sweep", 1, "rerun")
    assert [hold.outcome for hold in state.ledger.holds] == ["incompatible"]
    assert {(one.outcome, one.repairs, one.retries) for one in state.ledger.recent} == {
        ("incompatible", 0, 0),
        ("merged", 1, 1),
    }
