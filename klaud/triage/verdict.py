"""Decides a job's cause from its failed step, its other logs and the ranker, and how sure it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from klaud.triage.cause import OUTLIVED, Cause, cause_in, strength, survived, went_on
from klaud.triage.failure import Confidence
from klaud.triage.match.hits import Hit, Strength
from klaud.triage.match.steps import Step
from klaud.triage.other_logs import OtherLogs, signs_in, symptoms_in
from klaud.triage.rank.candidates import Candidate
from klaud.triage.read.lines import Line, message_of
from klaud.triage.rules.book import Rulebook, search
from klaud.triage.rules.terms import Phrase, Trait

ANNOTATIONS = "annotations"
# How many of the ranker's best lines the rules judge.
JUDGED = 3
# A script's own objection counts only this near to the end of its step.
LAST_WORDS = 25


@dataclass
class Reading:
    """Everything that was read of one job."""

    rules: Rulebook
    step: Step
    others: OtherLogs
    late_hints: Sequence[Hit]
    """Hints from the steps after the failed one."""
    best: Sequence[Candidate]
    """The failed step's lines, with the likeliest to show the cause first."""

    @cached_property
    def symptoms(self) -> list[Hit]:
        """The step's and the other logs' first symptom of each kind, the most telling first."""
        own = {hit.rule.id: hit for hit in reversed(symptoms_in(self.step.output))}
        theirs, order = self.others.symptoms.values(), list(self.rules.by_id)
        # A launcher stops the other workers once one has died.
        stopped = [hit for hit in theirs if hit.rule.role == "shutdown"]
        found = [*own.values(), *(hit for hit in theirs if hit not in stopped)]
        if not any(hit.has(Trait.DEATH) for hit in found):
            found, stopped = found + stopped, []
        return sorted(found, key=lambda hit: order.index(hit.rule.id)) + stopped

    @cached_property
    def disruptions(self) -> list[Hit]:
        """The step's symptoms other than its exit code."""
        return [hit for hit in symptoms_in(self.step.output) if not hit.has(Trait.FOR_SILENCE)]

    @cached_property
    def died(self) -> bool:
        """Tell whether something died, hung or was stopped, which explains any vague error."""
        elsewhere = any(hit.has(Trait.DEATH) for hit in self.others.symptoms.values())
        return any(elsewhere or not hit.has(Trait.NO_REASON) for hit in self.disruptions)


def cause_of(job: Reading) -> Cause | None:
    own = _ranker_reviewed(_cause_in_step(job), job)
    lost = any(one.hit.file == ANNOTATIONS for one in job.others.causes)
    cause = job.others.weighed_against(own, disrupted=bool(job.disruptions) or lost or not own)
    objection = None if job.died else _objection(job)
    if objection and cause and not job.step.relays and _ignored(cause, objection.hit):
        return objection
    cause = cause or objection or next((Cause(hit) for hit in job.symptoms), None)
    return _explained_by_machine(cause, job) if cause else None


def _cause_in_step(job: Reading) -> Cause | None:
    cause = cause_in(job.step.output)
    if job.step.relays or (cause and cause.hit.has(Trait.NEEDS_EARLIER_STEP)):
        earlier = map(cause_in, job.step.earlier)
        cause = next((one for one in earlier if strength(one) > Strength.VAGUE), cause)
    if not cause or strength(cause) is not Strength.VAGUE or not job.died:
        return cause
    # A tool that says what failed is not outweighed by a line that could mean either.
    told = cause.hit.rule.role == "wrapper" and all(h.has(Trait.AMBIGUOUS) for h in job.disruptions)
    return cause if told else None


def _ranker_reviewed(cause: Cause | None, job: Reading) -> Cause | None:
    """Replaces a weak cause with a line that ranks higher and that a rule knows as well or better.

    This finds a cause behind a wrapper, a retry's warning or the output of a clean-up.
    """
    if cause and (cause.inferred or strength(cause) > Strength.VAGUE):
        return cause
    least = max(strength(cause), Strength.EXCEPTION if job.died else Strength.VAGUE)
    for line in job.best[:JUDGED]:
        if cause and line.hit is cause.hit:
            break
        if not line.hit or (line.hit.is_warning and job.died):
            continue
        hit = replace(line.hit, is_warning=False)
        if hit.strength >= least and not (cause and _stands_alone(cause.hit, hit)):
            return Cause(hit, [cause.hit, *cause.related] if cause else [], inferred=True)
    return cause


def _stands_alone(error: Hit, earlier: Hit) -> bool:
    """Whether a vague error is about something other than an earlier fault of the machine."""
    if not earlier.is_infra or error.rule.role != "complaint":
        return False
    message = error.line.message
    return Phrase.REQUEST_REFUSED.is_in(message) or not Phrase.ABOUT_FETCHING.is_in(message)


