"""Logins and rate limits, against the real registry and against small servers."""

import base64
import json
import os
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from klaud.config.images import FamilyRules
from klaud.images.choice import Chooser
from klaud.images.details import LoginRefused, RegistryError, RegistryLimited, TagState
from klaud.images.facts import KnownImages
from klaud.images.logins import VARIABLE, find_login
from klaud.images.reference import Image
from klaud.images.registry import Registry
from klaud.images.sources import Registries
from klaud.network import new_session
from tests.images import real_registry
from tests.images.real_registry import PASSWORD, USER

IMAGE = Image.parse("private/engine:v1.0.0")


def encoded(pair):
    return base64.b64encode(pair.encode()).decode()


@pytest.fixture(autouse=True)
def docker(tmp_path, monkeypatch):
    """Docker's config file, which starts out absent."""
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.delenv(VARIABLE, raising=False)
    return tmp_path / "config.json"


@asynccontextmanager
async def client(url, clock=None):
    clock = clock or [0.0]

    async def sleep(seconds):
        clock[0] += seconds

    async with new_session() as session:
        yield Registry(session, {"*": url}, sleep, lambda: clock[0])


@asynccontextmanager
async def server(answer):
    async def handle(request):
        return answer(request, **await request.post())

    app = web.Application()
    app.router.add_route("*", "/{rest:.*}", handle)
    async with TestServer(app, host="127.0.0.1") as running:
        yield f"http://127.0.0.1:{running.port}"


@pytest.mark.parametrize(
    ("listed", "config", "expected"),
    [
        ("\ufeff# ours\r\n\r\ndocker.io me a b:c\r\n", {}, ("me", "a b:c")),
        ("nvcr.io $oauthtoken k", {}, None),
        ("", {"https://index.docker.io/v1/": {"auth": encoded("me:a:b")}}, ("me", "a:b")),
        ("", {"docker.io": {"username": "me", "password": "p"}}, ("me", "p")),
        ("", {"docker.io": {"auth": encoded("0:"), "identitytoken": "r"}}, ("<token>", "r")),
        ("", {"docker.io.example.org": {"auth": encoded("me:p")}}, None),
        ("index.docker.io first p", {"docker.io": {"auth": encoded("me:p")}}, ("first", "p")),
    ],
)
async def test_a_login_is_found_by_its_host(docker, listed, config, expected):
    docker.write_text(json.dumps({"auths": config}), "utf-8-sig")

    login = await find_login("registry-1.docker.io", {**os.environ, VARIABLE: listed})

    assert (login and (login.user, login.password)) == expected


@pytest.mark.parametrize(
    "config",
    [{"credHelpers": {"r.example.org": "t"}}, {"credsStore": "t", "auths": {"r.example.org": {}}}],
)
async def test_dockers_credential_helper_is_asked_only_for_its_hosts(docker, tmp_path, config):
    helper = tmp_path / "docker-credential-t"
    helper.write_text("""#!/bin/sh\nread host\necho '{"Username": "me", "Secret": "'$host'"}'\n""")
    helper.chmod(0o755)
    docker.write_text(json.dumps(config))
    env = {**os.environ, "PATH": str(tmp_path)}

    assert (await find_login("r.example.org", env)).password == "r.example.org"
    assert await find_login("other.example.org", env) is None


@pytest.mark.parametrize(
    ("listed", "config", "named"),
    [("a b c\ndocker.io hunter2", "", "Line 2 of"), ("", '{"auths": ["hunter2"]}', "config.json")],
)
async def test_an_unreadable_login_is_named_but_not_shown(docker, listed, config, named):
    docker.write_text(config)

    with pytest.raises(LoginRefused, match=named) as raised:
        await find_login("docker.io", {**os.environ, VARIABLE: listed})

    assert "hunter2" not in str(raised.value)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["token", "htpasswd"])
