"""Reads an engine's source with the reader that knows its layout."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from klaud.engines import sglang, vllm
from klaud.engines.package import Package, Unreadable
from klaud.engines.surface import Surface
from klaud.known.engines import ENGINES
from klaud.messages import say


@dataclass(frozen=True)
class Reader:
    marker: str
    """A file that every version has."""
    parse: Callable[[Package, str], Surface]

    def read(self, source: IO[bytes] | Path, ref: str | None = None) -> Surface:
        """Read an open wheel or repository archive, or a folder."""
        try:
            if isinstance(source, Path):
                package = Package.from_folder(source, self.marker)
            else:
                package = Package.from_zip(source, self.marker)
            surface = self.parse(package, ref or package.version)
            requires = package.requirements(ENGINES[surface.engine].requirements)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise Unreadable(say("preflight.why-no-zip")) from None
        except RecursionError:
            raise Unreadable(say("preflight.why-endless")) from None
        if not surface.flags:
            raise Unreadable(say("preflight.why-no-flags", file=self.marker))
        return surface.but(requires=requires)


READERS = {
    "sglang": Reader(sglang.SERVER_ARGS, sglang.read),
    "vllm": Reader(vllm.ARG_UTILS, vllm.read),
}
