"""Printing that stays text in a workflow's log."""

import json
import re
from typing import Any


def one_line(value: object) -> str:
    """No control character, and nothing that a runner would take for a workflow command."""
    flat = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", str(value)).replace("##[", "## [")
    return re.sub(r"^(\s*)::", r"\1: :", flat)


def print_line(value: object = "") -> None:
    print(one_line(value), flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False).replace("##[", "##\\u005b"))
