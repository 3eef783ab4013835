"""Keeps untrusted text as text: no mention, link, HTML, table break, command or marker."""

import re

WORD_JOINER = "\u2060"
# Control characters, halves of surrogate pairs, and what reverses the direction of text.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
INLINE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=]+(?: |$)))")
LINKED = re.compile(r"@(?=\w)|#(?=\d)|:(?=//)|\bwww(?=\.)|\bGH(?=-\d)", re.IGNORECASE)
COMMAND = re.compile(r"^([ \t]*)(?=/[\w-]+(?:\s|$))", re.MULTILINE)


def plain(value: object) -> str:
    """Escape text for a title, where GitHub reads mentions and references but no Markdown."""
    return LINKED.sub(rf"\g<0>{WORD_JOINER}", _no_marker(_flat(value)))


def text(value: object) -> str:
    """Escape text for a paragraph or a table cell."""
    escaped = BLOCK_START.sub(r"\1\\", INLINE.sub(r"\\\g<0>", _flat(value)))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _no_command(LINKED.sub(rf"\g<0>{WORD_JOINER}", escaped))


def code(value: object) -> str:
    """A code span, safe in a table cell."""
    flat = _no_marker(_flat(value)).replace("|", "¦")
    ticks = _ticks(flat, 1)
    pad = " " * ("`" in flat)
    return f"{ticks}{pad}{flat}{pad}{ticks}" if flat else ""


def fenced(value: str, language: str = "text") -> str:
    """A code block that nothing inside it can close."""
    lines = "\n".join(UNPRINTABLE.sub("", value).splitlines())
    ticks = _ticks(lines, 3)
    return f"{ticks}{language}\n{_no_command(_no_marker(lines))}\n{ticks}"


def link(label: object, url: str) -> str:
    """Make a link. If `url` is not a plain web address, return only the label."""
    safe = re.fullmatch(r"https?://[\w.~:/?#&=%+,;!*'@-]+", url, re.ASCII)
    return f"[{text(label)}]({url})" if safe else text(label)


def source(place: str) -> str:
    """Show a file by its path, or link a web address by its last word."""
    if not place.startswith(("http://", "https://")):
        return code(place)
    return link(re.split("[/#]", place.partition("?")[0])[-1], place)


def _flat(value: object) -> str:
    return " ".join(UNPRINTABLE.sub("", str(value)).split())


def _ticks(value: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", value))])


def _no_marker(value: str) -> str:
    return value.replace("<!--", f"<!{WORD_JOINER}--")


def _no_command(value: str) -> str:
    """Break a `/word` that starts a line, which another bot might obey as a maintainer's."""
    return COMMAND.sub(rf"\1{WORD_JOINER}", value)
