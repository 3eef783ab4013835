"""An engine's Python files, from a wheel, a repository archive, a folder, or one at a time."""

import re
import zipfile
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import IO

from klaud.engines.requirements import declared_in
from klaud.errors import KlaudError
from klaud.known.description import Engine
from klaud.messages import Message, say

LARGEST_FILE = 16 << 20
LARGEST_SOURCE = 1 << 30
METADATA = re.compile(r"[^/-]+-([^/-]+)\.dist-info/METADATA")


class Unreadable(KlaudError):
    """A source cannot be had, or is not laid out in a way that klaud knows."""

    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


class Package:
    """An engine's source files. Paths start at its own folder, as in `vllm/envs.py`."""

    def __init__(
        self, engine: Engine, file: Callable[[str], bytes | None], names: Collection[str] = ()
    ) -> None:
        """`file` takes a path from the repository's root. Without `names`, nothing is listed."""
        self._engine, self._file = engine, file
        inside = (name.removeprefix(engine.folder) for name in names)
        self.paths = dict.fromkeys(name for name in inside if _is_code(name, engine))
        self._metadata = next(filter(METADATA.fullmatch, names), "")
        self.version = METADATA.sub(r"\1", self._metadata)

    @classmethod
    def from_zip(cls, engine: Engine, file: IO[bytes], marker: str) -> "Package":
        """Open an archive. `marker` is a file that shows where in it the package lies."""
        archive = zipfile.ZipFile(file)
        sizes = {one.filename: one.file_size for one in archive.infolist()}
        return cls._listed(engine, sizes, archive.read, marker)

    @classmethod
    def from_folder(cls, engine: Engine, folder: Path, marker: str) -> "Package":
        """Open the package's folder, the folder that holds it, or a checkout."""
        module, folder = engine.module, folder.resolve()
        root = folder.parent if folder.name == module and not (folder / module).is_dir() else folder
        patterns = {f"{module}/**/*.py", f"{engine.folder}{module}/**/*.py"}
        patterns |= {f"*{module}-*.dist-info/METADATA", *filter(None, [engine.requirements])}
        files = (file for pattern in patterns for file in root.glob(pattern) if file.is_file())
        sizes = {file.relative_to(root).as_posix(): file.stat().st_size for file in files}
        return cls._listed(engine, sizes, lambda path: (root / path).read_bytes(), marker)

    @classmethod
    def from_files(cls, engine: Engine, fetch: Callable[[str], bytes | None]) -> "Package":
        """Fetch files one at a time, for a repository that is too large to download."""
        return cls(engine, cache(fetch))

    @classmethod
    def _listed(
        cls, engine: Engine, sizes: dict[str, int], read: Callable[[str], bytes], marker: str
    ) -> "Package":
        roots = [name.removesuffix(marker) for name in sizes if f"/{name}".endswith(f"/{marker}")]
        if not roots:
            raise Unreadable(say("preflight.why-no-file", file=marker))
        root = min(roots, key=len)
        stored = {
            engine.folder + path: name
            for name in sizes
            if name.startswith(root) and _is_code(path := name.removeprefix(root), engine)
        }
        stored |= {name: name for name in sizes if METADATA.fullmatch(name)}
        listing = root.removesuffix(engine.folder) + (engine.requirements or "")
        if engine.requirements and listing in sizes:
            stored[engine.requirements] = listing
        own = [sizes[name] for name in stored.values()]
        if max(own) > LARGEST_FILE or sum(own) > LARGEST_SOURCE:
            raise Unreadable(say("preflight.why-large-source"))
        return cls(engine, lambda path: read(stored[path]) if path in stored else None, stored)

    def has(self, path: str) -> bool:
        if self.paths or not _is_code(path, self._engine):
            return path in self.paths
        return self._file(self._engine.folder + path) is not None

    def read(self, path: str) -> bytes:
        content = self._file(self._engine.folder + path)
        if content is None:
            raise Unreadable(say("preflight.why-no-file", file=path))
        return content

    def requirements(self) -> dict[str, str]:
        """Read the requirements from a wheel's metadata, or else from the repository."""
        path = self._metadata or self._engine.requirements
        return declared_in(path, self._file(path) or b"") if path else {}


def _is_code(path: str, engine: Engine) -> bool:
    return path.startswith(f"{engine.module}/") and path.endswith(".py")
