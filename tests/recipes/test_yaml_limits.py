"""YAML that would take all the time or memory there is."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import InputError
from klaud.recipes.yamlread import LONG, load_all
from tests.recipes.repository import repository

LEVELS = range(1, 12)
LISTS = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in LEVELS)
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [{f'*a{n - 1}, ' * 9}]}}\n" for n in LEVELS
)
UNDER_IMAGE = "f:\n  image:\n" + "".join(f"    {line}\n" for line in LISTS.splitlines())
PADDING = "".join(f"pad{n}: {'x' * 100}\n" for n in range(LONG // 100))
READERS = {
    "recipe": lambda text: load_all(text, "x.yml"),
    "long recipe": lambda text: load_all(PADDING + text, "x.yml"),
    "config": lambda text: parse_settings(text, "x.yml"),
    "master": lambda text: repository({"configs/amd-master.yaml": text}),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LISTS, "aliases make it over 100 times as long"),
        (MERGES, "aliases make it over 100 times as long"),
        (UNDER_IMAGE, "aliases make it over 100 times as long"),
        ("a: &a [*a]\n", "an alias refers to the value that holds it"),
        ("a: " + "[" * 300 + "]" * 300, "nest"),
        ("a:\n" + "- " * 100_000 + "x", "nest"),
    ],
    ids=["lists", "merges", "under a key", "a loop", "brackets", "dashes"],
)
def test_it_is_refused_with_its_file_and_line(read, text, cause):
    with pytest.raises(InputError, match=rf"\.ya?ml:\d+: bad YAML: .*{cause}"):
        read(text)


def test_defaults_merged_into_a_thousand_families_are_read():
    defaults = "base: &base\n" + "".join(f"  flag-{n}: some-value\n" for n in range(50))
    text = defaults + "".join(f"family-{n}:\n  <<: *base\n" for n in range(1000))
    assert len(load_all(text, "x.yml")["family-999"]) == 50
