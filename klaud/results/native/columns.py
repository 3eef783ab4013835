"""Finds the known quantities in a flat row, by the words of its keys.

vLLM's and SGLang's benchmarks write such rows, and so do the scripts that make CSV tables.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from klaud.results import fields

MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1000, "sec": 1000, "seconds": 1000}
RATE = r"(?:throughput|tput|tps)(?: (?:tok|toks|tokens?) (?:per )?(?:s|sec|second))?"
PER_SECOND = r"(?:per )?(?:s|sec|second)"
TOKENS = r"(?:tok|toks|tokens?)"
# A key is matched whole, in lower case, with its words joined by spaces.
QUANTITIES = {
    "conc": r"max concurrency|conc|concurrency|users",
    "rate": r"request rate|qps",
    "output": rf"(?:output|out) (?:{TOKENS} )?{RATE}|(?:output|out) {TOKENS} {PER_SECOND}",
    "total": rf"total (?:{TOKENS} )?{RATE}|total {TOKENS} {PER_SECOND}",
    "requests": rf"(?:request|req) (?:throughput|tput)(?: req(?:uests)? {PER_SECOND})?"
    rf"|req(?:uests)? {PER_SECOND}",
    "throughput": rf"{RATE}|{TOKENS} {PER_SECOND}",
    "completed": r"completed|successful requests",
    "failed": r"failed|(?:failed|errored) requests",
    "sent": r"num prompts|num requests|total requests",
}
LATENCIES = {
    "ttft": r"ttft|time to first token",
    "tpot": r"tpot|time per output token",
    "itl": r"itl|inter token latency",
    "latency": r"e2el?|(?:e2e |request )?latency",
}
STATISTICS = {"": "", "mean": "", "avg": "", "median": "median-", "p50": "median-", "p99": "p99-"}
# Where a row has none of a group's first metric, the next one that it has is judged.
STAND_INS = (
    ("output", "throughput", "requests"),
    ("ttft", "median-ttft", "unitless-ttft", "latency", "median-latency"),
    ("tpot", "median-tpot", "unitless-tpot", "itl", "median-itl"),
)
MEASURED = re.compile(
    r"throughput|tput|tps|ttft|tpot|itl|latency|e2e|duration|time|date|tokens|completed|failed"
    r"|error|concurren|accept|goodput|rtfx|image|version|commit|^(?:run )?id$"
)


def quantities(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's values under klaud's names, with times in milliseconds."""
    found: dict[str, Any] = {}
    # SGLang's `concurrency` is an average that it measured. `max_concurrency` is the setting.
    for key in sorted(row, key=lambda key: key != "max_concurrency"):
        name, scale = _quantity(key)
        if name and name not in found:
            found[name] = row[key] if scale == 1 else fields.number(row[key], scale) or 0
    return found


def metrics_in(found: Mapping[str, Any]) -> dict[str, float | None]:
    """The metrics to compare, out of a row's quantities."""
    stated = [name for name, value in found.items() if value is not None]
    chosen = [next((name for name in group if name in stated), "") for group in STAND_INS]
    names = [*chosen, "total", "p99-ttft", "p99-tpot"]
    return {name: fields.number(found[name]) for name in names if name in stated}


def settings_in(row: Mapping[str, Any]) -> dict[str, str]:
    """The row's text and whole numbers that are not measurements."""
    return {
        fields.clipped(key): fields.clipped(value)
        for key, value in row.items()
        if isinstance(value, str | int)
        and not re.fullmatch(r"-?\d*\.\d+", str(value))
        and not MEASURED.search(_words(key))
    }


@lru_cache(maxsize=1024)
def _quantity(key: str) -> tuple[str, float]:
    words = _words(key).split()
    statistic = STATISTICS[next((word for word in words if word in STATISTICS), "")]
    words = [word for word in words if word not in STATISTICS]
    for name, pattern in QUANTITIES.items():
        if not statistic and re.fullmatch(pattern, " ".join(words)):
            return name, 1
    scale = MILLISECONDS.get(words[-1]) if words else None
    for name, pattern in LATENCIES.items():
        if re.fullmatch(pattern, " ".join(words[:-1] if scale else words)):
            # A change in percent needs no unit.
            unitless = "" if statistic == "p99-" else f"unitless-{name}"
            return (statistic + name, scale) if scale else (unitless, 1)
    return "", 1


def _words(key: str) -> str:
    return " ".join(re.findall(r"[a-z\d]+", key[: fields.LONGEST_TEXT].lower()))
