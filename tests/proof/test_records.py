"""What is on the state branch: damaged, from a newer klaud, or from an earlier one."""

import json
import tarfile
from pathlib import Path

import pytest
from pydantic import ValidationError
from pydantic.json_schema import models_json_schema

from klaud.bot.pipeline import pipeline_of
from klaud.bot.writes.effects import EFFECTS
from klaud.records.bump import FORMAT, Bump
from klaud.records.ledger import Ledger
from klaud.records.state import BRANCH, LEDGER, path_of
from klaud.sandbox.job import fresh_job
from klaud.sandbox.scenarios import FAMILY
from klaud.state.encoding import Unreadable, decode, encode

OTHER = "wren-fp8-b200-vllm"
STATE_V1 = Path(__file__).parents[2] / "fixtures" / "state-v1"
LIVE_V1 = STATE_V1 / path_of(FAMILY)
with tarfile.open(STATE_V1.with_name("state-v1-moments.tar.xz")) as archive:
    MOMENTS_V1 = {one.name: archive.extractfile(one).read() for one in archive}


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


@pytest.mark.parametrize("name", sorted(MOMENTS_V1))
def test_a_version_1_bump_opens_whole_in_every_stage_wait_and_intent(name):
    """The released klaud wrote these while it played its own stories."""
    record = decode(Bump, name, MOMENTS_V1[name])

    stored = json.loads(MOMENTS_V1[name].replace(b'"phase":', b'"purpose":')) | {"format": FORMAT}
    assert holds_all_of(json.loads(encode(record)), stored)
    assert record.stage in [step.stage for step in pipeline_of(record).steps]
    assert not record.intent or record.intent.effect in EFFECTS
    if record.wait:
        assert (record.wait.awaits == "person") == (record.wait.deadline is None)


def put_version_1(story):
    git, now = story.world.git, story.world.clock.now
    files = {str(f.relative_to(STATE_V1)): f.read_bytes() for f in STATE_V1.rglob("*.json")}
    git.move(BRANCH, git.commit_files(BRANCH, files, "Version 1", "klaud-bot", now))


async def test_migration_rewrites_the_ledger_first_so_that_an_older_klaud_opens_nothing(story):
    put_version_1(story)

    async with fresh_job(story.world) as services:
        await services.store.migrate(await services.store.load())

    paths = [call.path.partition("/contents/")[2] for call in story.writes]
    assert paths == [LEDGER, path_of(FAMILY)]
    assert {json.loads(story.world.read(path, BRANCH))["format"] for path in paths} == {FORMAT}


def test_a_record_that_could_not_be_opened_again_is_never_written():
    record = decode(Bump, "x", LIVE_V1.read_bytes())

    with pytest.raises(ValidationError, match="halt"):
        encode(record.steered(halt="comand"))


def without_descriptions(node):
    if isinstance(node, dict):
        prose = {key for key in ("description", "title") if isinstance(node.get(key), str)}
        return {key: without_descriptions(one) for key, one in node.items() if key not in prose}
    return [without_descriptions(one) for one in node] if isinstance(node, list) else node


def test_the_stored_schema_changes_only_with_the_format():
    """If this fails, raise FORMAT and add a migration. The new format's file is then written."""
    _, schema = models_json_schema([(Bump, "validation"), (Ledger, "validation")])
    models = without_descriptions(schema)["$defs"]
    file = STATE_V1.with_name(f"state-v{FORMAT}.schema.jsonl")
    now = "".join(
        f"{json.dumps({name: models[name]}, sort_keys=True)}\n" for name in sorted(models)
    )
    if not file.exists():
        file.write_text(now)
        pytest.fail(f"Wrote {file.name}. Commit it.")

    assert now.splitlines() == file.read_text().splitlines()


async def test_the_store_opens_a_version_1_branch_with_its_counts(story):
    put_version_1(story)

    async with fresh_job(story.world) as services:
        state = await services.store.load()

    assert not state.unreadable
    [record] = state.bumps
    assert (record.stage, record.repairs, record.intent.effect) == ("full-sweep", 1, "rerun")
    assert [hold.outcome for hold in state.ledger.holds] == ["incompatible"]
    assert {(one.outcome, one.repairs, one.retries) for one in state.ledger.recent} == {
        ("incompatible", 0, 0),
        ("merged", 1, 1),
    }
