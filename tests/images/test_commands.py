"""`klaud plan` and `klaud bump`, as a maintainer runs them."""

import json

import pytest
from typer.testing import CliRunner

from klaud.cli import app
from klaud.errors import InputError
from klaud.sandbox import repositories
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from tests.cli.process import klaud

MASTER = "configs/nvidia-master.yaml"
SAVED_AS = {
    "clean": lambda text: text,
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
    "chinese, no final newline": lambda text: "# 镜像\n".encode() + text.rstrip(),
}


def checkout(folder, saved_as=SAVED_AS["clean"]):
    for path, content in repositories.sample().items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(saved_as(content))
    return contents(folder)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


@pytest.mark.parametrize("style", SAVED_AS)
def test_bump_changes_the_pins_and_no_other_byte(tmp_path, style):
    before = checkout(tmp_path, SAVED_AS[style])
    command = ("bump", FAMILY, "--to", NEW_IMAGE, "--no-preflight", "--repo", tmp_path)

    assert len(json.loads(run(*command, "--json"))["files"]) == 4
    assert contents(tmp_path) == {p: c.replace(b"0.5.17", b"0.5.19") for p, c in before.items()}
    assert "already at" in run(*command)


@pytest.mark.parametrize(
    ("family", "image", "message"),
    [
        ("wren-fp8-b200", "a/b:v1", "The nearest is wren-fp8-b200-vllm"),
        (FAMILY, "v0.5.19", "not an image reference"),
        (FAMILY, NEW_IMAGE, "anchor &engine with wren-fp8-b200-vllm"),
    ],
)
def test_a_refused_bump_changes_nothing(tmp_path, family, image, message):
    checkout(tmp_path)
    text = (tmp_path / MASTER).read_text().replace("image: lmsysorg", "image: &engine lmsysorg")
    (tmp_path / MASTER).write_text(text.replace("vllm/vllm-openai:v0.27.1", "*engine"))
    before = contents(tmp_path)

    with pytest.raises(InputError, match=message):
        run("bump", family, "--to", image, "--no-preflight", "--repo", tmp_path)
    assert contents(tmp_path) == before


def test_a_read_only_file_stops_the_whole_bump(tmp_path, monkeypatch):
    before = checkout(tmp_path)
    # File modes do not bind root, who may be running the tests.
    monkeypatch.setattr("os.access", lambda path, _: "c128" not in str(path))
    with pytest.raises(InputError, match=r"c128\.yaml: it or its folder is read-only"):
        run("bump", FAMILY, "--to", NEW_IMAGE, "--no-preflight", "--repo", tmp_path)
    assert contents(tmp_path) == before


def test_plan_strands_a_pin_whose_anchor_is_shared(tmp_path):
    checkout(tmp_path)
    text = (tmp_path / MASTER).read_text().replace("image: lmsysorg", "image: &engine lmsysorg")
    (tmp_path / MASTER).write_text(text.replace("vllm/vllm-openai:v0.27.1", "*engine"))
    tags = {"lmsysorg/sglang": [{"tag": "v0.5.19-cu130", "first_seen": "2024-01-01"}]}
    (tmp_path / "tags.json").write_text(json.dumps(tags))

    out = run("plan", "--tags", tmp_path / "tags.json", "--repo", tmp_path)

    assert f"anchor &engine with {FAMILY}" in out
    assert out.endswith("2 stranded.\n")


def test_plan_from_a_file_gives_each_family_a_target_or_a_reason(tmp_path):
    checkout(tmp_path)
    tags = {"lmsysorg/sglang": [{"tag": "v0.5.19-cu130", "first_seen": "2024-01-01"}]}
    (tmp_path / "tags.json").write_text(json.dumps(tags), "utf-8-sig")
    command = ("plan", "--tags", tmp_path / "tags.json", "--repo", tmp_path)

    heron, wren = json.loads(run(*command, "--json"))["families"]

    assert (heron["family"], heron["target"], wren["target"]) == (FAMILY, NEW_IMAGE, None)
    assert "tags.json does not list vllm/vllm-openai" in wren["reason"]
    assert run(*command).endswith("1 to bump, 1 waiting.\n")


@pytest.mark.parametrize(
    ("text", "message"), [("{", "Invalid JSON"), ('{"a/b": [{"tag": "v1"}]}', "a/b: 0: first_seen")]
)
def test_a_bad_file_of_tags_is_explained(tmp_path, text, message):
    checkout(tmp_path)
    (tmp_path / "tags.json").write_text(text)
    with pytest.raises(InputError, match=message):
        run("plan", "--tags", tmp_path / "tags.json", "--repo", tmp_path)


async def test_plan_with_a_token_knows_what_is_in_flight_and_writes_nothing(story):
    await story.tick()
    story.world.calls.clear()

    _, out, _ = await klaud(
        "plan", "--json", cwd=story.world.checkout, env=story.world.environment()
    )

    heron = json.loads(out)["families"][0]
    assert (heron["target"], heron["held"]) == (NEW_IMAGE, True)
    assert "under way" in heron["reason"]
    assert not story.writes


@pytest.mark.slow
async def test_bump_renames_what_the_new_engine_would_refuse(stage, tmp_path):
    story = await stage(renamed_flags={"cuda-graph-max-bs": "cuda-graph-max-bs-decode"})
    repo, env = story.world.checkout, {"XDG_CACHE_HOME": str(tmp_path)}

    status, out, _ = await klaud("bump", FAMILY, "--to", NEW_IMAGE, cwd=repo, env=env)

    assert status == 0, out
    assert all("cuda-graph-max-bs-decode:" in path.read_text() for path in repo.rglob("heron/*"))
