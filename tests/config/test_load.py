import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from klaud.config.load import load_settings, parse_settings
from klaud.errors import InputError
from klaud.install.reference import page


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("preset: inferencex\nbudgets:\n  retrys: 1\n", r":3: .*`budgets.retrys`.*`retries`"),
        ("families:\n  a-*:\n    ignor: true\n", r":3: .*nearest valid key is `ignore`"),
        ("limits:\n  open: many\n", r":2: `limits.open`: .*integer"),
        ("waits:\n  retry: 10\n", r":2: .*duration such as"),
        ("preset: inferencx\n", r":1: .*'inferencex'"),
        ("smoke: yes\n", r":1: `smoke`: expected keys"),
        ("preset: [\nlimits: {}\n", r":3: bad YAML"),
        ("limits: {}\nlimits: {}\n", r":2: `limits` is set twice"),
        ("", r":1: expected keys"),
        ("limits:\n  open: '2'\n", r":2: `limits.open`: .*Remove the quotes"),
        ("sweep:\n  label: 2026\n", r":2: `sweep.label`: .*in quotes"),
        ("capacity:\n  source: status\n", r":1: `capacity`: `source: status` needs `url`$"),
        pytest.param("a: " + "[" * 5000, r":1: bad YAML: .*nest", id="deep"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=f"klaud.yml{message}"):
        parse_settings(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"\.github/klaud.yml: no such file"):
        load_settings(tmp_path)


def test_a_file_saved_on_windows_means_the_same():
    clean = "preset: inferencex\nsweep:\n  label: go\n"
    saved = '\ufeff# 配置\r\npreset: "inferencex"\r\nsweep:\r\n  label: go  # ours\r\n'

    assert parse_settings(saved.encode()) == parse_settings(clean)


def test_own_keys_are_merged_over_the_preset():
    sweep = parse_settings("preset: inferencex\nsweep: {label: go}").sweep

    assert (sweep.label, sweep.workflow) == ("go", "run-sweep.yml")


def test_a_section_that_is_all_comments_changes_nothing():
    text = "preset: inferencex\nlimits:\n  # open: 1\nsweep:\n  other-labels:\n  # - x\nfamilies:\n"

    assert parse_settings(text) == parse_settings("preset: inferencex")


def test_null_still_turns_off_what_can_be_off():
    assert parse_settings("preset: inferencex\nchangelog: null\nlimits:").changelog is None


KEYS = re.findall(r"(?m)^\| `(\S+)` \|", page())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a{(: 1m", max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", 1]), inner),
    max_leaves=3,
)


@given(st.sampled_from(KEYS), VALUES)
def test_any_value_is_accepted_or_refused_with_its_line(key, value):
    for part in reversed(key.split(".")):
        value = {part.removesuffix("[]"): [value] if part.endswith("[]") else value}

    try:
        parse_settings(yaml.safe_dump({"preset": "inferencex"} | value))
    except InputError as error:
        assert re.match(r"\.github/klaud\.yml:\d+: \S", str(error))  # noqa: PT017
