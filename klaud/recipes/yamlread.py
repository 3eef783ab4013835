"""Parses YAML, cached by content.

A config of thousands of families changes a few lines at a time, so a long file is parsed one
top-level key at a time, and the next revision costs only the keys that changed.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml

from klaud.config import safeyaml
from klaud.errors import InputError

BOM = "\ufeff"
LONG = 20_000
TOP_LEVEL_KEY = re.compile(r"\n(?=[\w\"'])")
DOCUMENT_START = re.compile(r"\n---(?!\S)")
KeyPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Block:
    """One top-level key with its value."""

    start: int
    text: str
    value: Any
    is_repeat: bool
    """An earlier block has the same key."""


class Parsed:
    """Makes a parsed value hashable by identity. The cache gives one object for equal texts."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parsed) and other.value is self.value


class Documents(list[Any]):
    """The documents of a file that has several. A path into it starts with one's index."""


def is_yaml(file: str) -> bool:
    return file.endswith((".yml", ".yaml", ".json"))


def load(text: str, name: str) -> Any:
    """The parsed document. It is cached, so do not change it."""
    if isinstance(found := load_all(text, name), Documents):
        raise InputError(f"{name}: expected one YAML document, but `---` starts another")
    return found


def load_all(text: str, name: str) -> Any:
    """Parse a file that may have several documents, and leave out the empty ones."""
    return _long(text, name) if len(text) > LONG else _short(text, name)


def load_if_yaml(text: str, name: str) -> Any:
    """As `load_all`, but None for another kind of file, a template, or YAML with unknown tags."""
    try:
        return load_all(text, name) if is_yaml(name) else None
    except InputError:
        return None


def _load(text: str, name: str) -> Any:
    if found := blocks(text):
        return {key: block.value for key, block in found.items()}
    with safeyaml.explained(name):
        documents = list(map(safeyaml.construct, safeyaml.compose(text)))
    return Documents(documents) if documents[1:] else next(iter(documents), None)


_short, _long = lru_cache(maxsize=512)(_load), lru_cache(maxsize=8)(_load)


def blocks(text: str) -> dict[Any, Block]:
    """Split a long text by top-level key. Return nothing if a key cannot be parsed alone."""
    return _blocks(text) if len(text) > LONG else {}


@lru_cache(maxsize=8)
def _blocks(text: str) -> dict[Any, Block]:
    starts = [int(text.startswith(BOM)), *(key.end() for key in TOP_LEVEL_KEY.finditer(text))]
    found: dict[Any, Block] = {}
    for start, end in pairwise([*starts, len(text)]):
        part = text[start:end]
        try:
            parsed = _parsed(part)
        except (yaml.YAMLError, ValueError, RecursionError):
            return {}
        if isinstance(parsed, dict):
            found |= {key: Block(start, part, value, key in found) for key, value in parsed.items()}
        elif parsed is not None:
            return {}
    return found


@lru_cache(maxsize=16_384)
def _parsed(block: str) -> Any:
    documents = safeyaml.compose(block)
    if documents and DOCUMENT_START.search(block):
        raise ValueError("another document starts here")
    return safeyaml.construct(documents[0]) if documents else None


def repeated(text: str, name: str, *, top_only: bool) -> frozenset[KeyPath]:
    """The paths of keys written twice. With `top_only`, a long file is not parsed again."""
    if top_only and (found := blocks(text)):
        return frozenset((key,) for key, block in found.items() if block.is_repeat)
    return _repeated(text, name)


@lru_cache(maxsize=512)
def _repeated(text: str, name: str) -> frozenset[KeyPath]:
    with safeyaml.explained(name):
        roots = safeyaml.compose(text)
        return frozenset(
            path
            for index, root in enumerate(roots)
            for path, _ in safeyaml.repeated_keys(root, (index,) if roots[1:] else ())
        )


def at(document: Any, path: Sequence[str | int]) -> Any:
    """The value at a path, or None."""
    for part in path:
        try:
            document = None if isinstance(document, str) else document[part]
        except (KeyError, IndexError, TypeError):
            return None
    return document


def matches(document: Any, pattern: Sequence[str]) -> Iterator[tuple[KeyPath, Any]]:
    """Each value at a path in which `*` stands for any key or index."""
    if not pattern:
        if document is not None:
            yield (), document
        return
    for key, child in children(document):
        if pattern[0] in ("*", str(key)):
            yield from (((key, *path), value) for path, value in matches(child, pattern[1:]))


def children(node: Any) -> list[tuple[Any, Any]]:
    if isinstance(node, dict):
        return list(node.items())
    return list(enumerate(node)) if isinstance(node, list) else []
