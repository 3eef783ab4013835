"""An edit changes the keys that it names, and no other byte."""

import copy
from dataclasses import dataclass

import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from klaud.errors import EditRefused, InputError
from klaud.recipes import yamlread
from klaud.recipes.edits import AppendEntry, apply_edits
from klaud.recipes.formats.yamltext import drop_key, line_of, rename_key, set_value
from tests.recipes.repository import holding

KEYS = st.sampled_from(["image", "args", "mem-fraction", "A_B", "镜像", "x1", "--flag"])
SCALARS = st.sampled_from(
    ["a/b:v1", "nvcr.io#x/y:1", "0.9", "true", "'it''s'", '"中文 # 不是注释"', "说明 😀", "''", "~"]
)
VALUES = st.sampled_from(["r/i:v2@sha256:ab", "1.10", "no", "2026-01-01", "", "a: b", "*x", "新"])
TREES = st.recursive(
    SCALARS,
    lambda inner: (
        st.dictionaries(KEYS, inner, min_size=1, max_size=3)
        | st.lists(inner, min_size=1, max_size=2)
    ),
    max_leaves=8,
)
COMMENTS = st.sampled_from(["", "", "  # image: 旧的", " #x"])


@dataclass
class Document:
    text: str
    leaves: list


def flow(tree):
    if isinstance(tree, dict):
        return "{ " + ", ".join(f"{key}: {flow(value)}" for key, value in tree.items()) + " }"
    return "[" + ", ".join(map(flow, tree)) + "]" if isinstance(tree, list) else tree


def block(draw, tree, indent):
    lines = []
    for key, value in yamlread.children(tree):
        head = " " * indent + (f"{key}:" if isinstance(tree, dict) else "-")
        lines += draw(st.sampled_from([[], [], [""], [" " * indent + "# 注释"]]))
        if isinstance(value, str) or draw(st.booleans()):
            lines.append(f"{head} {flow(value)}{draw(COMMENTS)}")
            continue
        inner = block(draw, value, indent + 2)
        if head.strip() == "-" and inner[0].strip()[:1] not in ("", "#"):
            lines += [f"{head} {inner[0].lstrip()}", *inner[1:]]
        else:
            lines += [head + draw(COMMENTS), *inner]
    return lines


def paths(tree, prefix=()):
    for key, value in yamlread.children(tree):
        yield (*prefix, key), value
        yield from paths(value, (*prefix, key))


@st.composite
def documents(draw):
    tree = draw(st.dictionaries(KEYS, TREES, min_size=2, max_size=3))
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    # A long file is edited one top-level block at a time.
    padding = draw(st.sampled_from([[], [], ["#" * yamlread.LONG]]))
    text = newline.join([*padding, *block(draw, tree, 0)])
    text = draw(st.sampled_from(["", "\ufeff"])) + text + draw(st.sampled_from(["", newline]))
    return Document(text, list(paths(tree)))


def parsed(text):
    return yaml.load(text, yaml.CSafeLoader)


def expected(text, path, change):
    document = copy.deepcopy(parsed(text))
    change(yamlread.at(document, path[:-1]), path[-1])
    return document


def assert_saved_alike(old, new):
    assert new.startswith("\ufeff") == old.startswith("\ufeff")
    assert new.count("\r\n") == (new.count("\n") if "\r\n" in old else 0)


def assert_one_line_changed(old, new):
    pairs = list(zip(old.split("\n"), new.split("\n"), strict=True))
    assert sum(a != b for a, b in pairs) <= 1
    assert all(a.count("  # image: 旧的") == b.count("  # image: 旧的") for a, b in pairs)
    assert_saved_alike(old, new)


@settings(max_examples=120)
@given(documents(), st.data(), VALUES)
def test_after_any_edit_the_parsed_result_differs_only_at_its_key(document, data, value):
    text, (path, old) = document.text, data.draw(st.sampled_from(document.leaves))
    if isinstance(old, str):
        new = set_value(text, path, value)
        assume(new != text)
        assert parsed(new) == expected(text, path, lambda at, key: at.__setitem__(key, value))
        assert_one_line_changed(text, new)
    if isinstance(path[-1], int):
        return

    new = rename_key(text, path, "new")
    assert parsed(new) == expected(text, path, lambda at, key: at.update(new=at.pop(key)))
    assert_one_line_changed(text, new)
    assert rename_key(new, (*path[:-1], "new"), path[-1]) == text

    new = drop_key(text, path)
    assert parsed(new) == expected(text, path, lambda at, key: at.pop(key))
    assert_saved_alike(text, new)
    assert text.endswith("\n") <= new.endswith("\n")

    new = set_value(text, (*path[:-1], "env", "NEW"), value)
    assert parsed(new) == expected(text, path, lambda at, key: at.update(env={"NEW": value}))
    assert_saved_alike(text, new)
    assert drop_key(new, (*path[:-1], "env")) == text


