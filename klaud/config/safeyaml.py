"""Parses YAML that anyone may have written. Every error names the file and the line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from klaud.errors import InputError

DEEPEST = 200
MOST_GROWTH = 100
"""Aliases may make a text this many times as long."""
SMALL = 10_000
NESTED_ON_ONE_LINE = re.compile(r"(?:[-?:][ \t]+){20}")
NULL = "tag:yaml.org,2002:null"


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn the parser's errors into an InputError."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}:{line}: bad YAML: {error.problem}") from None
    except RecursionError:
        raise InputError(f"{name}: bad YAML: nested too deeply") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: bad YAML: {str(error).splitlines()[0]}") from None


def compose(text: str) -> list[yaml.Node]:
    """The node tree of each document that is not empty. Raises YAMLError past a limit."""
    _require_shallow(text)
    documents = [one for one in yaml.compose_all(text, yaml.CSafeLoader) if one.tag != NULL]
    if "&" in text and "*" in text:
        room, sizes = SMALL + MOST_GROWTH * len(text), dict[yaml.Node, int | None]()
        for document in documents:
            room -= _expanded_size(document, sizes, room)
    return documents


def construct(node: yaml.Node) -> Any:
    """The node's value. This flattens `<<` keys in place, so do not use the node afterwards."""
    return yaml.constructor.SafeConstructor().construct_document(node)


def repeated_keys(
    node: yaml.Node, path: tuple[str | int, ...] = (), seen: set[yaml.Node] | None = None
) -> Iterator[tuple[tuple[str | int, ...], yaml.Node]]:
    """Each key that its mapping already has, with its path."""
    seen = set() if seen is None else seen
    if isinstance(node, yaml.ScalarNode) or node in seen:
        return
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from repeated_keys(item, (*path, index), seen)
        return
    names = set()
    for key, value in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in names:
                yield (*path, key.value), key
            names.add(key.value)
            if not isinstance(value, yaml.ScalarNode):
                yield from repeated_keys(value, (*path, key.value), seen)


def _require_shallow(text: str) -> None:
    """Refuse deep nesting, on which the C parser would crash the process."""
    if text.count("[") + text.count("{") < DEEPEST and not NESTED_ON_ONE_LINE.search(text):
        return
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(problem="nested too deeply", problem_mark=mark)


def _expanded_size(node: yaml.Node, sizes: dict[yaml.Node, int | None], room: int) -> int:
    """Its length with every alias written out. `sizes` has None for a node being measured."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 1
    if node not in sizes:
        sizes[node] = None
        is_list = isinstance(node, yaml.SequenceNode)
        parts = node.value if is_list else [one for pair in node.value for one in pair]
        sizes[node] = 1 + sum(_expanded_size(part, sizes, room) for part in parts)
    if (size := sizes[node]) is None:
        problem = "an alias refers to the value that holds it"
    elif size > room:
        problem = f"aliases make it over {MOST_GROWTH} times as long. Use fewer nested aliases"
    else:
        return size
    raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
