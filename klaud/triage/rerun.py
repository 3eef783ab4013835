"""Whether a run that klaud did not start gets its one rerun."""

from klaud.config.settings import Settings
from klaud.github.actions import Run
from klaud.messages import Message, say
from klaud.triage.failure import UNREAD, Failure, RunTriage

MOST_JOBS = 5


def objection(run: Run, triage: RunTriage, settings: Settings) -> Message | None:
    """Why the run gets no rerun, or None. Only a first attempt qualifies, so it gets one."""
    if run.from_fork:
        return say("triage.why-fork")
    if not run.completed:
        return say("triage.why-running")
    if run.attempt > 1:
        return say("triage.why-again")
    # A bump's reruns come out of its budget.
    if run.event == "workflow_dispatch" or run.branch.startswith(settings.branch_prefix):
        return say("triage.why-owned")
    if triage.cancelled_by == "person":
        return say("triage.why-cancelled")
    if len(triage.failures) > MOST_JOBS:
        return say("triage.why-many", limit=MOST_JOBS)
    curable = [_worth_a_rerun(failure, settings) for failure in triage.failures]
    return None if curable and all(curable) else say("triage.why-verdict")


def _worth_a_rerun(failure: Failure, settings: Settings) -> bool:
    guessed = failure.confidence == "tentative" and failure.rule != UNREAD
    passing = failure.verdict == "infra" and failure.retry
    return passing or (guessed and settings.triage.rerun_tentative)
