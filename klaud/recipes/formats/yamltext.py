"""Changes YAML text at parsed positions, so that every other byte stays."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml

from klaud.config import safeyaml
from klaud.errors import EditRefused, InputError
from klaud.recipes.lines import ignored_lines
from klaud.recipes.yamlread import BOM, KeyPath, blocks, load_all

MERGE, NULL = "tag:yaml.org,2002:merge", "tag:yaml.org,2002:null"
ANCHOR = re.compile(r"[\s\[,]&[\w-]")
PROPERTIES = re.compile(r"(?:[&!][^\s,\]}]*\s*)*")
ALIAS = re.compile(r"\s*:\s*(?:#.*\s*)*\*[^\s,\]}]+")
TYPED = re.compile(r"true|false|True|False|-?(0|[1-9]\d*)(\.\d+)?")
Pair = tuple[Any, Any]


def set_value(
    text: str, path: KeyPath, value: str, *, typed: bool = False, scope: KeyPath = ()
) -> str:
    """Sets a scalar, adding its key if absent. If `typed`, `0.8` is a number and not a string.

    An edit follows aliases to where the key is written, but may change nothing outside `scope`.
    """
    document = _Document(text, path, scope)
    nodes = document.nodes
    if len(nodes) <= len(path):
        return document.add(nodes[-1], path[len(nodes) - 1 :], _scalar(value, None, typed))
    parent, node = nodes[-2:]
    style = node.style if isinstance(node, yaml.ScalarNode) else "|"
    if style in ("|", ">") and not re.fullmatch(r"\S+ \S+", f"{node.value} {value}"):
        raise EditRefused(f"{_dotted(path)} is not a one-line value")
    if node.value == value:
        return text
    if not scope and isinstance(parent, yaml.MappingNode) and not _own(parent, path[-1]):
        return document.add(parent, path[-1:], _scalar(value, style, typed))
    if style in ("|", ">"):
        return document.splice(*document.content(node), value)
    start, end = document.span(node)
    if start == end and isinstance(parent, yaml.MappingNode):
        gap = "" if document.body[start - 1] == " " else " "
        return document.splice(start, end, gap + _scalar(value, style, typed))
    return document.splice(start, end, _scalar(value, style, typed))


def rename_key(text: str, path: KeyPath, name: str, *, scope: KeyPath = ()) -> str:
    """Rename a key. A second call does nothing, since two roles may share one written key."""
    document = _Document(text, path, scope)
    if not (found := document.written()):
        if len(document.nodes) == len(path) and _find(document.nodes[-1], name):
            return text
        raise EditRefused(f"{_dotted(path)} is not there")
    holder, (key, _) = found
    if _own(holder, name):
        raise EditRefused(f"{_dotted((*path[:-1], name))} is set already")
    # A key may be written twice, and the earlier one must not surface.
    spans = [document.span(one) for one, _ in holder.value if one.value == key.value]
    between = [document.body[end:start] for (_, end), (start, _) in pairwise(spans)]
    new = _scalar(name, key.style).join(["", *between, ""])
    return document.splice(spans[0][0], spans[-1][1], new)


def drop_key(text: str, path: KeyPath, *, scope: KeyPath = ()) -> str:
    document = _Document(text, path, scope)
    if not (found := document.written()):
        return text
    holder, pair = found
    text = document.drop(holder, holder.value, holder.value.index(pair))
    is_repeated = sum(key.value == pair[0].value for key, _ in holder.value) > 1
    return drop_key(text, path, scope=scope) if is_repeated else text


def drop_item(text: str, path: KeyPath, *, scope: KeyPath = ()) -> str:
    document = _Document(text, path, scope)
    holder = document.nodes[len(path) - 1]
    return document.drop(holder, document.items(holder), int(path[-1]))


def append_item(
    text: str, path: KeyPath, item: str | Mapping[str, str], *, scope: KeyPath = ()
) -> str:
    """Adds a text, or a mapping of texts, to the end of a list."""
    document = _Document(text, path, scope)
    holder = document.nodes[-1]
    if isinstance(item, str):
        lines = [_scalar(item, getattr(holder.value[-1], "style", None) if holder.value else None)]
    else:
        lines = [f"{key}: {_scalar(value, None)}" for key, value in item.items()]
    inline = lines[0] if isinstance(item, str) else "{" + ", ".join(lines) + "}"
    if not holder.value:
        return document.splice(holder.end_mark.index - 1, holder.end_mark.index - 1, inline)
    last = document.items(holder)[-1]
    end = document.end_of(last)
    if holder.flow_style:
        return document.splice(end, end, f", {inline}")
    end += len(re.split(r"[\r\n]", document.body[end:], maxsplit=1)[0])
    dash = document.body.rindex("-", 0, last[0].start_mark.index)
    indent = document.newline + " " * (dash - document.body.rfind("\n", 0, dash) - 1)
    return document.splice(end, end, f"{indent}- " + f"{indent}  ".join(lines))


def rewrite_text(
    text: str, path: KeyPath, rewrite: Callable[[str, bool], str], *, scope: KeyPath = ()
) -> str:
    """Replace a scalar by `rewrite(its text as written, whether YAML keeps its line ends)`."""
    document = _Document(text, path, scope)
    node = document.nodes[-1]
    start, end = document.content(node)
    if node.style == "|":
        # An edit that removes a line takes its indentation too.
        start = document.body.rindex("\n", 0, start) + 1
    return document.splice(start, end, rewrite(document.body[start:end], node.style == "|"))


def line_of(text: str, path: KeyPath) -> int:
    """The line on which the key, or the nearest key above it, is written."""
    document = _Document(text, path, ())
    found = document.written()
    node = found[1][0] if found else document.nodes[-1]
    return document.before.count("\n") + int(node.start_mark.line) + 1


def written_text(text: str, path: KeyPath) -> str:
    """Return a scalar's text before YAML makes a number or a date of it."""
    return str(_Document(text, path, ()).nodes[-1].value)


