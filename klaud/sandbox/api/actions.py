"""Routes for runs and their jobs."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from aiohttp import web

from klaud.recipes.workflows import declared_inputs, workflow_path
from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import REPO, by_id, found, invalid, login_of, paged, refusal, world_of
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.runs import Job, Run
from klaud.sandbox.world import World

routes = web.RouteTableDef()
ACTIONS = f"{REPO}/actions"
FILTERS = {"branch", "created", "event", "head_sha", "status"}
MOST_FILTERED = 1000
FORGOTTEN = timedelta(minutes=30), timedelta(minutes=120)
# A copy of a job has the job's id plus this much for each attempt.
COPY = 10**9


@routes.post(ACTIONS + "/workflows/{workflow}/dispatches")
async def dispatch(request: web.Request) -> web.Response:
    world, data, workflow = world_of(request), await request.json(), request.match_info["workflow"]
    found(world.git.lookup(world.pulls.main, workflow_path(workflow)))
    if not (head := world.git.head(data["ref"])):
        raise invalid(f"No ref found for: {data['ref']}")
    if "return_run_details" in data and not world.quirks.dispatch_returns_run:
        if not world.quirks.dispatch_ignores_unknown_keys:
            raise invalid('Invalid request. "return_run_details" is not a permitted key.')
        del data["return_run_details"]
    inputs = data.get("inputs", {})
    if extra := inputs.keys() - declared_inputs(CommitFiles(world.git, head), workflow):
        raise invalid(f"Unexpected inputs provided: {sorted(extra)}")
    run = shapes.run(world, world.workflows.dispatch(workflow, data["ref"], inputs))
    if not data.get("return_run_details"):
        return web.Response(status=204)
    details = {"workflow_run_id": run["id"], "run_url": run["url"], "html_url": run["html_url"]}
    return web.json_response(details)


@routes.get(ACTIONS + "/runs")
@routes.get(ACTIONS + "/workflows/{workflow}/runs")
async def list_runs(request: web.Request) -> web.Response:
    world, query = world_of(request), request.query
    workflow = request.match_info.get("workflow")
    since = query.get("created", "").removeprefix(">=")

    def listed(run: Run) -> bool:
        fields = {"event": run.event, "branch": run.branch, "head_sha": shapes.head_sha(world, run)}
        return (
            workflow in (None, run.workflow, str(shapes.id_of(run.workflow)))
            and all(query.get(name, value) == value for name, value in fields.items())
            and query.get("status", run.status) in (run.status, run.conclusion)
            and (not since or run.created_at >= datetime.fromisoformat(since))
        )

    runs = list(filter(listed, reversed(world.runs.listed())))
    if query.keys() & FILTERS:
        runs = [run for run in runs[:MOST_FILTERED] if not _is_forgotten(world, run)]
    return paged(request, runs, partial(shapes.run, world), "workflow_runs")


def _is_forgotten(world: World, run: Run) -> bool:
    run.first_listed = run.first_listed or world.clock.now
    begins, ends = FORGOTTEN
    return world.quirks.listings_forget and begins <= world.clock.now - run.first_listed < ends


@routes.get(ACTIONS + "/runs/{id}")
async def get_run(request: web.Request) -> web.Response:
    world = world_of(request)
    return web.json_response(shapes.run(world, by_id(request, world.runs.all)))


@routes.get(ACTIONS + "/runs/{id}/attempts/{attempt}")
async def get_attempt(request: web.Request) -> web.Response:
    world, attempt = world_of(request), int(request.match_info["attempt"])
    run = by_id(request, world.runs.all)
    shown = run if attempt == run.attempt else found(run.earlier.get(attempt))
    return web.json_response(shapes.run(world, shown))


@routes.get(ACTIONS + "/runs/{id}/jobs")
async def list_jobs(request: web.Request) -> web.Response:
    world = world_of(request)
    run = by_id(request, world.runs.all)
    is_late = run.rerun_at and world.clock.now < run.rerun_at + world.quirks.rerun_listing_delay
    attempt = run.attempt - bool(is_late)
    jobs = _with_copies(run) if world.quirks.reruns_copy_passed_jobs else run.jobs
    if request.query.get("filter") == "all":
        jobs = [job for job in jobs if job.attempt <= attempt]
    elif world.quirks.latest_omits_passed_jobs:
        jobs = [job for job in run.jobs if job.attempt == attempt]
    else:
        jobs = _of_attempt(world, run, attempt)
    return paged(request, jobs, partial(shapes.job, world), "jobs")


def _of_attempt(world: World, run: Run, attempt: int) -> list[Job]:
    if world.quirks.reruns_copy_passed_jobs:
        return [job for job in _with_copies(run) if job.attempt == attempt]
    return run.as_of(attempt)


def _with_copies(run: Run) -> list[Job]:
    """Each attempt lists the jobs that it did not run again, under new ids and with old times."""
    copies = [
        replace(job, id=job.id + COPY * attempt, attempt=attempt)
        for attempt in range(2, run.attempt + 1)
        for job in run.as_of(attempt)
        if job.attempt < attempt
    ]
    return sorted(run.jobs + copies, key=lambda job: job.attempt)


def job_of(request: web.Request) -> Job:
    return found(world_of(request).runs.jobs.get(int(request.match_info["id"]) % COPY))


@routes.get(ACTIONS + "/jobs/{id}")
async def get_job(request: web.Request) -> web.Response:
    return web.json_response(shapes.job(world_of(request), job_of(request)))


@routes.post(ACTIONS + "/runs/{id}/{how:rerun|rerun-failed-jobs}")
async def rerun(request: web.Request) -> web.Response:
    world, failed_only = world_of(request), request.match_info["how"] != "rerun"
    run = _rerunnable(world, by_id(request, world.runs.all))
    ends = {job.result.conclusion for job in run.latest if job.result}
    needed = {"failure"} if world.quirks.reruns_need_a_failure else {"failure", "cancelled"}
    if failed_only and not ends & needed:
        raise refusal(web.HTTPForbidden, "This workflow run cannot be retried")
    world.runs.rerun(run, failed_only=failed_only)
    return web.json_response({}, status=201)


@routes.post(ACTIONS + "/jobs/{id}/rerun")
async def rerun_job(request: web.Request) -> web.Response:
    world, job = world_of(request), job_of(request)
    if job not in _rerunnable(world, job.run).latest:
        raise refusal(web.HTTPForbidden, "Only jobs from the current attempt can be re-run")
    world.runs.rerun_jobs(job.run, [job])
    return web.json_response({}, status=201)


def _rerunnable(world: World, run: Run) -> Run:
    if world.quirks.refuses_reruns:
        raise refusal(
            web.HTTPForbidden, "Unable to retry this workflow run: it is over a month old"
        )
    if not run.conclusion:
        raise refusal(web.HTTPForbidden, "This workflow is already running")
    return run


@routes.post(ACTIONS + "/runs/{id}/{how:cancel|force-cancel}")
async def cancel(request: web.Request) -> web.Response:
    world = world_of(request)
    run, quirks = by_id(request, world.runs.all), world.quirks
    needs_force = quirks.cancel_needs_force and request.match_info["how"] == "cancel"
    if run.conclusion or needs_force or quirks.refuses_cancels:
        raise refusal(web.HTTPConflict, "Cannot cancel a workflow run that is completed.")
    world.runs.cancel(run, f"The run was canceled by @{login_of(request)}.")
    return web.json_response({}, status=202)
