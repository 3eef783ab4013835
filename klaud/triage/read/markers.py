"""Recognises the lines with which CI systems begin and end the steps of a job."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from klaud.triage.read.lines import Line

ACTIONS_HEADER = "##[group]Run "
# A script's own output can begin with "$ " too, so GitLab's and Travis's colour codes are needed.
PROMPTS = ("\x1b[32;1m$ ", "\x1b[0K$ ")
CLEAN_UPS = (
    "Post job cleanup.",
    "Running after_script",
    "Uploading artifacts for failed job",
    "Cleaning up project directory and file based variables",
    "Cleaning up file based variables",
    "[Pipeline] { (Declarative: Post Actions)",
)
# Older GitLab runners print only this. Other programs print the same words, but not in its colour.
AFTER_SCRIPT = "\x1b[32;1mRunning after script..."
MARKER_WORDS = (
    *(ACTIONS_HEADER, "##[endgroup", "Artifact ID", '" exited with'),
    *(AFTER_SCRIPT, *PROMPTS, *CLEAN_UPS),
)
STEP_FAILED = re.compile(
    r"##\[error\](?:Process completed with exit code|The (?:operation|job|action|runner) )"
    r"|Build step .* marked build as failure"  # Jenkins
    r'|The command ".*" (?:failed and )?exited with [1-9]'  # Travis
)
# GitLab and Jenkins pipelines say this only after the clean-up.
JOB_FAILED = re.compile(r"ERROR: (?:Job failed|script returned exit code)")


class Boundary(Enum):
    ACTIONS_STEP = auto()
    COMMAND = auto()
    CLEAN_UP = auto()
    STEP_FAILED = auto()
    JOB_FAILED = auto()


@dataclass(frozen=True)
class Marker:
    boundary: Boundary
    name: str = ""
    """The name of the step that begins here."""
    script: tuple[str, ...] = ()
    """The script that an Actions step echoes. An action has none."""


def marker_in(line: Line) -> Marker | None:
    text = line.text
    if text.startswith(ACTIONS_HEADER) and (script := _script(line)) is not None:
        return Marker(Boundary.ACTIONS_STEP, text.removeprefix("##[group]"), tuple(script))
    if text.startswith("$ ") and any(prompt in line.raw for prompt in PROMPTS):
        return Marker(Boundary.COMMAND, text.removeprefix("$ "))
    if text in CLEAN_UPS or line.message in CLEAN_UPS or AFTER_SCRIPT in line.raw:
        return Marker(Boundary.CLEAN_UP, text)
    if STEP_FAILED.match(text):
        return Marker(Boundary.STEP_FAILED)
    return Marker(Boundary.JOB_FAILED) if JOB_FAILED.match(line.message) else None


def _script(header: Line) -> list[str] | None:
    """The script that a step echoes. It is empty for an action, and None for a program's group."""
    lines = [text for _, text in header.after(120)]
    first = lines[0].strip() if lines else ""
    if first in ("with:", "env:", "##[endgroup]"):
        return []
    command = header.text.removeprefix(ACTIONS_HEADER).strip()
    for at, text in enumerate(lines):
        if text.startswith("shell: "):
            return lines[:at]
        if text.startswith("##["):
            return lines[:at] if first == command else None
    return ["..."] if first == command else None
