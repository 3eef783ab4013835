"""Routes for a commit's check runs and statuses."""

from functools import partial

from aiohttp import web

from klaud.sandbox.api import filler, shapes
from klaud.sandbox.api.actions import job_of
from klaud.sandbox.api.http import REPO, found, paged, refusal, world_of

routes = web.RouteTableDef()


def _commit(request: web.Request) -> str:
    return found(world_of(request).git.resolve(request.match_info["ref"]))


def _require_checks(request: web.Request) -> None:
    if world_of(request).quirks.hides_annotations:
        raise refusal(web.HTTPForbidden, "Resource not accessible by personal access token")


@routes.get(REPO + "/commits/{ref:.+}/check-runs")
async def list_check_runs(request: web.Request) -> web.Response:
    """Every job of every run on the commit is a check run, whatever event started it."""
    _require_checks(request)
    world, commit = world_of(request), _commit(request)
    runs = [run for run in world.runs.listed() if run.head == commit]
    jobs = [job for run in runs for job in run.latest]
    return paged(request, jobs[::-1], partial(shapes.check_run, world), "check_runs")


@routes.get(REPO + "/commits/{ref:.+}/status")
async def get_combined_status(request: web.Request) -> web.Response:
    world, commit = world_of(request), _commit(request)
    return web.json_response(shapes.combined_status(world, commit))


@routes.get(REPO + "/check-runs/{id}/annotations")
async def list_annotations(request: web.Request) -> web.Response:
    _require_checks(request)
    result, shape = job_of(request).result, {"annotation_level": "failure", **filler.ANNOTATION}
    notes = result.annotations if result else []
    return paged(request, notes, lambda note: {"message": note, **shape})
