"""Splits a flag's JSON value into one item for each key, as in `--flag.key.inner=value`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from klaud.engines.findings import Item

MOST_NESTED = 8
EXPANSION = r"\$(?:\{[^{}]*\}|\([^()]*\)|\w+)"
STRING_OR_EXPANSION = re.compile(rf'"(?:[^"\\]|\\.)*"|{EXPANSION}')


def is_mapping(item: Item) -> bool:
    return item.is_flag and (item.value or "").lstrip().startswith("{")


def keys_of(item: Item) -> list[Item] | None:
    """Split a JSON object into items. Return None for any other value, or a computed one."""
    text = item.value or ""
    try:
        mapping = json.loads(STRING_OR_EXPANSION.sub(_unseen, text) if item.computed else text)
    except (ValueError, RecursionError):
        return None
    return list(_leaves(item.name, mapping, MOST_NESTED)) if isinstance(mapping, dict) else None


def _unseen(found: re.Match[str]) -> str:
    return "null" if "$" in found[0] else found[0]


def _leaves(name: str, mapping: dict[str, Any], depth: int) -> Iterator[Item]:
    for key, value in mapping.items():
        if value and isinstance(value, dict) and depth:
            yield from _leaves(f"{name}.{key}", value, depth - 1)
        else:
            yield Item(name=f"{name}.{key}", value=_spelled(value))


def _spelled(value: Any) -> str | None:
    """Write a JSON value as it would stand on a command line."""
    values = value if isinstance(value, list) else [value]
    if not values or any(one is None or isinstance(one, dict | list) for one in values):
        return None
    return " ".join(one if isinstance(one, str) else json.dumps(one) for one in values)
