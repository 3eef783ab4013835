"""Reads one job's log, artifacts and annotations, and gives one `Failure`."""

import io
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import IO

from klaud.config.triage import Rule
from klaud.messages import Message, say
from klaud.triage.cause import Cause
from klaud.triage.evidence import quotes, whole_message
from klaud.triage.failure import Failure
from klaud.triage.match.hits import Hit
from klaud.triage.match.output import Output
from klaud.triage.match.steps import JobLog, Step
from klaud.triage.other_logs import OtherLogs
from klaud.triage.rank import model
from klaud.triage.rank.candidates import Candidate, candidates
from klaud.triage.read.archives import Stream, Unpacker
from klaud.triage.read.lines import Line, message_of, printable
from klaud.triage.read.scanner import Scanner
from klaud.triage.rules.book import Rulebook, search
from klaud.triage.rules.terms import Phrase, Trait
from klaud.triage.signature import digest, normalised
from klaud.triage.tracebacks import files_of, raised_in_engine
from klaud.triage.verdict import ANNOTATIONS, LAST_WORDS, Reading, cause_of, confidence_in

# Lines that look like errors cost a hundred times more than others.
MOST_LINES, MOST_LINES_IN_ALL = 500_000, 2_000_000
LONGEST_NAME = 300


class Examination:
    """Reads one job's files, the log first, and then gives its `failure`."""

    def __init__(self, rules: Rulebook, files: Unpacker | None = None) -> None:
        self._rules = rules
        self._files = files or Unpacker()
        self._log = JobLog("job.log", rules)
        self._others = OtherLogs()
        self._last: Line | None = None
        self._lines_left = MOST_LINES_IN_ALL

    @property
    def artifact_ids(self) -> set[int]:
        return self._log.artifact_ids

    @property
    def has_failed_step(self) -> bool:
        return bool(self._log.failed_steps)

    @property
    def is_incomplete(self) -> bool:
        """Whether the log has no last line, and a note says why."""
        return self._last is None and bool(self._files.notes)

    def note(self, message: Message) -> None:
        self._files.note(message)

    def read_log(self, name: str, file: IO[bytes]) -> None:
        """Reads the job's log. An archive given in its place is read like an artifact."""
        empty = True
        for inner, stream in self._files.logs(name, file):
            empty &= not stream.peek(512).strip()
            if inner == printable(name) or inner.endswith("/job.log"):
                self.read_steps(inner, stream)
            else:
                self._read_other(inner, stream)
        if empty and not self._last and not self._files.notes:
            self.note(say("triage.empty", file=printable(name)))

    def read_steps(self, name: str, stream: Stream, first_line: int = 1) -> None:
        """Reads the job's log from plain text, which may be a part of a longer file."""
        scanner = Scanner(name, self._rules.keywords, self.note, has_steps=True)
        self._log = JobLog(name, self._rules)
        self._log.read(self._within_limit(name, scanner.scan(stream.read, first_line)))
        self._last = scanner.last

    def read_artifact(self, name: str, file: IO[bytes]) -> None:
        for inner, stream in self._files.logs(name, file):
            self._read_other(inner, stream)

    def read_annotations(self, messages: Sequence[str]) -> None:
        """Reads GitHub's annotations. Beside a log, only what a log cannot show is taken."""
        if self._last:
            rules = [rule for rule in self._rules.by_id.values() if Trait.ANNOTATED.of(rule)]
            messages = [text for text in messages if any(search(rule, text) for rule in rules)]
        text = "\n".join(messages).encode(errors="replace")
        self.read_artifact(ANNOTATIONS, io.BytesIO(text))

    def candidates(self, step_ended_at: datetime | None = None) -> list[Candidate]:
        """The lines that the ranker chooses among."""
        step = self._log.failed_step(step_ended_at, self._last)
        return candidates(step, self._log.failed_steps, self._rules)

    def failure(self, job: str, step_ended_at: datetime | None = None) -> Failure:
        step = self._log.failed_step(step_ended_at, self._last)
        if self._log.has_steps and not step.error and not self._files.notes:
            self.note(say("triage.no-error", file=self._log.file))
        best = model.ranked(self.candidates(step_ended_at), model.shipped())
        hints = list(self._log.late_hints.values())
        reading = Reading(self._rules, step, self._others, hints, best)
        cause = cause_of(reading)
        rule = cause.hit.rule if cause else self._rules.rule_for(Trait.FOR_SILENCE)
        category = self._category(cause.hit) if cause else rule.category
        tests = tuple(dict.fromkeys(map(_test_name, cause.tests if cause else ())))
        unexplained = Trait.NO_REASON.of(rule)
        words = self._unrecognised(step) if unexplained else ""
        return Failure(
            job=job,
            confidence=confidence_in(cause, reading),
            bare=unexplained and not words,
            verdict=rule.verdict,
            retry=rule.verdict == "unknown" or (rule.verdict == "infra" and rule.retry),
            category=category,
            signature=f"{category}: {words or _gist(rule, cause, tests, step)}",
            evidence=quotes(cause, reading),
            frames=files_of((cause.error or cause.hit).line) if cause else (),
            tests=tuple(filter(None, tests)),
            rule=rule.id,
            explanation=rule.explanation,
            next_step=rule.next_step,
            notes=tuple(self._files.notes),
            failed_step=printable(step.name)[:LONGEST_NAME] if step.name and step.error else None,
        )

    def _category(self, hit: Hit) -> str:
        """The hit's category, except that an exception in a server is the engine's."""
        raised = hit.rule.role == "exception" and hit.category == "harness"
        if raised and (hit.file != self._log.file or raised_in_engine(hit.line)):
            return "engine-bug"
        return hit.category

    def _unrecognised(self, step: Step) -> str:
        """The last line that sounds like trouble, although no rule knows it."""
        last = step.output.last
        for number, text in [(last.number, last.text), *last.before(LAST_WORDS)] if last else []:
            message = message_of(text)
            trouble = number > step.start and Phrase.TROUBLE.is_in(message)
            if trouble and not self._rules.matching(message):
                return normalised(printable(message))
        return ""

    def _within_limit(self, name: str, lines: Iterator[Line]) -> Iterator[Line]:
        """Stops at the limit. Each file has its own, so one flood hides no other log's error."""
        allowed = min(MOST_LINES, self._lines_left)
        for count, line in enumerate(lines):
            if count == allowed:
                self.note(say("triage.flood", file=name, limit=allowed))
                return
            self._lines_left -= 1
            yield line

    def _read_other(self, name: str, stream: Stream) -> None:
        scanner = Scanner(name, self._rules.keywords, self.note)
        output = Output(name, self._rules)
        for line in self._within_limit(name, scanner.scan(stream.read)):
            output.read(line)
        output.last = scanner.last
        self._others.add(output)


def _test_name(hit: Hit) -> str:
    name = search(hit.rule, hit.line.message).groupdict().get("name") or ""
    return printable(name).strip()[:LONGEST_NAME]


def _gist(rule: Rule, cause: Cause | None, tests: Sequence[str], step: Step) -> str:
    """What tells this cause from others of its category."""
    # Which file met a full disk is chance. Which model or secret is missing is not.
    if rule.verdict == "infra" and (rule.retry or rule.category in ("storage", "node-setup")):
        return rule.id
    if not cause or cause.hit.is_symptom:
        return f"{rule.id} in {normalised(printable(step.name))}" if step.name else rule.id
    if cause.hit.category == "test-failure":
        error = normalised(printable(cause.error.line.message)) if cause.error else ""
        return f"{error} (tests {digest(tests)})".lstrip() if tests else error or rule.id
    return normalised(printable(whole_message(cause.hit.line)))
