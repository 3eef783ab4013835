"""Splits Bash into simple commands and words, with their positions. Nothing is run."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)\+?=")
QUOTING = re.compile(r"""\\\r?\n|\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)["]""", re.DOTALL)
WORD_IN_STRING = re.compile(r"""(?:'[^']*'|\\"(?:(?!\\").)*\\"|"[^"]*"|\\\S|[^\s\\])+""")
SIMPLE = ("command", "declaration_command", "unset_command", "variable_assignments")
REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
EXPANSIONS = ("expansion", "command_substitution", "arithmetic_expansion")


@dataclass(frozen=True)
class Word:
    start: int
    raw: str
    elements: tuple["Word", ...] | None = None
    """The words of `NAME=( … )`."""
    expansions: tuple[range, ...] = field(default=(), compare=False)
    """Where it holds `${…}` or `$(…)`."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def text(self) -> str:
        """Return the word without its quotes. Expansions stay as written."""
        return QUOTING.sub(
            lambda m: m[1] or m[2] or re.sub(r'\\\r?\n|\\(["\\$`])', r"\1", m[3] or ""), self.raw
        )

    @property
    def assigns(self) -> str | None:
        found = ASSIGNMENT.match(self.raw)
        return found[1] if found else None

    @property
    def value(self) -> "Word":
        """What follows the first `=`."""
        name, _, raw = self.raw.partition("=")
        return Word(self.start + len(name) + 1, raw, expansions=self.expansions)

    def split(self) -> tuple["Word", ...] | None:
        """The words of a quoted string that a command later expands. None if it is not one."""
        masked = list(self.raw)
        for position in (position for span in self.expansions for position in span):
            masked[position - self.start] = "_"
        if not re.fullmatch(r""""(?:[^"\\]|\\.)*"|'[^']*'""", text := "".join(masked), re.DOTALL):
            return None
        spans = (found.span() for found in WORD_IN_STRING.finditer(text, 1, len(text) - 1))
        return tuple(Word(self.start + start, self.raw[start:end]) for start, end in spans)


@dataclass
class Command:
    words: list[Word]
    """Without its redirections."""
    conditional: bool
    """It is in a branch, so it may not run."""
    function: str | None
    """The function whose body holds it."""
    output: Word | None = None
    """Where its standard output is redirected."""
    document: Word | None = None
    """The body of its here-document."""


def commands(text: str) -> Iterator[tuple[list[Word], bool]]:
    """Each simple command's words, and whether it is in a branch."""
    return ((command.words, command.conditional) for command in parse(text))


@lru_cache(maxsize=32)
def parse(text: str) -> list[Command]:
    """The simple commands in order. One inside `$(…)` stays part of its word."""
    # With one byte for each character, positions in the tree are positions in the text.
    plain = re.sub(r"[^\x00-\x7f]", "_", text.replace("\ufeff", " "))
    # The grammar lacks the redirection that opens a file both ways.
    source = plain.replace("<>", "< ").encode()
    root = Parser(Language(tree_sitter_bash.language())).parse(source).root_node
    found: list[Command] = []
    pending: list[tuple[Node, bool, str | None]] = [(root, False, None)]
    while pending:
        node, conditional, function = pending.pop()
        if words := _own_words(text, node):
            found.append(Command(words, conditional, function))
        if node.type in REDIRECTS and found:
            _redirect(text, node, found[-1])
        if node.type == "function_definition":
            function = _word(text, node.children_by_field_name("name")).raw
        branches = conditional or node.type in ("if_statement", "case_statement")
        inner = [
            (child, branches or (node.type == "list" and index > 0), function)
            for index, child in enumerate(_inner(node))
        ]
        pending += reversed(inner)
    return found


def _own_words(text: str, node: Node) -> list[Word]:
    """Return a command's words. Tests, loops and `case` count, since they read variables."""
    if node.type in SIMPLE:
        return _words(text, (child for child in node.children if child.type not in REDIRECTS))
    if node.type == "variable_assignment":
        return _words(text, [node])
    if node.type == "test_command":
        return _words(text, node.children)
    if node.type in ("for_statement", "case_statement"):
        return _words(text, [node.children[0], *node.children_by_field_name("value")])
    return []


def _inner(node: Node) -> list[Node]:
    """The children that may hold further commands or redirections."""
    if node.type in SIMPLE:
        return [child for child in node.children if child.type in REDIRECTS]
    if node.type in ("variable_assignment", "test_command", "heredoc_body", *EXPANSIONS):
        return []
    return node.named_children


def _redirect(text: str, node: Node, command: Command) -> None:
    # The grammar gives a redirection the arguments that follow it.
    destination = _words(text, node.children_by_field_name("destination"))
    command.words += destination[1:]
    command.words += _words(text, node.children_by_field_name("argument"))
    if node.children[0].type in (">", ">>", ">&"):
        command.output = next(iter(destination), None)
    for body in (child for child in node.children if child.type == "heredoc_body"):
        # The grammar starts the body after the first line's indentation.
        start = text.rfind("\n", 0, body.start_byte) + 1
        command.document = Word(start, text[start : body.end_byte])


def _words(text: str, nodes: Iterable[Node]) -> list[Word]:
    """Join the nodes that touch each other into words."""
    groups: list[list[Node]] = []
    for node in nodes:
        if node.type == "comment" or node.start_byte == node.end_byte:
            continue
        if groups and groups[-1][-1].end_byte == node.start_byte:
            groups[-1].append(node)
        else:
            groups.append([node])
    return [_word(text, group) for group in groups]


def _word(text: str, nodes: list[Node]) -> Word:
    start, value = nodes[0].start_byte, nodes[0].child_by_field_name("value")
    is_array = value is not None and value.type == "array"
    elements = tuple(_words(text, value.named_children)) if value and is_array else None
    return Word(start, text[start : nodes[-1].end_byte], elements, tuple(_expansions(nodes)))


def _expansions(nodes: list[Node]) -> Iterator[range]:
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if node.type in EXPANSIONS:
            # Inside a string, the grammar counts the blanks before an expansion as part of it.
            blanks = len(node.text or b"") - len((node.text or b"").lstrip(b" \t\r\n\\"))
            yield range(node.start_byte + blanks, node.end_byte)
        else:
            pending += node.named_children