def is_ignored(text: str, path: KeyPath) -> bool:
    """Whether a `# klaud: ignore` comment holds back the value at this path."""
    return bool(held := ignored_lines(text)) and line_of(text, path) in held


def spelled(value: str) -> str:
    """The text as a YAML scalar, in quotes if it needs them."""
    return _scalar(value, None)


def entry_text(text: str, path: KeyPath) -> str:
    """The text of the value at `path`, after blank lines that keep its line numbers."""
    if not path:
        return text
    document = _Document(text, (*path, ""), ())
    if len(document.nodes) <= len(path):
        return ""
    node = document.nodes[len(path)]
    blank = "\n" * (document.before.count("\n") + int(node.start_mark.line))
    return blank + document.body[node.start_mark.index : node.end_mark.index]


class _Document:
    """The nodes along one path. Of a long file, only the block that holds the path is parsed."""

    def __init__(self, text: str, path: KeyPath, scope: KeyPath) -> None:
        self.text, self.path, self.scope = text, path, scope
        # The parser's positions do not count a byte-order mark.
        start, end = int(text.startswith(BOM)), len(text)
        if len(path) > 1 and (block := blocks(text).get(path[0])):
            start, end = block.start, block.start + len(block.text)
        self.before, self.body, self.after = text[:start], text[start:end], text[end:]
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.nodes: list[Any] = [_composed(self.body)]
        for part in path:
            node = self.nodes[-1]
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                if part >= len(node.value):
                    break
                self.nodes.append(node.value[part])
            elif found := _find(node, part):
                self.nodes.append(found[1][1])
            else:
                break

    def written(self) -> tuple[Any, Pair] | None:
        """The path's last key, and the mapping in which it is written."""
        return _find(self.nodes[-2], self.path[-1]) if len(self.nodes) > len(self.path) else None

    def span(self, node: yaml.Node) -> tuple[int, int]:
        """Where a scalar stands, without its anchor and tag."""
        start, end = node.start_mark.index, node.end_mark.index
        properties = PROPERTIES.match(self.body, start, end)
        return properties.end() if properties else start, end

    def content(self, node: yaml.ScalarNode) -> tuple[int, int]:
        """Where a scalar's text stands, without its quotes or a block's header."""
        start, end = self.span(node)
        if node.style in ("|", ">"):
            start = end - len(self.body[start:end].partition("\n")[2].lstrip())
            return start, start + len(self.body[start:end].rstrip())
        return (start + 1, end - 1) if node.style else (start, end)

    def items(self, holder: yaml.SequenceNode) -> list[Pair]:
        """Return each item paired with itself. An alias is refused, as it has no position."""
        starts = [holder.start_mark.index, *(one.start_mark.index for one in holder.value)]
        if starts != sorted(set(starts)):
            raise EditRefused(f"{_dotted(self.path)} is in a list that has an alias")
        return [(one, one) for one in holder.value]

    def drop(self, holder: Any, pairs: list[Pair], index: int) -> str:
        """Removes a mapping's key or a list's item, with its line or its comma."""
        body, is_list = self.body, isinstance(holder, yaml.SequenceNode)
        start, end = pairs[index][0].start_mark.index, self.end_of(pairs[index])
        if holder.flow_style:
            if comma := re.compile(r"\s*,[ \t]*").match(body, end):
                end = comma.end()
            elif index and body[self.end_of(pairs[index - 1]) : start].strip() == ",":
                start = self.end_of(pairs[index - 1])
            return self.splice(start, end, "")
        start = body.rindex("-", 0, start) if is_list else start
        if len(pairs) == 1:
            # A list may stand in its key's column, and `[]` may not.
            return self.splice(start, end, " []" if is_list else "{}")
        line_start = body.rfind("\n", 0, start) + 1
        if body[line_start:start].strip():
            # The first key of a list item shares its line with the dash.
            return self.splice(start, pairs[1][0].start_mark.index, "")
        if (line_end := body.find("\n", end)) < 0:
            return self.splice(len(re.sub(r"\r?\n\Z", "", body[:line_start])), len(body), "")
        return self.splice(line_start, line_end + 1, "")

    def end_of(self, pair: Pair) -> int:
        key, node = pair
        if key is not node and (alias := ALIAS.match(self.body, key.end_mark.index)):
            return alias.end()
        if not isinstance(node, yaml.ScalarNode) and not node.flow_style:
            # A block ends where the next token starts, which is past other people's comments.
            last = node.value[-1]
            if isinstance(node, yaml.MappingNode):
                return self.end_of(last)
            if last.start_mark.index < node.start_mark.index:
                raise EditRefused(f"{_dotted(self.path)} ends in an alias")
            return self.end_of((last, last))
        return len(self.body[: node.end_mark.index].rstrip())

    def add(self, parent: Any, keys: KeyPath, scalar: str) -> str:
        """Adds nested keys at the top of a mapping, where no comment can be taken for theirs."""
        names = [_scalar(str(key), None) for key in keys]
        inline = ": {".join(names) + f": {scalar}" + "}" * (len(names) - 1)
        if isinstance(parent, yaml.ScalarNode) and parent.tag == NULL:
            start, end = self.span(parent)
            return self.splice(start, end, " " * (start == end) + "{" + inline + "}")
        if not isinstance(parent, yaml.MappingNode):
            raise EditRefused(f"{_dotted(self.path[: -len(keys)])} is not a mapping")
        if not parent.value:
            return self.splice(parent.end_mark.index - 1, parent.end_mark.index - 1, inline)
        first = parent.value[0][0].start_mark
        if parent.flow_style:
            return self.splice(first.index, first.index, inline + ", ")
        indent = self.newline + " " * first.column
        nested = ":".join(f"{indent}{'  ' * depth}{name}" for depth, name in enumerate(names))
        return self.splice(first.index, first.index, f"{nested.lstrip()}: {scalar}{indent}")

    def splice(self, start: int, end: int, new: str) -> str:
        body = self.body[:start] + new + self.body[end:]
        if "*" in self.body and (anchors := self._anchors()):
            shared = f"{_dotted(self.path)} is shared through the anchor {anchors[-1]}"
            try:
                old, now = load_all(self.body, ""), load_all(body, "")
                other = next(_changed_outside(old, now, self.scope), None)
            except (InputError, RecursionError):
                raise EditRefused(shared) from None
            if other:
                raise EditRefused(f"{shared} with {_dotted(other)}. Write its value out.")
        return self.before + body + self.after

    def _anchors(self) -> list[str]:
        holders = [
            found[0]
            for node, part in zip(self.nodes, self.path, strict=False)
            if (found := _find(node, part))
        ]
        starts = sorted(
            {node.start_mark.index for node in [*holders, *self.nodes] if node and node.start_mark}
        )
        anchor = re.compile(r"(?:![^\s]*\s+)?(&[^\s,\]}]+)")
        return [name[1] for start in starts if (name := anchor.match(self.body, start))]


