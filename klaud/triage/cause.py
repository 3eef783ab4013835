"""Which of a job's errors is the cause. Wherever the evidence is mixed, code wins."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from klaud.triage.match.output import BURST_GAP, Burst, Hit, Output
from klaud.triage.signature import normalised

# A failed request that the log outlived by this many lines did not end it.
OUTLIVED = 300
# A line that merely says "error" counts only among a step's last words.
LAST_WORDS = 25
# A package that is not found this soon after its index failed to load is missing for that reason.
SOON = 12
ABOUT_FETCHING = re.compile(
    r"(?i)fail|unable|not found|no such|missing|install|exit|abort|giv\w+ up"
)
GOT_NOTHING = re.compile(
    r"(?i)(?:failed|unable|could not|couldn't|cannot) (?:to )?(?:get|fetch|retrieve|download|reach)"
    r"|after \d+ (?:attempts|retries|tries)|retries exceeded|Invalid repository ID"
)
REFUSED = re.compile(r"\b4\d\d:? \(?(?:Bad Request|Forbidden|Not Found|Conflict)")
TRACEBACK = 60
# No bug brings these about, as a dead worker does its peers' link errors.
INDEPENDENT = ("network", "storage", "gpu-fault", "runner-lost", "scheduler", "ci-service")
# Programs often do without these, so they excuse no firm error.
CONTENDED = ["port-conflict", "package-lock"]
# No fault of a machine brings these about, as a full disk does a compiler's errors.
MISTAKES = ("cli-args", "config", "api-mismatch", "accuracy", "lint")
# This many lines of ordinary output after an error show that it ended nothing.
WENT_ON = 5
TRACE = re.compile(r'^\s*$|^\s+(?:at |\.\.\. \d|from )|^ {4}|File "|Traceback|\^\^|frame #')
# What a file that was not written, or only in part, makes other programs say.
DAMAGE = re.compile(
    r"(?i)end.of.(?:file|input)|\bEOF\b|truncat|corrupt|too (?:short|small)|null bytes|\bzip|empty"
    r"|no such file|not (?:found|exist|recognized)|missing|undefined reference|never closed"
    r"|unterminated|(?:cannot|can't|could not|couldn't|unable to|failed to|error) "
    r"(?:find|open|read|writ|clos|creat|load|copy)|\.exists\(|checksum|weight|checkpoint"
)
ASSERTED = re.compile(r"AssertionError|AssertionFailed|^assert ")
DAY = 86_400
WEIGHTS = {"cause": 4, "hint": 4, "test": 4, "report": 4, "consequence": 3, "exception": 2}


@dataclass
class Finding:
    cause: Hit
    """Gives the verdict."""
    related: list[Hit] = field(default_factory=list)
    """Worth quoting with it, the most telling first."""
    tests: list[Hit] = field(default_factory=list)
    error: Hit | None = None
    """What most of the failed tests failed with."""

    @property
    def is_firm(self) -> bool:
        """Code that no fault of the infrastructure could have broken this way."""
        return weight(self) == 4 and not self.cause.is_infra


def weight(finding: Finding | None) -> int:
    return _weight(finding.cause) if finding else 0


def _weight(hit: Hit) -> int:
    if hit.tentative or hit.rule.role in ("symptom", "shutdown"):
        return 0
    return WEIGHTS.get(hit.rule.role, 1)


def cause_in(output: Output) -> Finding | None:
    """The error that ended one step or one log, followed to its innermost cause."""
    if output.tests or output.reports:
        return _failed_tests(output)
    end = output.last.number if output.last else 0
    found: Finding | None = None
    for burst in reversed(output.bursts):
        earlier = _cause_of(burst)
        if not earlier or (earlier.cause.is_remote and end - burst.end > OUTLIVED):
            continue
        if weight(earlier) == 1 and end - earlier.cause.line.number > LAST_WORDS:
            last = [hit for hit in burst.hits if _weight(hit) == 1][-1]
            if end - last.line.number > LAST_WORDS and last.rule.role == "complaint":
                continue
        if not found:
            found = earlier
        elif weight(earlier) > weight(found) and not earlier.cause.is_infra:
            found = Finding(earlier.cause, [*earlier.related, found.cause])
        if weight(found) == 4:
            break
    return found


def cause_in_server(output: Output) -> Finding | None:
    """A server's log can run on for hours after the error that broke it."""
    broken = (burst for burst in output.bursts if any(hit.is_fatal for hit in burst.hits))
    return next(filter(None, map(_cause_of, broken)), None) or cause_in(output)


