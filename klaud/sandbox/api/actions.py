"""Routes for workflows, runs, jobs, logs and artifacts."""

from datetime import datetime
from functools import partial

from aiohttp import web

from klaud.recipes.workflows import declared_inputs, workflow_path
from klaud.sandbox.api import shapes
from klaud.sandbox.api.http import REPO, by_id, found, invalid, login_of, paged, refusal, world_of
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.runs import Run

routes = web.RouteTableDef()
ACTIONS = f"{REPO}/actions"
LINK_SECONDS = 60


@routes.post(ACTIONS + "/workflows/{workflow}/dispatches")
async def dispatch(request: web.Request) -> web.Response:
    world, data, workflow = world_of(request), await request.json(), request.match_info["workflow"]
    found(world.git.lookup(world.pulls.main, workflow_path(workflow)))
    if not (head := world.git.head(data["ref"])):
        raise invalid(f"No ref found for: {data['ref']}")
    if "return_run_details" in data and not world.quirks.dispatch_returns_run:
        raise invalid('Invalid request. "return_run_details" is not a permitted key.')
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
    since = query.get("created", "").removeprefix(">=")

    def listed(run: Run) -> bool:
        fields = {"event": run.event, "branch": run.branch, "head_sha": run.head}
        return (
            run.created_at + world.quirks.listing_delay <= world.clock.now
            and request.match_info.get("workflow", run.workflow) == run.workflow
            and all(query.get(name, value) == value for name, value in fields.items())
            and query.get("status", run.status) in (run.status, run.conclusion)
            and (not since or run.created_at >= datetime.fromisoformat(since))
        )

    runs = list(filter(listed, reversed(world.runs.all.values())))
    return paged(request, runs, partial(shapes.run, world), "workflow_runs")


@routes.get(ACTIONS + "/runs/{id}")
async def get_run(request: web.Request) -> web.Response:
    world = world_of(request)
    return web.json_response(shapes.run(world, by_id(request, world.runs.all)))


@routes.get(ACTIONS + "/runs/{id}/jobs")
async def list_jobs(request: web.Request) -> web.Response:
    world = world_of(request)
    run = by_id(request, world.runs.all)
    jobs = run.jobs if request.query.get("filter") == "all" else run.latest
    return paged(request, jobs, partial(shapes.job, world), "jobs")


@routes.post(ACTIONS + "/runs/{id}/{how:rerun|rerun-failed-jobs}")
async def rerun(request: web.Request) -> web.Response:
    runs, failed_only = world_of(request).runs, request.match_info["how"] != "rerun"
    run = by_id(request, runs.all)
    if not run.conclusion:
        raise refusal(web.HTTPForbidden, "This workflow is already running")
    if failed_only and run.conclusion in ("success", "skipped"):
        raise refusal(web.HTTPForbidden, "This workflow run cannot be retried")
    runs.rerun(run, failed_only=failed_only)
    return web.json_response({}, status=201)


@routes.post(ACTIONS + "/runs/{id}/{how:cancel|force-cancel}")
async def cancel(request: web.Request) -> web.Response:
    runs = world_of(request).runs
    run = by_id(request, runs.all)
    if run.conclusion:
        raise refusal(web.HTTPConflict, "Cannot cancel a workflow run that is completed.")
    runs.cancel(run, f"The run was canceled by @{login_of(request)}.")
    return web.json_response({}, status=202)


@routes.get(REPO + "/check-runs/{id}/annotations")
async def list_annotations(request: web.Request) -> web.Response:
    result = by_id(request, world_of(request).runs.jobs).result
    notes = result.annotations if result else []
    return paged(request, notes, lambda note: {"annotation_level": "failure", "message": note})


@routes.get(ACTIONS + "/runs/{id}/artifacts")
async def list_artifacts(request: web.Request) -> web.Response:
    world = world_of(request)
    artifacts = by_id(request, world.runs.all).artifacts[::-1]
    return paged(request, artifacts, partial(shapes.artifact, world), "artifacts")


@routes.get(ACTIONS + "/jobs/{id}/logs")
async def get_log(request: web.Request) -> web.Response:
    job = by_id(request, world_of(request).runs.jobs)
    found(found(job.result).log)
    raise _signed_link(request, f"logs/{job.id}")


@routes.get(ACTIONS + "/artifacts/{id}/zip")
async def get_artifact(request: web.Request) -> web.Response:
    artifact = by_id(request, world_of(request).runs.artifacts)
    if artifact.expired:
        raise refusal(web.HTTPGone, "Artifact has expired")
    raise _signed_link(request, f"artifacts/{artifact.id}")


def _signed_link(request: web.Request, path: str) -> web.HTTPFound:
    world = world_of(request)
    expires = int(world.clock.now.timestamp()) + LINK_SECONDS
    link = web.HTTPFound(world.blob_url)
    link.headers["location"] = f"{world.blob_url}/_blobs/{path}?se={expires}&sig=a%2Fb%3D"
    return link


@routes.get("/_blobs/{kind}/{id}")
async def get_blob(request: web.Request) -> web.Response:
    """The blob host wants its link exactly as signed, in time, and with no credentials."""
    world = world_of(request)
    late = world.clock.now.timestamp() > int(request.query["se"])
    if late or "authorization" in request.headers or not request.raw_path.endswith("a%2Fb%3D"):
        raise web.HTTPForbidden
    if request.match_info["kind"] == "logs":
        return web.Response(text=found(by_id(request, world.runs.jobs).result).log)
    content = by_id(request, world.runs.artifacts).content
    return web.Response(body=content, content_type="application/zip")
