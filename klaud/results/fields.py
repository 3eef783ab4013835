"""Reads single values of a result row, which may be absent or of any type."""

import math
from typing import Any

# What reading a field of the wrong shape raises.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
LONGEST_TEXT = 300


def number(value: Any, scale: float = 1) -> float | None:
    """The value as a positive number, or None if it is zero, NaN or no number."""
    try:
        scaled = float(value) * scale
    except MALFORMED:
        return None
    return float(f"{scaled:.7g}") if 1e-12 < scaled < 1e15 and value is not True else None


def count(value: Any) -> int:
    return round(number(value) or 0)


def clipped(value: object) -> str:
    """Text from a row, short enough to store, and without half of a surrogate pair."""
    return str(value)[:LONGEST_TEXT].encode(errors="replace").decode()


def stated(value: object) -> str | None:
    return clipped(value) if value else None


def fraction(value: Any) -> float | None:
    """A score from 0 to 1. Zero is a score, not a missing one."""
    if value == 0 and value is not False:
        return 0.0
    found = number(value)
    return found if found and found <= 1 else None


def standard_error(score: float | None, samples: Any) -> float | None:
    """The standard error of a share of right answers among `samples` questions."""
    size = number(samples)
    return math.sqrt(score * (1 - score) / size) if score is not None and size else None
