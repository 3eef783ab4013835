"""Finds the few lines of a log that are worth reading, without visiting the others."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from klaud.messages import Message, say
from klaud.triage.read.keywords import Keywords
from klaud.triage.redact import redact

LONGEST_LINE = 64 << 20
MOST_KEYWORDS = 4_000_000
# How much of a long line is read around each match, and how much is kept on each side of a line.
WINDOW = 2048
CONTEXT = 6144

COLOUR = re.compile(r"(?:\x1b|\^\[)\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# `gh run view --log` puts the job and the step before the runner's time.
RUNNER_STAMP = re.compile(
    r"(?:[^\t]{1,300}+\t[^\t]{1,300}+\t)?\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d{7}Z ?|\ufeff"
)
LOGGER_PREFIX = re.compile(
    r"""(?:\s*(?:
        \#\#\[(?:error|warning)\]
      | \([\w :.-]{0,60}pid=\d+[^)]{0,60}\)                       # vLLM, Ray
      | \[(?:rank|default)\s?\d+\]:? | \[\d+,\d+\]<std\w+>:      # torchrun, mpirun
      | \d{1,4}:(?=\s)                                           # srun --label
      | \#\d+\s\d+\.\d+(?=\s) | \#\d+(?=\sERROR) | \d+\.\d{2,3}(?=\s)  # BuildKit
      | [\w.-]+[-_]\d+\s+\|                                      # Compose
      | [A-Z]{4,8}\s\d\d-\d\d\s[\d:.]+\s\[[^\]]{1,80}\]           # vLLM
      | \[[\d/-]{0,10}[\sT-]?\d\d:\d\d:\d\d[^\]]{0,60}\]          # SGLang, TensorRT-LLM, Jenkins
      | (?:\d{4}[-/]\d\d[-/]\d\d[\sT])?\d\d:\d\d:\d\d[\d.,]*Z?(?=\s)
      | E(?=\s{3})                                               # pytest
    ))*\s*""",
    re.VERBOSE,
)
CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
WORD_END = re.compile(rb"[\s,]")
CLOCK = re.compile(r"(?<![\d:])([012]\d):([0-5]\d):([0-5]\d)(?![\d:])")


def printable(text: str) -> str:
    return redact(CONTROL.sub(" ", text))


def shown(raw: str) -> str:
    """The line as a person sees it in the browser."""
    text = COLOUR.sub("", raw) if "\x1b" in raw or "^[" in raw else raw
    stamp = RUNNER_STAMP.match(text)
    return (text[stamp.end() :] if stamp else text).rstrip()


def message_of(text: str) -> str:
    """The line without what loggers and launchers put before it."""
    prefix = LOGGER_PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


@dataclass(slots=True, eq=False)
class Line:
    number: int
    raw: str
    text: str
    message: str
    _block: bytes
    _start: int
    _end: int

    def detached(self) -> "Line":
        """A copy that holds on to its surroundings only, not to the whole block."""
        first = max(0, self._start - CONTEXT)
        block = self._block[first : self._end + CONTEXT]
        span = self._start - first, self._end - first
        return Line(self.number, self.raw, self.text, self.message, block, *span)

    def before(self, count: int) -> list[tuple[int, str]]:
        """Numbered lines, the nearest first."""
        first = max(0, self._start - CONTEXT)
        lines = self._block[first : self._start].rsplit(b"\n", count + 1)[:-1]
        if self._start >= CONTEXT:
            lines = lines[1:]
        return [(self.number - n, _last(raw)) for n, raw in enumerate(lines[::-1][:count], 1)]

    def after(self, count: int) -> list[tuple[int, str]]:
        lines = self._block[self._end : self._end + CONTEXT].split(b"\n", count + 1)[1:-1]
        return [(self.number + n, _last(raw)) for n, raw in enumerate(lines, 1)]

    @property
    def stamp(self) -> str | None:
        """The runner's time, in UTC."""
        found = RUNNER_STAMP.match(self.raw)
        return found[1] if found else None

    @property
    def second(self) -> int | None:
        """Of the day. A traceback has the time of the line that introduced it."""
        for text in (self.text[:100], self.stamp or "", *(t[:100] for _, t in self.before(60))):
            if found := CLOCK.search(text):
                return int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3])
        return None


def _last(raw: bytes) -> str:
    """What a terminal keeps of a line that carriage returns rewrote."""
    return shown(_decoded(raw.rstrip(b"\r").rpartition(b"\r")[2]))


def _decoded(raw: bytes) -> str:
    """Nothing of a binary, which holds the text of every error that it can print."""
    text = raw.strip(b"\0").decode(errors="replace")
    return "" if "\0" in text else text


class Scanner:
    """The lines of one log that hold a cue, in order."""

    def __init__(self, name: str, keywords: Keywords, note: Callable[[Message], None]) -> None:
        self._name, self._keywords, self._note = name, keywords, note
        self.last: Line | None = None
        """The log's last line, once it has been scanned. None if it is empty."""
        self._binary = False

    def scan(self, read: Callable[[], bytes]) -> Iterator[Line]:
        block, number = b"", 1
        start, seen, cued = 0, -1, 0
        for data in self._blocks(read):
            block += data or b"\n"
            # Stopping short of the block's end leaves each line something to look ahead to.
            end = len(block) - CONTEXT if data else len(block)
            if end <= start:
                continue
            counted, words = start, sorted(self._keywords.find(block))
            if (cued := cued + len(words)) > MOST_KEYWORDS:
                self._note(say("triage.wordy", file=self._name, limit=MOST_KEYWORDS))
                return
            for found, _ in words:
                if found - 1 <= seen or not start < found <= end:
                    continue
                first, seen = _window(block, found - 1)
                number += _newlines(block[counted:first])
                counted = first
                if line := self._line(number, block, first, seen):
                    yield line
            number += _newlines(block[counted:end])
            if not data and (last := len(block.rstrip())):
                first, _ = _window(block, last - 1)
                self.last = self._line(number - block.count(b"\n", last), block, first, last)
            start = min(end, 2 * CONTEXT)
            block, seen = block[end - start :], seen - (end - start)

    def _blocks(self, read: Callable[[], bytes]) -> Iterator[bytes]:
        """Ends with an empty block, early if a line has no end."""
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
        yield b""

    def _line(self, number: int, block: bytes, start: int, end: int) -> Line | None:
        raw = _decoded(block[start:end])
        # Enough random bytes spell any short cue.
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


def _newlines(data: bytes) -> int:
    """Twice as fast as `count`, which visits every byte, unless the lines are very short."""
    if data.count(b"\n", 0, 256) > 16:
        return data.count(b"\n")
    return len(data) - len(data.replace(b"\n", b""))


def _line_start(block: bytes, least: int, at: int) -> int:
    start = block.rfind(b"\n", least, at) + 1 or least
    return block.rfind(b"\r", start, at) + 1 or start
