"""Changes YAML text at parsed positions, so that every other byte stays."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import yaml

from klaud.errors import InputError

BOM = "\ufeff"
KeyPath = tuple[str | int, ...]


class EditRefused(InputError):
    """The edit cannot be made exactly, or is not allowed."""


@lru_cache(maxsize=64)
def load(text: str, name: str) -> Any:
    """The parsed document. It is cached, so do not change it."""
    try:
        return yaml.load(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}:{line}: bad YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: bad YAML: {str(error).splitlines()[0]}") from None


def at(document: Any, path: Sequence[str | int]) -> Any:
    """The value at a path, or None."""
    for part in path:
        try:
            document = document[part]
        except (KeyError, IndexError, TypeError):
            return None
    return document


def set_value(text: str, path: KeyPath, value: str, *, typed: bool = False) -> str:
    """Sets a scalar, adding its key if absent. If `typed`, `0.8` is a number and not a string."""
    document = _Document(text)
    parent = document.mapping(path[:-1])
    if entry := _entry(parent, path[-1]):
        node = entry[1]
        if not isinstance(node, yaml.ScalarNode) or node.style in ("|", ">"):
            raise EditRefused(f"{_dotted(path)} is not a one-line value")
        start, end = node.start_mark.index, node.end_mark.index
        if anchor := re.match(r"&(\S+)", document.body[start:end]):
            raise EditRefused(f"{_dotted(path)} is shared through the anchor &{anchor[1]}")
        return document.splice(start, end, " " * (start == end) + _scalar(value, node.style, typed))
    pair = f"{path[-1]}: {_scalar(value, None, typed)}"
    if not parent.value:
        return document.splice(parent.end_mark.index - 1, parent.end_mark.index - 1, pair)
    first = parent.value[0][0].start_mark
    gap = ", " if parent.flow_style else document.newline + " " * first.column
    return document.splice(first.index, first.index, pair + gap)


def rename_key(text: str, path: KeyPath, name: str) -> str:
    document = _Document(text)
    parent = document.mapping(path[:-1])
    if _entry(parent, name):
        raise EditRefused(f"{_dotted((*path[:-1], name))} is set already")
    key, _ = _required(parent, path)
    return document.splice(key.start_mark.index, key.end_mark.index, _scalar(name, key.style))


def drop_key(text: str, path: KeyPath) -> str:
    document = _Document(text)
    parent = document.mapping(path[:-1])
    key, value = _required(parent, path)
    start, end, body = key.start_mark.index, value.end_mark.index, document.body
    if parent.flow_style:
        comma = re.compile(r"\s*,\s*").match(body, end)
        return document.splice(start, comma.end() if comma else end, "")
    if not isinstance(value, yaml.ScalarNode) or value.style in ("|", ">"):
        raise EditRefused(f"{_dotted(path)} is not a one-line value")
    if len(parent.value) == 1:
        return document.splice(start, end, "{}")
    line_end = body.find("\n", end) + 1 or len(body)
    return document.splice(start - key.start_mark.column, line_end, "")


class _Document:
    def __init__(self, text: str) -> None:
        # The parser's positions do not count a byte-order mark.
        self.body = text.removeprefix(BOM)
        self.bom = text[: len(text) - len(self.body)]
        self.newline = "\r\n" if "\r\n" in text else "\n"

    def mapping(self, path: KeyPath) -> yaml.MappingNode:
        node: Any = yaml.compose(self.body, yaml.CSafeLoader)
        for depth, part in enumerate(path):
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                node = node.value[part]
            else:
                node = _required(node, path[: depth + 1])[1]
            if self.body.startswith("&", node.start_mark.index):
                anchor = self.body[node.start_mark.index :].split(maxsplit=1)[0]
                raise EditRefused(f"{_dotted(path)} is shared through the anchor {anchor}")
        if not isinstance(node, yaml.MappingNode):
            raise EditRefused(f"{_dotted(path)} is not a mapping")
        return node

    def splice(self, start: int, end: int, new: str) -> str:
        return self.bom + self.body[:start] + new + self.body[end:]


def _entry(node: yaml.Node, name: str | int) -> tuple[Any, Any] | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == str(name)), None)


def _required(node: yaml.Node, path: KeyPath) -> tuple[Any, Any]:
    if entry := _entry(node, path[-1]):
        return entry
    raise EditRefused(f"{_dotted(path)} is not there")


def _scalar(value: str, style: str | None, typed: bool = False) -> str:
    if style == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    plain = re.fullmatch(r"[\w/][\w./@#:+=-]*(?<!:)", value)
    if not style and plain and (typed or yaml.safe_load(value) == value):
        return value
    return json.dumps(value, ensure_ascii=False)


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
