"""Finds image references among words, following the variables that they are made of."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from klaud.images.reference import Image
from klaud.recipes.formats.pin import Piece, Pin
from klaud.recipes.lines import without_comment
from klaud.recipes.yamlread import KeyPath

# `${{ env.NAME }}`, `${NAME}`, `${NAME:-default}`, `$(NAME)` and `$NAME`.
VARIABLE = re.compile(
    r"\$\{\{ *env\.(?P<actions>\w+) *\}\}"
    r"|\$\{(?P<braced>\w+)(?::?[-=][\"']?(?P<default>(?:[\w./:@#+-]|\$\{\w+\}|\$\w)*)[\"']?)?\}"
    r"|\$\((?P<make>\w+)\)|\$(?P<bare>\w+)"
)
WORD = re.compile(rf"(?:{VARIABLE.pattern}|\$\{{[^\s}}]*\}}|[\w./:@#+$-])+", re.ASCII)
LONGEST_LINE = 10_000
LONGEST_WORD = 600
DEEPEST = 4

Lookup = Callable[[str, int], Piece | None]
"""Gives the value that a variable has at a position, as it is written."""


def pins_among_words(
    text: str, start: int, end: int, lookup: Lookup, path: KeyPath = ()
) -> Iterator[Pin]:
    """Yield the pins in this range, outside comments. Each is named by the word before it."""
    counts = Counter[str]()
    for offset, line in _code(text, start, end):
        label = "image"
        for word in WORD.finditer(line):
            written = Piece(word[0], (offset + word.start(), offset + word.end()))
            pieces = expanded(written, lookup)
            # A lone variable is a pin where it is assigned.
            is_own = pieces and any(
                offset <= p.span[0] < offset + len(line) for p in pieces if p.span
            )
            if is_own and (image := image_of(pieces)):
                context = line[max(0, word.start() - 200) : word.start()]
                position = offset + word.start()
                yield Pin(image, (*path, label, counts[label]), position, pieces, context=context)
                counts[label] += 1
            elif re.fullmatch(r"-*[A-Za-z][\w.-]*", word[0]):
                label = word[0]


def image_of(pieces: tuple[Piece, ...]) -> Image | None:
    return Image.find("".join(piece.text for piece in pieces))


def expanded(written: Piece, lookup: Lookup, depth: int = 0) -> tuple[Piece, ...]:
    """Split a word at its variables and put in their values. Empty if one has no known value."""
    if len(written.text) > LONGEST_WORD or depth > DEEPEST:
        return ()
    if "$" not in written.text or not written.span:
        return (written,)
    offset, done = written.span[0], 0

    def part(start: int, end: int) -> Piece:
        return Piece(written.text[start:end], (offset + start, offset + end), written.is_variable)

    pieces: list[Piece] = []
    for found in VARIABLE.finditer(written.text):
        name = found["actions"] or found["braced"] or found["make"] or found["bare"]
        value = lookup(name, offset) or (part(*found.span("default")) if found["default"] else None)
        inner = expanded(replace(value, is_variable=True), lookup, depth + 1) if value else ()
        pieces += [part(done, found.start()), *inner]
        if not inner or len(pieces) > LONGEST_WORD:
            return ()
        done = found.end()
    pieces.append(part(done, len(written.text)))
    return tuple(piece for piece in pieces if piece.text)


def _code(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Yield each line that could hold a reference, with its position and without its comment."""
    for line in text[start:end].split("\n"):
        if (":" in line or "$" in line) and len(line) <= LONGEST_LINE:
            yield start, without_comment(line.replace("\ufeff", " "))
        start += len(line) + 1
