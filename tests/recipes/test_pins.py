"""Pins wherever people keep them. Each case is moved from 1.0.0 to 1.1.0 and no other byte is."""

import random
from contextlib import suppress

import pytest

from klaud.config.load import parse_settings
from klaud.errors import EditRefused, InputError
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import apply_edits
from tests.recipes.repository import holding, repository

CONFIG = "benchmarks: {files: ['**'], images: ['*team/serve']}"
OLD, NEW = (f"sha256:{letter * 64}" for letter in "ab")
WORKFLOW = """\
on: push
env: {VERSION: 1.0.0}
jobs:
  a:
    container: team/serve:${{ env.VERSION }}
    strategy: {matrix: {image: ["team/serve:1.0.0"]}}
    steps:
      - run: |
          # 镜像
          TAG=1.0.0
          docker run --rm "team/serve:$TAG" serve
          docker pull team/serve:${VERSION}
"""
CASES = {
    "any key": ("a.yml", "deep:\n  - {whatever: 'team/serve:1.0.0'}  # why\n"),
    "helm": ("v.yaml", "image:\n  registry: r.example\n  repository: team/serve\n  tag: 1.0.0\n"),
    "prefixed keys": ("v.yaml", 'serverImage: team/serve\nserverImageTag: "1.0.0"\n'),
    "image and version": ("v.yaml", "a: {image: team/serve, version: 1.0.0}"),
    "anchor": (
        "v.yaml",
        "v: &v 1.0.0\na: {image: team/serve, tag: *v}\nb: {repo: team/serve, tag: *v}",
    ),
    "merge": ("v.yaml", "a: &a {repository: team/serve}\nb:\n  <<: *a\n  tag: 1.0.0\n"),
    "kustomize": (
        "kustomization.yaml",
        "images:\n- name: x\n  newName: team/serve\n  newTag: 1.0.0\n",
    ),
    "compose": ("c.yml", "a:\n  image: ${I:-team/serve:1.0.0}\nb:\n  image: team/serve:${T-1.0.0}"),
    "documents": (
        "k.yaml",
        "---\nimage: team/serve:1.0.0\n---\n---\nx: [{image: team/serve:1.0.0}]",
    ),
    "folded": ("a.yml", "image: >-\n  team/serve:1.0.0\nb: 1\n"),
    "unknown tag": ("a.yml", "ports: !reset []\nimage: team/serve:1.0.0\n"),
    "listed variable": ("a.yml", "settings: [IMAGE=team/serve:1.0.0]"),
    "workflow": (".github/workflows/a.yml", WORKFLOW),
    "from": ("Dockerfile", "FROM --platform=arm64 team/serve:1.0.0 AS a\nFROM team/serve:1.0.0\n"),
    "arg": (
        "a.Dockerfile",
        'ARG V="1.0.0"\nARG R=team\nFROM ${R}/serve:${V}\nARG V\nRUN echo $V\n',
    ),
    "whole arg": ("Containerfile", "ARG BASE=team/serve:1.0.0\nFROM $BASE\n"),
    "shell": ("a.sh", "export IMAGE='team/serve:1.0.0' # 旧\ndocker run $IMAGE\n"),
    "shell default": (
        "a.sh",
        'V="${V:-1.0.0}"\ncase $1 in\n-v)\nV=$2;;\nesac\nI="team/serve:$V"\n',
    ),
    "assigned default": ("a.sh", ': "${V:=1.0.0}"\npodman run team/serve:${V}\n'),
    "enroot": ("a.sbatch", "#SBATCH --container-image=docker://r.example:5000#team/serve:1.0.0\n"),
    "env": (".env", "A=1\nSERVER=team/serve:1.0.0"),
    "apptainer": ("a.def", "Bootstrap: docker\nFrom: team/serve:1.0.0\n"),
    "make": ("Makefile", "V ?= 1.0.0\nrun:\n\tdocker run team/serve:$(V)\n"),
}
SAVED = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


def moved(texts, to="1.1.0", digest=None, config=CONFIG):
    layout, files, families = repository(texts, config)
    [family] = families.values()
    target = Image.parse(family.image).with_tag(to).with_digest(digest)
    edits = layout.image_edits(family, files, target)
    return check_edits(edits, family, files, layout, parse_settings(config)).changes


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(("file", "text"), CASES.values(), ids=CASES)
def test_a_pin_moves_and_nothing_else_does(file, text, saved):
    assert moved({file: saved(text)}) == {file: saved(text).replace("1.0.0", "1.1.0")}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.sh", "# docker run team/serve:1.0.0\necho # team/serve:1.0.0"),
        ("a.sh", "docker run ${UNKNOWN}/team/serve:1.0.0 team/serve:$ALSO /data/team/serve:1.0.0"),
        ("a.yml", "note: tested on team/serve:1.0.0\nurl: http://team/serve:8000/v1"),
        ("a.yml", "a: team/serve:latest\nb: {name: team/serve, version: 1.0.0}"),
        ("a.sh", "A=$B\nB=$A\nA=$A$A\ndocker run team/serve:$A"),
        ("result.json", '{"image": "team/serve:1.0.0"}'),
        ("README.md", "docker run team/serve:1.0.0"),
    ],
)
def test_comments_prose_results_and_unknown_values_are_no_pins(file, text):
    assert repository({file: text}, CONFIG)[2] == {}


