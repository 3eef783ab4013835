"""Versions that only a regular expression finds. Its first group is the version."""

import re

from klaud.errors import EditRefused
from klaud.recipes.lines import without_comment


def versions(text: str, pattern: str) -> list[re.Match[str]]:
    """Return the matches that are outside comments."""
    return [
        found
        for found in re.finditer(pattern, text, re.MULTILINE)
        if found[1]
        if (before := text[text.rfind("\n", 0, found.start(1)) + 1 : found.end(1)])
        if without_comment(before) == before
    ]


def set_version(text: str, pattern: str, index: int, value: str) -> str:
    found = versions(text, pattern)
    if index >= len(found):
        raise EditRefused(f"`{pattern}` no longer matches")
    start, end = found[index].span(1)
    return text[:start] + value + text[end:]
