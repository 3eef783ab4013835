"""The client against the real registry, and against what that registry once answered.

To record again: RECORD_CASSETTES=1 pytest -m slow tests/images/test_real_registry.py
"""

import asyncio
import os
import re
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path

import aiohttp
import pytest
import vcr

from klaud.images.details import RegistryError
from klaud.images.reference import Image
from klaud.images.registry import Registry
from tests.images import real_registry

CASSETTES = Path(__file__).parents[2] / "fixtures/registry"
RUNTIME = {"Labels": {"ai.sglang.build.commit": "0123abc"}, "Env": ["CUDA_VERSION=13.0.1", "A=b=c"]}
ENGINE = Image.parse("example/engine:v1.1.0")


async def lists_tags_and_names_what_it_cannot_see(registry):
    assert sorted(await registry.tags(ENGINE)) == ["v1.0.0", "v1.1.0", "v1.1.0-rocm720"]
    with pytest.raises(RegistryError, match="has no repository example/absent"):
        await registry.tags(Image.parse("example/absent:v1"))
    with pytest.raises(RegistryError, match="401 for private/engine"):
        await registry.tags(Image.parse("private/engine:v1"))


async def reads_an_oci_index(registry):
    details = await registry.details(ENGINE, "arm64")
    assert details.architectures == ("amd64", "arm64")
    assert details.labels == RUNTIME["Labels"]
    assert details.environment == {"CUDA_VERSION": "13.0.1", "A": "b=c"}
    assert details.created == datetime(2026, 9, 1, 8, 30, 0, 123456, UTC)
    assert details.digest == await registry.digest(ENGINE)
    assert await registry.details(ENGINE.with_tag("gone")) is None


async def reads_dockers_own_formats(registry):
    listed = await registry.details(ENGINE.with_tag("v1.0.0"))
    bare = await registry.details(ENGINE.with_tag("v1.1.0-rocm720"), "arm64")
    assert (listed.architectures, listed.created) == (("arm64",), None)
    assert (bare.architectures, bare.labels) == (("amd64",), {})
    assert listed.digest != bare.digest


each_exchange = pytest.mark.parametrize(
    "exchange",
    [lists_tags_and_names_what_it_cannot_see, reads_an_oci_index, reads_dockers_own_formats],
)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    with real_registry.running(tmp_path_factory.mktemp("registry")) as server:
        built = "2026-09-01T08:30:00.123456789Z"
        server.push(ENGINE.path, "v1.1.0", ["amd64", "arm64"], config=RUNTIME, created=built)
        server.push(ENGINE.path, "v1.0.0", ["arm64"], real_registry.DOCKER)
        server.push(ENGINE.path, "v1.1.0-rocm720", ["amd64"], real_registry.DOCKER, indexed=False)
        yield server


def cassette(exchange, mode):
    def without_tokens(response):
        body = response["body"]
        body["string"] = re.sub(rb"eyJ[\w.-]+", b"anonymous", body["string"] or b"")
        return response

    return vcr.use_cassette(
        CASSETTES / f"{exchange.__name__}.yml",
        record_mode=mode,
        match_on=["method", "path", "query"],
        filter_headers=[("authorization", "Bearer anonymous")],
        before_record_response=without_tokens if mode == "all" else None,
    )


async def run(exchange, url):
    async with aiohttp.ClientSession() as session:
        await exchange(Registry(session, {"*": url}, asyncio.sleep))


@pytest.mark.slow
@each_exchange
async def test_against_the_real_registry(real, exchange):
    if recording := os.environ.get("RECORD_CASSETTES"):
        (CASSETTES / f"{exchange.__name__}.yml").unlink(missing_ok=True)
    with cassette(exchange, "all") if recording else nullcontext():
        await run(exchange, real.url)


@pytest.mark.slow
async def test_an_overwritten_tag_has_another_digest(real):
    image = Image.parse("example/mutable:latest")
    async with aiohttp.ClientSession() as session:
        registry, digests = Registry(session, {"*": real.url}, asyncio.sleep), set()
        for day in ("01", "02"):
            real.push(image.path, image.tag, ["amd64"], created=f"2026-09-{day}T00:00:00Z")
            digests.add(await registry.digest(image))
    assert len(digests - {None}) == 2


@each_exchange
async def test_against_its_recorded_answers(exchange):
    with cassette(exchange, "none") as recorded:
        await run(exchange, "http://127.0.0.1:5000")
    assert recorded.all_played
