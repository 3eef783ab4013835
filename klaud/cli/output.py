"""Printing that stays text in a workflow's log, and progress on a terminal."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any, TextIO


def one_line(value: object) -> str:
    """Return the text as one line that a runner cannot take for a workflow command."""
    flat = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", str(value)).replace("##[", "## [")
    return re.sub(r"^(\s*)::", r"\1: :", flat)


def show_progress(text: str) -> None:
    """Rewrites one line of a terminal. Whatever is printed next erases it; a log never has it."""
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        line = one_line(text)[: shutil.get_terminal_size().columns - 1]
        print(f"\x1b[K{line}\r", end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    show_progress("")


def print_line(value: object = "", file: TextIO | None = None) -> None:
    clear_progress()
    print(one_line(value), file=file, flush=True)


def print_json(value: Any) -> None:
    clear_progress()
    print(json.dumps(value, indent=2, ensure_ascii=False).replace("##[", "##\\u005b"))


def set_step_outputs(**values: object) -> None:
    """In a workflow, sets the step's outputs. As JSON, a value cannot run into a second line."""
    if name := os.environ.get("GITHUB_OUTPUT"):
        with Path(name).open("a") as file:
            file.writelines(f"{key}={json.dumps(value)}\n" for key, value in values.items())
