"""What one step or one server log says: its errors in order, less those that it got over."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from klaud.config.triage import Rule
from klaud.triage.read.lines import Line, message_of
from klaud.triage.rules.book import Rulebook, any_matches, fits, search

# Errors this many lines apart are separate events; this close, they are one message.
BURST_GAP = 80
CHAIN_GAP = 4
LONGEST_REPORT = 400
LEAD_UP = 10
CMAKE_MESSAGE = 40
# What is kept, so that memory does not grow with the log.
HITS_PER_RULE = 6
FIRST_BURSTS, LAST_BURSTS = 4, 12
MOST_TESTS = 1000
FLOOD = 30

QUIET = (
    r"(?-i:^(?:[^a-z]|\([^)]*\)|\[[^]]*\]|\S+:\d+ )*\b(?:WARN(?:ING)?|INFO|DEBUG|NOTICE)\b"
    r"|(?i:^\W*(?:warn(?:ing)?|notice|debug)\b|^npm warn|level=(?:warn|info|debug))"
    r"|\w+Warning: |^W: |\bW\d{3,4} \d\d:|\[W\])",
)
# NCCL and Kubernetes call their errors warnings.
MISNAMED = re.compile(r"NCCL WARN|^\s*Warning\s+(?:Failed|Evicted)")
# What a program says of an error that it has caught, and commands that only poll or tidy.
HANDLED = re.compile(
    r"(?i)\b(?:skipping|falling back|retrying|will retry|continuing|trying (?:port|another|next)"
    r"|(?:failed to|could not|unable to) import|waiting \d)\b|, waiting"
    r"|^(?:slurm_load_jobs|scancel:|squeue:|sacct:|rm: cannot)"
)
RAISED = re.compile(r"[\w.]*(?:Error|Exception): ")
RETRYING = re.compile(
    r"(?i)retrying|will retry|(?:before|then) retry|try(?:ing)? again in|trying again"
    r"|back(?:ing)? off|retry in|(?:tries|retries|attempts) (?:left|remaining)|falling back"
)
TOLERATED = re.compile(
    r"WARN|(?i:\bwarning\b|ignor(?:ed?|ing)|fall(?:ing|s)? ?back|optional|non-?fatal"
    r"|skipping|retrying|report_usage)"
)
LOCAL = re.compile(
    # Port 53 is the machine's resolver, which is asked about other hosts.
    r"(?i)localhost|(?:\b127\.0\.\d|\[::1?\]|::1:)(?!\S{0,40}:53\b)"
    r"|\b0\.0\.0\.0|testserver|\.(?:invalid|test)[:/'\"]"
    r"|gloo|c10d|TCPStore|\bnccl|dynamo_runtime|\bzmq|\betcd|\bnats\b"
    r"|/v1/(?:chat/)?completions|/health"
)
ASSERTION = re.compile(r"(?i)assert|\bexpect(?:ed)?\b|mock|simulat|\bwant\b")


@dataclass(slots=True, eq=False)
class Hit:
    rule: Rule
    file: str
    line: Line
    category: str
    chain: int = 0
    """Shared by an error, what it wraps and what wraps it."""
    tentative: bool = False
    """Only a warning, or about to be tried again."""

    @property
    def is_infra(self) -> bool:
        return self.rule.verdict == "infra"

    @property
    def is_remote(self) -> bool:
        """Programs often outlive a failed request, and seldom a failed machine."""
        return self.rule.category == "network"

    @property
    def is_fatal(self) -> bool:
        """No server goes on after it."""
        return self.rule.category in ("memory-budget", "kernel-crash", "gpu-fault")

    def named_in(self, names: list[str]) -> bool:
        return self.rule.id in names or self.rule.category in names


@dataclass
class Burst:
    """Errors that came close together."""

    end: int
    hits: list[Hit] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """Of its hits, by rule."""
    seen: Counter[str] = field(default_factory=Counter)
    """Of the lines that matched, some of which turned out to be symptoms."""
    shutting_down: bool = False


@dataclass
class Report:
    """A test runner's account of one failed test."""

    name: str
    title: Hit
    error: Hit | None = None
    infra: Hit | None = None


