"""The lines of a file whose comments start with `#`."""

import re
from collections.abc import Iterator

# Quoted text and escapes are matched first, so that a `#` in them starts no comment.
COMMENT = re.compile(r"""\\.|"(?:[^"\\]|\\.)*"|'[^']*'|(?<!\S)(#(?!SBATCH\b))""")


def without_comment(line: str) -> str:
    """`#SBATCH` is a directive, so it stays."""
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
