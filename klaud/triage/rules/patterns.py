"""Compiles RE2 patterns when they are first needed. RE2 takes linear time on any line."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import re2

from klaud.errors import InputError


def _options() -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors = False, False
    return options


@cache
def compiled(pattern: str) -> Any:
    return re2.compile(pattern, _options())


@cache
def compiled_set(*patterns: str) -> Any:
    """One automaton that says which of the patterns match."""
    together = re2.Set.SearchSet(_options())
    try:
        for pattern in patterns:
            together.Add(pattern)
        together.Compile()
    except re2.error:
        raise InputError("triage.rules: the patterns are too large to compile") from None
    return together


def any_matches(patterns: Sequence[str], text: str) -> bool:
    """Whether any pattern matches. This is several times quicker than finding where."""
    return bool(patterns and compiled_set(*patterns).Match(text.encode(errors="replace")))
