import re
from importlib.resources import files

import pytest
import yaml

from klaud.config.load import parse_settings
from klaud.config.triage import Rule
from klaud.errors import InputError
from klaud.triage.read.keywords import Keywords, words_of
from klaud.triage.read.lines import message_of, shown
from klaud.triage.rules.book import ON_REQUEST, built_in, matches_example, rulebook
from klaud.triage.rules.patterns import compiled
from klaud.triage.rules.terms import Phrase, Trait, definitions
from tests.triage.jobs import DNS, OOM, step, triage

GIVE_NO_VERDICT = ("harmless", "recovery", "link", "service", "test-output")


def own(rules):
    return parse_settings(f"triage:\n  rules:\n  - {rules}").triage.rules


@pytest.mark.parametrize("rule", built_in(), ids=lambda rule: rule.id)
def test_a_rule_matches_its_examples_and_speaks_both_languages(rule):
    assert rule.matches
    assert rule.ignores
    assert [line for line in rule.matches if not matches_example(rule, line)] == []
    lines = [message_of(shown(example.rpartition("\n")[2])) for example in rule.matches]
    assert [one for one in rule.patterns if not any(map(compiled(one).search, lines))] == []
    assert [line for line in rule.ignores if matches_example(rule, line)] == []
    if rule.role not in ("harmless", *ON_REQUEST):
        assert all(rulebook().keywords.find(line.encode()) for line in rule.matches)
        # A pattern with no words of its own would slow down every log.
        assert all("" not in words_of(pattern) for pattern in rule.patterns)
    if rule.role not in GIVE_NO_VERDICT:
        assert rule.explanation.keys() == rule.next_step.keys() == {"en", "zh"}


def test_the_rule_files_are_valid_and_name_only_each_other():
    folder = [file for file in files("klaud.triage.rules").iterdir() if file.name.endswith(".yml")]
    entries = [entry for file in folder for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader)]
    rules = [Rule.model_validate(entry) for entry in entries]

    assert len({rule.id for rule in rules}) == len(rules)
    names = {name for rule in rules for name in (rule.id, rule.category)}
    assert {name for rule in rules for name in rule.affects} <= names


def test_traits_name_only_rules_and_categories_that_exist():
    traits = definitions("traits")

    assert traits.keys() == set(Trait)
    for entry in traits.values():
        assert set(entry.get("rules", ())) <= {rule.id for rule in built_in()}
        assert set(entry.get("categories", ())) <= {rule.category for rule in built_in()}


@pytest.mark.parametrize("phrase", Phrase)
def test_a_phrase_has_an_example_for_each_pattern(phrase):
    entry = definitions("phrases")[phrase]

    assert all(map(phrase.is_in, entry["matches"]))
    assert not any(map(phrase.is_in, entry["ignores"]))
    assert all(any(map(compiled(one).search, entry["matches"])) for one in entry["patterns"])


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"colou?r (is|was) \d+", "Color was 3"),
        (r"(abc)?d{2}e|x+yz", "dde"),
        (r"(abc)?d{2}e|x+yz", "xxyz"),
        (r"a(b|c\d+e)f", "ac12ef"),
        (r"ab*c[)|(]de{0,2}", "ac|d"),
        (r"(?i:one|)two\.(?P<n>3|4)", "TWO.4"),
        (r"\x41bc\bd?", "Abc"),
        (r"\bno\b.?\b(way|how\b)x?", "no wayx"),
        (r"done:\b|at 1,2/3-4+", "done:now"),
        (r"Café \[\w+\]", "CAFÉ [a]"),
        ("сбой питания", "Сбой Питания"),
    ],
)
def test_every_match_holds_one_of_a_patterns_words(pattern, text):
    assert re.search(pattern, text, re.IGNORECASE)
    assert "" not in words_of(pattern)
    assert Keywords(words_of(pattern)).find(text.encode())


def test_a_number_is_no_keyword_inside_a_longer_one():
    keywords = Keywords(words_of(r"( |:)(429|500|503)\b"))

    assert keywords.find(b"10.0.0.1:50021, 4290 tokens") == []
    assert [end for end, _ in keywords.find(b" 503, then:429")] == [4, 14]


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("rack \\d+ is dark", "WARNING: Rack 7 is dark"),
        ("机架断电", "机架断电"),
        ("^\\d{9}$", "123456789"),
    ],
)
def test_a_repository_adds_a_rule(pattern, line):
    rules = own(
        f"{{id: dark, patterns: '{pattern}', verdict: infra, retry: false, category: power}}"
    )

    failure = triage(step(line), rules=rules)

    assert (failure.verdict, failure.retry, failure.category) == ("infra", False, "power")


def test_a_repository_sets_a_line_aside_or_replaces_a_rule():
    aside = own("{id: ping, role: harmless, patterns: data.example.org}")
    replaced = own("{id: gpu-out-of-memory, patterns: out of memory, verdict: infra}")

    assert triage(step(DNS), rules=aside).verdict == "unknown"
    assert triage(step(OOM), rules=replaced).verdict == "infra"


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ("{id: a, patterns: '(?=a)b', verdict: code}", "RE2"),
        ("{id: a, patterns: 'a*', verdict: code}", "every line"),
        ("{id: a, patterns: abc}", "needs a verdict"),
        ("{id: a, patterns: abc, verdict: code, matches: [abd]}", "misses its example"),
        ("{id: a, patterns: abc, verdict: code, ignores: [abc]}", "should ignore"),
    ],
)
def test_a_mistake_in_a_rule_is_named(rule, problem):
    with pytest.raises(InputError, match=problem):
        rulebook(own(rule))