async def test_the_real_registry_shows_a_private_image_to_the_right_login(
    tmp_path, docker, monkeypatch, scheme
):
    with real_registry.running(tmp_path, scheme) as real:
        real.push(IMAGE.path, IMAGE.tag, ["amd64"])
        host = real.url.removeprefix("http://")
        async with client(real.url) as registry:
            with pytest.raises(RegistryError, match=f"put a login for {host} in {VARIABLE}"):
                await registry.tags(IMAGE)

        docker.write_text(json.dumps({"auths": {host: {"auth": encoded(f"{USER}:{PASSWORD}")}}}))
        async with client(real.url) as registry:
            assert await registry.tags(IMAGE) == [IMAGE.tag]
            pinned = IMAGE.with_digest((await registry.details(IMAGE)).digest)
            assert await registry.tag_state(pinned) == TagState.SAME
            real.push(IMAGE.path, IMAGE.tag, ["arm64"])
            assert await registry.tag_state(pinned) == TagState.MOVED
            assert await registry.tag_state(IMAGE.with_tag("v0")) == TagState.GONE

        monkeypatch.setenv(VARIABLE, f"{host} {USER} wrong")
        async with client(real.url) as registry:
            with pytest.raises(LoginRefused, match=f"{host} refused the login in {VARIABLE}"):
                await registry.tags(IMAGE)


def challenge(request):
    realm = f'Bearer realm="{request.url.origin()}/token",service="s"'
    return web.Response(status=401, headers={"www-authenticate": realm})


async def test_a_refused_login_is_sent_once_and_strands_the_pin(monkeypatch):
    sent = []

    def answer(request):
        sent.extend(request.headers.getall("authorization", []))
        return challenge(request)

    async with server(answer) as url, client(url) as registry:
        monkeypatch.setenv(VARIABLE, f"docker.io not for-a-mirror\n{url} me wrong")
        source = Registries(registry, datetime.now(UTC), KnownImages())
        picks = [
            await Chooser(
                Image(name, "1.0"), "", "amd64", FamilyRules(), frozenset(), source
            ).pick()
            for name in ("team/one", "team/two")
        ]

    assert sent == [f"Basic {encoded('me:wrong')}"]
    for pick in picks:
        assert pick.stranded
        assert str(pick.reason).startswith(f"{url.removeprefix('http://')} refused the login")


async def test_a_refresh_token_is_exchanged_by_post(docker):
    forms = []

    def answer(request, **form):
        if request.method == "POST":
            forms.append(form)
            return web.json_response({"access_token": "t"})
        if request.headers.get("authorization") != "Bearer t":
            return challenge(request)
        return web.json_response({"tags": ["v1"]})

    async with server(answer) as url, client(url) as registry:
        docker.write_text(json.dumps({"auths": {url: {"identitytoken": "r"}}}))
        assert await registry.tags(IMAGE) == ["v1"]

    assert [(form["grant_type"], form["refresh_token"]) for form in forms] == [
        ("refresh_token", "r")
    ]


@pytest.mark.parametrize("after", ["20", "Thu, 01 Jan 2026 00:00:20 GMT"])
async def test_a_short_retry_after_is_waited_out(after):
    limit = {"retry-after": after, "date": "Thu, 01 Jan 2026 00:00:00 GMT"}
    replies = [web.Response(status=429, headers=limit), web.json_response({"tags": ["v1"]})]
    clock = [0.0]

    async with server(lambda request: replies.pop(0)) as url, client(url, clock) as registry:
        assert await registry.tags(IMAGE) == ["v1"]

    assert clock == [20]


async def test_a_long_retry_after_stops_pulls_but_not_digests():
    pulls, clock = [], [0.0]

    def answer(request):
        if request.method == "HEAD":
            return web.Response(headers={"docker-content-digest": "sha256:ab"})
        pulls.append(clock[0])
        return web.Response(status=429, headers={"retry-after": "3600"})

    async with server(answer) as url, client(url, clock) as registry:
        for clock[0] in (0, 3599, 3601):
            with pytest.raises(RegistryLimited, match=VARIABLE):
                await registry.details(IMAGE)
            assert await registry.digest(IMAGE) == "sha256:ab"

    assert pulls == [0, 3601]


async def test_a_signed_blob_link_is_followed_as_spelled():
    signed, asked = "/blob/a%2Fb?Credential=K%2F2026%2Fs3&Signature=x%7Ey%3D", []

    def answer(request):
        if "/manifests/" in request.path:
            return web.json_response({"config": {"digest": "sha256:cd"}})
        if request.path.startswith("/v2/"):
            return web.Response(status=307, headers={"location": signed})
        asked.append(request.raw_path)
        return web.json_response({"architecture": "amd64"})

    async with server(answer) as url, client(url) as registry:
        await registry.details(IMAGE)

    assert asked == [signed]
