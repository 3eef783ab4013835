"""Keeps what a job's artifacts and annotations show, and weighs it against the failed step."""

import re
from collections.abc import Iterable
from dataclasses import replace

from klaud.triage.cause import Cause, cause_in_server, strength
from klaud.triage.match.hits import Hit, Strength
from klaud.triage.match.output import Output
from klaud.triage.rules.terms import Phrase, Trait

MOST_CAUSES = 200
MOST_COMPLAINTS = 3


class OtherLogs:
    def __init__(self) -> None:
        self.causes: list[Cause] = []
        """At most one for each log."""
        self.complaints: list[Hit] = []
        """Errors that are too vague for a verdict, but worth quoting."""
        self.signs: dict[str, Hit] = {}
        self.symptoms: dict[str, Hit] = {}

    def add(self, output: Output) -> None:
        cause = cause_in_server(output)
        if cause and (strength(cause) > Strength.VAGUE or _is_failed_build(cause.hit)):
            tests = cause.tests[:1] if any(one.tests for one in self.causes) else cause.tests
            self.causes.append(replace(cause, related=cause.related[:8], tests=tests))
            if len(self.causes) > MOST_CAUSES:
                self.causes.remove(min(reversed(self.causes), key=strength))
        elif cause and len(self.complaints) < MOST_COMPLAINTS:
            self.complaints.append(cause.hit)
        for hit in signs_in(output):
            self.signs.setdefault(hit.rule.id, hit)
        for hit in symptoms_in(output):
            # The worker that saw it first is the nearest to the cause.
            if hit.seconds_after(self.symptoms.setdefault(hit.rule.id, hit)) < 0:
                self.symptoms[hit.rule.id] = hit

    def weighed_against(self, step: Cause | None, *, disrupted: bool) -> Cause | None:
        """The first real cause among the failed step's and these logs'.

        `disrupted` says that the step saw something else end, so the cause may lie elsewhere.
        """
        logs = self.causes
        vague = step and strength(step) is Strength.VAGUE
        if step and vague and logs and (disrupted or step.hit.rule.role == "complaint"):
            step = None
        if step and not disrupted:
            logs = [log for log in logs if log.hit.is_specific_code and not step.hit.is_infra]
        # Other logs come first: their names say which worker failed.
        found = [step] if step and step.tests else [*logs, *filter(None, [step])]
        chosen = _code_or_infra(found, step)
        return _with_other_workers(chosen, found) if chosen else None


def symptoms_in(output: Output) -> list[Hit]:
    return [hit for burst in output.bursts[-2:] for hit in burst.hits if hit.is_symptom]


def signs_in(output: Output) -> list[Hit]:
    """Lines that may explain another error. A busy GPU counts only if a server started after it."""
    hints = [h for h in output.hints.values() if output.launched or not h.has(Trait.GPU_TAKEN)]
    return [*(hit for b in output.bursts[-2:] for hit in b.hits if hit.rule.affects), *hints]


def _is_failed_build(error: Hit) -> bool:
    """Whether a server failed to compile a kernel. It does not always show the compiler's error."""
    return error.category == "build" and Phrase.RAISED.is_in(error.line.message)


def _code_or_infra(causes: list[Cause], step: Cause | None) -> Cause | None:
    """A specific error of the code wins. Otherwise the earlier of the two kinds does."""
    code = _strongest(one for one in causes if not one.hit.is_infra)
    infra = _strongest(one for one in causes if one.hit.is_infra)
    if not code or not infra or code.hit.is_specific_code:
        return code or infra
    if lag := infra.hit.seconds_after(code.hit):
        return infra if lag < 0 else code
    return code if strength(code) is Strength.EXCEPTION and code is not step else infra


def _strongest(causes: Iterable[Cause]) -> Cause | None:
    """The strongest cause, and of equals the earliest that is not an echo of another."""

    def rank(cause: Cause) -> tuple[Strength, bool]:
        return strength(cause), not cause.hit.has(Trait.REQUEST)

    best = None
    for one in causes:
        if not best or rank(one) > rank(best):
            best = one
        elif rank(one) == rank(best) and one.hit.seconds_after(best.hit) < 0:
            best = best if one.hit.line.message == best.hit.line.message else one
    return best


def _with_other_workers(chosen: Cause, causes: list[Cause]) -> Cause:
    """Adds a line for each kind of log, so that eight prefill workers do not hide the decoder."""
    others: dict[tuple[str, str], Hit] = {}
    for hit in (chosen.hit, *(one.hit for one in causes)):
        others.setdefault((re.sub(r"\d", "", hit.file), hit.rule.id), hit)
    same = sorted(others.values(), key=lambda hit: hit.rule is not chosen.hit.rule)
    return replace(chosen, related=[*chosen.related[:3], *same[:5], *chosen.related[3:]])
