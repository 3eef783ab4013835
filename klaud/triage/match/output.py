"""Collects the errors of one step or one server log, less those that it recovered from."""

from collections import Counter, deque
from itertools import takewhile

from klaud.config.triage import Rule
from klaud.triage.match.hits import BURST_GAP, Burst, Hit, Report
from klaud.triage.read.lines import Line, message_of
from klaud.triage.rules.book import Rulebook, fits, search
from klaud.triage.rules.terms import Phrase, Trait

# Errors this close together are one message.
CHAIN_GAP = 4
LONGEST_REPORT = 400
LEAD_UP = 10
LONGEST_REASON = 40
# What is kept, so that memory does not grow with the log.
HITS_PER_RULE = 6
FIRST_BURSTS, LAST_BURSTS = 4, 12
MOST_TESTS = 1000
FLOOD = 30
RECENT_LINES = 80


class Output:
    def __init__(self, file: str, rules: Rulebook) -> None:
        self.file, self._rules = file, rules
        self.bursts: list[Burst] = []
        self.hints: dict[str, Hit] = {}
        self.reports: list[Report] = []
        self.tests: dict[str, Hit] = {}
        self.recent: deque[tuple[int, str]] = deque(maxlen=RECENT_LINES)
        """The last numbered lines that held a keyword, whether or not a rule matched them."""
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
            self.launched |= any(map(Trait.STARTS_SERVER.of, rules))
            return
        self.recent.append((line.number, line.text))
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
            self._error(self._rules.rule_for(Trait.FOR_UNKNOWN_ERROR), line)

    def _hit(self, rule: Rule, line: Line) -> Hit:
        return Hit(rule, self.file, line.detached(), rule.category, self._chain)

    def _test(self, rule: Rule, line: Line) -> list[Rule]:
        """Records a test, and returns the rules that match the line without the test's name."""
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
        self.launched |= Trait.STARTS_SERVER.of(rule)
        for name in self.hints.keys() & rule.affects:
            # A later look at the GPUs says nothing of how the server found them.
            if not (self.launched and self.hints[name].has(Trait.GPU_TAKEN)):
                del self.hints[name]
        if self._kinds.isdisjoint(rule.affects):
            return
        self._kinds.difference_update(rule.affects)
        for burst in self.bursts:
            burst.hits = [hit for hit in burst.hits if not hit.named_in(rule.affects)]
            burst.kept = Counter(hit.rule.id for hit in burst.hits)
            burst.seen = burst.kept.copy()
        self.bursts = [burst for burst in self.bursts if burst.hits]

    def _hint(self, rule: Rule, line: Line) -> None:
        # Once the job's own server is up, a busy GPU is no sign of a stranger.
        own = self.launched and Trait.GPU_TAKEN.of(rule)
        if not own and rule.id not in self.hints:
            self.hints[rule.id] = self._hit(rule, line)

    def _error(self, rule: Rule, line: Line) -> None:
        warned = False
        if rule.id not in self._rules.own:
            warned = Phrase.LOG_LEVEL_BELOW_ERROR.is_in(line.text[:160])
            if warned and rule.verdict != "infra" and rule.role != "shutdown":
                return
            if _was_caught(rule, line):
                warned = rule.verdict == "infra"
                rule = rule if warned else self._rules.rule_for(Trait.FOR_UNKNOWN_ERROR)
            rule = self._download_below(line) or rule
        # An indented error goes on from the one above, as in a list of causes.
        if self.bursts and line.number - self.bursts[-1].end <= LEAD_UP:
            self._linked |= line.text.startswith(("  ", "\t"))
        burst = self._burst(line.number, raised=rule.role == "exception")
        if line.number > self._report_ends or rule.category == "test-failure":
            self._report = None
        if not self._report and self._has_enough(burst, rule, line):
            return
        burst.seen[rule.id] += 1
        tolerated = not self._report and _tolerated(line)
        if not tolerated or rule.verdict == "infra":
            self._add(burst, self._hit(rule, line), warned or tolerated)

    def _add(self, burst: Burst, hit: Hit, warned: bool) -> None:
        rule = hit.rule
        hit.is_warning = warned and not hit.has(Trait.NEVER_A_WARNING)
        if hit.has(Trait.REQUEST):
            hit = self._placed(hit)
        follows = hit.has(Trait.REQUEST) or rule.role in ("exception", "complaint")
        if burst.shutting_down and follows:
            hit = self._hit(self._rules.rule_for(Trait.FOR_TEARDOWN), hit.line)
        burst.shutting_down |= rule.role == "shutdown"
        if self._report:
            _add_to(self._report, hit)
        if burst.kept[hit.rule.id] < HITS_PER_RULE:
            burst.kept[hit.rule.id] += 1
            burst.hits.append(hit)
            self._kinds |= {hit.rule.id, hit.rule.category}

    def _download_below(self, line: Line) -> Rule | None:
        """The rule for a failed download, if the line is a heading and one is reported below."""
        if not Phrase.REASON_BELOW.is_in(line.message):
            return None
        below = (text for _, text in line.after(LONGEST_REASON))
        said = " ".join(takewhile(lambda text: not text[:1].strip(), below))
        download = self._rules.rule_for(Trait.FOR_FAILED_DOWNLOAD)
        return download if search(download, " ".join(said.split())) else None

    def _has_enough(self, burst: Burst, rule: Rule, line: Line) -> bool:
        """Whether to drop the line. In a flood, only a request to a remote URL is still read."""
        if burst.kept[rule.id] >= HITS_PER_RULE:
            return True
        if burst.seen[rule.id] < FLOOD:
            return False
        return not (
            Trait.REQUEST.of(rule) and "://" in line.message and not _is_local(line.message)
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

    def _placed(self, hit: Hit) -> Hit:
        """Gives a failed request its service's category, or makes it a symptom if it was local."""
        line = hit.line
        below = [text for _, text in line.after(3)]
        near = [*self._lead_up(line), *below]
        named = self._service([line.message])
        # An action has no server of its own to talk to.
        remote = (
            named
            or (line.text.startswith("##[error]") and not self._report)
            or not hit.rule.needs_remote
        )
        continued = takewhile(lambda text: text.startswith((" ", "\t")), below)
        local = _is_local(line.message) or (not remote and any(map(_is_local, continued)))
        if local or not (remote or self._left_the_job(near)):
            return self._hit(self._rules.rule_for(Trait.FOR_LOCAL_REQUEST), line)
        if not named or named.category == hit.category:
            named = self._service(near) or named
        hit.category = named.category if named else hit.category
        following = [line.message, *(text for _, text in line.after(2))]
        hit.is_warning |= any(map(Phrase.WILL_RETRY.is_in, following))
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
        if any(map(_is_local, near[:LEAD_UP])):
            return False
        # Around a test, the name of its build tool says nothing about where a request went.
        if self._report:
            return bool(search(self._rules.rule_for(Trait.FOR_ANY_HOST), "\n".join(near)))
        return bool(self._service(near))

    def _service(self, lines: list[str]) -> Rule | None:
        text = "\n".join(line for line in lines if not _is_local(line))
        return next((rule for rule in self._rules.services if search(rule, text)), None)


def _worth(burst: Burst) -> tuple[bool, bool]:
    causes = [hit for hit in burst.hits if hit.rule.role == "cause" and not hit.has(Trait.REQUEST)]
    return any(hit.has(Trait.FATAL) for hit in causes), bool(causes)


def _add_to(report: Report, hit: Hit) -> None:
    if hit.is_infra and hit.rule.role != "wrapper":
        expected = Phrase.EXPECTED_BY_TEST.is_in(hit.line.message)
        if not (report.infra or hit.is_warning or expected):
            report.infra = hit
    elif hit.is_symptom:
        return
    elif not report.error or (
        report.error.rule.role in ("wrapper", "complaint") and hit.rule.role != "complaint"
    ):
        report.error = hit


def _is_local(text: str) -> bool:
    return Phrase.LOCAL_ADDRESS.is_in(text)


def _was_caught(rule: Rule, line: Line) -> bool:
    """Whether the program says that it handled the error."""
    if rule.role not in ("cause", "consequence") or Trait.QUOTES_CODE.of(rule):
        return False
    return Phrase.CAUGHT.is_in(line.message) and not Phrase.RAISED.is_in(line.message)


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
            introduced = Phrase.INTRODUCES_TRACEBACK.is_in(intro[-1])
            return any(map(Phrase.TOLERATED.is_in, intro if introduced else [text]))
    return False
