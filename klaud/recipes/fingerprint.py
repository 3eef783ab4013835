"""A short hash of everything that defines a family at one commit."""

import hashlib
from typing import Any

from klaud.errors import InputError
from klaud.known.engines import ENGINES
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout
from klaud.recipes.lines import code_lines
from klaud.recipes.yamlread import at, is_yaml, load_all


def fingerprint(family: Family, files: Files, layout: Layout) -> str:
    """Hash the family's entry, its recipes, and the flags that a harness gives its engine.

    Other families, comments, blank lines, line ends and the order of YAML keys do not count.
    """
    if family.members:
        each = [(one.name, fingerprint(one, files, layout)) for one in family.members]
        return hashlib.sha256(repr(each).encode()).hexdigest()[:16]
    recipes = sorted({*family.recipes, *family.shared_recipes} - {family.file})
    # A harness also exports variables for its client, which change often and are no engine's.
    prefixes = ENGINES[family.engine].prefixes if family.engine in ENGINES else ()
    harness = [
        one
        for one in layout.harness_settings(family, files)
        if one.kind == "flag" or one.name.startswith(prefixes)
    ]
    parts = [
        _content(files, family.file, family.entry),
        [(path, _content(files, path, ())) for path in recipes],
        sorted({(one.kind, one.name, one.value or "") for one in harness}),
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _content(files: Files, path: str, entry: tuple[str | int, ...]) -> object:
    text = files.read(path)
    if is_yaml(path) or entry:
        try:
            return _ordered(at(load_all(text, path), entry))
        except InputError:
            pass  # A template, or a broken recipe: its lines still tell whether it changed.
    return [line.strip() for _, line in code_lines(text)]


def _ordered(value: Any) -> object:
    if isinstance(value, dict):
        return {str(key): _ordered(value[key]) for key in sorted(value, key=str)}
    if isinstance(value, set):
        return sorted(map(str, value))
    return [_ordered(item) for item in value] if isinstance(value, list) else value
