"""Routes of the package index, and of the site that hosts the engines' repositories."""

from aiohttp import web

from klaud.engines.companion import PACKAGE, PAIRED
from klaud.engines.origin import git_ref, version_of
from klaud.known.engines import ENGINES
from klaud.sandbox.api.http import found, require_up, world_of
from klaud.sandbox.wheels import DYNAMO, Sources, dynamo_wheel, wheel, zipped

routes = web.RouteTableDef()


def _versions(request: web.Request) -> list[str]:
    require_up(request, "index")
    package = request.match_info["package"]
    if package == PACKAGE:
        return list(DYNAMO)
    builds = Sources(world_of(request), found(ENGINES.get(package)).name).builds
    return [ref for ref in builds if version_of(ref)]


@routes.get("/_index/simple/{package}/")
async def list_wheels(request: web.Request) -> web.Response:
    stem = request.match_info["package"].replace("-", "_")
    names = [f"{stem}-{version}-py3-none-any.whl" for version in _versions(request)]
    links = "".join(f'<a href="{name}">{name}</a>\n' for name in names)
    return web.Response(text=f"<!DOCTYPE html>\n{links}", content_type="text/html")


@routes.get("/_index/simple/{package}/{stem:[^-/]+}-{version}-py3-none-any.whl")
async def get_wheel(request: web.Request) -> web.Response:
    package, version = request.match_info["package"], request.match_info["version"]
    found(version if version in _versions(request) else None)
    if package == PACKAGE:
        return web.Response(body=dynamo_wheel(version))
    files = Sources(world_of(request), package).files(version)
    return web.Response(body=wheel(package, version, files))


@routes.get("/_upstream/ai-dynamo/dynamo/raw/{commit}/pyproject.toml")
async def get_dynamo_project(request: web.Request) -> web.Response:
    """Every commit is as old as the first build."""
    require_up(request, "index")
    pins = next(iter(DYNAMO.values())).items()
    extras = "".join(f'{name} = ["{PAIRED[name]}=={pin}"]\n' for name, pin in pins)
    return web.Response(text=f"[project.optional-dependencies]\n{extras}")


@routes.get("/_upstream/{owner}/{engine}/archive/{ref}.zip")
async def get_archive(request: web.Request) -> web.Response:
    require_up(request, "index")
    engine, wanted = found(ENGINES.get(request.match_info["engine"])), request.match_info["ref"]
    sources = Sources(world_of(request), engine.name)
    ref = found(next((ref for ref in sources.builds if git_ref(ref) == wanted), None))
    root = f"{engine.name}-{ref}/{engine.folder}"
    return web.Response(body=zipped({root + p: text for p, text in sources.files(ref).items()}))


@routes.get("/_upstream/{owner}/{engine}/raw/{ref}/{path:.+}")
async def get_file(request: web.Request) -> web.Response:
    require_up(request, "index")
    engine, wanted = found(ENGINES.get(request.match_info["engine"])), request.match_info["ref"]
    sources = Sources(world_of(request), engine.name)
    ref = found(next((ref for ref in sources.builds if git_ref(ref) == wanted), None))
    files = {f"{engine.module}/__init__.py": "\n"} | sources.builds[ref].sources
    return web.Response(
        text=found(files.get(request.match_info["path"].removeprefix(engine.folder)))
    )
