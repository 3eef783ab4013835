"""Chooses which of one log's errors is the cause.

Errors come in bursts. Within a burst the first real error is the cause, unless one of the
`TIE_BREAKERS` finds a better one. Among bursts, the last one with the greatest strength wins.
To change a decision, add a tie-breaker here and a case to `fixtures/triage/steps.yml`.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby

from klaud.triage.match.hits import BURST_GAP, Burst, Hit, Strength
from klaud.triage.match.output import Output
from klaud.triage.rules.terms import Phrase, Trait
from klaud.triage.signature import normalised

# A failed request that the log outlived by this many lines did not end it.
OUTLIVED = 300
# A package that is not found this soon after its index failed to load is missing for that reason.
SOON = 12
LONGEST_TRACEBACK = 60
# This many lines of ordinary output after an error show that it ended nothing.
WENT_ON = 5


@dataclass
class Cause:
    hit: Hit
    """The line that gives the verdict."""
    related: list[Hit] = field(default_factory=list)
    """Lines worth quoting with it, the most telling first."""
    tests: list[Hit] = field(default_factory=list)
    error: Hit | None = None
    """What most of the failed tests failed with."""
    inferred: bool = False
    """The line did not end the step itself: it was a warning, a hint or the ranker's choice."""


def strength(cause: Cause | None) -> Strength:
    return cause.hit.strength if cause else Strength.NONE


def cause_in(output: Output) -> Cause | None:
    """The error that ended one step or one log, followed to its innermost cause."""
    if output.tests or output.reports:
        return _failed_tests(output)
    end = output.last.number if output.last else 0
    found: Cause | None = None
    for burst in reversed(output.bursts):
        earlier = _cause_of(burst)
        if not earlier or (earlier.hit.has(Trait.REQUEST) and end - burst.end > OUTLIVED):
            continue
        if not found:
            found = earlier
        elif strength(earlier) > strength(found) and not earlier.hit.is_infra:
            found = Cause(earlier.hit, [*earlier.related, found.hit])
        if strength(found) is Strength.SPECIFIC:
            break
    return found


def cause_in_server(output: Output) -> Cause | None:
    """Like `cause_in`, but the first fatal error wins: a broken server can log for hours."""
    broken = (b for b in output.bursts if any(hit.has(Trait.FATAL) for hit in b.hits))
    return next(filter(None, map(_cause_of, broken)), None) or cause_in(output)


@dataclass(frozen=True)
class Errors:
    """One burst, as the tie-breakers see it."""

    hits: list[Hit]
    """Every line that a rule matched, in order."""
    real: list[Hit]
    """The innermost error of each chain, if it is at least an exception."""

    def since(self, cause: Hit) -> list[Hit]:
        return [hit for hit in self.real if hit.lines_after(cause) >= 0]


def outage_beats_an_error_that_ended_nothing(cause: Hit, errors: Errors) -> Hit | None:
    """The work went on from lesser errors, and then met an outage."""
    outage = next((hit for hit in errors.real if hit.is_infra), None)
    if not outage or outage is cause or not outage.has(Trait.OUTAGE):
        return None
    between = (h for h in errors.hits if h.lines_after(cause) > 0 and outage.lines_after(h) > 0)
    died = any(hit.is_symptom and hit.chain != outage.chain for hit in between)
    if died or any(hit.is_specific_code for hit in errors.real):
        return None
    return outage if went_on(errors.real[errors.real.index(outage) - 1], outage) else None


def specific_error_beats_what_programs_survive(cause: Hit, errors: Errors) -> Hit | None:
    """A known error of the code beats a lesser one, a failed request and a taken port or lock."""
    if cause.is_infra and not (cause.has(Trait.REQUEST) or cause.has(Trait.CONTENDED)):
        return None
    return next((hit for hit in errors.since(cause) if hit.is_specific_code), None)


def mistake_beats_a_fault_of_the_machine(cause: Hit, errors: Errors) -> Hit | None:
    """A rejected flag or setting would fail on a healthy machine too."""
    later = errors.since(cause) if cause.is_infra else []
    return next((hit for hit in later if hit.is_specific_code and hit.has(Trait.MISTAKE)), None)


