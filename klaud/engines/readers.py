"""Reads an engine's source with the reader that knows its layout."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from klaud.engines import atom, dynamo, sglang, trt, vllm
from klaud.engines.entrypoints import entry_points
from klaud.engines.package import Package, Unreadable
from klaud.engines.surface import Surface
from klaud.known.description import Engine
from klaud.known.engines import ATOM, DYNAMO_WORKERS, SGLANG, TRT, VLLM
from klaud.messages import say


@dataclass(frozen=True)
class Reader:
    engine: Engine
    marker: str
    """A file that every version has."""
    parse: Callable[[Package, str], Surface]
    by_file: bool = False
    """Its wheels and its repository are too large to download, so single files are fetched."""

    def read(self, source: IO[bytes] | Path | Package, ref: str | None = None) -> Surface:
        """Read an open wheel or repository archive, a folder, or files that are fetched."""
        try:
            if isinstance(source, Package):
                package = source
            elif isinstance(source, Path):
                package = Package.from_folder(self.engine, source, self.marker)
            else:
                package = Package.from_zip(self.engine, source, self.marker)
            surface = self.parse(package, ref or package.version).but(
                requires=package.requirements(), entry_points=entry_points(self.engine, package)
            )
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise Unreadable(say("preflight.why-no-zip")) from None
        except RecursionError:
            raise Unreadable(say("preflight.why-endless")) from None
        if not surface.flags:
            raise Unreadable(say("preflight.why-no-flags", file=self.marker))
        return surface


READERS = {
    reader.engine.name: reader
    for reader in (
        Reader(SGLANG, sglang.SERVER_ARGS, sglang.read),
        Reader(VLLM, vllm.ARG_UTILS, vllm.read),
        Reader(TRT, trt.SERVE, trt.read, by_file=True),
        Reader(ATOM, atom.ARG_UTILS, atom.read),
        *(
            Reader(worker, dynamo.marker(worker), partial(dynamo.read, worker))
            for worker in DYNAMO_WORKERS.values()
        ),
    )
}