def _cause_of(burst: Burst) -> Finding | None:
    burst = _less_outlived_faults(burst)
    chains = [list(hits) for _, hits in groupby(burst.hits, lambda hit: hit.chain)]
    heads = [head for chain in chains if _weight(head := _innermost(chain))]
    real = _still_standing([head for head in heads if _weight(head) > 1], burst)
    firm = next((hit for hit in real if _weight(hit) == 4 and not hit.is_infra), None)
    cause = real[0] if real else heads[0] if heads else None
    if cause and cause.is_remote:
        raised = next((hit for hit in real if _weight(hit) == 2), None)
        raised = None if raised and _gave_up(cause, raised) else raised
        cause = firm or raised or _unrelated(cause, chains) or cause
    elif cause and (not cause.is_infra or cause.named_in(CONTENDED)):
        cause = firm or cause
    elif cause:
        mistakes = (hit for hit in real if _weight(hit) == 4 and hit.category in MISTAKES)
        cause = next(mistakes, cause)
    # Retries that ran out leave only warnings, and then an error that names no reason.
    if not cause or _weight(cause) < 4:
        retried = [hit for hit in burst.hits if hit.tentative and _leads_to(hit, cause, burst)]
        if retried:
            cause = replace(retried[-1], tentative=False)
    if not cause:
        return None
    others = sorted(burst.hits, key=lambda hit: (hit.chain != cause.chain, -_weight(hit)))
    # Some runners only count their failures, and print the errors next.
    later = (hit for hit in burst.hits if hit.line.number > cause.line.number and _weight(hit) == 2)
    error = next(later, None) if cause.category == "test-failure" else None
    return Finding(cause, [hit for hit in others if _weight(hit)], error=error)


def _less_outlived_faults(burst: Burst) -> Burst:
    faults = [hit for hit in burst.hits if hit.rule.category == "storage"]
    if faults and any(_got_over(faults[0], hit, faults) for hit in burst.hits):
        return replace(burst, hits=[hit for hit in burst.hits if hit not in faults])
    return burst


def _still_standing(errors: list[Hit], burst: Burst) -> list[Hit]:
    """Drops lesser errors that the work went on from, only to end in an outage."""
    outage = next((hit for hit in errors if hit.is_infra), None)
    if not outage or outage is errors[0] or outage.rule.category not in INDEPENDENT:
        return errors
    at = errors.index(outage)
    first, end = errors[0].line, outage.line.number
    if any(_weight(hit) == 4 and not hit.is_infra for hit in errors) or any(
        hit.rule.role in ("symptom", "shutdown") and hit.chain != outage.chain
        for hit in burst.hits
        if first.number < hit.line.number < end
    ):
        return errors
    return errors[at:] if _went_on(errors[at - 1], outage) else errors


def _went_on(error: Hit, until: Hit) -> bool:
    """Whether ordinary output followed an error before a later line of its log."""
    start, end = error.line.number, until.line.number
    near = dict([*error.line.after(BURST_GAP), *until.line.before(BURST_GAP)])
    between = (text for number, text in near.items() if start < number < end)
    return sum(not TRACE.search(text) for text in between) >= WENT_ON


def _got_over(fault: Hit, error: Hit, others: Iterable[Hit]) -> bool:
    """Whether the work outlived a fault of the disk, to fail for a reason that no disk gives."""
    if fault.rule.category != "storage" or error.is_infra or error.file != fault.file:
        return False
    # A count of failed tests does not say why they failed.
    firm = _weight(error) == 4 and error.category != "test-failure"
    explains = firm or error.rule.id == "crash" or ASSERTED.search(error.line.message)
    faults = [hit for hit in others if hit.rule.category == "storage" and hit.file == fault.file]
    last = max([fault, *faults], key=lambda hit: hit.line.number)
    reads_files = not firm or error.category == "compile-error"
    damaged = reads_files and DAMAGE.search(error.line.message)
    return bool(explains) and not damaged and _went_on(last, error)


def despite(finding: Finding, objection: Finding) -> bool:
    """Whether a script went on from a failed request or write, and then objected to the commit."""
    fault, words = finding.cause, objection.cause
    passing = fault.is_remote or fault.rule.category == "storage"
    if not passing or fault.file != words.file or finding.tests:
        return False
    if ABOUT_FETCHING.search(words.line.message) or DAMAGE.search(words.line.message):
        return False
    return _went_on(max([fault, *finding.related], key=lambda hit: hit.line.number), words)


def _unrelated(request: Hit, chains: list[list[Hit]]) -> Hit | None:
    """The step's own complaint, if it took no notice of a failed request and went on."""
    hits = [hit for chain in chains for hit in chain if hit.line.number > request.line.number]
    if not hits or hits[0].rule.role != "complaint" or hits[0].chain == request.chain:
        return None
    return None if ABOUT_FETCHING.search(hits[0].line.message) else hits[0]


def _gave_up(request: Hit, error: Hit) -> bool:
    """Whether an exception only says that the request before it brought nothing."""
    soon = 0 < error.line.number - request.line.number <= TRACEBACK
    said = [error.line.message, *(text for _, text in error.line.after(1))]
    return soon and any(map(GOT_NOTHING.search, said))


def _leads_to(warning: Hit, error: Hit | None, burst: Burst) -> bool:
    """Whether a warning was followed at once by the failure that it warned of."""
    if error and REFUSED.search(error.line.message):
        return False
    if error and _weight(error) == 2:
        return warning.is_remote and _gave_up(warning, error)
    if error and error.rule.role == "complaint" and error.chain != warning.chain:
        return False
    if error and _weight(error) == 3:
        return 0 < error.line.number - warning.line.number <= SOON
    after = [
        hit for hit in burst.hits if hit.line.number > warning.line.number and not hit.tentative
    ]
    return bool(after) and (after[0] is error or not error) and after[0].chain == warning.chain


