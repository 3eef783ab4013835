import re

import pytest
import yaml

from klaud.config.load import CONFIG_PATH, load_settings, parse_settings
from klaud.errors import InputError
from klaud.install.checkout import check_benchmark_workflows
from klaud.install.declared import Declared
from klaud.install.scaffold import scaffold
from klaud.install.workflows import MAIN, WAKE, templates
from klaud.recipes.files import Checkout
from tests.cli.process import klaud
from tests.install.repository import ACTION, without_klaud, write

SWEEP = ".github/workflows/run-sweep.yml"


@pytest.fixture
def repo(tmp_path):
    return without_klaud(tmp_path)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_it_writes_a_short_config_and_workflows_that_follow_the_sweeps(repo):
    made = scaffold(repo, ACTION)

    assert (made.written, made.unpublished) == ([CONFIG_PATH, *templates()], [])
    assert load_settings(repo).preset == "inferencex"
    assert len((repo / CONFIG_PATH).read_text().splitlines()) < 30
    for path in templates().keys() - {WAKE}:
        assert Declared.read(Checkout(repo), path).follows[:2] == ["End-to-End Tests", "Run Sweep"]
        assert f"uses: {ACTION}\n" in (repo / path).read_text()
    for path in templates():
        assert not re.search("OWNER|SWEEPS|LABELS|ADOPT", (repo / path).read_text())


@pytest.mark.parametrize(
    ("sample", "layout", "smoke", "sweep"),
    [
        ("later", "inferencex", "End-to-End Tests", "Run Sweep"),
        ("generic", "generic", "Quick check", "Load test"),
    ],
)
def test_it_detects_the_other_layouts(tmp_path, sample, layout, smoke, sweep):
    files = Checkout(without_klaud(tmp_path, sample))

    made = scaffold(tmp_path, ACTION)

    assert (made.layout, made.families, made.guessed) == (layout, 2, layout == "generic")
    assert Declared.read(files, MAIN).follows == [smoke, sweep, "klaud wake"]
    assert {f.status for f in check_benchmark_workflows(load_settings(tmp_path), files)} == {"ok"}


def test_a_folder_with_no_image_is_left_alone(tmp_path):
    with pytest.raises(InputError, match="at the root of your benchmark repository"):
        scaffold(tmp_path, ACTION)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sample", ["inferencex", "generic"])
def test_the_commented_keys_are_valid(tmp_path, sample):
    repo = without_klaud(tmp_path, sample)
    scaffold(repo, ACTION)

    text = re.sub(
        r"(?m)^( *)# ( *[a-z\"][^ ]*:( |$))(?!\$)", r"\1\2", (repo / CONFIG_PATH).read_text()
    )

    assert parse_settings(text).rules_for("a-experimental").ignore
    assert parse_settings(text).limits.node_hours_per_day


def test_it_never_overwrites(repo):
    write(repo, {MAIN: "# ours\n", CONFIG_PATH: "preset: inferencex\n"})
    before = contents(repo)

    made = scaffold(repo, ACTION)

    assert made.kept == [CONFIG_PATH, MAIN]
    assert before.items() <= contents(repo).items()


def test_it_does_not_write_through_a_dangling_link(repo):
    (repo / MAIN).symlink_to(repo / "elsewhere")

    assert MAIN in scaffold(repo, ACTION).kept
    assert not (repo / "elsewhere").exists()


def test_the_workflow_fits_an_existing_config_and_awkward_names(repo):
    config = 'preset: inferencex\nlabels: {adopt: "bot\'s"}\nsweep: {label: \'go: "all"\'}\n'
    write(repo, {CONFIG_PATH: config, SWEEP: "\ufeffname: '[GPU] C++: 扫描 ADOPT'\r\non: push\r\n"})

    scaffold(repo, ACTION)

    assert Declared.read(Checkout(repo), MAIN).follows[1] == r"\[GPU\] C\+\+: 扫描 ADOPT"
    condition = yaml.safe_load((repo / WAKE).read_bytes())["jobs"]["wake"]["if"]
    assert r"""["bot''s", "klaud-triage", "klaud-handoff", "go: \"all\"",""" in condition
    assert "labels.*.name, 'bot''s')" in condition


@pytest.mark.parametrize("action", ["", "klaud", "me/klaud", "./", "a/b@v1\n  run: x"])
def test_a_bad_action_writes_nothing(repo, action):
    before = contents(repo)

    with pytest.raises(InputError, match="OWNER/REPO@REF"):
        scaffold(repo, action)
    assert contents(repo) == before


def test_a_bad_config_writes_nothing(repo):
    before = contents(write(repo, {CONFIG_PATH: "presett: inferencex\n"}))

    with pytest.raises(InputError, match="presett"):
        scaffold(repo, ACTION)
    assert contents(repo) == before


async def test_without_an_action_it_prints_the_line_to_fill_in(repo):
    status, out, _ = await klaud("init", cwd=repo)

    number = int(re.search(rf"{MAIN}:(\d+)", out)[1])
    assert status == 0
    assert (repo / MAIN).read_text().splitlines()[number - 1] in out.splitlines()
