"""Debian's docker-registry on loopback, behind bearer tokens as Docker Hub is, or a password."""

import base64
import hashlib
import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import jwt
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.tools import program

USER, PASSWORD = "me", "open sesame:1"
BCRYPT = "$2b$04$3/QPMHhfefsbgwSrLFl8lOsE7lzPvkQ1JHdfXojhxvdNRbnIR94Ky"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
OCI = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.oci.image.config.v1+json",
)
DOCKER = (
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.container.image.v1+json",
)


class Issuer:
    def __init__(self):
        self.key = rsa.generate_private_key(65537, 2048)
        name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
        self.certificate = x509.CertificateBuilder(
            name, name, self.key.public_key(), 1, now - timedelta(hours=1), now + timedelta(hours=1)
        ).sign(self.key, hashes.SHA256())

    def token(self, name, actions):
        now = int(time.time())
        access = [{"type": "repository", "name": name, "actions": actions}]
        claims = {"iss": "test", "aud": "test", "nbf": now - 60, "exp": now + 600, "access": access}
        chain = base64.b64encode(self.certificate.public_bytes(serialization.Encoding.DER))
        return jwt.encode(claims, self.key, "RS256", headers={"x5c": [chain.decode()]})


class RealRegistry:
    def __init__(self, url, issuer):
        self.url, self._issuer = url, issuer

    def push(self, name, tag, architectures, types=OCI, *, indexed=True, **config):
        """An index that also lists an attestation, as BuildKit's do; or one bare manifest."""
        platforms = [{"architecture": one, "os": "linux"} for one in architectures]
        platforms += [{"architecture": "unknown", "os": "unknown"}] * indexed
        entries = []
        for platform in platforms:
            blob = json.dumps(platform | config).encode()
            upload = self._send("POST", name, f"{self.url}/v2/{name}/blobs/uploads/")["location"]
            self._send("PUT", name, f"{upload}&digest={_digest(blob)}", blob)
            manifest = {"config": _described(blob, types[2]), "layers": []}
            described = self._manifest(name, None if indexed else tag, manifest, types[1])
            entries.append(described | {"platform": platform})
        if indexed:
            self._manifest(name, tag, {"manifests": entries}, types[0])

    def _manifest(self, name, tag, fields, kind):
        body = json.dumps({"schemaVersion": 2, "mediaType": kind, **fields}).encode()
        self._send(
            "PUT", name, f"{self.url}/v2/{name}/manifests/{tag or _digest(body)}", body, kind
        )
        return _described(body, kind)

    def _send(self, method, name, url, body=b"", kind="application/octet-stream"):
        token = self._issuer and self._issuer.token(name, ["pull", "push"])
        headers = {"authorization": f"Bearer {token}" if token else BASIC, "content-type": kind}
        with build_opener(ProxyHandler({})).open(Request(url, body, headers, method=method)) as got:
            return got.headers


def _digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _described(content, kind):
    return {"mediaType": kind, "digest": _digest(content), "size": len(content)}


@contextmanager
def _token_server(issuer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = parse_qs(urlsplit(self.path).query)["scope"][0].split(":")[1]
            login = self.headers["authorization"]
            actions = [] if name.startswith("private/") and not login else ["pull"]
            self.send_response_only(200 if login in (None, BASIC) else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"token": issuer.token(name, actions)}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/token"
        finally:
            server.shutdown()


@contextmanager
def running(folder, scheme="token"):
    executable, issuer = program("docker-registry"), Issuer()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "root.pem").write_bytes(issuer.certificate.public_bytes(serialization.Encoding.PEM))
    with _token_server(issuer) as realm, (folder / "log").open("w") as log:
        trust = {"issuer": "test", "rootcertbundle": str(folder / "root.pem")}
        (folder / "htpasswd").write_text(f"{USER}:{BCRYPT}\n")
        schemes = {
            "token": {"realm": realm, "service": "test", **trust},
            "htpasswd": {"realm": "test", "path": str(folder / "htpasswd")},
        }
        config = {
            "version": 0.1,
            "http": {"addr": f"127.0.0.1:{port}"},
            "storage": {"filesystem": {"rootdirectory": str(folder / "data")}},
            "auth": {scheme: schemes[scheme]},
        }
        (folder / "registry.yml").write_text(yaml.safe_dump(config))
        command = [executable, "serve", folder / "registry.yml"]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                _wait_for(port, process, folder / "log")
                yield RealRegistry(
                    f"http://127.0.0.1:{port}", issuer if scheme == "token" else None
                )
            finally:
                process.terminate()


def _wait_for(port, process, log):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        if process.poll() is not None:
            break
        time.sleep(0.1)
    raise AssertionError(f"the registry did not start: {log.read_text()}")
