"""Splits Bash into simple commands and words, with their positions. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

KEYWORDS = frozenset(["if", "then", "elif", "else", "do", "while", "until", "!", "{", "time"])
BRANCHES = {"if": 1, "case": 1, "fi": -1, "esac": -1}
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)\+?=")
BLANK = re.compile(r"(?:[ \t\r\ufeff]|\\\r?\n|#[^\n]*)*")
BLANK_LINES = re.compile(r"(?:\s|\\\r?\n|#[^\n]*)*")
REDIRECTION = re.compile(r"\d*(?:<<<|<<-?|>>|[<>]&|&>>?|>\||[<>])")
ORDINARY = re.compile(r"""[^\s;&|<>()'"`$\\]+""")
QUOTING = re.compile(r"""\\\r?\n|\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)["]""", re.DOTALL)
CLOSERS = {"$(": ")", "${": "}", "(": ")", '"': '"', "`": "`"}


@dataclass(frozen=True)
class Word:
    start: int
    raw: str
    elements: tuple["Word", ...] | None = None
    """The words of `NAME=( … )`."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def text(self) -> str:
        """Without its quotes. Expansions stay as written."""
        return QUOTING.sub(
            lambda m: m[1] or m[2] or re.sub(r'\\\r?\n|\\(["\\$`])', r"\1", m[3] or ""), self.raw
        )

    @property
    def assigns(self) -> str | None:
        found = ASSIGNMENT.match(self.raw)
        return found[1] if found else None

    @property
    def value(self) -> "Word":
        """What follows the first `=`."""
        name, _, raw = self.raw.partition("=")
        return Word(self.start + len(name) + 1, raw)


def commands(text: str) -> Iterator[tuple[list[Word], bool]]:
    """Each simple command, and whether it is in a branch. Redirections are left out."""
    depth = 0
    words: list[Word] = []
    delimiters: list[str] = []
    position = 0
    while (position := _skip(BLANK, text, position)) < len(text):
        if redirection := REDIRECTION.match(text, position):
            target = _word(text, _skip(BLANK, text, redirection.end()), len(text))
            if redirection[0].lstrip("0123456789") in ("<<", "<<-"):
                delimiters.append(target.text)
            position = target.end
        elif text.startswith("((", position):
            position = _closed(text, position + 1, ")")
        elif (word := _word(text, position, len(text))).raw:
            position = word.end
            depth += 0 if words else BRANCHES.get(word.raw, 0)
            if words or word.raw not in KEYWORDS:
                words.append(word)
        else:
            if words:
                yield words, depth > 0 or text.endswith(("&&", "||"), 0, _before(text, words[0]))
            words, position = [], position + 1
            while delimiters and text[position - 1] == "\n":
                closing = re.compile(rf"^\t*{re.escape(delimiters.pop(0))}\r?(\n|\Z)", re.MULTILINE)
                found = closing.search(text, position)
                position = found.end() if found else len(text)
    if words:
        yield words, depth > 0


def split(text: str, start: int, end: int) -> tuple[Word, ...]:
    """The words of an array, or of a quoted string that a command later expands."""
    words = []
    while (start := _skip(BLANK_LINES, text, start)) < end:
        word = _word(text, start, end)
        words += [word] if word.raw else []
        start = max(word.end, start + 1)
    return tuple(words)


def _word(text: str, start: int, limit: int) -> Word:
    position = start
    while position < limit:
        if run := ORDINARY.match(text, position, limit):
            position = run.end()
        elif text[position] == "(" and ASSIGNMENT.fullmatch(text, start, position):
            end = _closed(text, position + 1, ")")
            return Word(start, text[start:end], split(text, position + 1, end - 1))
        elif text[position] in "'\"`$\\" and not text.startswith(("\\\n", "\\\r\n"), position):
            position = _past(text, position)
        else:
            break
    return Word(start, text[start : min(position, limit)])


def _past(text: str, position: int, quoted: bool = False) -> int:
    """The position after the quotation, expansion or single character that starts here."""
    if text[position] == "\\":
        return position + 2
    if text[position] == "'" and not quoted:
        return text.find("'", position + 1) + 1 or len(text)
    for opener, closer in CLOSERS.items():
        if text.startswith(opener, position) and not (quoted and opener == "("):
            return _closed(text, position + len(opener), closer)
    return position + 1


def _closed(text: str, position: int, closer: str) -> int:
    while position < len(text) and text[position] != closer:
        if closer == ")" and text[position] == "#" and text[position - 1].isspace():
            position = _skip(BLANK, text, position)
        else:
            position = _past(text, position, quoted=closer == '"')
    return min(position + 1, len(text))


def _before(text: str, word: Word) -> int:
    """Where the token before this word ends."""
    position = word.start
    while position and text[position - 1] in " \t\r\n\\":
        position -= 1
    return position


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
