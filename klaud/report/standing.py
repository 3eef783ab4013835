"""What a maintainer reads first about a bump: its state, its result, and what to do next."""

from dataclasses import dataclass
from typing import Self

from klaud.messages import Message, say
from klaud.records.attempt import Purpose
from klaud.records.bump import Bump, Ending
from klaud.records.ledger import Hold
from klaud.records.stages import AWAITS_MAINTAINER, FAULT_OF_BUMP, FAULT_OF_INFRA, Outcome
from klaud.report.figures import day_and_time
from klaud.results import summary
from klaud.results.comparison import Comparison
from klaud.results.sentences import joined

PASSED, FAILED, STOPPED, RUNNING = "✅", "❌", "⏹️", "⏳"


@dataclass(frozen=True)
class Standing:
    sign: str
    name: Message
    """Of the outcome, or else of the stage."""
    reason: Message
    performance: Message
    next_step: Message
    evidence: tuple[Message, ...]

    @classmethod
    def of(cls, bump: Bump) -> Self:
        if ending := bump.ending:
            sign, name = sign_of(ending.outcome), say(f"outcome.{ending.outcome}")
            reason, step = ending.cause, _after_ending(bump, ending)
        else:
            sign, name = RUNNING, say(f"stage.{bump.stage}")
            reason, step = _under_way(bump), _while_waiting(bump)
        performance = _performance(bump)
        evidence = tuple(line for line in _evidence(bump) if line != performance)
        return cls(sign, name, reason, performance, step, evidence)

    @property
    def lines(self) -> tuple[Message, Message, Message]:
        """The first three lines of the body, which also answer `/klaud status`."""
        verdict = say("post.verdict", sign=self.sign, name=self.name, reason=self.reason)
        result = say("post.result", result=self.performance)
        return verdict, result, say("post.next-step", step=self.next_step)


def sign_of(outcome: Outcome) -> str:
    """The red cross is kept for outcomes that count against the image."""
    if outcome in (Outcome.VALIDATED, Outcome.MERGED):
        return PASSED
    return FAILED if outcome in (*FAULT_OF_BUMP, Outcome.REGRESSED) else STOPPED


def hold_reason(hold: Hold) -> Message:
    if hold.until:
        return say("plan.on-hold", until=day_and_time(hold.until), cause=hold.cause)
    if hold.outcome == Outcome.CLOSED and hold.pr:
        return say("plan.closed", pr=hold.pr)
    return say("plan.on-hold-until-released", cause=hold.cause)


def latest_results(bump: Bump) -> Comparison | None:
    """The newest measurements of the bump as it now is. A repair outdates earlier ones."""
    for attempt in reversed(bump.attempts):
        if attempt.comparison and attempt.comparison.found:
            return attempt.comparison
        if attempt.repair or attempt.image not in ("", bump.target):
            break
    return None


def _under_way(bump: Bump) -> Message:
    now = bump.wait.reason if bump.wait else say("post.under-way")
    if bump.postponed:
        return joined([bump.postponed.cause, now])
    return now


def _performance(bump: Bump) -> Message:
    results = latest_results(bump)
    if not results:
        return say("results.not-measured" if bump.ending else "post.not-measured-yet")
    swept = any(one.purpose == Purpose.SWEEP and one.comparison is results for one in bump.attempts)
    changes = summary.changes(results)
    return changes if swept else joined([changes, say("post.smoke-only")])


def _evidence(bump: Bump) -> tuple[Message, ...]:
    ending, results = bump.ending or bump.postponed, latest_results(bump)
    if not ending:
        return ()
    # Records from the first release hold no evidence.
    if not ending.evidence and results and ending.outcome in AWAITS_MAINTAINER:
        return (summary.evidence(results),)
    return ending.evidence


def _while_waiting(bump: Bump) -> Message:
    wait = bump.wait
    if not wait:
        return say("next.nothing")
    if not wait.deadline:
        return say("next.yours")
    return say("next.nothing-until", at=day_and_time(wait.deadline))


def _after_ending(bump: Bump, ending: Ending) -> Message:
    outcome = ending.outcome
    if bump.steering.adopted and outcome not in (*AWAITS_MAINTAINER, Outcome.MERGED):
        return say("next.adopted")
    if outcome == Outcome.VALIDATED and bump.caveats:
        return say("next.in-doubt")
    steps = [say(f"next.{outcome}")]
    if outcome in (*FAULT_OF_BUMP, *FAULT_OF_INFRA):
        until = ending.until
        steps.append(
            say("next.again", at=day_and_time(until)) if until else say("next.again-later")
        )
    if bump.culprit and outcome in (Outcome.REGRESSED, *FAULT_OF_BUMP):
        steps.insert(0, say("next.report"))
    elif outcome in (Outcome.REGRESSED, Outcome.INCOMPATIBLE) and not bump.bisection:
        steps.append(say("next.bisect"))
    return joined(steps)
