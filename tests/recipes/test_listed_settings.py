"""Flags and variables in Kubernetes manifests and Compose files."""

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import DropSetting, RenameSetting, SetSetting
from tests.recipes.repository import repository

COMPOSE = "benchmarks: {files: [c.yml], families: services.*, flags: command, variables: env}"
FLAGS = {
    "block list": "\n    - m\n    - --old  # 旧\n    - '8'\n    - --on\n    - --mem=0.9",
    "indented list": '\n      - "--old"\n      - 8\n      - --mem\n      - "0.9"\n      - --on',
    "flow list": ' ["m", "--old", "8", "--on", "--mem", "0.9"]',
    "arguments": " m --old 8 --on --mem 0.9",
    "folded": " >-\n      --old 8\n      --on\n      --mem 0.9",
    "wrapped": " --old 8\n      --on --mem=0.9",
    "literal arguments": " |\n      --old 8\n      --on\n      --mem 0.9",
    "shell": ' [sh, -c, "pip list --local && vllm serve m --old 8 --on --mem 0.9"]',
    "literal shell": "\n    - -c\n    - |\n      ls --all\n      vllm serve m \\\n"
    "        --old 8 \\\n        --on \\\n        --mem 0.9",
}
VARIABLES = {
    "compose": "\n    - old=8\n    - 'on'\n    - mem=0.9  # why",
    "flow": " [old=8, 'on', 'mem=0.9']",
    "kubernetes": "\n    - name: old\n      value: '8'\n    - {name: 'on', valueFrom: {a: b}}\n"
    '    - value: "0.9"\n      name: mem',
}
BEFORE = {"old": "8", "on": None, "mem": "0.9"}
EDITS = {
    "rename": (lambda s: RenameSetting(setting=s["old"], to="new"), {"new": "8"}, "old"),
    "set": (lambda s: SetSetting(setting=s["mem"], value="0.85"), {"mem": "0.85"}, None),
    "drop the first": (lambda s: DropSetting(setting=s["old"]), {}, "old"),
    "drop a bare one": (lambda s: DropSetting(setting=s["on"]), {}, "on"),
    "drop the last": (lambda s: DropSetting(setting=s["mem"]), {}, "mem"),
    "add": (lambda s: SetSetting(setting=s["old"].but(name="x1"), value="4"), {"x1": "4"}, None),
}


def compose(key, written):
    return f"services:\n  owl:\n    image: a/vllm:v1\n    {key}:{written}\n  # 鹰\n  db: {{x: 1}}\n"


def read(text, config=COMPOSE):
    layout, files, families = repository({"c.yml": text}, config)
    return {one.name: one for one in layout.settings(families["owl"], files)}


def edited(text, *edits, config=COMPOSE):
    layout, files, families = repository({"c.yml": text}, config)
    checked = check_edits(edits, families["owl"], files, layout, parse_settings(config))
    return checked.changes["c.yml"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        *(pytest.param(compose("command", form), id=name) for name, form in FLAGS.items()),
        *(pytest.param(compose("env", form), id=name) for name, form in VARIABLES.items()),
    ],
)
def test_an_edit_changes_one_setting_in_every_form(text, newline):
    text = text.replace("\n", newline)
    assert {name: one.value for name, one in read(text).items()} == BEFORE
    for name, (edit, new, gone) in EDITS.items():
        after = edited(text, edit(read(text)))
        expected = {key: value for key, value in (BEFORE | new).items() if key != gone}
        assert {key: one.value for key, one in read(after).items()} == expected, name
        assert after.endswith(f"{newline}  # 鹰{newline}  db: {{x: 1}}{newline}"), name
        assert after.count("\n") == after.count(newline), name
        if name in ("rename", "set"):
            assert after in (text.replace("old", "new"), text.replace("0.9", "0.85"))


@pytest.mark.parametrize(
    ("written", "name", "value", "result"),
    [
        (" [--a, 1, 2, --b]", "a", "3", ["--a", "3", "--b"]),
        (" [--a]", "b", "true", ["--a", "--b"]),
        ("\n    - --a", "a", "false", []),
    ],
)
def test_a_list_stays_a_list_of_texts(written, name, value, result):
    text = compose("command", written)
    after = edited(text, SetSetting(setting=read(text)["a"].but(name=name), value=value))
    assert yaml.safe_load(after)["services"]["owl"]["command"] == result


def test_a_list_shared_with_another_family_is_refused_by_name():
    text = "services:\n  owl: {image: a:1, command: &args [--a, --b]}\n  hen: {command: *args}\n"
    with pytest.raises(EditRefused, match=r"anchor &args with services\.hen"):
        edited(text, DropSetting(setting=read(text)["a"]))


def test_a_first_variable_is_refused_where_its_form_is_unknown():
    text = compose("command", " [--a]")
    new = read(text)["a"].sibling(("services", "owl", "env"), "variable", "A")
    with pytest.raises(EditRefused, match="no variable to show"):
        edited(text, SetSetting(setting=new, value="1"))


def test_each_document_of_a_manifest_may_be_a_family():
    config = "benchmarks: {files: [c.yml], name: name, image: pod.0.image, flags: pod.0.args}"
    pod = "name: {}\npod:\n- image: >-  # pinned\n    a/vllm:{}\n  args: [--{}]\n"
    text = "---\n# nothing\n---\nkind: Service\n---\n" + pod.format("hen", "v1", "a") + "---\n"
    before = text + pod.format("owl", "v1", "a") + "---\n"
    layout, files, families = repository({"c.yml": before}, config)
    pins = layout.image_edits(families["owl"], files, Image.parse("a/vllm:v2"))
    rename = RenameSetting(setting=read(before, config)["a"], to="b")

    after = edited(before, *pins, rename, config=config)

    assert after == text + pod.format("owl", "v2", "b") + "---\n"