def _objection(job: Reading) -> Cause | None:
    """The best-ranked of the last lines in which a repository's own check says what is wrong."""
    last = job.step.output.last
    # Where nothing marks the failure, the log may only have been cut off.
    for line in job.best if job.step.error else job.best[:1]:
        message = message_of(line.text)
        if not (last and 0 <= last.number - line.number <= LAST_WORDS) or line.hit:
            continue
        rule = next((rule for rule in job.rules.last_words if search(rule, message)), None)
        if rule and not any(other.role == "harmless" for other in job.rules.matching(message)):
            alone = Line.alone(line.number, line.text)
            return Cause(Hit(rule, job.step.output.file, alone, rule.category))
    return None


def _ignored(cause: Cause, objection: Hit) -> bool:
    """Whether a script went on from a failed request or write, and then objected to the commit."""
    fault, words = cause.hit, objection.line.message
    if not (fault.has(Trait.REQUEST) or fault.has(Trait.DISK)) or fault.file != objection.file:
        return False
    if cause.tests or Phrase.ABOUT_FETCHING.is_in(words) or Phrase.DAMAGED_FILE.is_in(words):
        return False
    return went_on(max([fault, *cause.related], key=lambda hit: hit.line.number), objection)


def _explained_by_machine(cause: Cause, job: Reading) -> Cause:
    """Blames a sign that `affects` the cause, as a GPU that fell off the bus does a crash."""
    signs = [*signs_in(job.step.output), *job.late_hints, *job.others.signs.values()]
    for sign in signs:
        blamed = cause.hit.named_in(sign.rule.affects) and not sign.is_warning
        if blamed and not survived(sign, cause.hit, signs):
            hinted = sign.rule.role == "hint"
            return Cause(sign, [cause.hit, *cause.related], cause.tests, inferred=hinted)
    return cause


def rule_is_not_specific(cause: Cause, job: Reading) -> bool:
    """It is a catch-all, or both a machine and a commit can produce the line."""
    rule = cause.hit.rule
    unsure = rule.confidence == "tentative" or rule.verdict == "unknown"
    return unsure or strength(cause) is not Strength.SPECIFIC


def line_did_not_end_the_step(cause: Cause, job: Reading) -> bool:
    """It was only a warning or a hint, or the step went on for long or to another real error."""
    if cause.inferred or cause.tests or cause.hit.file != job.step.output.file:
        return cause.inferred
    bursts, last = job.step.output.bursts, job.step.output.last
    number = cause.hit.line.number
    later = [b for b in bursts if b.hits and b.hits[0].line.number > number]
    ends = [b.end for b in bursts if any(hit.rule is cause.hit.rule for hit in b.hits)]
    if last and last.number - max(ends, default=number) > OUTLIVED:
        return True
    return any(
        hit.strength >= Strength.EXCEPTION and hit.rule is not cause.hit.rule
        for burst in later
        for hit in burst.hits
    )


def another_line_says_otherwise(cause: Cause, job: Reading) -> bool:
    """A specific rule gives the opposite verdict, near the cause or in another log."""
    output = job.step.output
    near = [hit for burst in output.bursts[-1:] for hit in burst.hits]
    in_tests = [report.infra for report in output.reports if report.infra]
    rivals = [*near, *in_tests, *cause.related, *(one.hit for one in job.others.causes)]
    return any(
        hit.strength is Strength.SPECIFIC
        and hit.is_infra != cause.hit.is_infra
        # A fault that is known to cause the other error is not contradicted by it.
        and not (hit.named_in(cause.hit.rule.affects) or hit.category == "test-failure")
        for hit in rivals
    )


def request_names_no_service(cause: Cause, job: Reading) -> bool:
    """A connection was lost, and only the lines around it suggest that it left the job."""
    hit = cause.hit
    named = any(search(service, hit.line.message) for service in job.rules.services)
    return hit.has(Trait.OFTEN_LOCAL) and not named


def tests_may_be_flaky(cause: Cause, job: Reading) -> bool:
    """Tests failed beside a timeout, a killed process or a lost connection."""
    return cause.hit.category == "test-failure" and any(
        hit.has(Trait.DEATH) for hit in job.disruptions
    )


DOUBTS: tuple[Callable[[Cause, Reading], bool], ...] = (
    rule_is_not_specific,
    line_did_not_end_the_step,
    another_line_says_otherwise,
    request_names_no_service,
    tests_may_be_flaky,
)


def confidence_in(cause: Cause | None, job: Reading) -> Confidence:
    """Firm only if none of the `DOUBTS` applies."""
    return "firm" if cause and not any(doubt(cause, job) for doubt in DOUBTS) else "tentative"
