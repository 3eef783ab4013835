"""The rules, compiled so that a log is passed over once and a line is matched once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, get_args

import re2
import yaml

from klaud.config.triage import Role, Rule
from klaud.errors import InputError
from klaud.triage.read.keywords import ERROR_WORDS, Keywords, words_of
from klaud.triage.read.lines import Line, message_of, shown

STRUCTURE = ("##[group]Run ", "##[endgroup", "Post job cleanup", "Artifact ID")
# Rules that are only asked about lines near one that another rule found.
ON_REQUEST = ("service", "last-words")
ROLES = get_args(Role)
NEAR = 6
REMEMBERED = 2048


@cache
def built_in() -> tuple[Rule, ...]:
    """Taken on trust: the tests validate them, so that no command has to."""
    folder = sorted(Path(__file__).parent.glob("*.yml"))
    entries = [entry for file in folder for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader)]
    defaults = {name: field.default for name, field in Rule.model_fields.items()}
    return tuple(
        Rule.model_construct(**defaults | {key.replace("-", "_"): v for key, v in entry.items()})
        for entry in entries
    )


def _options() -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors = False, False
    return options


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern, _options())


@cache
def _together(*patterns: str) -> Any:
    together = re2.Set.SearchSet(_options())
    try:
        for pattern in patterns:
            together.Add(pattern)
        together.Compile()
    except re2.error:
        raise InputError("triage.rules: the patterns are too large to compile") from None
    return together


def any_matches(patterns: Sequence[str], text: str) -> bool:
    """Several times quicker than a search, which also says where."""
    return bool(patterns and _together(*patterns).Match(text.encode(errors="replace")))


def search(rule: Rule, message: str) -> Any:
    """The rule's match in the message, or None."""
    found = next(filter(None, (_compiled(p).search(message) for p in rule.patterns)), None)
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
        # A compiler that names `ErrConnectionReset` has met no network.
        last = ("network", "port-conflict")
        ranked = sorted(built_in(), key=lambda r: (ROLES.index(r.role), r.category in last))
        rules = [*own, *(rule for rule in ranked if rule.id not in replaced)]
        self.by_id = {rule.id: rule for rule in rules}
        self.own = frozenset(replaced)
        self.services = [rule for rule in rules if rule.role == "service"]
        entries = [(r, p) for r in rules if r.role not in ON_REQUEST for p in r.patterns]
        self._rules = [rule for rule, _ in entries]
        self._by_keyword: defaultdict[str, _Patterns] = defaultdict(_Patterns)
        """By the word that cues them. Every line holds the empty word."""
        for rank, (rule, pattern) in enumerate(entries):
            # A line is not sought for being harmless.
            for word in ("",) if rule.role == "harmless" else words_of(pattern):
                self._by_keyword[word].by_rank[rank] = pattern
        sought = {word or "\n" for r, p in entries if r.role != "harmless" for word in words_of(p)}
        self.keywords = Keywords([*STRUCTURE, *ERROR_WORDS, *sought])
        # Every rank of a server prints the same messages.
        self.matching = lru_cache(REMEMBERED)(self._matching)

    def _matching(self, message: str) -> list[Rule]:
        """The rules that match, in order of precedence."""
        text = message.encode(errors="replace")
        found = self._by_keyword[""].matching(text)
        for word in {word for _, word in self.keywords.find(text)}:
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
    """Matched together, and compiled when the first line needs them: most logs cue few."""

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
        return _together(*self.by_rank.values())


def matches_example(rule: Rule, example: str) -> bool:
    """An example's last line is the one to match. Any others are what comes before it."""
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
    """Compiled once for each set of a repository's own rules."""
    return _rulebook(tuple(rule.model_dump_json(by_alias=True) for rule in own))
