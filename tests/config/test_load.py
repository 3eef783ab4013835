import pytest

from klaud.config.load import load_settings, parse_settings
from klaud.errors import InputError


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
