"""Keeps untrusted text as text: no mention, link, HTML, table break or marker."""

import re

WORD_JOINER = "\u2060"


def text(value: object) -> str:
    """For running text and table cells."""
    flat = " ".join(str(value).split())
    escaped = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", flat)
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"@(?=\w)|#(?=\d)|:(?=//)", rf"\g<0>{WORD_JOINER}", escaped)


def code(value: object) -> str:
    """A code span, safe in a table cell."""
    flat = _no_marker(" ".join(str(value).split())).replace("|", "¦")
    ticks = _ticks(flat, 1)
    pad = " " * ("`" in flat)
    return f"{ticks}{pad}{flat}{pad}{ticks}" if flat else ""


def fenced(value: str, language: str = "text") -> str:
    """A code block that nothing inside it can close."""
    ticks = _ticks(value, 3)
    return f"{ticks}{language}\n{_no_marker(value)}\n{ticks}"


def _ticks(value: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", value))])


def _no_marker(value: str) -> str:
    return value.replace("<!--", f"<!{WORD_JOINER}--")
