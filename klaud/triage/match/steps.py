"""Splits a job's log into steps, and finds the one that failed the job."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from klaud.triage.cause import cause_in, strength
from klaud.triage.match.hits import Hit, Strength
from klaud.triage.match.output import Output
from klaud.triage.read.lines import Line
from klaud.triage.read.markers import Boundary, Marker, marker_in
from klaud.triage.rules.book import Rulebook
from klaud.triage.rules.terms import Trait

MOST_FAILED = 12
MOST_ARTIFACTS = 1000
UPLOADED = re.compile(r"Artifact ID(?: is|:)? (\d{1,18})\b")
TIDYING = re.compile(r"(?i)upload-artifact|clean.?up|tear.?down|test-report|codecov")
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
    """Its script only passes on the outcome of an earlier step."""
    tidies: bool = False
    error: Line | None = None
    exited: bool = False
    earlier: list[Output] = field(default_factory=list)
    """The steps just before it, the latest first."""

    @property
    def failed(self) -> bool:
        """Whether it failed. A script can print errors and pass, and an action can retry."""
        if self.exited or not self.error:
            return self.exited
        return not self.is_script and self.error.number > self.output.recovered_at

    @property
    def length(self) -> int:
        return (self.error.number if self.error else self.start) - self.start


class JobLog:
    def __init__(self, file: str, rules: Rulebook) -> None:
        self.file, self._rules = file, rules
        self.artifact_ids: set[int] = set()
        """The ids of the artifacts that the job says it uploaded."""
        self.late_hints: dict[str, Hit] = {}
        """Hints from the steps after a failure, which may show what became of the machine."""
        self.has_steps = False
        self._step = Step(None, Output(file, rules))
        self._recent: deque[Step] = deque(maxlen=3)
        self._failed: list[Step] = []
        self._last_work = self._step
        self._before_clean_up: Step | None = None
        """The job's last step, once the CI system has begun to clean up."""
        self._echoing = self._is_actions = False

    @property
    def failed_steps(self) -> list[Step]:
        return self._failed

    def read(self, lines: Iterable[Line]) -> None:
        for line in lines:
            marker = marker_in(line)
            if marker and marker.name and self._fits(marker):
                self._begin(marker, line)
            elif line.text.startswith("##[endgroup]"):
                self._step.start = line.number if self._echoing else self._step.start
                self._echoing = False
            elif marker and marker.boundary is Boundary.JOB_FAILED and not self._is_actions:
                self._fail_last_work(line)
            elif not self._echoing or line.text.startswith("##[error]"):
                self._output(line, ends=marker == Marker(Boundary.STEP_FAILED))
        self._end()

    def failed_step(self, ended_at: datetime | None, last: Line | None) -> Step:
        """The step that failed the job. `ended_at` is when GitHub says that it ended."""
        if not self._failed:
            self._last_work.output.last = self._last_work.output.last or last
            return self._last_work
        if ended_at and all(step.error and step.error.stamp for step in self._failed):
            return min(self._failed, key=lambda step: abs(_ended(step) - ended_at))
        chosen, *later = self._failed
        for step in later:
            if not step.tidies and not step.relays and (chosen.tidies or _went_on(chosen, step)):
                chosen = step
        return chosen

    def _fits(self, marker: Marker) -> bool:
        """Whether the marker begins a step of this job.

        A step of Actions can print another CI's log, and GitLab echoes its clean-up's commands too.
        """
        if marker.boundary is not Boundary.COMMAND:
            return True
        return not (self._is_actions or self._before_clean_up)

    def _begin(self, marker: Marker, line: Line) -> None:
        self._step.output.last = self._step.output.last or line.detached()
        self._end()
        self.has_steps = True
        if marker.boundary is Boundary.CLEAN_UP:
            self._before_clean_up = self._before_clean_up or self._step
        self._echoing = marker.boundary is Boundary.ACTIONS_STEP
        self._is_actions |= self._echoing
        script, output = marker.script, Output(self.file, self._rules)
        self._step = Step(
            marker.name,
            output,
            line.number,
            is_script=bool(script),
            relays=bool(script) and all(map(RELAYING.match, script)),
            tidies=marker.boundary is Boundary.CLEAN_UP or bool(TIDYING.search(marker.name)),
            earlier=[earlier.output for earlier in reversed(self._recent)],
        )

    def _output(self, line: Line, *, ends: bool) -> None:
        step, flagged = self._step, line.text.startswith("##[error]")
        if (upload := UPLOADED.search(line.text)) and len(self.artifact_ids) < MOST_ARTIFACTS:
            self.artifact_ids.add(int(upload[1]))
        # Without steps, all that follows the failure is the clean-up.
        if step.exited and not flagged:
            return
        step.output.read(line)
        if (ends or flagged) and not step.exited:
            step.output.last = step.error = line.detached()
            step.exited = ends

    def _fail_last_work(self, line: Line) -> None:
        """Gives the job's closing error to the last step before the clean-up."""
        step = self._before_clean_up or self._step
        step.output.read(line)
        step.error, step.exited = line.detached(), True
        step.output.last = step.output.last or step.error
        if step is not self._step and not self._failed:
            self._failed.append(step)

    def _end(self) -> None:
        step = self._step
        if self._failed:
            hints = step.output.hints.items()
            self.late_hints |= {k: hit for k, hit in hints if not hit.has(Trait.GPU_TAKEN)}
        if step.failed and len(self._failed) < MOST_FAILED:
            self._failed.append(step)
        if not step.tidies:
            self._last_work = step
        self._recent.append(step)


def _went_on(failed: Step, later: Step) -> bool:
    """Whether the job did real work after a failed step, which shows that it was allowed to."""
    ours, theirs = cause_in(failed.output), cause_in(later.output)
    # Later steps cannot run properly on a machine that is broken.
    broken = ours and ours.hit.is_infra and not ours.hit.has(Trait.REQUEST)
    needed = strength(ours) if broken else min(strength(ours), Strength.EXCEPTION)
    return later.length > failed.length and strength(theirs) >= needed


def _ended(step: Step) -> datetime:
    assert step.error
    return datetime.fromisoformat(step.error.stamp or "").replace(tzinfo=UTC)