@pytest.mark.parametrize(
    ("before", "digest", "after"),
    [
        ("image: team/serve:1.0", NEW, f"image: team/serve:1.10@{NEW}"),
        (f"image: team/serve:1.0@{OLD}", None, "image: team/serve:1.10"),
        ("{repo: team/serve, tag: 1.0}", None, '{repo: team/serve, tag: "1.10"}'),
        (
            f"{{repo: team/serve, tag: '1.0', digest: {OLD}}}",
            NEW,
            f"{{repo: team/serve, tag: '1.10', digest: {NEW}}}",
        ),
        (
            f"{{repo: team/serve, tag: '1.0', digest: {OLD}}}",
            None,
            "{repo: team/serve, tag: '1.10', digest: \"\"}",
        ),
        ("image: team/serve:${V:-1.0}", NEW, "image: team/serve:${V:-1.10}"),
        (f"image: team/serve:${{V:-1.0}}@{OLD}", NEW, f"image: team/serve:${{V:-1.10}}@{NEW}"),
    ],
)
def test_a_digest_goes_where_it_fits_and_an_old_one_never_stays(before, digest, after):
    assert moved({"a.yml": before}, "1.10", digest) == {"a.yml": after}


def test_a_variable_may_hold_a_part_of_the_tag():
    text = "ARG V=1.0.0\nARG U=22.04\nFROM team/serve:v${V}-ubuntu${U}\n"
    assert moved({"Dockerfile": text}, "v1.1.0-ubuntu22.04")["Dockerfile"] == text.replace(
        "1.0.0", "1.1.0"
    )
    with pytest.raises(EditRefused, match="Write the image out in full"):
        moved({"Dockerfile": text}, "v1.1.0-ubuntu24.04")


def test_a_pattern_finds_what_nothing_else_does():
    config = """benchmarks: {files: [a.py], patterns: {team/serve: 'TAG = "(.+)"'}}"""
    text = '# TAG = "0.9"\nTAG = "1.0.0"\n'
    assert moved({"a.py": text}, config=config) == {"a.py": text.replace("1.0.0", "1.1.0")}


@pytest.mark.parametrize(
    ("file", "held"),
    [
        ("a.yml", "client: team/serve:1.0.0  # klaud: ignore\n"),
        ("a.yml", "client:\n  repo: team/serve\n  # klaud: ignore, see issue 7\n  tag: 1.0.0\n"),
        ("a.yml", "image:  # klaud: ignore\n  repo: team/serve\n  tag: 1.0.0\n"),
        ("a.sh", "#klaud:ignore\nCLIENT=team/serve:1.0.0\n"),
    ],
)
def test_a_comment_holds_one_pin_back(file, held):
    free = "server: team/serve:1.0.0\n" if file == "a.yml" else "SERVER=team/serve:1.0.0\n"
    assert moved({file: held + free}) == {file: held + free.replace("1.0.0", "1.1.0")}
    assert repository({file: held}, CONFIG)[2]["a"].ignored


def test_a_stored_edit_follows_its_pin_and_never_overwrites_another_image():
    text = "A=team/serve:1.0.0\n"
    layout, files, families = repository({"a.sh": text}, CONFIG)
    edits = layout.image_edits(families["a"], files, Image.parse("team/serve:1.1.0"))

    later = apply_edits(holding({"a.sh": "B=redis:7\n" + text}), [*edits, *edits])
    assert later == {"a.sh": "B=redis:7\nA=team/serve:1.1.0\n"}
    with pytest.raises(EditRefused, match="no longer at"):
        apply_edits(holding({"a.sh": "A=redis:7\n"}), edits)


def test_a_file_that_cannot_be_parsed_is_skipped_unless_the_config_names_it():
    texts = {"t.yaml": "{{- if .Values.x }}\nimage: team/serve:1.0.0", "a.yml": "i: team/serve:1"}
    layout, _, families = repository(texts, CONFIG)
    assert (list(families), list(layout.skipped)) == (["a"], ["t.yaml"])
    with pytest.raises(InputError, match=r"t\.yaml:1: bad YAML"):
        repository(texts, CONFIG.replace("**", "t.yaml"))


@pytest.mark.parametrize(("file", "text"), CASES.values(), ids=CASES)
def test_a_damaged_file_is_moved_exactly_or_refused(file, text):
    rng = random.Random(file + text)
    for _ in range(40):
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", *"\"'$:{}&*# \n\t镜"]) + text[at + rng.randrange(2) :]
        layout, files, families = repository({file: damaged}, CONFIG)
        for family in (one for one in families.values() if one.image.endswith(":1.0.0")):
            with suppress(EditRefused):
                edits = layout.image_edits(
                    family, files, Image.parse(family.image).with_tag("1.7.0")
                )
                assert apply_edits(files, edits)[file].replace("1.7.0", "1.0.0") == damaged
                layout.settings(family, files)
