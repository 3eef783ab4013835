"""The rules, compiled so that a log is passed over once and a line is matched once."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, get_args

import re2
import yaml

from klaud.config.triage import Role, Rule
from klaud.errors import InputError
from klaud.triage.cues import alarms, gate, words_of
from klaud.triage.lines import Line, message_of, shown

STRUCTURE = r"##\[group\]Run |##\[endgroup|Post job cleanup|Artifact ID"
# Rules that are only asked about lines near one that another rule found.
ON_REQUEST = ("service", "last-words")
ROLES = get_args(Role)
NEAR = 6
REMEMBERED = 2048


@cache
def built_in() -> tuple[Rule, ...]:
    """Taken on trust: the tests validate them, so that no command has to."""
    folder = sorted((files("klaud.triage") / "rules").iterdir(), key=lambda file: file.name)
    entries = [entry for file in folder for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader)]
    defaults = {name: field.default for name, field in Rule.model_fields.items()}
    return tuple(
        Rule.model_construct(**defaults | {key.replace("-", "_"): v for key, v in entry.items()})
        for entry in entries
    )


def _options(*, raw: bool = False) -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = False, False, 48 << 20
    if raw:
        options.encoding, options.never_capture = re2.Options.Encoding.LATIN1, True
    return options


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern, _options())


def search(rule: Rule, message: str) -> Any:
    """The rule's match in the message, or None."""
    found = next(filter(None, (_compiled(p).search(message) for p in rule.patterns)), None)
    return found if found and _holds(rule, found, message) else None


def fits(rule: Rule, line: Line) -> bool:
    """Whether the lines up to this one hold what the rule needs near it."""
    if not rule.near:
        return True
    near = "\n".join([line.text, *(text for _, text in line.before(NEAR))])
    return any(_compiled(pattern).search(near) for pattern in rule.near)


def _holds(rule: Rule, found: Any, message: str) -> bool:
    if any(_compiled(pattern).search(message) for pattern in rule.unless):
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
        ranked = sorted(built_in(), key=lambda r: (ROLES.index(r.role), r.category == "network"))
        rules = [*own, *(rule for rule in ranked if rule.id not in replaced)]
        self.by_id = {rule.id: rule for rule in rules}
        self.own = frozenset(replaced)
        self.services = [rule for rule in rules if rule.role == "service"]
        entries = [(r, p) for r in rules if r.role not in ON_REQUEST for p in r.patterns]
        sought = [pattern for rule, pattern in entries if rule.role != "harmless"]
        self.gate = _compiling(lambda: re2.compile(gate([STRUCTURE, *sought]), _options(raw=True)))
        # Three small automata warm up faster than a large one, and most lines need only the first.
        self._plain, self._alarming, self._harmless = _Patterns(), _Patterns(), _Patterns()
        for rank, (rule, pattern) in enumerate(entries):
            if rule.role == "harmless":
                group = self._plain if rule.id in replaced else self._harmless
            else:
                group = self._alarming if all(map(alarms, words_of(pattern))) else self._plain
            group.entries.append((rank, rule, pattern))
        # Every rank of a server prints the same messages.
        self.matching = lru_cache(REMEMBERED)(self._matching)

    def _matching(self, message: str) -> list[Rule]:
        """The rules that match, in order of precedence."""
        alarming = alarms(message.lower())
        found = self._plain.matching(message)
        found += self._alarming.matching(message) if alarming else []
        found += self._harmless.matching(message) if found or alarming else []
        rules = {rule.id: rule for _, rule, _ in sorted(found, key=lambda entry: entry[0])}
        return [r for r in rules.values() if not (r.unless or r.share) or search(r, message)]


class _Patterns:
    """Matched together, and compiled when the first line needs them."""

    def __init__(self) -> None:
        self.entries: list[tuple[int, Rule, str]] = []

    def matching(self, message: str) -> list[tuple[int, Rule, str]]:
        return [self.entries[index] for index in self._together.Match(message) or ()]

    @cached_property
    def _together(self) -> Any:
        together = re2.Set.SearchSet(_options())
        for _, _, pattern in self.entries:
            together.Add(pattern)
        _compiling(together.Compile)
        return together


def _compiling(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except re2.error:
        raise InputError("triage.rules: the patterns are too large to compile") from None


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
