"""A pin: an image that a file names, and the pieces of text that spell it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.lines import ignored_lines, line_at
from klaud.recipes.yamlread import KeyPath


@dataclass(frozen=True)
class Piece:
    """A part of an image's reference, and where it is written."""

    text: str
    span: tuple[int, int] | None = None
    """None for a part that is only implied, such as the colon between Helm's two keys."""
    is_variable: bool = False
    """It is the value of a variable or an anchor, which may have other uses."""
    spell: Callable[[str], str] = field(default=str, compare=False)
    """Turns a new text into what the file must hold, such as a number in quotes."""


@dataclass(frozen=True)
class Pin:
    image: Image
    path: KeyPath
    """Tells it from the file's other pins, and stays the same when lines are added."""
    position: int
    pieces: tuple[Piece, ...]
    """Joined, they give the reference."""
    digest: Piece | None = None
    """The digest, where it has a key of its own."""
    context: str = ""
    """The key, variable or command that it belongs to."""
    name_key: str = ""
    """If `path` leads to a tag alone, the key beside it that holds the image's name."""

    @property
    def is_fixed(self) -> bool:
        """Whether it names one version, as `latest` or `dev` does not."""
        return bool(self.image.digest or re.match(r"(?!latest).*\d", self.image.tag))

    @property
    def version_span(self) -> tuple[int, int] | None:
        """Where its version is written. Pins that have it in common can only move together."""
        start = len(self.image.name) + 1
        found = _overlapping(self.pieces, start, start + len(self.image.tag))
        # In `cuda:${VERSION}-ubuntu${RELEASE}`, only the first variable is the version.
        versions = (piece.span for _, piece, _ in found if re.search(r"\d", piece.text))
        return next(filter(None, versions), None)

    def is_ignored(self, text: str) -> bool:
        positions = [self.position, *(piece.span[0] for piece in self.pieces if piece.span)]
        held = ignored_lines(text)
        return bool(held) and any(line_at(text, position) in held for position in positions)


def moved(text: str, pin: Pin, new: Image) -> str:
    """Return the text with the pin set to `new`. Only the pieces that differ are rewritten."""
    old, new = pin.image, new.spelled_like(pin.image)
    written = "".join(piece.text for piece in pin.pieces)
    tag_start = len(old.name) + 1
    tag_end = tag_start + len(old.tag)
    texts = [piece.text for piece in pin.pieces]
    # From the end backwards, so that the earlier positions stay true.
    changes = [
        (tag_end, len(written), f"@{new.digest}" if new.digest and _takes_digest(pin) else ""),
        (tag_start, tag_end, new.tag),
        (0, len(old.name), new.name),
    ]
    for start, end, value in changes:
        if written[start:end] != value:
            index, low, high, part = _fitted(pin, written, start, end, value)
            texts[index] = texts[index][:low] + part + texts[index][high:]
    rewritten = list(zip(pin.pieces, texts, strict=True))
    if pin.digest:
        rewritten.append((pin.digest, new.digest or ""))
    splices = {one.span: one.spell(now) for one, now in rewritten if one.span and now != one.text}
    for (start, end), value in sorted(splices.items(), reverse=True):
        text = text[:start] + value + text[end:]
    return text


def _takes_digest(pin: Pin) -> bool:
    """Whether a digest can follow the tag. A version's variable may also feed `pip install`."""
    last = pin.pieces[-1]
    is_version = last.is_variable and not re.search("[:@]", last.text)
    return not pin.digest and not is_version and last.span is not None


def _fitted(pin: Pin, written: str, start: int, end: int, value: str) -> tuple[int, int, int, str]:
    """Find the one piece whose change gives `value`: its index, the range in it, and the text."""
    found = _overlapping(pin.pieces, start, end)
    for index, piece, offset in sorted(found, key=lambda one: not one[1].is_variable):
        low, high = max(start, offset), min(end, offset + len(piece.text))
        before, after = written[start:low], written[high:end]
        fits = re.fullmatch(f"{re.escape(before)}(.*){re.escape(after)}", value)
        if piece.span and fits:
            return index, low - offset, high - offset, fits[1]
    raise EditRefused(
        f"{pin.image} is put together from several places, and no one of them can make "
        f"{written[start:end]} into {value or 'nothing'}. Write the image out in full."
    )


def _overlapping(
    pieces: tuple[Piece, ...], start: int, end: int
) -> Iterator[tuple[int, Piece, int]]:
    """Each piece that holds a part of the range, with its index and its offset."""
    offsets = accumulate((len(piece.text) for piece in pieces), initial=0)
    for index, (piece, offset) in enumerate(zip(pieces, offsets, strict=False)):
        is_appended = start == end and index == len(pieces) - 1
        if is_appended or (offset < end and start < offset + len(piece.text)):
            yield index, piece, offset
