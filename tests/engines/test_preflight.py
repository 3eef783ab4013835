"""Preflight on recipes, with the made-up engines behind an index on disk."""

import shutil
from textwrap import dedent

import pytest
import yaml

from klaud.engines.advisor import Advisor
from klaud.report.render import render
from tests.engines import sources
from tests.engines.upgrades import MASTER, RECIPE, Upgrade, publish, recipe


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("graph-max-bs: 16  # 注释", "graph-max-bs-decode: 16  # 注释"),
        ("graph_max_bs: 16", "graph_max_bs_decode: 16"),
        ("backend: nsa", "backend: dsa"),
        ("disable-fusion: true", "fusion: never"),
        ("no-graph: true", "no-decode-graph: true\nno-prefill-graph: true"),
        ("balance: true\ntp: 8", "tp: 8"),
        ("graph-max-bs: 16\ngraph-max-bs-decode: 16", "graph-max-bs-decode: 16"),
        ("disable-fusion: false\ntorchao: null", "disable-fusion: false\ntorchao: null"),
        ("dyn-parser: x\nfrom-a-wrapper: y", "dyn-parser: x\nfrom-a-wrapper: y"),
    ],
)
async def test_a_recipe_gets_only_the_edits_that_it_needs_to_start(index, before, after):
    bump = await Upgrade(index, recipe(before)).run()

    assert yaml.safe_load(bump.text) == yaml.safe_load(recipe(after))
    assert bump.text.count("# 注释") == before.count("# 注释")
    assert not bump.findings.fatal
    assert not any(item.fatal for item in (await bump.run()).findings.items)


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("wait-ms: 500", "preflight.unit"),
        ("graph-max-bs: 16\ngraph-max-bs-decode: 32", "preflight.conflict"),
    ],
)
async def test_a_fix_that_would_change_the_meaning_is_reported(index, flags, note):
    bump = await Upgrade(index, recipe(flags)).run()

    [finding] = bump.findings.fatal
    assert (finding.note.key, finding.blocks, finding.files) == (note, True, (RECIPE,))
    assert bump.text == recipe(flags)


async def test_a_deprecated_flag_that_still_works_is_left(index):
    bump = await Upgrade(index, recipe("graph-max-bs: 16"), new="v0.2.0").run()

    assert [item.change for item in bump.findings.items] == ["deprecated-alias"]
    assert bump.text == recipe("graph-max-bs: 16")


async def test_a_shared_recipe_is_checked_and_never_edited(index):
    bump = await Upgrade(index, recipe("graph-max-bs: 16"), names="ab").run()

    assert [item.note.key for item in bump.findings.fatal] == ["preflight.shared"]
    assert bump.text == recipe("graph-max-bs: 16")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_a_script_is_fixed_in_every_branch(index, newline):
    script = dedent("""\
        #!/usr/bin/env bash
        export SGLANG_LEAF=1 SGLANG_GONE=1
        if [ "$TP" = 8 ]; then
          python3 -m sglang.launch_server --tp $TP \\
            --graph-max-bs=$CONC --backend "$BACKEND" &
        else
          SGL_JIT=0 python3 -m sglang.launch_server --graph-max-bs 8 --torchao int8 &
        fi
        run_benchmark_serving --graph-max-bs 1
    """).replace("\n", newline)

    bump = await Upgrade(index, script).run()

    assert bump.text == (
        script.replace("--graph-max-bs", "--graph-max-bs-decode", 2)
        .replace("SGLANG_LEAF", "SGLANG_RELEASE")
        .replace("SGL_JIT", "SGLANG_JIT")
    )
    assert [(one.item, one.blocks) for one in bump.findings.fatal] == [("--torchao", False)]


async def test_a_switch_that_was_split_stays_in_its_branches(index):
    script = dedent("""\
        #!/usr/bin/env bash
        if [ "$TP" = 8 ]; then
          EAGER=(--no-graph)
        elif [ "$TP" = 4 ]; then
          MORE="--no-graph"
        fi
        python3 -m sglang.launch_server --tp $TP "${EAGER[@]}" $MORE &
    """)

    bump = await Upgrade(index, script).run()

    assert bump.text == script.replace("--no-graph", "--no-decode-graph --no-prefill-graph")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("swap-space: 4\ntp: 8", "tp: 8"),
        ("backend: flat", "backend: flat_v2"),
        ("backend: legacy", None),
        ("wait-ms: 500", None),
        ("torchao: int8", None),
    ],
)
async def test_the_bot_also_guesses_where_the_source_gives_no_advice(index, before, after):
    assert (await Upgrade(index, recipe(before)).run()).text == recipe(before)

    bump = await Upgrade(index, recipe(before)).run(guesses=True)

    assert bump.text == recipe(after or before)
    assert ("can cost performance" in str(bump.findings.items[0].explanation)) == bool(after)


async def test_a_refusal_outside_any_branch_of_a_script_blocks(index):
    bump = await Upgrade(
        index, "#!/bin/bash\npython3 -m sglang.launch_server --torchao int8\n"
    ).run()

    assert [(one.item, one.blocks) for one in bump.findings.fatal] == [("--torchao", True)]


