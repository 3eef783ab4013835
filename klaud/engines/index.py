"""Downloads from the package index and from upstream. Every call blocks."""

import ast
import logging
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, cast

import httpx2
from packaging.version import Version
from unearth import Link, Package, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient

from klaud.engines.package import LARGEST_FILE, Unreadable
from klaud.messages import say
from klaud.network import certificates

LARGEST_DOWNLOAD = 2 << 30
TIMEOUT = httpx2.Timeout(60, connect=10)
# Later sections win, as they do for `pip download`.
SECTIONS = ("global", "install", "download", ":env:")

# Its warnings name extra indexes that merely lack the package.
logging.getLogger("unearth").addHandler(logging.NullHandler())


class Absent(Unreadable):
    """The server answered that there is no such file."""


def pip_settings() -> dict[str, str]:
    command = [sys.executable, "-I", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, text=True, check=False)
    if listed.returncode:
        raise Unreadable(say("preflight.why-pip"))
    given = dict(line.split("=", 1) for line in listed.stdout.splitlines() if "=" in line)
    return {
        key.removeprefix(f"{section}."): ast.literal_eval(value)
        for section in SECTIONS
        for key, value in given.items()
        if key.startswith(f"{section}.")
    }


class Index:
    def __init__(self, url: str | None) -> None:
        """Without a URL, pip's settings hold."""
        self._url = url
        self._wheels: dict[str, dict[Version, Link]] = {}

    @cached_property
    def settings(self) -> dict[str, str]:
        return {"index-url": self._url} if self._url else pip_settings()

    def wheels(self, package: str) -> dict[Version, Link]:
        """One wheel of each version. Python files are the same on every platform."""
        if package not in self._wheels:
            with self._client() as client:
                finder = self._finder(client)
            found: list[Package] = []
            # As for pip, one source that is down does not hide the others.
            for source in list(finder.sources):
                finder.sources = [source]
                with suppress(Unreadable), self._client():
                    found += finder.find_all_packages(package)
            found.sort(
                key=lambda one: ("linux" in one.link.filename, "x86_64" in one.link.filename)
            )
            self._wheels[package] = {Version(str(one.version)): one.link for one in found}
        if not self._wheels[package]:
            raise Unreadable(say("preflight.why-unlisted", package=package))
        return self._wheels[package]

    def metadata(self, wheel: Link) -> bytes:
        if separate := wheel.dist_info_link:
            with self.download(separate.url) as file:
                return file.read(LARGEST_FILE)
        with self.download(wheel.url_without_fragment) as file:
            try:
                archive = zipfile.ZipFile(file)
                names = [n for n in archive.namelist() if n.endswith(".dist-info/METADATA")]
                return archive.open(min(names, key=len)).read(LARGEST_FILE)
            except (zipfile.BadZipFile, ValueError):
                raise Unreadable(say("preflight.why-no-zip")) from None

    def file(self, url: str) -> bytes | None:
        """One source file, or None if there is none at this URL."""
        try:
            with self.download(url) as file:
                content = file.read(LARGEST_FILE + 1)
        except Absent:
            return None
        if len(content) > LARGEST_FILE:
            raise Unreadable(say("preflight.why-large-source"))
        return content

    @contextmanager
    def download(self, url: str) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as file:
            with self._client() as client, client.stream("GET", url) as reply:
                if reply.status_code != httpx2.codes.OK:
                    kind = Absent if reply.status_code == httpx2.codes.NOT_FOUND else Unreadable
                    raise kind(say("preflight.why-download", error=f"HTTP {reply.status_code}"))
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    if file.tell() > LARGEST_DOWNLOAD:
                        raise Unreadable(say("preflight.why-large-download"))
            file.seek(0)
            yield file

    def _finder(self, client: PyPIClient) -> PackageFinder:
        finder = PackageFinder(
            cast("Fetcher", client),
            index_urls=self._listed("index-url"),
            ignore_compatibility=True,
            only_binary=[":all:"],
        )
        for url in self._listed("extra-index-url"):
            finder.add_index_url(url)
        if self.settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            finder.sources.clear()
        for url in self._listed("find-links"):
            finder.add_find_links(url)
        return finder

    @contextmanager
    def _client(self) -> Iterator[PyPIClient]:
        """Open an HTTP client whose errors leave out the URL, which may hold a password."""
        try:
            yield self._session
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, KeyError) as error:
            raise Unreadable(say("preflight.why-download", error=type(error).__name__)) from None

    @cached_property
    def _session(self) -> PyPIClient:
        indexes = self._listed("index-url") + self._listed("extra-index-url")
        trusted = certificates()
        if more := self.settings.get("cert"):
            trusted.load_verify_locations(more)
        return PyPIClient(
            trusted_hosts=self._listed("trusted-host"),
            verify=trusted,
            proxy=self.settings.get("proxy"),
            auth=MultiDomainBasicAuth(prompting=False, index_urls=indexes),
            timeout=TIMEOUT,
            follow_redirects=True,
            # No connection stays open, so the client needs no closing.
            limits=httpx2.Limits(max_keepalive_connections=0),
        )

    def _listed(self, setting: str) -> list[str]:
        return self.settings.get(setting, "").split()
