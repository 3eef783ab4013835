"""One job's log, artifacts and annotations to one verdict."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import IO

from klaud.config.triage import Rule
from klaud.known.engines import ENGINES
from klaud.messages import Message, say
from klaud.triage.cause import (
    TRACEBACK,
    Finding,
    across,
    cause_in,
    cause_in_server,
    despite,
    explained,
    order,
    weight,
)
from klaud.triage.evidence import quotes, traced_files, whole_message
from klaud.triage.failure import Failure
from klaud.triage.match.output import RAISED, Hit, Output
from klaud.triage.match.steps import JobLog, Step
from klaud.triage.read.archives import Unpacker
from klaud.triage.read.lines import Line, Scanner, message_of, printable
from klaud.triage.rules.book import Rulebook, search
from klaud.triage.signature import digest, normalised

# Lines that look like errors cost a hundred times more than others.
MOST_LINES, MOST_LINES_IN_ALL = 500_000, 2_000_000
MOST_FINDINGS = 200
LONGEST_NAME = 300
LAST_LINES = 16
MOST_COMPLAINTS = 3
DEATHS = {"hang", "killed", "peer-lost", "teardown"}
TROUBLE = re.compile(r"(?i)error|fail|fatal|abort|cannot|can't|unable|\bnot?\b|refus|denied")
FRAME = re.compile(r'File "([^"]+)", line \d')
ENGINE_MODULES = "|".join(engine.module for engine in ENGINES.values())
ENGINE = re.compile(
    rf"(?:-packages|/python|/src)/(?:{ENGINE_MODULES}|dynamo)/(?!bench|test)"
    r"|/sglang/srt/|/vllm/(?:v1|engine|model_executor)/"
)
LIBRARY = re.compile(r"-packages/|/lib/python|/(?:aiter|flashinfer|triton)/|^<")


class Examination:
    """Give it whatever a job left behind, the log first, then ask for the `failure`."""

    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        self._files = Unpacker()
        self._log = JobLog("job.log", rules)
        self._last: Line | None = None
        self._lines_left = MOST_LINES_IN_ALL
        self._findings: list[Finding] = []
        self._complaints: list[Hit] = []
        """Errors in other logs that are too vague for a verdict, but worth a look."""
        self._signs: dict[str, Hit] = {}
        self._symptoms: dict[str, Hit] = {}

    @property
    def artifact_ids(self) -> set[int]:
        return self._log.artifact_ids

    def note(self, message: Message) -> None:
        self._files.note(message)

    def read_log(self, name: str, file: IO[bytes]) -> None:
        """An archive given in place of a log is read like an artifact."""
        empty = True
        for inner, stream in self._files.logs(name, file):
            scanner = Scanner(inner, self._rules.keywords, self.note)
            if inner == printable(name) or inner.endswith("/job.log"):
                self._log = JobLog(inner, self._rules)
                self._log.read(self._within_limit(inner, scanner.scan(stream.read)))
                self._last = scanner.last
            else:
                self._keep(self._passage(inner, scanner, stream.read))
            empty &= scanner.last is None
        if empty and not self._files.notes:
            self.note(say("triage.empty", file=printable(name)))

    def read_artifact(self, name: str, file: IO[bytes]) -> None:
        for inner, stream in self._files.logs(name, file):
            scanner = Scanner(inner, self._rules.keywords, self.note)
            self._keep(self._passage(inner, scanner, stream.read))

    def read_annotations(self, messages: Sequence[str]) -> None:
        """They repeat the log's errors, even those it got over, so beside a log few count."""
        if self._last:
            told = [self._rules.by_id[name] for name in ("runner-lost", "job-time-limit")]
            messages = [text for text in messages if any(search(rule, text) for rule in told)]
        text = "\n".join(messages).encode(errors="replace")
        self.read_artifact("annotations", io.BytesIO(text))

    def failure(self, job: str, step_ended_at: datetime | None = None) -> Failure:
        step = self._log.failed_step(step_ended_at, self._last)
        if self._log.has_steps and not step.error and not self._files.notes:
            self.note(say("triage.no-error", file=self._log.file))
        symptoms = self._symptoms_with(step.output)
        finding = self._cause(step, symptoms)
        cause = finding.cause if finding else None
        rule = cause.rule if cause else self._rules.by_id["exit-code"]
        category = cause.category if cause else rule.category
        raised = cause and rule.role == "exception" and category == "harness"
        if cause and raised and (cause.file != self._log.file or _in_engine(cause.line)):
            category = "engine-bug"
        tests = tuple(dict.fromkeys(map(_test_name, finding.tests if finding else ())))
        unexplained = rule.id in ("exit-code", "no-result")
        words = self._unrecognised(step) if unexplained else ""
        firm = weight(finding) == 4 and rule.confidence == "firm" and rule.verdict != "unknown"
        return Failure(
            job=job,
            confidence="firm" if firm else "tentative",
            bare=unexplained and not words,
            verdict=rule.verdict,
            retry=rule.verdict == "unknown" or (rule.verdict == "infra" and rule.retry),
            category=category,
            signature=f"{category}: {words or _gist(rule, finding, tests, step)}",
            evidence=quotes(finding, [*symptoms[:3], *self._complaints, *symptoms[3:]], step),
            frames=traced_files(finding),
            tests=tuple(filter(None, tests)),
            rule=rule.id,
            explanation=rule.explanation,
            next_step=rule.next_step,
            notes=tuple(self._files.notes),
            failed_step=printable(step.name)[:LONGEST_NAME] if step.name and step.error else None,
        )

    def _unrecognised(self, step: Step) -> str:
        """The last line that sounds like trouble, although no rule knows it."""
        last = step.output.last
        lines = [(last.number, last.text), *last.before(LAST_LINES)] if last else []
        for number, text in lines:
            message = message_of(text)
            known = self._rules.matching(message)
            if number > step.start and TROUBLE.search(message) and not known:
                return normalised(printable(message))
        return ""

    def _within_limit(self, name: str, lines: Iterator[Line]) -> Iterator[Line]:
        """Counted for each file, so that one worker's flood does not hide another's error."""
        allowed = min(MOST_LINES, self._lines_left)
        for count, line in enumerate(lines):
            if count == allowed:
                self.note(say("triage.flood", file=name, limit=allowed))
                return
            self._lines_left -= 1
            yield line

    def _passage(self, name: str, scanner: Scanner, read: Callable[[], bytes]) -> Output:
        output = Output(name, self._rules)
        for line in self._within_limit(name, scanner.scan(read)):
            output.read(line)
        output.last = scanner.last
        return output

    def _keep(self, output: Output) -> None:
        finding = cause_in_server(output)
        if finding and (weight(finding) > 1 or _unbuilt(finding.cause)):
            tests = finding.tests[:1] if any(one.tests for one in self._findings) else finding.tests
            self._findings.append(replace(finding, related=finding.related[:8], tests=tests))
            if len(self._findings) > MOST_FINDINGS:
                self._findings.remove(min(reversed(self._findings), key=weight))
        elif finding and len(self._complaints) < MOST_COMPLAINTS:
            self._complaints.append(finding.cause)
        for hit in _signs(output):
            self._signs.setdefault(hit.rule.id, hit)
        for hit in _symptoms(output):
            # The worker that saw it first is the nearest to the cause.
            if order(hit, self._symptoms.setdefault(hit.rule.id, hit)) < 0:
                self._symptoms[hit.rule.id] = hit

    def _symptoms_with(self, output: Output) -> list[Hit]:
        """The step's and the other logs' first of each kind, in the order of the rules."""
        own = {hit.rule.id: hit for hit in reversed(_symptoms(output))}
        ranks = list(self._rules.by_id)
        # A launcher stops the other workers once one has died.
        stopped = [hit for hit in self._symptoms.values() if hit.rule.role == "shutdown"]
        found = [*own.values(), *(hit for hit in self._symptoms.values() if hit not in stopped)]
        if not {hit.rule.id for hit in found} & DEATHS:
            found, stopped = found + stopped, []
        return sorted(found, key=lambda hit: ranks.index(hit.rule.id)) + stopped

    def _cause(self, step: Step, symptoms: list[Hit]) -> Finding | None:
        own = cause_in(step.output)
        if step.relays or (own and own.cause.rule.id == "nothing-to-upload"):
            relayed = (cause_in(earlier) for earlier in step.earlier)
            own = next((finding for finding in relayed if weight(finding) > 1), own)
        seen = {hit.rule.id for hit in _symptoms(step.output)} - {"exit-code"}
        # After something died or hung, vague words are its echo. A script that exits means them.
        died = bool(seen - {"no-result"}) or bool(seen and self._symptoms.keys() & DEATHS)
        # A tool that says what failed is not outweighed by a line that could mean either.
        told = own and own.cause.rule.role == "wrapper" and not seen - {"unclear-error"}
        if died and weight(own) == 1 and not told:
            own = None
        lost = any(one.cause.file == "annotations" for one in self._findings)
        finding = across(own, self._findings, disrupted=bool(seen) or lost or not own)
        objection = None if died else self._last_words(step)
        if objection and finding and not step.relays and despite(finding, objection):
            return objection
        finding = finding or objection
        if not finding and symptoms:
            finding = Finding(symptoms[0])
        signs = [*_signs(step.output), *self._log.late_hints.values(), *self._signs.values()]
        return explained(finding, signs) if finding else None

    def _last_words(self, step: Step) -> Finding | None:
        """A repository's own check says what is wrong in its own words, then exits."""
        rule = self._rules.by_id["objection"]
        for number, text in step.error.before(LAST_LINES) if step.error else ():
            if number <= step.start:
                break
            message = message_of(text)
            if search(rule, message) and not any(
                other.role == "harmless" for other in self._rules.matching(message)
            ):
                line = Line(number, text, text, message, b"", 0, 0)
                return Finding(Hit(rule, self._log.file, line, rule.category))
        return None