def exception_beats_a_failed_request(cause: Hit, errors: Errors) -> Hit | None:
    """The program raised an exception afterwards that is not about the request."""
    later = errors.since(cause) if cause.has(Trait.REQUEST) else []
    raised = next((hit for hit in later if hit.strength is Strength.EXCEPTION), None)
    return raised if raised and not _gave_up(cause, raised) else None


def complaint_beats_a_failed_request(cause: Hit, errors: Errors) -> Hit | None:
    """The script ignored the request, and then complained of something else."""
    following = next((hit for hit in errors.hits if hit.lines_after(cause) > 0), None)
    if not cause.has(Trait.REQUEST) or not following or following.rule.role != "complaint":
        return None
    related = following.chain == cause.chain or Phrase.ABOUT_FETCHING.is_in(following.line.message)
    return None if related else following


# Each is asked in turn, about the cause that those before it left. None keeps that cause.
TIE_BREAKERS: tuple[Callable[[Hit, Errors], Hit | None], ...] = (
    outage_beats_an_error_that_ended_nothing,
    specific_error_beats_what_programs_survive,
    mistake_beats_a_fault_of_the_machine,
    exception_beats_a_failed_request,
    complaint_beats_a_failed_request,
)


def _cause_of(burst: Burst) -> Cause | None:
    hits = _without_survived_disk_faults(burst.hits)
    chains = (list(chain) for _, chain in groupby(hits, lambda hit: hit.chain))
    heads = [head for chain in chains if (head := _innermost(chain)).strength]
    errors = Errors(hits, [head for head in heads if head.strength >= Strength.EXCEPTION])
    cause = next(iter(errors.real or heads), None)
    for tie_breaker in TIE_BREAKERS:
        cause = cause and (tie_breaker(cause, errors) or cause)
    warning = _last_retry(cause, hits)
    if not (cause := warning or cause):
        return None
    others = sorted(hits, key=lambda hit: (hit.chain != cause.chain, -hit.strength))
    # Some runners only count their failures, and print the errors next.
    raised = (h for h in hits if h.lines_after(cause) > 0 and h.strength is Strength.EXCEPTION)
    error = next(raised, None) if cause.category == "test-failure" else None
    return Cause(cause, [h for h in others if h.strength], error=error, inferred=bool(warning))


def _innermost(chain: list[Hit]) -> Hit:
    """The most telling of the errors that wrap one another."""
    best = max(chain, key=lambda hit: (hit.strength, not _is_often_survived(hit)))
    first = chain[0]
    lost_peer = first.has(Trait.FOR_LOCAL_REQUEST) and "Error" in first.line.message
    only_wraps = best.lines_after(first) > 4 and best.strength <= Strength.EXCEPTION
    return first if lost_peer and only_wraps else best


def _is_often_survived(hit: Hit) -> bool:
    return hit.has(Trait.REQUEST) or hit.has(Trait.CONTENDED)


def _last_retry(error: Hit | None, hits: list[Hit]) -> Hit | None:
    """The warning that explains the error. Retries that run out leave only warnings."""
    if error and error.strength is Strength.SPECIFIC:
        return None
    warnings = [hit for hit in hits if hit.is_warning and _leads_to(hit, error, hits)]
    errors = [replace(hit, is_warning=False) for hit in reversed(warnings)]
    return max(errors, key=lambda hit: hit.strength, default=None)


def _leads_to(warning: Hit, error: Hit | None, hits: list[Hit]) -> bool:
    """Whether a warning was followed at once by the failure that it warned of."""
    after = next((h for h in hits if h.lines_after(warning) > 0 and not h.is_warning), None)
    follows = bool(after and after.chain == warning.chain)
    if not error:
        return follows
    if Phrase.REQUEST_REFUSED.is_in(error.line.message):
        return False
    if error.strength is Strength.EXCEPTION:
        return warning.has(Trait.REQUEST) and _gave_up(warning, error)
    if error.strength is Strength.CONSEQUENCE:
        return 0 < error.lines_after(warning) <= SOON
    return follows and after is error


