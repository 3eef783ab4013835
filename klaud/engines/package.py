"""An engine's Python files, from a wheel, a repository archive or a folder."""

import re
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from klaud.engines.requirements import declared_in
from klaud.errors import KlaudError
from klaud.messages import Message, say

LARGEST_FILE = 16 << 20
LARGEST_SOURCE = 1 << 30


class Unreadable(KlaudError):
    """A source cannot be had, or is not laid out in a way that klaud knows."""

    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


class Package:
    """Paths start at the package's own folder, as in `vllm/envs.py`."""

    def __init__(self, sizes: dict[str, int], read: Callable[[str], bytes], marker: str) -> None:
        """`marker` is a file that every version has, which shows where the package lies."""
        roots = [name.removesuffix(marker) for name in sizes if f"/{name}".endswith(f"/{marker}")]
        if not roots:
            raise Unreadable(say("preflight.why-no-file", file=marker))
        self._root, self._read = min(roots, key=len), read
        inside = self._root + marker.partition("/")[0] + "/"
        own = {n: size for n, size in sizes.items() if n.startswith(inside) and n.endswith(".py")}
        if max(own.values()) > LARGEST_FILE or sum(own.values()) > LARGEST_SOURCE:
            raise Unreadable(say("preflight.why-large-source"))
        self.paths = dict.fromkeys(name.removeprefix(self._root) for name in own)
        self._names = sizes.keys()
        self.version = _version(sizes, marker.partition("/")[0])

    @classmethod
    def from_zip(cls, file: IO[bytes], marker: str) -> "Package":
        archive = zipfile.ZipFile(file)
        return cls({i.filename: i.file_size for i in archive.infolist()}, archive.read, marker)

    @classmethod
    def from_folder(cls, folder: Path, marker: str) -> "Package":
        """`folder` is the package, the folder that holds it, or a checkout of the repository."""
        name, folder = marker.partition("/")[0], folder.resolve()
        parents = [folder, folder / "python", *([folder.parent] if folder.name == name else [])]
        root = next((parent for parent in parents if (parent / marker).is_file()), None)
        if not root:
            raise Unreadable(say("preflight.why-no-file", file=marker))
        files = [*(root / name).rglob("*.py"), *root.glob(f"{name}-*.dist-info/METADATA")]
        sizes = {f.relative_to(root).as_posix(): f.stat().st_size for f in files if f.is_file()}
        return cls(sizes, lambda path: (root / path).read_bytes(), marker)

    def read(self, path: str) -> bytes:
        return self._read(self._root + path)

    def requirements(self, file: str | None) -> dict[str, str]:
        """From a wheel's metadata, or else from this file of the repository."""
        listed = (
            name
            for name in self._names
            if name.endswith(".dist-info/METADATA") or (file and f"/{name}".endswith(f"/{file}"))
        )
        name = min(listed, key=lambda name: name.count("/"), default=None)
        return declared_in(name, self._read(name)) if name else {}


def _version(names: Iterable[str], package: str) -> str:
    pattern = re.compile(rf"{package}-([^/-]+)\.dist-info/METADATA")
    return next((found[1] for name in names if (found := pattern.fullmatch(name))), "")
