"""What other jobs and runs say about a failure."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from klaud.config.settings import Settings
from klaud.github.actions import Job, Run, latest
from klaud.github.client import GitHub
from klaud.github.errors import FewRequestsLeft
from klaud.triage.failure import UNREAD, Failure
from klaud.triage.flakes import Flakes
from klaud.triage.jobs import point_of
from klaud.triage.run import Reader

# Only these test the branch that they name. A dispatched smoke run names the default branch,
# and so does a pull request from a fork's branch of that name.
OWN_EVENTS = ("push", "schedule")
SAME_COMMIT_EVENTS = (*OWN_EVENTS, "pull_request", "merge_group")
RUNS_BACK = 3
JOBS_COMPARED = 10


async def with_context(
    github: GitHub,
    run: Run,
    jobs: Sequence[Job],
    failures: Sequence[Failure],
    settings: Settings,
    flakes: Flakes,
) -> tuple[Failure, ...]:
    """Adds where each point passed, already fails or was cured. `jobs` are of every attempt."""
    if not failures:
        return ()
    rules = settings.triage
    same_commit = [*await _jobs_on_commit(github, run), *jobs]
    passed = {point_of(j.name, rules): j.url for j in same_commit if j.conclusion == "success"}
    broken: dict[str, str] = {}
    with suppress(FewRequestsLeft):
        broken = await _on_default_branch(github, run, failures, settings)
    return tuple(
        failure.but(
            passed_at=passed.get(point_of(failure.job, rules)),
            already_failing=broken.get(failure.signature, failure.already_failing),
            cured_on=flakes.runners_of(failure.signature),
        )
        for failure in failures
    )


def cured_of(earlier: Iterable[Failure], jobs: Sequence[Job]) -> list[Failure]:
    """The failures of earlier attempts whose job has since passed."""
    passed = {job.name for job in jobs if job.conclusion == "success"}
    return [failure for failure in earlier if failure.job in passed and failure.rule != UNREAD]


async def _jobs_on_commit(github: GitHub, run: Run) -> list[Job]:
    if run.event not in SAME_COMMIT_EVENTS:
        return []
    runs = await github.actions.recent_runs(run.workflow, 20, head_sha=run.head)
    others = [
        other
        for other in runs
        if other.id != run.id
        and other.event in SAME_COMMIT_EVENTS
        and other.conclusion != "skipped"
    ]
    return [job for other in others[:RUNS_BACK] for job in await github.actions.jobs(other.id)]


async def _on_default_branch(
    github: GitHub, run: Run, failures: Sequence[Failure], settings: Settings
) -> dict[str, str]:
    """Links to the default branch's failures by signature, from each point's latest result."""
    found = {one.signature: one.already_failing for one in failures if one.already_failing}
    wanted = {point_of(one.job, settings.triage) for one in failures if one.signature not in found}
    left = JOBS_COMPARED
    for other in await _default_branch_runs(github, run, settings) if wanted else []:
        jobs = latest(await github.actions.jobs(other.id))
        ended = [job for job in jobs if job.failed or job.conclusion == "success"]
        same = [job for job in ended if point_of(job.name, settings.triage) in wanted]
        reader = Reader(github, other, jobs, settings.triage)
        for job in [job for job in same if job.failed][:left]:
            left -= 1
            # Two jobs that show only an exit code may have nothing in common.
            if not (theirs := await reader.failure(job)).bare:
                found.setdefault(theirs.signature, job.url)
        wanted -= {point_of(job.name, settings.triage) for job in same}
        if not (wanted and left):
            break
    return found


async def _default_branch_runs(github: GitHub, run: Run, settings: Settings) -> list[Run]:
    branch = (await github.repository()).default_branch
    # The smoke workflow is only ever dispatched. The default branch runs its points as a sweep.
    workflow = settings.sweep.workflow if run.workflow == settings.smoke.workflow else run.workflow
    runs = [
        other
        for event in OWN_EVENTS
        for other in await github.actions.recent_runs(
            workflow, 10, branch=branch, event=event, status="completed"
        )
        if other.conclusion in ("success", "failure") and other.id != run.id
    ]
    if run.branch == branch and run.event in OWN_EVENTS:
        runs = [other for other in runs if other.id < run.id]
    return sorted(runs, key=lambda other: other.id, reverse=True)[:RUNS_BACK]
