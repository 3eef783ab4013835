"""Finds the few lines of a log that are worth reading, without visiting the others."""

import re
from collections.abc import Callable, Iterator

import stringzilla

from klaud.messages import Message, say
from klaud.triage.read.blocks import Block, overlapping, searched
from klaud.triage.read.keywords import Keywords
from klaud.triage.read.lines import CONTEXT, Line, decoded, message_of, shown

LONGEST_LINE = 64 << 20
MOST_KEYWORDS = 4_000_000
# How much of a long line is read on each side of a keyword.
WINDOW = 2048
WORD_END = re.compile(rb"[\s,]")
# A flood is this many keywords in dense blocks that follow one another, or in the whole log.
# In a flood, a dense block is skimmed: only the kinds of line that are new are read.
FLOOD, FLOOD_IN_ALL = 10_000, 100_000
MOST_KINDS = 300_000
# Lines that differ only in these, as times, counts and ids do, are of one kind.
VARYING = b"0123456789abcdef"
STEP_WORDS = (b"##[group]Run ", b"##[error]Process completed", b"m$ ", b"K$ ")


class Scanner:
    """The lines of one log that hold a keyword, in order."""

    def __init__(
        self,
        name: str,
        keywords: Keywords,
        note: Callable[[Message], None],
        *,
        has_steps: bool = False,
    ) -> None:
        self._name, self._keywords, self._note = name, keywords, note
        self.last: Line | None = None
        """The log's last line, once it has been scanned. None if it is empty."""
        self._binary = False
        self._has_steps = has_steps
        self._kinds: set[int] = set()

    def scan(self, read: Callable[[], bytes], first_line: int = 1) -> Iterator[Line]:
        number, seen, total, in_a_row = first_line, -1, 0, 0
        for block, words in searched(overlapping(self._parts(read)), self._keywords):
            text, start, end, offset = block.text, block.start, block.end, block.offset
            if words is None:
                skims = (in_a_row > FLOOD or total > FLOOD_IN_ALL) and self._may_skim(block)
                words = self._keywords.find(self._without_repeats(block) if skims else text)
                in_a_row += len(words)
            else:
                in_a_row = 0
            if (total := total + len(words)) > MOST_KEYWORDS:
                self._note(say("triage.wordy", file=self._name, limit=MOST_KEYWORDS))
                return
            counted = start
            for found, _ in sorted(words):
                if offset + found - 1 <= seen or not start < found <= end:
                    continue
                first, last = _window(text, found - 1)
                number += _newlines(text, counted, first)
                counted, seen = first, offset + last
                if line := self._line(number, text, first, last):
                    yield line
            number += _newlines(text, counted, end)
            if block.is_last and (last := len(text.rstrip())):
                first, _ = _window(text, last - 1)
                self.last = self._line(number - text.count(b"\n", last), text, first, last)

    def _may_skim(self, block: Block) -> bool:
        """Whether the block is neither near the log's end nor where a step begins or ends."""
        if block.is_near_the_end:
            return False
        return not (self._has_steps and any(word in block.text for word in STEP_WORDS))

    def _without_repeats(self, block: Block) -> bytes:
        """The block with each line blanked whose kind was seen before, or nothing if all were."""
        first = block.text.rfind(b"\n", 0, block.start) + 1
        text = block.text[first : block.text.find(b"\n", block.end) + 1 or None]
        kinds = list(map(hash, text.translate(None, VARYING).split(b"\n")))
        if not (new := set(kinds) - self._kinds):
            return b""
        if len(self._kinds) > MOST_KINDS:
            self._kinds.clear()
        # The last line runs past `end`, so the next block must still search it.
        self._kinds.update(kinds[:-2])
        lines = zip(text.split(b"\n"), kinds, strict=True)
        return bytes(first) + b"\n".join([x if kind in new else bytes(len(x)) for x, kind in lines])

    def _parts(self, read: Callable[[], bytes]) -> Iterator[bytes]:
        """The log's bytes. It stops early at a line that has no end."""
        data, unbroken, has_newlines = read(), 0, False
        if b"\0" in data[:CONTEXT]:
            self._binary = True
            self._note(say("triage.binary", file=self._name))
        while data:
            # A carriage return rewrites a line, unless it is all that the log ends lines with.
            has_newlines = has_newlines or b"\n" in data
            broken = _line_start(data, 0, len(data))
            unbroken = len(data) - broken if broken else unbroken + len(data)
            if unbroken > LONGEST_LINE:
                self._note(say("triage.long-line", file=self._name, mib=LONGEST_LINE >> 20))
                break
            yield data if has_newlines else data.replace(b"\r", b"\n")
            data = read()

    def _line(self, number: int, block: bytes, start: int, end: int) -> Line | None:
        raw = decoded(block[start:end])
        # Enough random bytes spell any short keyword.
        if not raw or (self._binary and "\ufffd" in raw):
            return None
        text = shown(raw)
        return Line(number, raw, text, message_of(text), block, start, end)


def _window(block: bytes, at: int) -> tuple[int, int]:
    """The bounds of the line around a byte, or of a part of a long one."""
    least = at - WINDOW if at > WINDOW else 0
    if (first := _line_start(block, least, at)) == least > 0:
        # The tail of a token or a signed link would not be recognised as a secret.
        first = word.end() if (word := WORD_END.search(block, least, at)) else least
    if (last := block.find(b"\n", at, at + WINDOW)) < 0:
        last = at + WINDOW
    rewritten = block.find(b"\r", at, last)
    return first, last if rewritten < 0 else rewritten


def _newlines(block: bytes, start: int, end: int) -> int:
    # Every byte of a log is counted, and this is five times as fast as `bytes.count`.
    return int(stringzilla.count(block, b"\n", start, end)) if start < end else 0


def _line_start(block: bytes, least: int, at: int) -> int:
    start = block.rfind(b"\n", least, at) + 1 or least
    return block.rfind(b"\r", start, at) + 1 or start