@pytest.mark.parametrize(
    ("written", "value", "typed", "result"),
    [
        ("'old'", "new", False, "'new'"),
        ('"old"', "new", False, '"new"'),
        ("0.5.9", "0.10", False, '"0.10"'),
        ("0.9", "0.85", True, "0.85"),
        ("'0.9'", "0.85", True, "'0.85'"),
        ("auto", "off", True, '"off"'),
        ("!!str 1.0", "v2", False, "!!str v2"),
        ("&unused old", "new", False, "&unused new"),
    ],
)
def test_a_value_keeps_its_quotes_and_stays_the_type_it_should(written, value, typed, result):
    assert (
        set_value(f"k: {written}  # why\n", ("k",), value, typed=typed) == f"k: {result}  # why\n"
    )


@pytest.mark.parametrize("family", ["a", "b"])
@pytest.mark.parametrize("padding", ["", "#" * yamlread.LONG + "\n"], ids=["short", "long"])
@pytest.mark.parametrize(
    "text",
    [
        "a:\n  image: &base x:1\nb:\n  image: *base\n",
        "a: &base\n  image: x:1\nb:\n  <<: *base\n  tp: 8\n",
        "a: &base {image: 'x:1'}\nb: *base\n",
    ],
)
def test_an_anchor_shared_with_another_family_is_refused_by_name(text, padding, family):
    other = "b" if family == "a" else "a"
    with pytest.raises(EditRefused, match=f"{family}.image .* anchor &base with {other}"):
        set_value(padding + text, (family, "image"), "x:2", scope=(family,))


def test_an_anchor_whose_other_user_has_its_own_image_is_no_obstacle():
    text = "a: &base\n  image: x:1\nb:\n  <<: *base\n  image: y:1\n"
    assert set_value(text, ("a", "image"), "x:2", scope=("a",)) == text.replace("x:1", "x:2")


ROLES = "prefill: &env\n  OLD: '1'\n  KEEP: a\ndecode:\n  <<: *env\n  OWN: b\n"


def test_roles_that_share_a_key_through_an_anchor_rename_it_once():
    once = rename_key(ROLES, ("decode", "OLD"), "NEW")
    assert rename_key(once, ("prefill", "OLD"), "NEW") == once == ROLES.replace("OLD", "NEW")
    assert line_of(ROLES, ("decode", "OLD")) == 2


def test_setting_an_inherited_key_overrides_it_for_that_role_alone():
    new = parsed(set_value(ROLES, ("decode", "KEEP"), "z"))
    assert (new["prefill"]["KEEP"], new["decode"]["KEEP"]) == ("a", "z")


def test_a_drop_that_would_leave_an_alias_dangling_is_refused():
    with pytest.raises(EditRefused, match="anchor &n"):
        drop_key("a: &n 8\nb: *n\n", ("a",))


def test_a_key_written_twice_is_renamed_or_dropped_in_both_places():
    text = "a: 1\nb: 2\na: 3\n"
    assert rename_key(text, ("a",), "c") == "c: 1\nb: 2\nc: 3\n"
    assert drop_key(text, ("a",)) == "b: 2\n"


def test_an_anchor_that_contains_itself_is_refused():
    with pytest.raises(InputError, match="alias refers to the value that holds it"):
        set_value("a: &me {image: x}\nb: &b {b: *b}\n", ("a", "image"), "y", scope=("a",))


@pytest.mark.parametrize("ending", ["", "\r\n", "\r\n\r\n"])
def test_a_changelog_entry_takes_the_files_line_ends(ending):
    files = holding({"log": f"- a\r\n- b{ending}"})
    changes = apply_edits(files, [AppendEntry(file="log", text="- c:\n  d\n")])
    assert changes == {"log": "- a\r\n- b\r\n\r\n- c:\r\n  d\r\n"}
