"""Finds `/klaud` commands in a comment."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

PREFIX = "/klaud"
MARKER = "<!-- klaud:"
"""Starts each of klaud's own comments. Its login proves nothing: the token may be a person's."""
LONGEST_WORD = 400
READ_OF_A_STRANGER = 1000
"""Characters. Such a comment can only get a refusal, so it is not worth parsing whole."""
COMMAND_LINE = re.compile(rf"(?:^\ufeff?|[\r\n])[^\S\r\n]*{PREFIX}", re.IGNORECASE)
QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|pre|code)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: tuple[str, ...] = ()


def may_hold_commands(body: str) -> bool:
    """A quick test that parses no Markdown."""
    return not body.startswith(MARKER) and bool(COMMAND_LINE.search(body))


def commands_in(body: str, *, trusted: bool = True) -> list[Command]:
    """The commands that start a line of plain text, outside quotes, lists, code and HTML."""
    body = body if trusted else body[:READ_OF_A_STRANGER]
    if not may_hold_commands(body):
        return []
    found, quoted = [], 0
    tokens = _parser().parse(body.removeprefix("\ufeff"))
    for index, block in enumerate(tokens):
        if block.type == "html_block":
            quoted = _depth(quoted, block)
        elif block.type == "paragraph_open" and block.level == 0:
            for line in _lines(tokens[index + 1]):
                words = "".join(token.content for token in line).split()
                if not quoted and words and line[0].type == "text" and _is_prefix(words[0]):
                    verb, *arguments = [word[:LONGEST_WORD] for word in words[1:]] or ["help"]
                    found.append(Command(verb.lower(), tuple(arguments)))
                for token in line:
                    quoted = _depth(quoted, token) if token.type == "html_inline" else quoted
    return found


def _is_prefix(word: str) -> bool:
    return word.lower().rstrip(":,：，") == PREFIX


@cache
def _parser() -> MarkdownIt:
    # A rule under a command must not make it a heading, nor `_` in a name emphasis.
    # Links hold no command, and their rules are slow on a long run of brackets.
    unused = ["lheading", "emphasis", "link", "image", "reference", "autolink"]
    return MarkdownIt("commonmark").disable(unused)


def _lines(inline: Token) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    for token in inline.children or []:
        if token.type in ("softbreak", "hardbreak"):
            lines.append([])
        elif token.content:
            lines[-1].append(token)
    return lines


def _depth(depth: int, html: Token) -> int:
    for closing in QUOTING_TAG.findall(html.content):
        depth = max(depth + (-1 if closing else 1), 0)
    return depth