def _gave_up(request: Hit, error: Hit) -> bool:
    """Whether an exception only says that the request before it brought nothing."""
    said = [error.line.message, *(text for _, text in error.line.after(1))]
    soon = 0 < error.lines_after(request) <= LONGEST_TRACEBACK
    return soon and any(map(Phrase.GOT_NOTHING.is_in, said))


def went_on(error: Hit, until: Hit) -> bool:
    """Whether ordinary output followed an error before a later line of its log."""
    start, end = error.line.number, until.line.number
    near = dict([*error.line.after(BURST_GAP), *until.line.before(BURST_GAP)])
    between = (text for number, text in near.items() if start < number < end)
    return sum(not Phrase.PART_OF_TRACE.is_in(text) for text in between) >= WENT_ON


def _without_survived_disk_faults(hits: list[Hit]) -> list[Hit]:
    faults = [hit for hit in hits if hit.has(Trait.DISK)]
    if faults and any(survived(faults[0], hit, faults) for hit in hits):
        return [hit for hit in hits if hit not in faults]
    return hits


def survived(fault: Hit, error: Hit, others: Iterable[Hit]) -> bool:
    """Whether the work outlived a fault of the disk, and failed for a reason that no disk gives."""
    if not fault.has(Trait.DISK) or error.is_infra or error.file != fault.file:
        return False
    message = error.line.message
    # A count of failed tests does not say why they failed.
    specific = error.is_specific_code and error.category != "test-failure"
    if not (specific or error.has(Trait.CRASH) or Phrase.ASSERTION_RAISED.is_in(message)):
        return False
    reads_files = not specific or error.category == "compile-error"
    if reads_files and Phrase.DAMAGED_FILE.is_in(message):
        return False
    faults = [hit for hit in others if hit.has(Trait.DISK) and hit.file == fault.file]
    return went_on(max([fault, *faults], key=lambda hit: hit.line.number), error)


def _failed_tests(output: Output) -> Cause:
    """Blames the code for failed tests, unless each one's own report shows an outage."""
    reports = output.reports
    tests = list(output.tests.values()) or [report.title for report in reports]
    if outages := _outages_behind_tests(output):
        first, *rest = outages
        return Cause(first, [*(hit for hit in output.hits if hit.is_infra), *rest], tests)
    errors = _most_common_first([r.error for r in reports if r.error and not r.infra])
    causes = [hit for hit in output.hits if hit.is_specific_code]
    if errors and output.tests:
        return Cause(tests[0], [*errors, *causes[-1:]], tests, errors[0])
    if errors:
        # Only titles name these tests. Each is quoted with its own error.
        titles = {report.error: report.title for report in reports}
        pairs = [hit for error in errors for hit in (titles[error], error)]
        return Cause(titles[errors[0]], [*causes[-1:], *pairs], tests, errors[0])
    # Tests that did not build never ran.
    if unbuilt := [hit for hit in causes if hit.category == "compile-error"]:
        return Cause(unbuilt[0], unbuilt[1:], tests)
    near = [hit for hit in output.hits if hit.strength >= Strength.EXCEPTION and not hit.is_infra]
    near.sort(key=lambda hit: abs(hit.lines_after(tests[0])))
    return Cause(tests[0], [*near[:3], *causes[-1:]], tests)


def _outages_behind_tests(output: Output) -> list[Hit]:
    """The outages in the tests' reports, if they account for every failed test."""
    outages = [report.infra for report in output.reports if report.infra]
    disk_failed = any(hit.has(Trait.DISK) for hit in outages)
    accounted = [
        report.infra
        or (disk_failed and report.error and Phrase.DAMAGED_FILE.is_in(report.error.line.message))
        for report in output.reports
    ]
    return outages if len(accounted) >= len(output.tests) and all(accounted) else []


def _most_common_first(errors: list[Hit]) -> list[Hit]:
    """The first error of each kind."""
    kinds = Counter(normalised(hit.line.message) for hit in errors)
    first = {normalised(hit.line.message): hit for hit in reversed(errors)}
    return [first[kind] for kind in sorted(kinds, key=lambda kind: (-kinds[kind], kind))]
