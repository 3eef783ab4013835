"""The engines whose source klaud can read."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

from klaud.engines import sglang, vllm
from klaud.engines.origin import git_ref
from klaud.engines.package import Package, Unreadable
from klaud.engines.surface import OLD_PREFIX, PREFIX, Surface
from klaud.messages import say


@dataclass(frozen=True)
class Engine:
    name: str
    """Also its name in a package index."""
    repository: str
    marker: str
    folder: str
    """Where the package lies in its repository."""
    prefixes: tuple[str, ...]
    """Of the variables that are its own."""
    reader: Callable[[Package, str], Surface]

    def read(self, source: IO[bytes] | Path, ref: str | None = None) -> Surface:
        """From an open wheel or repository archive, or from a folder."""
        try:
            if isinstance(source, Path):
                package = Package.from_folder(source, self.marker)
            else:
                package = Package.from_zip(source, self.marker)
            surface = self.reader(package, ref or package.version)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise Unreadable(say("preflight.why-no-zip")) from None
        except RecursionError:
            raise Unreadable(say("preflight.why-endless")) from None
        if not surface.flags:
            raise Unreadable(say("preflight.why-no-flags", file=self.marker))
        return surface

    def url(self, upstream: str) -> str:
        return f"{upstream.rstrip('/')}/{self.repository}"

    def file_url(self, upstream: str, ref: str, at: str) -> str:
        path = quote(self.folder + at, safe="/#")
        return f"{self.url(upstream)}/blob/{git_ref(ref)}/{path}"


ENGINES = {
    "sglang": Engine(
        name="sglang",
        repository="sgl-project/sglang",
        marker=sglang.SERVER_ARGS,
        folder="python/",
        prefixes=(PREFIX, OLD_PREFIX),
        reader=sglang.read,
    ),
    "vllm": Engine(
        name="vllm",
        repository="vllm-project/vllm",
        marker=vllm.ARG_UTILS,
        folder="",
        prefixes=("VLLM_",),
        reader=vllm.read,
    ),
}
