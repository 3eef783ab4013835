"""Cuts a log into overlapping blocks, and searches those of a long log on two threads."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, pairwise
from typing import NamedTuple

from klaud.triage.read.keywords import Found, Keywords
from klaud.triage.read.lines import CONTEXT

# A log of fewer blocks than this is not worth starting a thread for.
SHORT_LOG = 8
# How many blocks each thread searches at a time. The main thread also loads them all.
HELPER_BLOCKS, MAIN_BLOCKS = 4, 3
# A block with more keywords than this is dense. The caller searches it, and may skim it.
FEW_KEYWORDS = 128


class Block(NamedTuple):
    """A part of a log, from `start` to `end` of `text`. The rest of `text` surrounds it."""

    text: bytes
    start: int
    end: int
    offset: int
    """Where `text` begins in the log."""
    is_last: bool
    is_near_the_end: bool
    """Whether less than a whole block follows it."""


def overlapping(parts: Iterable[bytes]) -> Iterator[Block]:
    """The blocks of a log that is read in parts. The last block ends with a newline."""
    text, start, offset = b"", 0, 0
    # One empty part stands for the log's end, and the other for what follows that.
    for part, following in pairwise(chain(parts, [b"", b""])):
        text += part or b"\n"
        # Stopping short of the text's end leaves each line something to look ahead to.
        end = len(text) - CONTEXT if part else len(text)
        if end > start:
            is_near_the_end = not part or len(following) < len(part)
            yield Block(text, start, end, offset, not part, is_near_the_end)
            start = min(end, 2 * CONTEXT)
            text, offset = text[end - start :], offset + end - start


def searched(blocks: Iterator[Block], keywords: Keywords) -> Iterator[tuple[Block, Found | None]]:
    """Each block in order, with its keywords, or with None if it is dense with them."""

    def search(block: Block) -> tuple[Block, Found | None]:
        return block, keywords.find_few(block.text, FEW_KEYWORDS)

    yield from map(search, islice(blocks, SHORT_LOG))
    with ThreadPoolExecutor(1) as helper:
        # Hyperscan takes the GIL at each keyword, so searching while the caller handles lines
        # would slow both. `map` is lazy: the helper's `list` is what searches.
        while earlier := list(islice(blocks, HELPER_BLOCKS)):
            searching = helper.submit(list, map(search, earlier))
            later = list(map(search, islice(blocks, MAIN_BLOCKS)))
            yield from searching.result() + later
