"""One line of a log: its text without colours and prefixes, and the lines around it."""

import re
from dataclasses import dataclass

from klaud.triage.redact import redact

# How many bytes are kept on each side of a line.
CONTEXT = 6144
# Browsers put these in text that is copied from a page.
NO_BREAK_SPACES = ("\u00a0", "\u202f")

COLOUR = re.compile(r"(?:\x1b|\^\[)\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# `gh run view --log` puts the job and the step before the runner's time. GitLab adds a stream.
# Few logs have the former, so `??` tries without it first.
RUNNER_STAMP = re.compile(
    r"(?:[^\t]{1,300}+\t[^\t]{1,300}+\t)??\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)"
    r"\.(?:\d{7}Z ?|\d{6}Z \d\d[OE][ +])|\ufeff"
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
      | \[(?:exec|java|javac|scalac|junit)\](?=\s)               # Ant
      | E(?=\s{3})                                               # pytest
    ))*\s*""",
    re.VERBOSE,
)
CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
CLOCK = re.compile(r"(?<![\d:])([012]\d):([0-5]\d):([0-5]\d)(?![\d:])")


def printable(text: str) -> str:
    """The text without control characters and secrets."""
    return redact(CONTROL.sub(" ", text))


def shown(raw: str) -> str:
    """The line as a person sees it in the browser."""
    text = COLOUR.sub("", raw) if "\x1b" in raw or "^[" in raw else raw
    if not text.isascii():
        for space in NO_BREAK_SPACES:
            text = text.replace(space, " ")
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

    @classmethod
    def alone(cls, number: int, text: str) -> "Line":
        """A line whose surroundings were not kept."""
        return cls(number, text, text, message_of(text), b"", 0, 0)

    def detached(self) -> "Line":
        """A copy that holds on to its surroundings only, not to the whole block."""
        first = max(0, self._start - CONTEXT)
        block = self._block[first : self._end + CONTEXT]
        span = self._start - first, self._end - first
        return Line(self.number, self.raw, self.text, self.message, block, *span)

    def before(self, count: int) -> list[tuple[int, str]]:
        """The numbered lines above this one, the nearest first."""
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
        """The second of the day. A traceback has the time of the line that introduced it."""
        for text in (self.text[:100], self.stamp or "", *(t[:100] for _, t in self.before(60))):
            if found := CLOCK.search(text):
                return int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3])
        return None


def _last(raw: bytes) -> str:
    """What a terminal keeps of a line that carriage returns rewrote."""
    return shown(decoded(raw.rstrip(b"\r").rpartition(b"\r")[2]))


def decoded(raw: bytes) -> str:
    """The line as text. A binary gives none, since it holds every error that it can print."""
    text = raw.strip(b"\0").decode(errors="replace")
    return "" if "\0" in text else text
