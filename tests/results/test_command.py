"""`klaud compare` and `klaud demo --out`."""

import json
import re
import zipfile

import pytest
from typer.testing import CliRunner

from klaud.cli import app
from klaud.errors import InputError
from klaud.sandbox.demo import Thread
from klaud.sandbox.page import write_threads
from tests.report.records import opened
from tests.results.rows import NEW, OLD, old, row, score


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.json").write_text(json.dumps([old(4), old(8), old(4, hw="h200"), score()]))

    def run(*arguments, **files):
        for name, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (tmp_path / f"{name}.json").write_text(text)
        paths = [f"{name}.json" for name in files]
        command = ["compare", "--baseline", "base.json", *paths, *arguments]
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    return run


def test_it_prints_the_tables_of_a_sweep_s_comment(compare):
    output = compare(points=[row(8), row(4, tput_per_gpu=160)], evals=score(value=0.967))

    assert output.startswith(
        "### ❌ Comparison: regressed\n\n"
        "**Regression:** 1k1k TP8 c4: total throughput -20.0% (limit 10%).\n\n"
        "2/2 points, 2 compared\n"
    )
    assert "| 1k1k TP8 c4 | 100.0 (+0.0%) | **160.0 (-20.0%)** ❌ |" in output
    assert "| 1k1k TP8 c4 gsm8k | 95.00% | 96.70% | +1.7 pp |" in output


def test_it_reads_folders_and_downloaded_artifacts(compare, tmp_path):
    (tmp_path / "run/bmk_a").mkdir(parents=True)
    (tmp_path / "run/bmk_a/agg.json").write_text(json.dumps(row(4)))
    with zipfile.ZipFile(tmp_path / "run/bmk_b.zip", "w") as archive:
        archive.writestr("agg.json", json.dumps(row(8, mean_ttft=0.5)))

    report = json.loads(compare("run", "--json"))

    assert report["verdict"] == "passed"
    assert [point["percent"]["ttft"] for point in report["points"]] == [0, -50]


def test_a_broken_file_leaves_its_point_not_available(compare):
    report = json.loads(compare("--json", good=row(4), cut='{"conc": 8'))

    assert report["verdict"] == "unproven"
    assert [one["label"] for one in report["not_available"]] == ["1k1k TP8 c8"]
    assert report["footnotes"] == ["cut.json is not valid JSON."]


def test_a_damaged_or_oversized_artifact_is_named(compare, tmp_path, monkeypatch):
    monkeypatch.setattr("klaud.results.collect.LARGEST", 1 << 20)
    (tmp_path / "cut.zip").write_bytes(b"PK")
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("agg.json", " " * (2 << 20))

    report = json.loads(compare("cut.zip", "big.zip", "--json"))

    assert report["footnotes"] == [
        "cut.zip could not be read.",
        "big.zip is over the limit of 1 MB and was not read.",
    ]


def test_a_broken_baseline_is_named_once_and_is_no_pass(compare, tmp_path):
    (tmp_path / "base.json").write_text("{")

    output = compare(points=[row(4)])

    assert output.startswith("### ⚠️ Comparison: complete, but not compared")
    assert output.count("base.json is not valid JSON.") == 1


def test_evals_alone_can_be_compared(compare):
    assert compare(evals=score()).startswith(
        "### ✅ Comparison: passed\n\nNothing got worse by more than its limit.\n\n| Eval |"
    )


def test_a_result_of_the_baseline_s_own_image_is_pointed_out(compare):
    assert f"Some points name {OLD} in both" in compare(points=[row(4), old(8)])


def test_images_can_be_demanded(compare):
    output = compare("--old-image", OLD, "--new-image", NEW, points=[row(4), old(8)])

    assert f"1k1k TP8 c8: It ran {OLD}, not the new image." in output


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (["gone.json"], {}, "gone.json: no such file"),
        ([], {"base": "{", "new": "[]"}, "base.json is not valid JSON"),
    ],
)
def test_bad_input_is_refused(compare, arguments, files, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments, **files)


def test_the_demo_s_page_holds_its_chart_and_says_that_it_is_simulated(tmp_path):
    url = "https://github.example/charts/a.svg?raw=true"
    comments = [f"### Done\n\n![Chart]({url})"]
    thread = Thread(opened(), "<Bump>", "**Goal**", comments, state="Open", charts={url: b"<svg/>"})

    markdown, page = (path.read_text() for path in write_threads([thread], tmp_path))

    assert "![Chart](a.svg)" in markdown
    assert (tmp_path / "a.svg").read_bytes() == b"<svg/>"
    assert re.findall(r'src="(.*?),', page) == ["data:image/svg+xml;base64"]
    assert all(part in page for part in ("&lt;Bump&gt;", "<h3>Done</h3>", "Simulated"))