@lru_cache(maxsize=32)
def _composed(body: str) -> Any:
    with safeyaml.explained("the file"):
        documents = safeyaml.compose(body)
    return yaml.SequenceNode("", documents) if documents[1:] else next(iter(documents), None)


def _changed_outside(old: Any, new: Any, scope: KeyPath) -> Iterator[KeyPath]:
    for depth, part in enumerate(scope):
        keys = range(len(old)) if isinstance(old, list) else old
        yield from ((*scope[:depth], key) for key in keys if key != part and old[key] != new[key])
        old, new = old[part], new[part]


def _own(node: yaml.MappingNode, name: str | int) -> Pair | None:
    return next((pair for pair in reversed(node.value) if pair[0].value == str(name)), None)


def _find(node: Any, name: str | int) -> tuple[Any, Pair] | None:
    """A key and the mapping that holds it: this one, or one merged in with `<<`."""
    if not isinstance(node, yaml.MappingNode):
        return None
    if pair := _own(node, name):
        return node, pair
    for key, merged in node.value:
        if key.tag == MERGE:
            for source in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
                if source is not node and (found := _find(source, name)):
                    return found
    return None


def _scalar(value: str, style: str | None, typed: bool = False) -> str:
    if style == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if not style and re.fullmatch(r"(-?\d|--\w|[\w/])[\w./@#:+=-]*(?<!:)", value):
        tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
        # YAML 1.1 also takes `off` for a boolean and `1:30` for a number; no flag means those.
        if tag.endswith(":str") or (typed and TYPED.fullmatch(value)):
            return value
    return json.dumps(value, ensure_ascii=not value.isprintable())


def _dotted(path: Sequence[str | int]) -> str:
    return ".".join(map(str, path))
