"""The words that a pattern cannot match without.

A log is searched for these words, and a line then meets only the rules whose words it holds.
Leaving that to the libraries is too slow: RE2's prefilter does not give its words out and scans at
an eighth of this speed, and Hyperscan needs most of a second to compile the patterns themselves.
"""

import re
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from string import ascii_letters, digits
from typing import NamedTuple

import hyperscan

# Lines with these are read in any case, since colours often split the phrases that hold them.
ERROR_WORDS = ("error", "fail", "fatal")
# Healthy logs are full of these, so a pattern is sought by another word if it can be.
EVERYDAY = re.compile(
    r"\W*(?:(?:up|down)?load|install|connect(?:ion)?|request|response|warn|backend|server|service"
    r"|process|worker|engine|model|token|memory|device|cache|package|file|status|time ?out|batch"
    r"|start|running|complete|expect|found|only|test|build|cuda|nccl|gpu|node|rank|https?)"
    r"(?:s|e?d|ing)?\W*"
)
# Ends a word that no letter or digit may follow: status 500 is not port 50021.
EDGE = "\b"
WORD_BYTES = frozenset(f"{ascii_letters}{digits}_".encode())
TOO_SHORT, DISTINCT, LONG_ENOUGH = 7, 10, 22
# How many words may stand for one pattern, and how many if fewer would be too short.
FEW_WORDS, MANY_WORDS = 24, 256
TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P?<\w+>|[a-zA-Z-]*:))?(?!\?))|(?P<close>\))|(?P<choice>\|)"
    r"|(?P<edge>\\b)"
    r"|(?P<optional>[?*]\??|\{0(?:,\d*)?\}\??)|(?P<repeated>\+\??|\{\d+(?:,\d*)?\}\??)"
    r"|(?P<other>\[\^?\]?(?:\\.|\[:\w+:\]|[^]])*\]|\\[pPx]\{\w+\}|\\x..|\\Q.*?(?:\\E|$)|\\[pP]?\w|\(\?[a-zA-Z-]*\)|[.^$])"
    r"|\\?(?P<letters>[A-Za-z0-9_ :=,'/-]+(?![?*+{])|.)",
    re.DOTALL,
)

Words = frozenset[str]
Found = list[tuple[int, str]]
"""Keywords in a text, each with the place where it ends."""
NOTHING: Words = frozenset([""])


class Part(NamedTuple):
    words: Words
    exact: bool
    """Whether the part is one of the words, rather than only holding one."""
    starts: Words = NOTHING
    """If it is not exact, what it begins with."""


@cache
def words_of(pattern: str) -> Words:
    """Words of which every match holds one. The empty word means that none could be found."""
    return frozenset(map(_keyword, _choices(TOKEN.finditer(pattern)).words))


def _keyword(word: str) -> str:
    letters = word.replace(EDGE, "")
    for alarm in ERROR_WORDS:
        # One look at a line that says "failed" is cheaper than one for each way to say it.
        if alarm in letters and len(letters) < DISTINCT:
            return alarm
    if len(letters) < LONG_ENOUGH and word.endswith(EDGE) and re.search(r"(?a)\w\Z", letters):
        return letters + EDGE
    return letters[:LONG_ENOUGH]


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
            # Only ASCII is sought without regard to case.
            cases = [text.lower()] if text.isascii() else [text, text.lower(), text.upper()]
            parts.append(Part(frozenset(cases), True))
        elif kind == "edge":
            parts.append(Part(frozenset([EDGE]), True))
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


def _best(parts: list[Part], most: int = FEW_WORDS) -> Part:
    """Of the things that one choice requires, the one that the fewest lines will have."""
    options, run = [], NOTHING
    for part in parts:
        following = part.words if part.exact else part.starts
        if len(run) * len(following) > most:
            options.append(run)
            run = NOTHING
        run = frozenset(start + end for start in run for end in following)
        if not part.exact:
            options += [run, part.words]
            run = NOTHING
    if not options:
        return Part(run, True)
    rarest = max(run, *options, key=lambda words: (min(map(_rarity, words)), -len(words)))
    if most < MANY_WORDS and min(map(_rarity, rarest)) <= TOO_SHORT:
        return _best(parts, MANY_WORDS)
    return Part(rarest, False, options[0])


@cache
def _rarity(word: str) -> int:
    """Long words and particular numbers are rare. An alarm adds no line to those read."""
    if EVERYDAY.fullmatch(word):
        return min(len(word), 5)
    free = LONG_ENOUGH * any(alarm in word for alarm in ERROR_WORDS)
    return len(word.replace(EDGE, "").encode()) + sum(map(str.isdigit, word)) + free


class Keywords:
    """Finds any number of words in one pass, without regard to ASCII case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._within: dict[str, list[str]] = {alarm: [] for alarm in ERROR_WORDS}
        """The longer words that hold each alarm. Finding the alarm finds their lines."""
        self._words: list[str] = []
        for word in sorted({*words, *ERROR_WORDS}):
            alarm = next((one for one in ERROR_WORDS if one in word and one != word), None)
            (self._within[alarm] if alarm else self._words).append(word)
        self._edged = [word.endswith(EDGE) for word in self._words]
        # Compiling does not hold the GIL, so the rest of start-up can go on meanwhile.
        self._compiled = ThreadPoolExecutor(1).submit(_database_of, self._words)
        self._thread = threading.local()

    def held_by(self, line: bytes) -> set[str]:
        """The words that one line holds. It may give a word although a letter follows it."""
        held = {word for _, word in self.find(line)}
        lower = line.lower().decode(errors="replace")
        for alarm in held & self._within.keys():
            held.update(word for word in self._within[alarm] if word.rstrip(EDGE) in lower)
        return held

    def find(self, text: bytes) -> Found:
        """The words in the text. For "failed to fetch" it gives only "fail"."""
        return self._scan(text, sys.maxsize)

    def find_few(self, text: bytes, most: int) -> Found | None:
        """The same as `find`, or None as soon as there are more than `most`."""
        try:
            return self._scan(text, most)
        except hyperscan.ScanTerminated:
            return None

    def _scan(self, text: bytes, most: int) -> Found:
        found: Found = []
        words, edged, size = self._words, self._edged, len(text)

        def keep(index: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            if not (edged[index] and end < size and text[end] in WORD_BYTES):
                found.append((end, words[index]))
            # True stops the search.
            return len(found) > most

        database = self._compiled.result()
        # Hyperscan's working memory serves one search at a time.
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = hyperscan.Scratch(database)
        database.scan(text, keep, scratch=self._thread.scratch)
        return found


def _database_of(words: list[str]) -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(
        [word.removesuffix(EDGE).encode() for word in words],
        ids=list(range(len(words))),
        flags=hyperscan.HS_FLAG_CASELESS,
        literal=True,
    )
    return database
