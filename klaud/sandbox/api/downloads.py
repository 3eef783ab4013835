"""Routes for logs and artifacts, and the blob host that they redirect to."""

from codecs import BOM_UTF8
from functools import partial

from aiohttp import web

from klaud.sandbox.api import shapes
from klaud.sandbox.api.actions import ACTIONS, job_of
from klaud.sandbox.api.http import by_id, found, paged, refusal, world_of
from klaud.sandbox.runs import Job, zipped
from klaud.sandbox.world import World

routes = web.RouteTableDef()
LINK_SECONDS = 60


@routes.get(ACTIONS + "/runs/{id}/artifacts")
async def list_artifacts(request: web.Request) -> web.Response:
    world = world_of(request)
    artifacts = by_id(request, world.runs.all).artifacts
    if world.quirks.reruns_replace_artifacts:
        artifacts = list({artifact.name: artifact for artifact in artifacts}.values())
    return paged(request, artifacts[::-1], partial(shapes.artifact, world), "artifacts")


@routes.get(ACTIONS + "/artifacts/{id}/zip")
async def get_artifact(request: web.Request) -> web.Response:
    artifact = by_id(request, world_of(request).runs.artifacts)
    if artifact.expired:
        raise refusal(web.HTTPGone, "Artifact has expired")
    return _signed_link(request, f"artifacts/{artifact.id}")


@routes.get(ACTIONS + "/jobs/{id}/logs")
async def get_log(request: web.Request) -> web.Response:
    job = job_of(request)
    if found(job.result).log is None:
        is_gone = world_of(request).quirks.lost_log_status == 410
        raise refusal(web.HTTPGone if is_gone else web.HTTPNotFound, "The log is gone")
    return _signed_link(request, f"logs/{job.id}")


@routes.get(ACTIONS + "/runs/{id}/logs")
@routes.get(ACTIONS + "/runs/{id}/attempts/{attempt}/logs")
async def get_logs(request: web.Request) -> web.Response:
    run = by_id(request, world_of(request).runs.all)
    attempt = request.match_info.get("attempt", run.attempt)
    return _signed_link(request, f"attempt-{attempt}/{run.id}")


def _signed_link(request: web.Request, path: str) -> web.Response:
    world = world_of(request)
    expires = int(world.clock.now.timestamp()) + LINK_SECONDS
    link = f"{world.blob_url}/_blobs/{path}?se={expires}&sig=a%2Fb%3D"
    return web.Response(status=302, headers={"location": link})


@routes.get("/_blobs/{kind}/{id}")
async def get_blob(request: web.Request) -> web.Response:
    """The blob host wants its link exactly as signed, in time, and with no credentials."""
    world, kind = world_of(request), request.match_info["kind"]
    late = world.clock.now.timestamp() > int(request.query["se"])
    if late or "authorization" in request.headers or not request.raw_path.endswith("a%2Fb%3D"):
        raise web.HTTPForbidden
    if kind == "logs":
        return web.Response(body=_log(world, job_of(request)), content_type="text/plain")
    if kind == "artifacts":
        content = by_id(request, world.runs.artifacts).content
    else:
        jobs = by_id(request, world.runs.all).as_of(int(kind.removeprefix("attempt-")))
        names = (f"{n}_{job.task.name.replace('/', '')}.txt" for n, job in enumerate(jobs))
        content = zipped({name: _log(world, job) for name, job in zip(names, jobs, strict=True)})
    return web.Response(body=content, content_type="application/zip")


def _log(world: World, job: Job) -> bytes:
    log = ((job.result and job.result.log) or "").encode()
    if world.quirks.logs_are_dirty:
        log = BOM_UTF8 + log.removeprefix(BOM_UTF8)
        return log.replace(b"\n", b"\n\xff\xfe\n", 1).replace(b"\n", b"\r\n")
    return log
