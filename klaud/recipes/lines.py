"""The lines of a file whose comments start with `#`."""

import re
from collections.abc import Iterator
from functools import lru_cache

# Quoted text and escapes are matched first, so that a `#` in them starts no comment.
COMMENT = re.compile(r"""\\.|"(?:[^"\\]|\\.)*"|'[^']*'|(?<!\S)(#(?!SBATCH\b))""")
IGNORE = re.compile(r"#\s*klaud:\s*ignore\b")


def without_comment(line: str) -> str:
    """Return the line without its comment. `#SBATCH` is a directive, so it stays."""
    if "#" not in line:
        return line
    return next((line[: found.start()] for found in COMMENT.finditer(line) if found[1]), line)


def code_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds more than a comment, with its number and without its comment."""
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if code := without_comment(line).rstrip():
            yield number, code


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


@lru_cache(maxsize=64)
def ignored_lines(text: str) -> frozenset[int]:
    """Return the lines that `# klaud: ignore` ends, or that follow it where it stands alone."""
    return frozenset(
        line_at(text, found.start()) + is_alone
        for found in IGNORE.finditer(text)
        for is_alone in [not text[: found.start()].rpartition("\n")[2].strip("\ufeff \t")]
    )
