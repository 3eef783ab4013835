"""The rules, compiled so that a log is passed over once and a line is matched once."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, get_args

import yaml

from klaud.config.triage import Role, Rule
from klaud.errors import InputError
from klaud.triage.read.keywords import Keywords, words_of
from klaud.triage.read.lines import NO_BREAK_SPACES, Line, message_of, shown
from klaud.triage.read.markers import MARKER_WORDS
from klaud.triage.rules.patterns import any_matches, compiled, compiled_set
from klaud.triage.rules.terms import Trait, definitions

# Rules that are only asked about lines near one that another rule found.
ON_REQUEST = ("service", "last-words")
ROLES = get_args(Role)
# A line is not sought for being harmless.
NOT_SOUGHT = (*ON_REQUEST, "harmless")
# Working out the built-in keywords would slow every start, so `make generate` stores them.
STORED_KEYWORDS = Path(__file__).with_name("keywords.json")
NEAR = 6
REMEMBERED = 2048


@cache
def built_in() -> tuple[Rule, ...]:
    """The rules that ship with klaud. The tests validate them, so loading skips that."""
    folder = sorted(Path(__file__).parent.glob("*.yml"))
    entries = [entry for file in folder for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader)]
    defaults = {name: field.default for name, field in Rule.model_fields.items()}
    return tuple(
        Rule.model_construct(**defaults | {key.replace("-", "_"): v for key, v in entry.items()})
        for entry in entries
    )


def built_in_keywords() -> dict[str, list[str]]:
    """What `STORED_KEYWORDS` should hold."""
    sought = (rule for rule in built_in() if rule.role not in NOT_SOUGHT)
    return {pattern: sorted(words_of(pattern)) for rule in sought for pattern in rule.patterns}


def search(rule: Rule, message: str) -> Any:
    """The rule's match in the message, or None."""
    found = next(filter(None, (compiled(p).search(message) for p in rule.patterns)), None)
    return found if found and _holds(rule, found, message) else None


def fits(rule: Rule, line: Line) -> bool:
    """Whether the lines up to this one hold what the rule needs near it."""
    if not rule.near:
        return True
    near = "\n".join([line.text, *(text for _, text in line.before(NEAR))])
    return any_matches(rule.near, near)


def _holds(rule: Rule, found: Any, message: str) -> bool:
    if any_matches(rule.unless, message):
        return False
    if not rule.share:
        return True
    try:
        return rule.share[0] <= float(found["part"]) / float(found["whole"]) <= rule.share[1]
    except (TypeError, ValueError, ZeroDivisionError):
        return False


class Rulebook:
    def __init__(self, own: Sequence[Rule] = ()) -> None:
        for rule in own:
            _check_examples(rule)
        replaced = {rule.id for rule in own}
        ranked = sorted(built_in(), key=lambda r: (ROLES.index(r.role), Trait.MATCHED_LAST.of(r)))
        rules = [*own, *(rule for rule in ranked if rule.id not in replaced)]
        self.by_id = {rule.id: rule for rule in rules}
        self.own = frozenset(replaced)
        self.last_words = [rule for rule in rules if rule.role == "last-words"]
        self.services = [rule for rule in rules if rule.role == "service"]
        entries = [(r, p) for r in rules if r.role not in ON_REQUEST for p in r.patterns]
        self._rules = [rule for rule, _ in entries]
        stored = json.loads(STORED_KEYWORDS.read_bytes())
        words = {p: stored.get(p) or words_of(p) for r, p in entries if r.role not in NOT_SOUGHT}
        sought = {word or "\n" for some in words.values() for word in some}
        self.keywords = Keywords([*MARKER_WORDS, *NO_BREAK_SPACES, *sought])
        self._by_keyword: defaultdict[str, _Patterns] = defaultdict(_Patterns)
        """The patterns that need each keyword. Every line holds the empty word."""
        for rank, (rule, pattern) in enumerate(entries):
            for word in ("",) if rule.role in NOT_SOUGHT else words[pattern]:
                self._by_keyword[word].by_rank[rank] = pattern
        # Every rank of a server prints the same messages.
        self.matching = lru_cache(REMEMBERED)(self._matching)

    def rule_for(self, trait: Trait) -> Rule:
        """The rule that one of the `FOR_` traits names."""
        return self.by_id[definitions("traits")[trait]["rules"][0]]

    def _matching(self, message: str) -> list[Rule]:
        """The rules that match, in order of precedence."""
        text = message.encode(errors="replace")
        found = self._by_keyword[""].matching(text)
        for word in self.keywords.held_by(text):
            if word in self._by_keyword:
                found += self._by_keyword[word].matching(text)
        if not found:
            return []
        rules = {self._rules[rank].id: self._rules[rank] for rank in sorted(found)}
        return [
            rule
            for rule in rules.values()
            if not any_matches(rule.unless, message) and (not rule.share or search(rule, message))
        ]


class _Patterns:
    """The patterns of one keyword. They are compiled on first use, since most logs need few."""

    def __init__(self) -> None:
        self.by_rank: dict[int, str] = {}

    def matching(self, text: bytes) -> list[int]:
        found = self._compiled.Match(text)
        return [self._ranks[index] for index in found] if found else []

    @cached_property
    def _ranks(self) -> list[int]:
        return list(self.by_rank)

    @cached_property
    def _compiled(self) -> Any:
        return compiled_set(*self.by_rank.values())


def matches_example(rule: Rule, example: str) -> bool:
    """Whether the rule matches the example's last line. Earlier lines are its context."""
    block = f"{example}\n".encode()
    text = shown(example.rpartition("\n")[2])
    line = Line(1, text, text, message_of(text), block, block.rfind(b"\n", 0, -1) + 1, len(block))
    return bool(search(rule, line.message)) and fits(rule, line)


def _check_examples(rule: Rule) -> None:
    for example in rule.matches:
        if not matches_example(rule, example):
            raise InputError(f"triage.rules: `{rule.id}` misses its example: {example}")
    for example in rule.ignores:
        if matches_example(rule, example):
            raise InputError(f"triage.rules: `{rule.id}` matches what it should ignore: {example}")


@cache
def _rulebook(own: tuple[str, ...]) -> Rulebook:
    return Rulebook([Rule.model_validate_json(rule) for rule in own])


def rulebook(own: Sequence[Rule] = ()) -> Rulebook:
    """The built-in rules and a repository's own, compiled once for each set of the latter."""
    return _rulebook(tuple(rule.model_dump_json(by_alias=True) for rule in own))
