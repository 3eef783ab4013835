"""Routes for runs and their jobs."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from aiohttp import web

from klaud.recipes.workflows import declared_inputs, workflow_path
from klaud.sandbox.api import filler, shapes
from klaud.sandbox.api.http import REPO, by_id, found, invalid, login_of, paged, refusal, world_of
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.runs import Job, Run

routes = web.RouteTableDef()
ACTIONS = f"{REPO}/actions"
FILTERS = {"branch", "created", "event", "head_sha", "status"}
MOST_FILTERED = 1000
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
            run.created_at + world.quirks.listing_delay <= world.clock.now
            and workflow in (None, run.workflow, str(shapes.id_of(run.workflow)))
            and all(query.get(name, value) == value for name, value in fields.items())
            and query.get("status", run.status) in (run.status, run.conclusion)
            and (not since or run.created_at >= datetime.fromisoformat(since))
        )

    runs = list(filter(listed, reversed(world.runs.all.values())))
    if query.keys() & FILTERS:
        del runs[MOST_FILTERED:]
    return paged(request, runs, partial(shapes.run, world), "workflow_runs")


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
    jobs = _with_copies(run) if world.quirks.reruns_copy_passed_jobs else run.jobs
    if request.query.get("filter") != "all":
        jobs = list({job.task.name: job for job in jobs}.values())
        if world.quirks.latest_omits_passed_jobs:
            jobs = [job for job in jobs if job.id < COPY and job.attempt == run.attempt]
    return paged(request, jobs, partial(shapes.job, world), "jobs")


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
    run = by_id(request, world.runs.all)
    if world.quirks.refuses_reruns:
        raise refusal(
            web.HTTPForbidden, "Unable to retry this workflow run: it is over a month old"
        )
    if not run.conclusion:
        raise refusal(web.HTTPForbidden, "This workflow is already running")
    if failed_only and run.conclusion in ("success", "skipped"):
        raise refusal(web.HTTPForbidden, "This workflow run cannot be retried")
    world.runs.rerun(run, failed_only=failed_only)
    return web.json_response({}, status=201)


@routes.post(ACTIONS + "/runs/{id}/{how:cancel|force-cancel}")
async def cancel(request: web.Request) -> web.Response:
    world = world_of(request)
    run = by_id(request, world.runs.all)
    if run.conclusion or (
        world.quirks.cancel_needs_force and request.match_info["how"] == "cancel"
    ):
        raise refusal(web.HTTPConflict, "Cannot cancel a workflow run that is completed.")
    world.runs.cancel(run, f"The run was canceled by @{login_of(request)}.")
    return web.json_response({}, status=202)


@routes.get(REPO + "/check-runs/{id}/annotations")
async def list_annotations(request: web.Request) -> web.Response:
    if world_of(request).quirks.hides_annotations:
        raise refusal(web.HTTPForbidden, "Resource not accessible by personal access token")
    result, shape = job_of(request).result, {"annotation_level": "failure", **filler.ANNOTATION}
    notes = result.annotations if result else []
    return paged(request, notes, lambda note: {"message": note, **shape})
