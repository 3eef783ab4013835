"""Fetches a past sweep and reads it as a pass would, to find settings that do not fit it."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta

from klaud.bot.context import Services
from klaud.errors import InputError, ServiceError
from klaud.github.actions import Job, Run
from klaud.github.errors import Refused
from klaud.install import pastsweep, workflows
from klaud.install.findings import Finding, fail, ok, some, warn
from klaud.install.pastsweep import PastSweep
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.results.baseline import find_baseline
from klaud.results.collect import collect, collect_each, format_for
from klaud.results.measurements import Baseline

RUNS_LISTED = 100
RUNS_OPENED = 10
BASELINES_FETCHED = 5
# A sweep workflow also turns green when it had nothing to run, and then it ends quickly.
SHORT_RUN = timedelta(minutes=5)


class NoSuchRun(InputError):
    """The run that was asked for does not exist."""


async def check_run(
    services: Services, families: Mapping[str, Family], files: Files, run_id: int
) -> list[Finding]:
    """Replays one run, and lists each of its jobs."""
    actions = services.github.actions
    if not (run := await actions.run(run_id)):
        name = services.github.http.access.repository
        raise NoSuchRun(f"{name} has no run {run_id} that this token can see.")
    if not run.completed:
        return [warn("replay", say("doctor.run-unfinished", run=run.id))]
    return await _replay(services, families, files, run, await actions.jobs(run.id), each_job=True)


async def check_newest_sweep(
    services: Services, families: Mapping[str, Family], files: Files
) -> list[Finding]:
    """Replays the newest green sweep that seems to have used GPUs, or else the newest green one."""
    settings, actions = services.settings, services.github.actions
    names = [settings.sweep.workflow]
    if settings.sweep.trigger == "checks":
        names = [workflow.file for workflow in workflows.check_workflows(files)]
    listed: dict[int, Run] = {}
    for name in names:
        # A filtered listing reaches further back, but GitHub can leave runs out of it.
        for filters in ({"status": "success"}, {}):
            listed |= {r.id: r for r in await actions.recent_runs(name, RUNS_LISTED, **filters)}
    # A fork chooses its own job names and files, so its run says nothing of this repository.
    runs = [run for run in listed.values() if run.conclusion == "success" and not run.from_fork]
    runs.sort(key=lambda run: (run.updated_at - run.created_at > SHORT_RUN, run.created_at))
    chosen = None
    for run in reversed(runs[-RUNS_OPENED:]):
        jobs = await actions.jobs(run.id)
        if pastsweep.may_use_gpus(jobs, settings.jobs):
            chosen = run, jobs
            break
        if jobs and not chosen:
            chosen = run, jobs
    if not chosen:
        return [warn("replay", say("doctor.no-sweep", files=some(names) or "-"))]
    found = await _replay(services, families, files, *chosen, each_job=False)
    return [*found, ok("replay", say("doctor.list-jobs", run=chosen[0].id))]


async def _replay(
    services: Services,
    current: Mapping[str, Family],
    files: Files,
    run: Run,
    jobs: list[Job],
    each_job: bool,
) -> list[Finding]:
    settings, github = services.settings, services.github
    families, at_commit = await _families_of(services, run, current)
    form = format_for(settings, None, [point for one in families for point in one.points])
    artifacts = [artifact.name for artifact in await github.actions.artifacts(run.id)]
    results = await collect(github, run, form)
    sweep = PastSweep(run, jobs, artifacts, results, form, families, at_commit, settings)

    found = [
        ok("replay", say("doctor.replaying", run=run.id, url=run.url, date=f"{run.created_at:%F}"))
    ]
    found += [*sweep.list_jobs()] if each_job else []
    found += [*sweep.check_jobs(), *sweep.check_results()]
    forms = [format_for(settings, one.name, one.points) for one in sweep.measured]
    # InferenceX's rows are read the same way for every family, which saves a second download.
    same = settings.results.format == "inferencex" or not forms
    own = [results] * len(forms) if same else await collect_each(github, run, forms)
    for number, family in enumerate(sweep.measured):
        baseline = None
        if number < BASELINES_FETCHED and settings.baseline.source not in ("none", "control"):
            baseline = await _baseline(services, current.get(family.name, family), files, found)
        found += sweep.check_family(family, forms[number], own[number], baseline)
    return found


async def _families_of(
    services: Services, run: Run, current: Mapping[str, Family]
) -> tuple[list[Family], bool]:
    """The families as the run had them, and True; or failing that the checkout's, and False."""
    families, at_commit = current, False
    # A run that was dispatched on one branch may have checked out another commit.
    if run.event != "workflow_dispatch" or services.settings.sweep.ref == "branch":
        with suppress(Refused, InputError):
            families, at_commit = (await services.source.at(run.head)).families, True
    return [family for family in families.values() if not family.problem], at_commit


async def _baseline(
    services: Services, family: Family, files: Files, found: list[Finding]
) -> Baseline | None:
    """The baseline that a bump of this family would get today. An outage is added to `found`."""
    settings = services.settings
    try:
        return await find_baseline(family, files, settings, services.session, services.github)
    except ServiceError as error:
        down = say("doctor.baseline-down", why=str(error), source=settings.baseline.source)
        found.append(fail("baseline", down))
        return None
