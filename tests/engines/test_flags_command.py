import json
import os
import subprocess
import sys
import zipfile

import pytest

from klaud.config.preflight import Preflight
from klaud.engines.library import Library
from klaud.engines.lookup import look_up
from klaud.errors import InputError


def wheel(index, version):
    return str(index / f"sglang/sglang-{version}-py3-none-any.whl")


def library(index):
    return Library(Preflight(index=index.as_uri(), upstream=index.as_uri()))


def test_versions_come_through_pips_own_settings(index, tmp_path):
    (tmp_path / ".github").mkdir()
    config = {"preset": "inferencex", "preflight": {"upstream": index.as_uri()}}
    (tmp_path / ".github/klaud.yml").write_text(json.dumps(config))
    environment = {name: value for name, value in os.environ.items() if name[:4] != "PIP_"}
    environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": index.as_uri()}
    environment |= {"PIP_FIND_LINKS": str(tmp_path / "missing")}
    items = ["--graph-max-bs=16", "SGLANG_JIT", "--backend=nsa"]
    command = [sys.executable, "-m", "klaud", "flags", "--json", "sglang", "0.1.0", "v0.3.0", "--"]

    done = subprocess.run(
        [*command, *items], env=environment, cwd=tmp_path, capture_output=True, check=True
    )

    findings = json.loads(done.stdout)["findings"]
    assert [(one["item"], one["change"], one["replacement"]) for one in findings] == [
        ("--graph-max-bs=16", "renamed", "--graph-max-bs-decode"),
        ("SGLANG_JIT", "unchanged", None),
        ("--backend=nsa", "choice-removed", "dsa"),
    ]


async def test_a_folder_reads_like_its_wheel(index, tmp_path):
    zipfile.ZipFile(wheel(index, "0.3.0")).extractall(tmp_path / "checkout/python")

    for new in (wheel(index, "0.3.0"), "checkout", "checkout/python", "checkout/python/sglang"):
        sources = wheel(index, "0.2.0"), str(tmp_path / new)
        found = await look_up("sglang", *sources, ["--graph-max-bs"], library(tmp_path / "none"))
        assert found.items[0].replacement == "--graph-max-bs-decode"


@pytest.mark.parametrize(("engine", "note"), [("sglang", "9.9.9"), ("tilert", "Not checked")])
async def test_what_cannot_be_read_is_unknown(index, engine, note):
    found = await look_up(engine, "0.1.0", "9.9.9", ["--tp"], library(index))

    assert [item.change for item in found.items] == ["unknown"]
    assert note in str(found.notes[0])


@pytest.mark.parametrize(
    ("new", "item", "message"),
    [
        ("missing.whl", "--tp", "not a version"),
        ("", "--tp", "not a version"),
        (__file__, "--tp", "not a source of sglang"),
        ("0.3.0", "16", "not a --flag"),
        ("0.3.0", "--backend fast", "--backend=fast"),
    ],
)
async def test_bad_input_is_named(index, new, item, message):
    with pytest.raises(InputError, match=message):
        await look_up("sglang", "0.1.0", new, item.split(), library(index))