def _symptoms(output: Output) -> list[Hit]:
    hits = (hit for burst in output.bursts[-2:] for hit in burst.hits)
    return [hit for hit in hits if hit.rule.role in ("symptom", "shutdown")]


def _signs(output: Output) -> list[Hit]:
    """What may explain another error. A busy GPU counts only if a server was started after it."""
    hints = [h for h in output.hints.values() if output.launched or h.category != "gpu-occupied"]
    return [*(hit for b in output.bursts[-2:] for hit in b.hits if hit.rule.affects), *hints]


def _unbuilt(error: Hit) -> bool:
    """Servers compile kernels as they start, and do not always show what the compiler said."""
    return error.category == "build" and bool(RAISED.match(error.line.message))


def _in_engine(error: Line) -> bool:
    """Whether the innermost frame of its traceback, libraries aside, is an inference engine's."""
    for _, text in error.before(TRACEBACK):
        if "Traceback (most recent call last)" in text:
            break
        if frame := FRAME.search(text):
            if ENGINE.search(frame[1]):
                return True
            if not LIBRARY.search(frame[1]):
                break
    return False


def _test_name(hit: Hit) -> str:
    name = search(hit.rule, hit.line.message).groupdict().get("name") or ""
    return printable(name).strip()[:LONGEST_NAME]


def _gist(rule: Rule, finding: Finding | None, tests: Sequence[str], step: Step) -> str:
    """What tells this cause from others of its category."""
    # Which file met a full disk is chance. Which model or secret is missing is not.
    if rule.verdict == "infra" and (rule.retry or rule.category in ("storage", "node-setup")):
        return rule.id
    if not finding or rule.role in ("symptom", "shutdown"):
        return f"{rule.id} in {normalised(printable(step.name))}" if step.name else rule.id
    if finding.cause.category == "test-failure":
        error = normalised(printable(finding.error.line.message)) if finding.error else ""
        return f"{error} (tests {digest(tests)})".lstrip() if tests else error or rule.id
    return normalised(printable(whole_message(finding.cause.line)))