def _innermost(chain: list[Hit]) -> Hit:
    """The most telling of the errors that wrap one another."""
    best = max(chain, key=lambda hit: (_weight(hit), not hit.named_in(["network", *CONTENDED])))
    lost_peer = chain[0].rule.id == "peer-lost" and "Error" in chain[0].line.message
    wraps = best.line.number - chain[0].line.number > 4
    return chain[0] if lost_peer and wraps and _weight(best) <= 2 else best


def _failed_tests(output: Output) -> Finding:
    """Tests fail for the code's sake, unless each one's own report shows otherwise."""
    reports = output.reports
    tests = list(output.tests.values()) or [report.title for report in reports]
    if reports and len(reports) >= len(output.tests) and all(report.infra for report in reports):
        first, *rest = [report.infra for report in reports if report.infra]
        return Finding(first, [*(hit for hit in output.hits if hit.is_infra), *rest], tests)
    errors = [report.error for report in reports if report.error and not report.infra]
    kinds = Counter(normalised(hit.line.message) for hit in errors)
    examples = {normalised(hit.line.message): hit for hit in reversed(errors)}
    related = [examples[kind] for kind in sorted(kinds, key=lambda kind: (-kinds[kind], kind))]
    causes = [hit for hit in output.hits if _weight(hit) == 4 and not hit.is_infra]
    error = related[0] if related else None
    if not related:
        near = [hit for hit in output.hits if _weight(hit) > 1 and not hit.is_infra]
        related = sorted(near, key=lambda hit: abs(hit.line.number - tests[0].line.number))[:3]
    # Tests that did not build never ran.
    unbuilt = [hit for hit in causes if hit.category == "compile-error"]
    if unbuilt and not errors:
        return Finding(unbuilt[0], unbuilt[1:], tests)
    if output.tests or not error:
        return Finding(tests[0], [*related, *causes[-1:]], tests, error)
    # Only titles name these tests. Each goes with its own error, or it would claim the next.
    titles = {report.error: report.title for report in reports}
    pairs = [hit for one in related for hit in (titles[one], one)]
    return Finding(titles[error], [*causes[-1:], *pairs], tests, error)


def across(step: Finding | None, logs: Sequence[Finding], *, disrupted: bool) -> Finding | None:
    """The first real cause among the failed step's and those of the job's other logs.

    `disrupted` says that the step saw something else end, so the cause may lie elsewhere.
    """
    if step and logs and weight(step) == 1 and (disrupted or step.cause.rule.role == "complaint"):
        step = None
    if step and not disrupted:
        logs = [log for log in logs if log.is_firm and not step.cause.is_infra]
    # Other logs come first: their names say which worker failed.
    found = [*logs, *([step] if step else [])]
    if step and step.tests:
        found = [step]
    code = _first(one for one in found if not one.cause.is_infra)
    infra = _first(one for one in found if one.cause.is_infra)
    chosen = code or infra
    if code and infra and not code.is_firm:
        lead = order(infra.cause, code.cause)
        follows = weight(code) != 2 or code is step
        chosen = infra if lead < 0 or (lead == 0 and follows) else code
    if not chosen:
        return None
    # One for each kind of log, so that eight prefill workers do not hide the decode worker.
    others: dict[tuple[str, str], Hit] = {}
    for hit in (chosen.cause, *(one.cause for one in found)):
        others.setdefault((re.sub(r"\d", "", hit.file), hit.rule.id), hit)
    same = sorted(others.values(), key=lambda hit: hit.rule is not chosen.cause.rule)
    return replace(chosen, related=[*chosen.related[:3], *same[:5], *chosen.related[3:]])


def _first(findings: Iterable[Finding]) -> Finding | None:
    def strength(finding: Finding) -> tuple[int, bool]:
        return weight(finding), not finding.cause.is_remote

    best = None
    for one in findings:
        if not best or strength(one) > strength(best):
            best = one
        elif strength(one) == strength(best) and order(one.cause, best.cause) < 0:
            echoed = one.cause.line.message == best.cause.line.message
            best = best if echoed else one
    return best


def order(one: Hit, other: Hit) -> int:
    """Negative if `one` came first, 0 if unknown. Logs often omit the date."""
    first, second = one.line.second, other.line.second
    if first is None or second is None:
        return 0
    return (first - second + DAY // 2) % DAY - DAY // 2


def explained(finding: Finding, signs: Sequence[Hit]) -> Finding:
    """A fault of the machine, such as a GPU that fell off the bus, takes the blame for its kind."""
    for sign in signs:
        blamed = finding.cause.named_in(sign.rule.affects) and not sign.tentative
        if blamed and not _got_over(sign, finding.cause, signs):
            return Finding(sign, [finding.cause, *finding.related], finding.tests)
    return finding
