"""Pins in shell scripts, Dockerfiles, Makefiles and `.env` files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from klaud.recipes.formats.pin import Piece, Pin
from klaud.recipes.formats.references import WORD, Lookup, pins_among_words

ASSIGNMENT = re.compile(
    r"^[\ufeff \t]*(?:(?i:export|local|readonly|declare(?: -\w+)?|ARG|ENV)[ \t]+)?"
    rf"(?P<name>\w+)(?:=|[ \t]*[:?]=[ \t]*|[ \t]+=[ \t]*)(?P<quote>[\"']?)(?P<value>{WORD.pattern})"
    r"(?P=quote)(?![^\s;])",
    re.MULTILINE | re.ASCII,
)
# `: "${NAME:=value}"`, which assigns only if the caller has not.
DEFAULT = re.compile(r"\$\{(?P<name>\w+):?=(?P<value>[\w./:@#+-]+)\}")


def pins(file: str, text: str) -> Iterator[Pin]:
    return pins_among_words(text, 0, len(text), assignments(text, 0, len(text)))


def assignments(text: str, start: int, end: int) -> Lookup:
    """Look a variable up in the nearest assignment before its use, within this range."""
    known: dict[str, list[re.Match[str]]] = defaultdict(list)
    for pattern in (DEFAULT, ASSIGNMENT):
        for found in pattern.finditer(text, start, end):
            # `TAG=$2` in an option parser leaves the earlier value as the default.
            if not re.fullmatch(r"\$\{?\d\}?", found["value"]):
                known[found["name"]].append(found)

    def lookup(name: str, position: int) -> Piece | None:
        earlier = (found for found in known.get(name, ()) if found.end() < position)
        found = max(earlier, key=lambda one: one.start(), default=None)
        return Piece(found["value"], found.span("value")) if found else None

    return lookup
