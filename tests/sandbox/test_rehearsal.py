"""`klaud demo --repo`."""

import json

import pytest

from klaud.config.load import CONFIG_PATH, parse_settings
from klaud.sandbox.rehearsal import Copy
from klaud.sandbox.repositories import sample
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from tests.cli.process import klaud
from tests.steering.people import MASTER

WREN = "wren-fp8-b200-vllm"
TAGS = {"lmsysorg/sglang": ["v0.5.17-cu130", "v0.5.19-cu130"], "vllm/vllm-openai": ["v0.28.0"]}


def write(folder, files, tags=TAGS):
    """Write a checkout and a file of tags, and return the options that name them."""
    for path, content in files.items():
        (folder / "repo" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "repo" / path).write_bytes(content)
    listed = {name: [{"tag": t, "first_seen": "2025-01-01"} for t in tags[name]] for name in tags}
    (folder / "tags.json").write_text(json.dumps(listed))
    return "--repo", folder / "repo", "--tags", folder / "tags.json"


async def test_every_planned_family_gets_a_row_and_no_other_does(tmp_path):
    options = write(tmp_path, sample(), TAGS | {"lmsysorg/sglang": ["v0.5.17-cu130"]})

    status, out, errors = await klaud("demo", "--all", *options)

    assert (status, errors) == (0, "")
    assert f"\n{WREN}  validated  " in out
    assert "\n1 validated.\n" in out
    assert FAMILY not in out


async def test_a_family_whose_recipe_lies_elsewhere_is_not_validated_in_a_rehearsal(tmp_path):
    files = sample()
    files[MASTER] = files[MASTER].replace(b"recipes/heron/1p4d", b"recipes/elsewhere/1p4d")

    status, out, errors = await klaud("demo", "--all", "--json", *write(tmp_path, files))

    assert status == 0, errors
    endings = {one["family"]: one for one in json.loads(out)["endings"]}
    assert endings[WREN]["ending"] == "validated"
    assert endings[FAMILY]["ending"] != "validated"
    assert "recipes/elsewhere/1p4d-c48.yaml" in endings[FAMILY]["reason"]


async def test_a_rehearsal_names_what_it_made_up_and_what_doctor_would_refuse(tmp_path):
    files = sample("generic")
    del files[".github/workflows/quick.yml"]

    status, out, errors = await klaud("demo", *write(tmp_path, files), "--scenario", "noisy")

    assert status == 0, errors
    assert "otter-chat: validated" in out
    assert "stood in for .github/workflows/quick.yml" in out
    assert "stood in for published/otter-chat.json" in out
    [refusal] = [line for line in out.splitlines() if "would refuse" in line]
    assert "quick.yml" in refusal


def test_a_rehearsal_drops_the_settings_that_name_real_services(tmp_path):
    files = sample()
    files[CONFIG_PATH] += b"""
images: {pin: tag, mirrors: {docker.io: "http://127.0.0.1:9"}}
capacity: {source: status, url: "http://127.0.0.1:9"}
repair: {model: {provider: openai, name: some, url: "http://127.0.0.1:9"}}
"""
    write(tmp_path, files)

    config = Copy.of(tmp_path / "repo").files[CONFIG_PATH].decode()

    assert "127.0.0.1" not in config
    assert parse_settings(config).images.pin == "tag"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--all"], "need --repo"),
        (["--to", NEW_IMAGE], "together"),
        (["--all", "--repo", ".", "--scenario", "flake"], "no scenario"),
        (["--controls"], "fleet"),
    ],
)
async def test_options_that_do_not_fit_together_are_refused(options, error):
    status, _, errors = await klaud("demo", *options)

    assert (status, error in errors) == (2, True)