class Output:
    def __init__(self, file: str, rules: Rulebook) -> None:
        self.file, self._rules = file, rules
        self.bursts: list[Burst] = []
        self.hints: dict[str, Hit] = {}
        self.reports: list[Report] = []
        self.tests: dict[str, Hit] = {}
        self.recovered_at = 0
        self.launched = False
        """Whether it has started a server."""
        self.last: Line | None = None
        """Where it ended."""
        self._report: Report | None = None
        self._kinds: set[str] = set()
        """The rules and categories that a recovery may find among the hits."""
        self._outputs: dict[str, Report] = {}
        self._chain, self._linked, self._report_ends = 0, False, 0

    @property
    def hits(self) -> list[Hit]:
        return [hit for burst in self.bursts for hit in burst.hits]

    def read(self, line: Line) -> None:
        rules = [rule for rule in self._rules.matching(line.message) if fits(rule, line)]
        if rules and rules[0].role == "harmless":
            # A traced command is no error, but it does show that a server was started.
            self.launched |= any(rule.id == "server-launched" for rule in rules)
            return
        for rule in rules:
            if rule.role in ("test", "report", "test-output"):
                rules = self._test(rule, line)
                break
        for rule in rules:
            if rule.role == "recovery":
                self._recover(rule, line)
            elif rule.role == "link":
                self._linked = True
            elif rule.role == "hint":
                self._hint(rule, line)
            elif rule.role != "harmless":
                self._error(rule, line)
                return
        if not rules and line.text.startswith("##[error]"):
            self._error(self._rules.by_id["error-message"], line)

    def _hit(self, rule: Rule, line: Line) -> Hit:
        return Hit(rule, self.file, line.detached(), rule.category, self._chain)

    def _test(self, rule: Rule, line: Line) -> list[Rule]:
        """The rules for the rest of the line: a test's name is no evidence."""
        name = (search(rule, line.message).groupdict().get("name") or "").strip()
        self._report = None
        if rule.role == "test-output":
            # Go prints what a test says as it runs, and only later whether it failed.
            self._report = self._outputs.pop(name, None) or Report(name, self._hit(rule, line))
            self._outputs[name] = self._report
            if len(self._outputs) > MOST_TESTS:
                del self._outputs[next(iter(self._outputs))]
        elif rule.role == "report" and len(self.reports) < MOST_TESTS:
            self._report = self._outputs.pop(name, None) or Report(name, self._hit(rule, line))
            self._report.title = self._hit(rule, line)
            # A test that failed through its subtest has no report of its own.
            if self.reports and name.startswith(f"{self.reports[-1].name}/"):
                self.reports.pop()
            self.reports.append(self._report)
        if self._report:
            self._report_ends = line.number + LONGEST_REPORT
        elif rule.role == "test" and name not in self.tests and len(self.tests) < MOST_TESTS:
            self.tests[name] = self._hit(rule, line)
        rest = line.message.replace(name, "", 1)
        return [
            rule for rule in self._rules.matching(rest) if rule.role == "cause" and fits(rule, line)
        ]

    def _recover(self, rule: Rule, line: Line) -> None:
        self.recovered_at = line.number
        self.launched |= rule.id in ("server-launched", "server-ready")
        for name in self.hints.keys() & rule.affects:
            # A later look at the GPUs says nothing of how the server found them.
            if not (self.launched and self.hints[name].category == "gpu-occupied"):
                del self.hints[name]
        if self._kinds.isdisjoint(rule.affects):
            return
        self._kinds.difference_update(rule.affects)
        for burst in self.bursts:
            burst.hits = [hit for hit in burst.hits if not hit.named_in(rule.affects)]
            burst.counts = Counter(hit.rule.id for hit in burst.hits)
            burst.seen = burst.counts.copy()
        self.bursts = [burst for burst in self.bursts if burst.hits]

    def _hint(self, rule: Rule, line: Line) -> None:
        # Once the job's own server is up, a busy GPU is no sign of a stranger.
        own = self.launched and rule.category == "gpu-occupied"
        if not own and rule.id not in self.hints:
            self.hints[rule.id] = self._hit(rule, line)

    def _error(self, rule: Rule, line: Line) -> None:
        built_in = rule.id not in self._rules.own
        quiet = built_in and any_matches(QUIET, line.text[:160]) and not MISNAMED.search(line.text)
        if quiet and rule.verdict != "infra" and rule.role != "shutdown":
            return
        if built_in and rule.role in ("cause", "consequence") and _handled(rule, line):
            quiet = rule.verdict == "infra"
            rule = rule if quiet else self._rules.by_id["error-message"]
        if built_in and line.message.startswith("CMake Error"):
            rule = self._cmake_error(rule, line)
        # An indented error goes on from the one above, as in a list of causes.
        if self.bursts and line.number - self.bursts[-1].end <= LEAD_UP:
            self._linked |= line.text.startswith(("  ", "\t"))
        burst = self._burst(line.number, raised=rule.role == "exception")
        if line.number > self._report_ends or rule.category == "test-failure":
            self._report = None
        if not self._report and self._has_enough(burst, rule, line):
            return
        burst.seen[rule.id] += 1
        if not self._report and _tolerated(line):
            if rule.verdict != "infra":
                return
            quiet = True
        hit = self._hit(rule, line)
        if hit.is_remote:
            hit = self._placed(hit, quiet)
        else:
            # No program gets over a dead link or device, whatever it calls it.
            hit.tentative = quiet and rule.id not in ("fabric", "gpu-fault")
        if burst.shutting_down and (hit.is_remote or rule.role in ("exception", "complaint")):
            hit = self._hit(self._rules.by_id["teardown"], line)
        burst.shutting_down |= rule.role == "shutdown"
        if self._report:
            _add_to(self._report, hit)
        if burst.counts[hit.rule.id] < HITS_PER_RULE:
            burst.counts[hit.rule.id] += 1
            burst.hits.append(hit)
            self._kinds |= {hit.rule.id, hit.rule.category}

    def _cmake_error(self, rule: Rule, line: Line) -> Rule:
        """CMake heads a failed download as it does a mistake, and says which below."""
        below = (text for _, text in line.after(CMAKE_MESSAGE))
        said = " ".join(takewhile(lambda text: not text[:1].strip(), below))
        download = self._rules.by_id["download-failed"]
        return download if search(download, " ".join(said.split())) else rule

    def _has_enough(self, burst: Burst, rule: Rule, line: Line) -> bool:
        """In a flood of failed requests, only one that names a service is worth a look."""
        if burst.counts[rule.id] >= HITS_PER_RULE:
            return True
        if burst.seen[rule.id] < FLOOD:
            return False
        return not (
            rule.category == "network" and "://" in line.message and not LOCAL.search(line.message)
        )

    def _burst(self, number: int, *, raised: bool) -> Burst:
        gap = number - self.bursts[-1].end if self.bursts else None
        if gap is None or ((gap > CHAIN_GAP or raised) and not self._linked):
            self._chain += 1
        if gap is None or (gap > BURST_GAP and not self._linked):
            self.bursts.append(Burst(number))
            if len(self.bursts) > FIRST_BURSTS + LAST_BURSTS:
                middle = range(FIRST_BURSTS, len(self.bursts) - 2)
                del self.bursts[min(middle, key=lambda at: _worth(self.bursts[at]))]
        self.bursts[-1].end, self._linked = number, False
        return self.bursts[-1]

    def _placed(self, hit: Hit, quiet: bool) -> Hit:
        """A failed request is infrastructure only if it left the job. Names who was asked."""
        line = hit.line
        near = [*self._lead_up(line), *(text for _, text in line.after(3))]
        named = self._service([line.message])
        # An action has no server of its own to talk to.
        remote = (
            named
            or (line.text.startswith("##[error]") and not self._report)
            or not hit.rule.needs_remote
        )
        if LOCAL.search(line.message) or not (remote or self._left_the_job(near)):
            return self._hit(self._rules.by_id["peer-lost"], line)
        if not named or named.category == hit.category:
            named = self._service(near) or named
        hit.category = named.category if named else hit.category
        following = [line.message, *(text for _, text in line.after(2))]
        hit.tentative = quiet or any(map(RETRYING.search, following))
        return hit

    def _lead_up(self, line: Line) -> list[str]:
        """What the program was doing: its traceback, and a few lines since its last success."""
        lines, others = [], 0
        for number, text in line.before(60):
            others += not (text.startswith((" ", "\t")) or 'File "' in text)
            if number <= self.recovered_at or others > LEAD_UP:
                break
            lines.append(text)
        return lines

    def _left_the_job(self, near: list[str]) -> bool:
        if any(map(LOCAL.search, near[:LEAD_UP])):
            return False
        # Around a test, the name of its build tool says nothing about where a request went.
        if self._report:
            return bool(search(self._rules.by_id["remote-host"], "\n".join(near)))
        return bool(self._service(near))

    def _service(self, lines: list[str]) -> Rule | None:
        text = "\n".join(line for line in lines if not LOCAL.search(line))
        return next((rule for rule in self._rules.services if search(rule, text)), None)


