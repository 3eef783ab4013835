"""Reads the Python traceback that ends in an error."""

import re
from collections.abc import Iterator

from klaud.known.engines import ENGINES
from klaud.triage.read.lines import Line, message_of, printable

MOST_FILES = 12
LINES_BACK = 200
# A frame is followed by its source and a line of carets. Chained tracebacks are further apart.
FRAME_GAP, CHAIN_GAP = 5, 8
FRAME = re.compile(r'File "([^"]{1,300})", line \d')
CHAINED = ("During handling of the above", "The above exception was")
ENGINE_MODULES = "|".join(engine.module for engine in ENGINES.values())
ENGINE = re.compile(
    rf"(?:-packages|/python|/src)/(?:{ENGINE_MODULES}|dynamo)/(?!bench|test)"
    r"|/sglang/srt/|/vllm/(?:v1|engine|model_executor)/"
)
LIBRARY = re.compile(r"-packages/|/lib/python|/(?:aiter|flashinfer|triton)/|^<")
PLUMBING = re.compile(r"-packages/torch/|/lib/python[\d.]*/(?!\w+-packages/)|^<")


def files_of(error: Line) -> tuple[str, ...]:
    """The files of its traceback and of those chained before it, innermost first.

    PyTorch and the standard library are left out, since nearly every traceback has them.
    """
    files = (file for file in _files(error, chained=True) if not PLUMBING.search(file))
    return tuple(map(printable, dict.fromkeys(files)))[:MOST_FILES]


def raised_in_engine(error: Line) -> bool:
    """Whether the innermost frame of its traceback, libraries aside, is an inference engine's."""
    own = (f for f in _files(error, chained=False) if ENGINE.search(f) or not LIBRARY.search(f))
    return bool(ENGINE.search(next(own, "")))


def _files(error: Line, *, chained: bool) -> Iterator[str]:
    allowed, inside = CHAIN_GAP, True
    for _, text in error.before(LINES_BACK):
        allowed -= 1
        if "Traceback (most recent call last)" in text:
            allowed, inside = FRAME_GAP, False
        elif chained and message_of(text).startswith(CHAINED):
            allowed, inside = CHAIN_GAP, True
        elif inside and (frame := FRAME.search(text)):
            allowed = CHAIN_GAP
            yield frame[1]
        if not allowed:
            return
