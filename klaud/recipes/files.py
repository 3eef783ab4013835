"""A repository's text files, wherever they are kept."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from posixpath import dirname
from tempfile import TemporaryDirectory
from typing import Protocol

from klaud.errors import InputError


class Files(Protocol):
    def exists(self, path: str) -> bool: ...

    def read(self, path: str) -> str:
        """The exact text: line ends and a byte-order mark are kept."""
        ...

    def glob(self, pattern: str) -> list[str]: ...


def matching(paths: Iterable[str], pattern: str) -> list[str]:
    """Return the paths that match. `*` and `?` match within a name, and `**/` any folders."""
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|[*?])", pattern.removeprefix("./"))
    regex = re.compile("".join(wildcards.get(part) or re.escape(part) for part in parts))
    return sorted(filter(regex.fullmatch, paths))


def text_or_empty(files: Files, path: str) -> str:
    return files.read(path) if files.exists(path) else ""


def decoded(path: str, content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 at byte {error.start}. Save it as UTF-8.") from None


@lru_cache(maxsize=16_384)
def _is_inside(root: Path, folder: str) -> bool:
    return (root / folder).resolve().is_relative_to(root.resolve())


@dataclass(frozen=True)
class Checkout:
    root: Path

    def exists(self, path: str) -> bool:
        """Whether it is a file in the checkout. A link is none, since its target may be shared."""
        file = self.root / path
        return file.is_file() and not file.is_symlink() and _is_inside(self.root, dirname(path))

    def read(self, path: str) -> str:
        if not self.exists(path):
            raise InputError(f"{self.root / path}: no such file (links are not followed)")
        try:
            return decoded(path, (self.root / path).read_bytes())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    def write(self, changes: Mapping[str, str]) -> None:
        """Replace the files, but only once all the new texts are on disk."""
        with ExitStack() as stack:
            moves = []
            for path, text in changes.items():
                file = (self.root / path).resolve()
                if not os.access(file, os.W_OK) or not os.access(file.parent, os.W_OK):
                    raise InputError(f"{path}: it or its folder is read-only. No file was changed.")
                folder = stack.enter_context(TemporaryDirectory(dir=file.parent, prefix=".klaud"))
                new = Path(folder, file.name)
                new.write_bytes(text.encode())
                shutil.copymode(file, new)
                moves.append((new, file))
            for new, file in moves:
                new.replace(file)

    def glob(self, pattern: str) -> list[str]:
        if not re.search(r"[*?]", pattern):
            return list(filter(self.exists, [pattern.removeprefix("./")]))
        fixed = re.split(r"[*?]", pattern.removeprefix("./"))[0].rpartition("/")[0]
        start = self.root / fixed
        is_inside = start.is_dir() and _is_inside(self.root, fixed)
        return matching(self._under(fixed + "/" * bool(fixed)), pattern) if is_inside else []

    def _under(self, folder: str) -> Iterator[str]:
        """Yield every file below a folder, without following links."""
        with suppress(PermissionError), os.scandir(self.root / folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield folder + entry.name
                elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", ".venv"):
                    yield from self._under(f"{folder}{entry.name}/")


@dataclass(frozen=True)
class Fetched:
    """A commit's listing, and those of its files that were fetched."""

    paths: Collection[str]
    contents: Mapping[str, bytes]

    def exists(self, path: str) -> bool:
        return path in self.paths

    def read(self, path: str) -> str:
        if not self.exists(path):
            raise InputError(f"{path}: no such file")
        return decoded(path, self.contents[path])

    def glob(self, pattern: str) -> list[str]:
        return matching(self.paths, pattern)


@dataclass(frozen=True)
class Edited:
    """Some files with changed texts laid over them."""

    base: Files
    changes: Mapping[str, str]

    def exists(self, path: str) -> bool:
        return path in self.changes or self.base.exists(path)

    def read(self, path: str) -> str:
        return self.changes[path] if path in self.changes else self.base.read(path)

    def glob(self, pattern: str) -> list[str]:
        return sorted({*self.base.glob(pattern), *matching(self.changes, pattern)})