async def test_without_the_old_source_earlier_releases_name_the_replacement(index):
    old = "nightly-dev-20260805-211ee642"

    bump = await Upgrade(index, recipe("graph-max-bs: 16"), old=old).run()

    assert bump.text == recipe("graph-max-bs-decode: 16")
    assert bump.findings.old is None
    assert bump.findings.range_url.endswith("/compare/211ee642...v0.3.0")
    assert old in str(bump.findings.verdict)


async def test_a_nightly_is_read_from_upstream_at_its_commit(index):
    archive = index / "upstream/sgl-project/sglang/archive/211ee642.zip"
    archive.parent.mkdir(parents=True)
    files = {f"sglang-211ee642/python/{p}": text for p, text in sources.SGLANG_FIELDS.items()}
    archive.write_bytes(sources.archive(files))

    bump = await Upgrade(
        index, recipe("graph-max-bs: 1"), old="nightly-dev-20260805-211ee642"
    ).run()

    assert bump.findings.range_url.endswith("/sgl-project/sglang/compare/211ee642...v0.3.0")
    assert "/blob/211ee642/python/sglang/" in bump.findings.items[0].link


async def test_surfaces_are_fetched_once(index):
    await Upgrade(index, recipe("graph-max-bs: 1"), old="v0.2.0").run()
    shutil.rmtree(index)

    bump = await Upgrade(index, recipe("graph-max-bs: 1"), old="v0.2.0").run()

    assert bump.text == recipe("graph-max-bs-decode: 1")


@pytest.mark.parametrize(
    "options", [{"new": "v0.4.0"}, {"new": "some-model"}, {"engine": "tilert"}], ids=str
)
async def test_what_cannot_be_read_is_not_checked(index, options):
    bump = await Upgrade(index, recipe("torchao: int8"), **options).run()

    assert not bump.findings.items
    assert str(bump.findings.verdict).startswith("Not checked: ")
    assert not bump.findings.was_checked


@pytest.mark.parametrize(
    ("pin", "new", "after", "warning"),
    [
        ({"hash": "a" * 40}, "v0.5.19", {"wheel": "1.5.0.dev20260910"}, False),
        ({"hash": "a" * 40}, "v0.5.20", None, True),
        ({"hash": "b" * 40}, "v0.5.19", None, True),
        ({"wheel": "1.4.0"}, "v0.5.18-rocm720-20260901", {"wheel": "1.5.0"}, True),
        ({"version": "1.4.0"}, "v0.5.18", {"version": "1.5.0"}, False),
        ({"wheel": "1.5.0"}, "v0.5.18", None, False),
        ({"wheel": "1.5.0"}, "v0.5.20", {"wheel": "1.5.0.dev20260910"}, True),
        ({"wheel": "1.6.0"}, "v0.5.20", None, True),
        ({"wheel": "1.4.0"}, "v0.3.0", None, True),
        ({"wheel": "1.4.0"}, "nightly-dev-20260805-211ee642", None, True),
        ({"source": {"rev": "a" * 40}}, "v0.5.19", None, True),
    ],
)
async def test_the_dynamo_pin_follows_the_engine(index, pin, new, after, warning):
    head = yaml.dump({"dynamo": pin, "identity": {"frameworks": {"dynamo": "1.0.0"}}})
    project = '[project.optional-dependencies]\nsglang = ["sglang==0.5.17"]'
    publish(index, f"ai-dynamo/dynamo/raw/{'a' * 40}", {"pyproject.toml": project})

    bump = await Upgrade(index, recipe("tp: 8", head), new=new).run()

    written, move = yaml.safe_load(bump.text), bump.findings.companion
    router = yaml.safe_load(bump.files.read(MASTER))["a"]["router"]
    assert written["dynamo"] == (after or pin)
    assert written["identity"]["frameworks"]["dynamo"] == router["version"] == (move.new or "1.0.0")
    assert move.warning == warning


async def test_a_repair_may_not_bring_what_the_engine_lacks(index):
    bump = Upgrade(index, recipe("from-a-wrapper: 1"))
    advisor = Advisor(bump.library, bump.family, bump.target)
    [given] = bump.layout.settings(bump.family, bump.files)

    async def refusal(name, value):
        return await advisor.refusal([given], [given, given.but(name=name, value=value)])

    assert "--invented" in str(await refusal("invented", "1"))
    assert "--backend=nsa" in str(await refusal("backend", "nsa"))
    assert await refusal("backend", "dsa") is None


async def test_another_companion_is_one_not_yet_tried(index):
    bump = Upgrade(index, recipe("tp: 8"), new="v0.5.19")
    advisor = Advisor(bump.library, bump.family, bump.target)

    assert await advisor.other_companion(["a" * 40]) == "1.5.0.dev20260910"
    assert await advisor.other_companion(["1.5.0.dev20260910", "1.5.0"]) == "1.6.0"
    assert await advisor.other_companion(["1.5.0.dev20260910", "1.5.0", "1.6.0"]) is None


async def test_words_from_a_source_or_a_recipe_stay_text(index):
    bump = await Upgrade(index, recipe("torchao: int8")).run()
    item = bump.findings.items[0].but(item="--a=`|<!-- x", quote="@everyone <img> | #1")

    body = render(
        "preflight.md.j2",
        bump.settings.report,
        findings=bump.findings.but(items=(item,)),
        c={"upstream": None},
    )

    [row] = [line for line in body.splitlines() if "everyone" in line]
    assert row.replace("\\|", "").count("|") == 4
    assert not any(text in row for text in ("@everyone", "<img>", "<!--", "#1"))
