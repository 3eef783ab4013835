"""The words that a pattern cannot match without.

All the rules together are too much for one automaton, which then runs a hundred times slower.
Their words are not, so a log is searched for those, and only the lines found meet the rules.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

# Lines with these are read in any case.
ALWAYS = ("error", "fail")
# Stands for a run of digits in a word.
NUMBER = "\0"
LONG_ENOUGH = 22
MOST_WORDS = 24
TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P?<\w+>|[a-zA-Z-]*:))?(?!\?))|(?P<close>\))|(?P<choice>\|)"
    r"|(?P<number>\\d\+(?!\?))"
    r"|(?P<optional>[?*]\??|\{0(?:,\d*)?\}\??)|(?P<repeated>\+\??|\{\d+(?:,\d*)?\}\??)"
    r"|(?P<other>\[\^?\]?(?:\\.|\[:\w+:\]|[^]])*\]|\\[pPx]\{\w+\}|\\x..|\\Q.*?(?:\\E|$)|\\[pP]?\w|\(\?[a-zA-Z-]*\)|[.^$])"
    r"|\\?(?P<letters>[A-Za-z ]+(?![?*+{])|.)",
    re.DOTALL,
)

Words = frozenset[str]
NOTHING: Words = frozenset([""])


class Part(NamedTuple):
    words: Words
    exact: bool
    """Whether the part is one of the words, rather than only holding one."""
    starts: Words = NOTHING
    """If it is not exact, what it begins with."""


@cache
def words_of(pattern: str) -> Words:
    """Every match holds one of them. The empty word means that there is no telling."""
    return _choices(TOKEN.finditer(pattern)).words


def _choices(tokens: Iterator[re.Match[str]]) -> Part:
    choices: list[list[Part]] = [[]]
    for token in tokens:
        kind, parts = token.lastgroup, choices[-1]
        if kind == "close":
            break
        if kind == "choice":
            choices.append([])
        elif kind == "open":
            parts.append(_choices(tokens))
        elif kind == "letters":
            text = token["letters"]
            parts.append(Part(frozenset([text.lower() if text.isascii() else text]), True))
        elif kind == "number":
            parts.append(Part(frozenset([NUMBER]), True))
        elif token[0] == "?" and parts and parts[-1].exact:
            parts[-1] = Part(parts[-1].words | NOTHING, True)
        elif kind == "optional" and parts:
            parts[-1] = Part(NOTHING, False)
        else:
            parts.append(Part(NOTHING, False))
    best = [parts[0] if len(parts) == 1 else _best(parts) for parts in choices]
    words = frozenset().union(*(one.words for one in best))
    starts = frozenset().union(*(one.words if one.exact else one.starts for one in best))
    return Part(words, all(one.exact for one in best), starts)


def _best(parts: list[Part]) -> Part:
    """Of the things that one choice requires, the one that the fewest lines will have."""
    options, run = [], NOTHING
    for part in parts:
        following = part.words if part.exact else part.starts
        if len(run) * len(following) > MOST_WORDS:
            options.append(run)
            run = NOTHING
        run = frozenset(start + end for start in run for end in following)
        if not part.exact:
            options += [run, part.words]
            run = NOTHING
    if not options:
        return Part(run, True)
    rarest = max(run, *options, key=lambda words: (min(map(_rarity, words)), -len(words)))
    return Part(rarest, False, options[0])


@cache
def _rarity(word: str) -> int:
    """Long words are rare, and so are particular numbers."""
    return 99 if alarms(word) else len(word.encode()) + sum(map(str.isdigit, word))


def alarms(text: str) -> bool:
    """Whether the lower-case text speaks of an error."""
    return any(always in text for always in ALWAYS)


def gate(patterns: Iterable[str]) -> bytes:
    """An expression for the bytes of a log, to be compiled without regard to case."""
    words, whole = set(ALWAYS), set()
    for pattern in patterns:
        if "" in (found := words_of(pattern)):
            # In the log a prefix and colours surround the message, so anchors must go.
            whole.add(re.sub(r"(?<![\[\\])\^|(?<!\\)\$", "", f"(?:{pattern})"))
        else:
            words |= {
                word[:LONG_ENOUGH].strip(NUMBER) or word for word in found if not alarms(word)
            }
    # Sorted, words with one beginning share their states.
    spelled = (re.escape(word).replace(NUMBER, r"\d+") for word in sorted(words))
    return "|".join([*spelled, *sorted(whole)]).encode()
