"""Routes of the container registry."""

import json

from aiohttp import web

from klaud.sandbox.api.http import found, require_up, world_of
from klaud.sandbox.catalogue import INDEX

routes = web.RouteTableDef()


def _token(request: web.Request, scope: str) -> str:
    """Return a token that is good until the day ends."""
    return f"{scope}@{world_of(request).clock.now:%F}"


def _repository(request: web.Request) -> str:
    """Return the repository's name, or demand a token for it."""
    require_up(request, "registry")
    world, name = world_of(request), request.match_info["name"]
    scope, given = f"repository:{name}:pull", request.headers.get("authorization")
    if given != f"Bearer {_token(request, scope)}":
        realm = "login" if given and world.quirks.stale_tokens_mislead else "token"
        challenge = f'Bearer realm="{world.url}/v2/{realm}",service=sandbox,scope="{scope}"'
        raise web.HTTPUnauthorized(headers={"www-authenticate": challenge})
    return name


@routes.get("/v2/token")
async def get_token(request: web.Request) -> web.Response:
    return web.json_response({"token": _token(request, request.query["scope"])})


@routes.get("/v2/{name:.+}/tags/list")
async def list_tags(request: web.Request) -> web.Response:
    world, name = world_of(request), _repository(request)
    last = request.query.get("last", "")
    tags = sorted(tag for tag in found(world.catalogue.builds.get(name)) if tag > last)
    size, links = int(request.query.get("n", 100)), world.quirks.tag_links
    # A server that sends no Link has no other way to say that it cut a page short.
    page = tags[: size if links == "none" else min(size, world.quirks.page_size)]
    reply = web.json_response({"name": name, "tags": page})
    if len(page) < len(tags) and links != "none":
        url = request.url if links == "absolute" else request.rel_url
        reply.headers["link"] = f'<{url.update_query(last=page[-1])}>; rel="next"'
    return reply


@routes.get("/v2/{name:.+}/{kind:manifests|blobs}/{reference}")
async def get_document(request: web.Request) -> web.Response:
    world, name = world_of(request), _repository(request)
    catalogue, digest = world.catalogue, request.match_info["reference"]
    is_blob = request.match_info["kind"] == "blobs"
    if not is_blob and request.method == "GET" and world.quirks.pulls_used_up:
        raise web.HTTPTooManyRequests(text="<html>Too Many Requests</html>")
    if is_blob and world.quirks.blobs_redirect:
        raise web.HTTPTemporaryRedirect(f"{world.blob_url}/_layers/{digest}")
    if not digest.startswith("sha256:"):
        found(INDEX if INDEX in request.headers.get("accept", "") else None)
        digest = catalogue.digest(digest, found(catalogue.builds.get(name, {}).get(digest)))
    content = found(catalogue.documents.get(digest))
    kind = json.loads(content).get("mediaType", "application/octet-stream")
    return web.Response(body=content, content_type=kind, headers={"docker-content-digest": digest})


@routes.get("/_layers/{digest}")
async def get_layer(request: web.Request) -> web.Response:
    """A blob host refuses the registry's token."""
    if "authorization" in request.headers:
        raise web.HTTPBadRequest
    documents = world_of(request).catalogue.documents
    return web.Response(body=found(documents.get(request.match_info["digest"])))
