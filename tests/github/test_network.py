"""Each client behind a proxy that demands a password, to a server with a private certificate."""

import asyncio
import base64
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from klaud.cli.runtime import client_session
from klaud.engines.index import Index
from klaud.errors import InputError
from klaud.github.access import Access
from klaud.github.client import GitHub
from klaud.github.errors import Unanswered
from klaud.github.transport import Pace
from klaud.images.reference import Image
from klaud.images.registry import Registry
from klaud.network import CERTIFICATE_VARIABLES


async def no_wait(seconds):
    pass


@pytest.fixture
async def site(tmp_path, monkeypatch):
    """Its URL, and the file of its certificate."""
    for name in ("HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", *CERTIFICATE_VARIABLES):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, hour = x509.Name.from_rfc4514_string("CN=localhost"), timedelta(hours=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - hour, now + hour)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "site.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)

    async def answer(request):
        return web.json_response({"default_branch": "main", "html_url": "", "tags": ["v1"]})

    app = web.Application()
    app.router.add_route("*", "/{rest:.*}", answer)
    server = TestServer(app, host="127.0.0.1")
    await server.start_server(ssl=context)
    yield f"https://localhost:{server.port}", str(file)
    await server.close()


@pytest.fixture
async def tunnels(site, monkeypatch):
    """What the proxy was asked. It connects only to the site, whatever the request names."""
    asked, port = [], int(site[0].rpartition(":")[2])

    async def pipe(reader, writer):
        try:
            while data := await reader.read(65536):
                writer.write(data)
        finally:
            writer.close()

    async def tunnel(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if base64.b64encode(b"me:p@ss") not in head:
            writer.write(b"HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n")
            writer.close()
            return
        asked.append(head.split()[0].decode())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    proxy = await asyncio.start_server(tunnel, "127.0.0.1", 0)
    monkeypatch.setenv("HTTPS_PROXY", f"me:p%40ss@127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
    yield asked
    proxy.close()


async def ask_github(url):
    async with client_session() as session:
        github = GitHub(session, Access("o/r", url, url, "t"), Pace(no_wait))
        assert (await github.repository()).default_branch == "main"


async def ask_registry(url):
    async with client_session() as session:
        assert await Registry(session, {"*": url}, no_wait).tags(Image("a/b", "v1")) == ["v1"]


async def ask_package_index(url):
    assert b"v1" in await asyncio.to_thread(Index(url).file, f"{url}/file")


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", *CERTIFICATE_VARIABLES])
@pytest.mark.parametrize("ask", [ask_github, ask_registry, ask_package_index])
async def test_the_proxy_and_a_private_authority_are_used(
    site, tunnels, monkeypatch, ask, variable
):
    monkeypatch.setenv(variable, site[1])

    await ask(site[0])

    assert tunnels == ["CONNECT"]


async def test_no_proxy_is_obeyed_and_netrc_is_ignored(site, tunnels, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password p\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("SSL_CERT_FILE", site[1])
    monkeypatch.setenv("NO_PROXY", "example.org, localhost")

    await ask_github(site[0])

    assert tunnels == []


async def test_an_untrusted_certificate_is_named_with_its_fix(site):
    with pytest.raises(Unanswered, match=r"not trusted .*SSL_CERT_FILE"):
        await ask_github(site[0])


@pytest.mark.parametrize(
    ("variable", "value"),
    [("NODE_EXTRA_CA_CERTS", "/absent"), ("HTTPS_PROXY", "socks5://127.0.0.1")],
)
async def test_an_unusable_setting_is_named(site, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)

    with pytest.raises(InputError, match=variable):
        await ask_github(site[0])
