"""Splits a job's log into steps, and finds the one that failed the job."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from klaud.triage.cause import cause_in, weight
from klaud.triage.match.output import Hit, Output
from klaud.triage.read.lines import Line
from klaud.triage.rules.book import Rulebook

MOST_FAILED = 12
MOST_ARTIFACTS = 1000
HEADER = "##[group]Run "
ENDS_STEP = re.compile(
    r"##\[error\](?:Process completed with exit code|The (?:operation|job|action|runner) )"
    r"|Build step .* marked build as failure"
)
UPLOADED = re.compile(r"Artifact ID(?: is|:)? (\d{1,18})\b")
TIDYING = re.compile(r"(?i)^post job|upload-artifact|clean.?up|tear.?down|test-report|codecov")
# A script of nothing else does no work: it passes on the outcome of an earlier step.
RELAYING = re.compile(r"\s*(?:$|#|(?:echo|printf|exit|else|fi|then)\b|(?:el)?if \[(?!.*\$\())")


@dataclass
class Step:
    name: str | None
    output: Output
    start: int = 0
    """The line after which its output begins."""
    is_script: bool = False
    relays: bool = False
    error: Line | None = None
    exited: bool = False
    earlier: list[Output] = field(default_factory=list)
    """The steps just before it, the latest first."""

    @property
    def failed(self) -> bool:
        """A script can print errors and pass, and an action can retry."""
        if self.exited or not self.error:
            return self.exited
        return not self.is_script and self.error.number > self.output.recovered_at

    @property
    def length(self) -> int:
        return (self.error.number if self.error else self.start) - self.start

    @property
    def tidies(self) -> bool:
        return bool(TIDYING.search(self.name or ""))


class JobLog:
    def __init__(self, file: str, rules: Rulebook) -> None:
        self.file, self._rules = file, rules
        self.artifact_ids: set[int] = set()
        """Of the artifacts that the job says it uploaded."""
        self.late_hints: dict[str, Hit] = {}
        """From the steps after a failure, which may show what became of the machine."""
        self.has_steps = False
        self._step = Step(None, Output(file, rules))
        self._recent: deque[Step] = deque(maxlen=3)
        self._failed: list[Step] = []
        self._last_work = self._step
        self._echoing = False

    def read(self, lines: Iterable[Line]) -> None:
        for line in lines:
            text = line.text
            if text.startswith(HEADER) and (script := _script(line)) is not None:
                self._begin(text.removeprefix("##[group]"), line, script)
                self._echoing = True
            elif text.startswith("##[endgroup]"):
                self._step.start = line.number if self._echoing else self._step.start
                self._echoing = False
            elif text == "Post job cleanup.":
                self._begin(text, line, [])
            elif not self._echoing or text.startswith("##[error]"):
                self._output(line)
        self._end()

    def failed_step(self, ended_at: datetime | None, last: Line | None) -> Step:
        """`ended_at` is when GitHub says that the failed step ended."""
        if not self._failed:
            self._last_work.output.last = self._last_work.output.last or last
            return self._last_work
        if ended_at and all(step.error and step.error.stamp for step in self._failed):
            return min(self._failed, key=lambda step: abs(_ended(step) - ended_at))
        chosen, *later = self._failed
        for step in later:
            # Work that went on after a failure shows that the failure was allowed.
            ours, theirs = weight(cause_in(chosen.output)), weight(cause_in(step.output))
            went_on = step.length > chosen.length and theirs >= min(ours, 2)
            if not step.tidies and not step.relays and (went_on or chosen.tidies):
                chosen = step
        return chosen

    def _begin(self, name: str, line: Line, script: list[str]) -> None:
        self._step.output.last = self._step.output.last or line.detached()
        self._end()
        self.has_steps, self._echoing = True, False
        self._step = step = Step(name, Output(self.file, self._rules), line.number, bool(script))
        step.relays = bool(script) and all(map(RELAYING.match, script))
        step.earlier = [earlier.output for earlier in reversed(self._recent)]

    def _output(self, line: Line) -> None:
        step = self._step
        if (upload := UPLOADED.search(line.text)) and len(self.artifact_ids) < MOST_ARTIFACTS:
            self.artifact_ids.add(int(upload[1]))
        # Without steps, all that follows the failure is the clean-up.
        if step.exited and not line.text.startswith("##[error]"):
            return
        step.output.read(line)
        ends = bool(ENDS_STEP.match(line.text))
        if (ends or line.text.startswith("##[error]")) and not step.exited:
            step.output.last = step.error = line.detached()
            step.exited = ends

    def _end(self) -> None:
        step = self._step
        if self._failed:
            hints = step.output.hints.items()
            self.late_hints |= {k: hit for k, hit in hints if hit.category != "gpu-occupied"}
        if step.failed and len(self._failed) < MOST_FAILED:
            self._failed.append(step)
        if not step.tidies:
            self._last_work = step
        self._recent.append(step)


def _ended(step: Step) -> datetime:
    assert step.error
    return datetime.fromisoformat(step.error.stamp or "").replace(tzinfo=UTC)


def _script(header: Line) -> list[str] | None:
    """The script that a step echoes; empty for an action; None for a program's own group."""
    lines = [text for _, text in header.after(120)]
    first = lines[0].strip() if lines else ""
    if first in ("with:", "env:", "##[endgroup]"):
        return []
    command = header.text.removeprefix(HEADER).strip()
    for at, text in enumerate(lines):
        if text.startswith("shell: "):
            return lines[:at]
        if text.startswith("##["):
            return lines[:at] if first == command else None
    return ["..."] if first == command else None
