"""Families that move in one pull request."""

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.changelog import changelog_entry, group_changelog_entry
from klaud.recipes.editcheck import check_edits, check_group_edits, group_image_edits
from klaud.recipes.edits import AppendEntry, RenameSetting
from klaud.recipes.family import Family
from klaud.recipes.groups import group_families, together
from tests.recipes.inferencex import MASTER, NEW, SRT, disaggregated, entry, inferencex

SETTINGS, URL = parse_settings("preset: inferencex"), "https://example.org/a/b/pull/7"
RECIPE = """\
model: {container: 'nvcr.io/x/sglang:v1.0.0'}
backend: {sglang_config: {decode: {old-flag: 1}}}
"""


def family(name, image="a/b:1", recipes="", values=""):
    shared = {"shared_recipes": tuple(recipes), "shared_values": tuple(values)}
    return Family(name=name, file="f", image=image, engine="", **shared)


@pytest.mark.parametrize(
    ("families", "same_move", "expected"),
    [
        ([family("a"), family("b")], False, ["a", "b"]),
        ([family("a"), family("b", "docker.io/a/b:1"), family("c", "a/b:0")], True, ["ab", "c"]),
        ([family("a", recipes="x"), family("b"), family("c", "c/d:1", "x")], False, ["ac", "b"]),
        (
            [family("a", recipes="x"), family("b", values="y"), family("c", "a/b:1", "x", "y")],
            False,
            ["abc"],
        ),
        ([family("a", recipes="x"), family("stays", recipes="x")], True, ["a"]),
    ],
)
def test_which_families_are_grouped(families, same_move, expected):
    targets = {name: Image.parse("a/b:2") for name in "abc"}
    groups = group_families(families, targets, same_move=same_move)
    assert ["".join(one.name for one in group) for group in groups] == expected


def sharing(names):
    entries = {name: entry(disaggregated("CONFIG_FILE=recipes/r.yaml")) for name in names}
    return inferencex(entries, {SRT + "r.yaml": RECIPE, "perf-changelog.yaml": ""})


def test_a_group_moves_and_repairs_the_recipe_that_it_shares():
    layout, files, families = sharing("ab")
    members = together(list(families.values()), families.values())
    edits = group_image_edits(members, {"a": NEW, "b": NEW}, files, layout)
    edits += [RenameSetting(setting=layout.settings(one, files)[0], to="new") for one in members]
    edits.append(group_changelog_entry([(one, NEW) for one in members], URL, SETTINGS, layout))

    changes = check_group_edits(edits, members, files, layout, SETTINGS).changes

    assert changes[SRT + "r.yaml"] == RECIPE.replace("v1.0.0", "v2.0.0").replace("old-flag", "new")
    assert changes[MASTER] == files.read(MASTER).replace("v1.0.0", "v2.0.0")
    [written] = yaml.safe_load(changes["perf-changelog.yaml"])
    assert (written["config-keys"], len(written["description"])) == (["a", "b"], 1)


def test_a_recipe_that_an_outsider_uses_stays_out_of_bounds():
    layout, files, families = sharing("abc")
    everyone = list(families.values())
    edits = layout.image_edits(together(everyone, everyone)[0], files, NEW)
    with pytest.raises(EditRefused, match="does not belong to these families alone"):
        check_group_edits(edits, together(everyone[:2], everyone), files, layout, SETTINGS)


def test_two_targets_for_one_pin_are_refused():
    layout, files, families = sharing("ab")
    members = together(list(families.values()), families.values())
    with pytest.raises(EditRefused, match="cannot become both"):
        group_image_edits(members, {"a": NEW, "b": NEW.with_tag("v3")}, files, layout)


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
