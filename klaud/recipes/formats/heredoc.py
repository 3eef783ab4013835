"""The keys of a YAML option file that a script writes with a here-document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from klaud.recipes.formats.shellwords import Word

LINE = re.compile(r"(?m)^\t*( *)(\S.*?)(?:[ \t]+#.*?)?[ \t]*\r?$")
ENTRY = re.compile(r"([A-Za-z_][\w.-]*):(?:[ \t]+(.+))?")


@dataclass(frozen=True)
class Option:
    parents: tuple[str, ...]
    name: Word
    value: Word
    """A scalar as written, or the lines of a list."""


def options(document: Word) -> Iterator[Option]:
    """Each key that has a value. Expansions make the text no valid YAML, so this goes by lines."""
    lines = [line for line in LINE.finditer(document.raw) if not line[2].startswith("#")]
    parents: list[tuple[int, str]] = []
    index = 0
    while index < len(lines):
        line, indent = lines[index], len(lines[index][1])
        index += 1
        if not (entry := ENTRY.fullmatch(line[2])):
            continue
        parents = [parent for parent in parents if parent[0] < indent]
        end = index
        while end < len(lines) and _is_under(lines[end], indent):
            end += 1
        below = lines[index:end]
        if not entry[2] and below and ENTRY.fullmatch(below[0][2]):
            parents.append((indent, entry[1]))
        elif entry[2] or below:
            start = line.start(2) + entry.start(2) if entry[2] else below[0].start(2)
            value = Word(document.start + start, document.raw[start : [line, *below][-1].end(2)])
            name = Word(document.start + line.start(2), entry[1])
            yield Option(tuple(name for _, name in parents), name, value)
            index = end


def _is_under(line: re.Match[str], indent: int) -> bool:
    return len(line[1]) > indent or (len(line[1]) == indent and line[2].startswith("- "))
