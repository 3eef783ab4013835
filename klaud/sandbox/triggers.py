"""Whether an event on a pull request starts a workflow, by GitHub's rules for `on`."""

import re
from collections.abc import Sequence
from typing import Any

from klaud.recipes.yamlread import at
from klaud.sandbox.pulls import MAIN

DEFAULT_ACTIONS = ("opened", "synchronize", "reopened")
WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}
PIECE = re.compile(r"\*\*/?|\[[\w-]+\]|.", re.DOTALL)


def starts(workflow: Any, action: str, changed: Sequence[str]) -> bool:
    """`workflow` is the parsed file, and `changed` the paths that the pull request changes."""
    # YAML 1.1 reads the bare key `on` as true.
    events = at(workflow, [True]) or at(workflow, ["on"]) or {}
    if "pull_request" not in _listed(events):
        return False
    rules = at(events, ["pull_request"])
    return (
        action in (_listed(at(rules, ["types"])) or DEFAULT_ACTIONS)
        and _passes(rules, "branches", MAIN)
        and any(_passes(rules, "paths", path) for path in changed)
    )


def _listed(value: Any) -> list[str]:
    return [*map(str, value)] if isinstance(value, list | dict) else [str(value)] * bool(value)


def _passes(rules: Any, key: str, name: str) -> bool:
    wanted, ignored = _listed(at(rules, [key])), _listed(at(rules, [f"{key}-ignore"]))
    return _selects(wanted, name) if wanted else not _selects(ignored, name)


def _selects(patterns: Sequence[str], name: str) -> bool:
    """The last pattern that matches decides, and one that starts with `!` excludes."""
    matching = [one for one in patterns if re.fullmatch(_regex(one.removeprefix("!")), name)]
    return bool(matching) and not matching[-1].startswith("!")


def _regex(pattern: str) -> str:
    return "".join(
        WILDCARDS.get(piece) or (piece if piece[1:] else re.escape(piece))
        for piece in PIECE.findall(pattern)
    )
