"""Families that move in one pull request."""

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.changelog import changelog_entry
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import AppendEntry, RenameSetting
from klaud.recipes.family import Family
from klaud.recipes.groups import Links, as_now, can_group, grouped, without
from klaud.recipes.jobnames import families_in
from tests.recipes.inferencex import MASTER, NEW, SRT, disaggregated, entry, inferencex
from tests.recipes.repository import repository

SETTINGS, URL = parse_settings("preset: inferencex"), "https://example.org/a/b/pull/7"
RECIPE = """\
model: {container: 'nvcr.io/x/sglang:v1.0.0'}
backend: {sglang_config: {decode: {old-flag: 1}}}
"""


def family(name, image="a/b:1", recipes="", values="", **more):
    shared = {"shared_recipes": tuple(recipes), "shared_values": tuple(values)}
    return Family(name=name, file="f", image=image, engine="", **shared, **more)


def whole(families):
    return grouped(list(families.values()), families.values())


@pytest.mark.parametrize(
    ("others", "same_move", "expected"),
    [
        ([family("b")], False, ""),
        ([family("b", "docker.io/a/b:1"), family("c", "a/b:0"), family("d", "c/d:1")], True, "b"),
        ([family("b", "c/d:1", "x"), family("c", "a/b:0", "x")], False, "b"),
        ([family("b", values="y"), family("c", recipes="x", values="y")], False, "bc"),
        ([family("b", "c/d:1", deployment="d")], False, "b"),
    ],
)
def test_which_families_belong_together(others, same_move, expected):
    first = family("a", recipes="x", deployment="d")
    related = Links([first, *others], same_move=same_move).related(first)
    assert "".join(one.name for one in related) == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("preset: inferencex", True),
        ("smoke: {inputs: {a: '{family}'}}", False),
        ("smoke: {inputs: {a: '{file}'}}", False),
        ("smoke: {enabled: false, inputs: {a: '{family}'}}", True),
    ],
)
def test_a_workflow_that_takes_one_family_gets_no_group(config, expected):
    assert can_group(parse_settings(config)) == expected


def sharing(names):
    entries = {name: entry(disaggregated("CONFIG_FILE=recipes/r.yaml")) for name in names}
    return inferencex(entries, {SRT + "r.yaml": RECIPE, "perf-changelog.yaml": ""})


def test_a_group_moves_and_repairs_the_recipe_that_it_shares():
    layout, files, families = sharing("ab")
    group = whole(families)
    [flag] = layout.settings(group, files)
    edits = [*layout.image_edits(group, files, NEW), RenameSetting(setting=flag, to="new")]
    edits.append(changelog_entry(group, NEW, URL, SETTINGS, layout))

    changes = check_edits(edits, group, files, layout, SETTINGS).changes

    assert changes[SRT + "r.yaml"] == RECIPE.replace("v1.0.0", "v2.0.0").replace("old-flag", "new")
    assert changes[MASTER] == files.read(MASTER).replace("v1.0.0", "v2.0.0")
    [written] = yaml.safe_load(changes["perf-changelog.yaml"])
    assert (written["config-keys"], len(written["description"])) == (["a", "b"], 1)


def test_a_recipe_that_an_outsider_uses_stays_out_of_bounds():
    layout, files, families = sharing("abc")
    edits = layout.image_edits(whole(families), files, NEW)
    two = grouped([families["a"], families["b"]], families.values())
    with pytest.raises(EditRefused, match="does not belong to"):
        check_edits(edits, two, files, layout, SETTINGS)


def test_two_images_move_together_through_their_one_variable():
    config = "benchmarks: {files: [a.sh], images: ['a/*']}"
    text = "V=1.0\ndocker run a/frontend:$V\ndocker run a/vllm:$V\n"
    layout, files, families = repository({"a.sh": text}, config)
    group = whole(families)

    edits = layout.image_edits(group, files, Image.parse("a/vllm:2.0"))

    changes = check_edits(edits, group, files, layout, parse_settings(config)).changes
    assert (group.engine, changes) == ("vllm", {"a.sh": text.replace("1.0", "2.0")})


def test_a_member_leaves_with_those_that_share_its_recipe_or_when_its_pin_has_moved():
    families = {
        one.name: one for one in (family("a", recipes="x"), family("b", recipes="x"), family("c"))
    }
    group = whole(families)

    rest, leaving = without(group, {"a"}, families)

    assert (rest.name, rest.names, leaving.names) == (group.name, ("c",), ("a", "b"))
    later = as_now(group, families | {"b": family("b", "a/b:2", "x")})
    assert (later.names, later.shared_recipes) == (("a", "c"), ("x",))


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("single-node 8k1k / p5.250 | m fp4 b200 sgl TP8 c4", {"b"}),
        ("single-node 8k1k / p5.250 | m fp8 b200 sgl TP4 c4", {"a-tp4"}),
        ("benchmark (a-tp4)", {"a-tp4"}),
        ("collect", set()),
    ],
)
def test_a_jobs_name_tells_whose_it_is(job, expected):
    entries = {
        "a": entry({"tp": 8}),
        "a-tp4": entry({"tp": 4}),
        "b": entry({"tp": 8}, precision="fp4"),
    }
    assert families_in(job, whole(inferencex(entries)[2]), SETTINGS.jobs) == expected


def test_each_pull_request_adds_its_own_changelog_file_once_the_folder_exists():
    others = {"perf-changelog/README.md": "", "perf-changelog.yaml": "- frozen\n"}
    layout, files, families = inferencex({"a": entry({"tp": 8})}, others)
    added = changelog_entry(families["a"], NEW, URL, SETTINGS, layout)

    [(path, text)] = check_edits([added], families["a"], files, layout, SETTINGS).changes.items()

    assert path == "perf-changelog/7.yaml"
    assert list(yaml.safe_load(text)) == ["config-keys", "description"]
    frozen = AppendEntry(file="perf-changelog.yaml", text="- x")
    with pytest.raises(EditRefused, match="not the changelog"):
        check_edits([frozen], families["a"], files, layout, SETTINGS)
