"""Brings the JSON of a record from an earlier format to the present one."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

# Format 1 had one list of stages, and told waits apart by their message.
PLAN_1 = {
    "gates": "selected image-pinned preflight edits-checked baseline-frozen capacity",
    "smoke": "pr-opened smoke",
    "sweep": "changelog full-sweep verified ready",
}
AWAITS_1 = {
    "wait.head": "github",
    "wait.start": "github",
    "rerun.refused": "github",
    "wait.results": "results",
    "wait.service": "service",
    "wait.runner": "runner",
    "wait.run": "run",
    "wait.stalled": "run",
    "wait.retry": "rerun",
    "wait.preempted": "rerun",
    "wait.jobs-end": "cancellation",
    "wait.capacity": "capacity",
    "wait.slot": "slot",
    "repair.held-paused": "cluster",
    "capacity.day-limit": "next-day",
}
BLAMED_1 = ("incompatible", "repairs-exhausted", "inconclusive")


def _bump_from_1(bump: Json) -> None:
    bump["plan"] = [
        {"stage": stage, "group": group}
        for group, stages in PLAN_1.items()
        for stage in stages.split()
    ]
    image = bump["target"]
    for attempt in reversed(bump.get("attempts", [])):
        attempt |= {"purpose": attempt.pop("phase"), "image": image}
        # A repair names the image that failed before it.
        image = (attempt.get("repair") or {}).get("image") or image
        for rerun in attempt.get("reruns", []):
            rerun["kind"] = "retry" if rerun["failures"] else "resume"
        if attempt["state"] == "failed":
            _failed_from_1(attempt)
    if wait := bump.get("wait"):
        wait["awaits"] = AWAITS_1.get(wait["reason"]["key"], "person")
    if ending := bump.get("ending"):
        ending["blamed"] = ending["outcome"] in BLAMED_1
        ending["keeps_pull"] = ending["cause"]["key"] == "end.closed"


def _failed_from_1(attempt: Json) -> None:
    """Format 1 repaired every `code` failure, and else the unexplained ones that came twice."""
    failures = attempt["triage"]["failures"]
    code = [failure for failure in failures if failure["verdict"] == "code"]
    attempt["established"] = list(dict.fromkeys(one["signature"] for one in code or failures))
    attempt["blamed"] = any(not failure.get("already_failing") for failure in code)


def _ledger_from_1(ledger: Json) -> None:
    for hold in ledger.get("holds", []):
        hold["blamed"] = hold["outcome"] in BLAMED_1


BUMP: dict[int, Callable[[Json], None]] = {1: _bump_from_1}
LEDGER: dict[int, Callable[[Json], None]] = {1: _ledger_from_1}


def migrate(record: Json, steps: dict[int, Callable[[Json], None]]) -> None:
    """Change `record` in place, one format at a time."""
    while step := steps.get(record["format"]):
        step(record)
        record["format"] += 1