def _worth(burst: Burst) -> tuple[bool, bool]:
    causes = [hit for hit in burst.hits if hit.rule.role == "cause" and not hit.is_remote]
    return any(hit.is_fatal for hit in causes), bool(causes)


def _add_to(report: Report, hit: Hit) -> None:
    if hit.is_infra and hit.rule.role != "wrapper":
        if not (report.infra or hit.tentative or ASSERTION.search(hit.line.message)):
            report.infra = hit
    elif hit.rule.role in ("symptom", "shutdown"):
        return
    elif not report.error or (
        report.error.rule.role in ("wrapper", "complaint") and hit.rule.role != "complaint"
    ):
        report.error = hit


def _handled(rule: Rule, line: Line) -> bool:
    """Compilers and linters quote code, which may say anything."""
    quotes_code = rule.category in ("compile-error", "lint", "test-failure")
    return not (quotes_code or RAISED.match(line.message)) and bool(HANDLED.search(line.message))


def _tolerated(line: Line) -> bool:
    """Whether the line ends a traceback that its program only logged before going on."""
    before = [message_of(text) + " " + text for _, text in line.before(2)]
    if not any(text.startswith(("File ", "raise ", "^", "import ", "from ")) for text in before):
        return False
    earlier = [text for _, text in line.before(80)]
    for at, text in enumerate(earlier):
        if "Traceback (most recent call last)" in text:
            intro = [text, *earlier[at + 1 : at + 2]]
            # A warning that merely came before a crash does not introduce it.
            introduces = intro[-1].endswith(":") or re.search(
                r"(?i)ignored in|fail|error", intro[-1]
            )
            return bool(TOLERATED.search(text) or (introduces and TOLERATED.search(intro[-1])))
    return False
