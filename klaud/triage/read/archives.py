"""Reads the logs in nested archives as streams. Damage loses only what follows it."""

import bz2
import gzip
import lzma
import re
import shutil
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO, cast

from klaud.messages import Message, say
from klaud.triage.read.lines import printable

MOST_BYTES = 2 << 30
# Logs pack about 10 to 50 times. What packs far better is a bomb, or one line in an endless loop.
MOST_GROWTH, SPARE_BYTES = 200, 256 << 20
MOST_LAYERS = 8
MOST_FILES = 20_000
MOST_NOTES = 10
BLOCK = 1 << 18

# Sources, configs and results quote errors that never happened.
NO_LOG = re.compile(
    r"(?i)(?<!log)\.(py[ci]?|sh|sbatch|ya?ml|toml|jsonl?|[ct]sv|xml|html?|css|[jt]s|md|rst|diff"
    r"|patch|c|cc|cpp|cu|h|go|rs|java|class|jar|whl|so|png|jpe?g|svg|pdf|npy|pt|safetensors"
    r"|parquet|sqlite|nsys-rep)(\.gz)?$"
)
DAMAGE = (EOFError, OSError, ValueError, RuntimeError, struct.error, zlib.error, lzma.LZMAError)
BROKEN = (*DAMAGE, zipfile.BadZipFile, tarfile.TarError)
ZIP_MAGIC = b"PK\x03\x04"


class Stream:
    """Bytes that can be looked at before they are read, and that end where they are damaged."""

    def __init__(
        self, read: Callable[[int], bytes], damaged: Callable[[], None] = lambda: None
    ) -> None:
        self._read, self._damaged = read, damaged
        self._ahead = b""
        self.ended_cleanly = True

    def read(self, size: int = BLOCK) -> bytes:
        data = self.peek(size)
        self._ahead = self._ahead[len(data) :]
        return data

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (data := self._more(size - len(self._ahead))):
            self._ahead += data
        return self._ahead[:size]

    def _more(self, size: int) -> bytes:
        try:
            return self._read(size) if self.ended_cleanly else b""
        except BROKEN:
            self.ended_cleanly = False
            self._damaged()
            return b""


class Unpacker:
    """Opens one job's files, within one set of limits, and notes what it could not read."""

    def __init__(self, wants: Callable[[str], bool] = lambda name: not NO_LOG.search(name)) -> None:
        self._wants = wants
        self.notes: list[Message] = []
        self._bytes_left, self._files_left = MOST_BYTES, MOST_FILES
        self._spare = SPARE_BYTES
        """What the job's files may still unpack to, beyond the growth that each is allowed."""
        self._unpacked, self._swollen = 0, False
        self._packed: Callable[[], int] = int
        """How far the file in hand has been read."""

    def note(self, message: Message) -> None:
        if len(self.notes) < MOST_NOTES and message not in self.notes and not self._spent:
            self.notes.append(message)

    def logs(self, name: str, file: IO[bytes]) -> Iterator[tuple[str, Stream]]:
        """The file itself, or each log inside it. Read each before asking for the next."""
        name = printable(name)
        self._unpacked = 0
        self._packed = file.tell if file.seekable() else lambda: MOST_BYTES
        if file.seekable() and (archive := indexed_zip(file)):
            with archive:
                yield from self._indexed(name, archive, 0)
        else:
            yield from self._open(name, self._stream(name, file.read), 0)
        self._spare, self._swollen = max(0, self._spare - max(0, self._excess)), False

    @property
    def _excess(self) -> int:
        return self._unpacked - MOST_GROWTH * self._packed()

    @property
    def _spent(self) -> bool:
        return self._bytes_left < 0 or self._files_left < 0 or self._swollen

    def _stream(self, name: str, read: Callable[[int], bytes], *, counted: bool = True) -> Stream:
        def limited(size: int) -> bytes:
            data = b"" if self._spent else read(size)
            if counted and data:
                if len(data) > self._bytes_left:
                    self.notes.append(say("triage.too-large", file=name, gib=MOST_BYTES >> 30))
                self._bytes_left -= len(data)
                self._unpacked += len(data)
                if self._excess > self._spare:
                    self.note(say("triage.swollen", file=name, limit=MOST_GROWTH))
                    self._swollen = True
            return data

        return Stream(limited, lambda: self.note(say("triage.damaged", file=name)))

    def _wanted(self, name: str) -> bool:
        if self._files_left == 0:
            self.notes.append(say("triage.too-many", file=name, limit=MOST_FILES))
        self._files_left -= 1
        return not (self._spent or name.endswith("/")) and self._wants(name)

    def _open(self, name: str, stream: Stream, layers: int) -> Iterator[tuple[str, Stream]]:
        head, file = stream.peek(512), cast(IO[bytes], stream)
        inner: Iterator[tuple[str, Stream]]
        if head.startswith(b"\x1f\x8b"):
            inner = iter([(name, self._stream(name, gzip.GzipFile(fileobj=file).read1))])
        elif head.startswith(b"\xfd7zXZ"):
            inner = iter([(name, self._stream(name, lzma.LZMAFile(file).read1))])  # noqa: SIM115
        elif head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
            inner = iter([(name, self._stream(name, bz2.BZ2File(file).read1))])
        elif head.startswith(ZIP_MAGIC):
            inner = iter(())
        elif head[257:262] == b"ustar":
            inner = self._tar_entries(name, file)
        else:
            if head.startswith((b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")):
                self.note(say("triage.unsupported", file=name))
            else:
                yield name, stream
            return
        if layers == MOST_LAYERS:
            self.note(say("triage.too-deep", file=name, limit=MOST_LAYERS))
            return
        try:
            if head.startswith(ZIP_MAGIC):
                yield from self._zip(name, stream, layers)
            for entry in inner:
                yield from self._open(*entry, layers + 1)
        except BROKEN:
            self.note(say("triage.damaged", file=name))

    def _indexed(
        self, name: str, archive: zipfile.ZipFile, layers: int
    ) -> Iterator[tuple[str, Stream]]:
        for entry in archive.infolist():
            path = _inside(name, entry.filename)
            if self._spent:
                return
            if not self._wanted(path):
                continue
            if entry.file_size > self._bytes_left:
                self.note(say("triage.too-large", file=path, gib=MOST_BYTES >> 30))
                continue
            try:
                with cast(zipfile.ZipExtFile, archive.open(entry)) as member:
                    yield from self._open(path, self._stream(path, member.read1), layers + 1)
            except RuntimeError:
                # How zipfile refuses a password or a method that it lacks.
                self.note(say("triage.unsupported", file=path))
            except BROKEN:
                self.note(say("triage.damaged", file=path))

    def _tar_entries(self, name: str, file: IO[bytes]) -> Iterator[tuple[str, Stream]]:
        with tarfile.open(fileobj=file, mode="r|", bufsize=BLOCK) as tar:
            for entry in tar:
                path = _inside(name, entry.name)
                if self._wanted(path) and entry.isfile():
                    # Unlike `extractfile`, this keeps the readable part of a cut-off entry.
                    read = _at_most(cast(IO[bytes], tar.fileobj).read, entry.size)
                    yield path, self._stream(path, read, counted=False)
                if self._spent:
                    return

    def _zip(self, name: str, stream: Stream, layers: int) -> Iterator[tuple[str, Stream]]:
        """Reads a zip that is cut off or inside another archive, from a copy that can seek."""
        with TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            if archive := indexed_zip(copy):
                yield from self._indexed(name, archive, layers)
                return
            for entry in self._unindexed(name, copy):
                yield from self._open(*entry, layers + 1)

    def _unindexed(self, name: str, file: IO[bytes]) -> Iterator[tuple[str, Stream]]:
        """The entries of a zip whose index is lost, from the front."""
        # Importing it takes longer than triaging most logs.
        from stream_unzip import stream_unzip

        self.note(say("triage.damaged", file=name))
        for member, _, chunks in stream_unzip(iter(partial(file.read, BLOCK), b"")):
            path = _inside(name, member.decode(errors="replace"))
            stream = self._stream(path, partial(_next_chunk, filter(None, chunks)))
            if self._wanted(path):
                yield path, stream
            while stream.read():
                pass
            if self._spent or not stream.ended_cleanly:
                return


def _next_chunk(chunks: Iterator[bytes], _size: int) -> bytes:
    return next(chunks, b"")


def indexed_zip(file: IO[bytes]) -> zipfile.ZipFile | None:
    """The file as a zip, if it is one and its index is whole."""
    try:
        if file.read(2) == b"PK":
            archive = zipfile.ZipFile(file)
            # In a cut-off zip, the last index can be that of a zip stored inside it.
            if min((entry.header_offset for entry in archive.infolist()), default=0) == 0:
                return archive
    except BROKEN:
        pass
    file.seek(0)
    return None


def within_limits(archive: zipfile.ZipFile) -> bool:
    """Whether the sizes in a zip's index keep to the limits. `zipfile` reads no more than those."""
    entries = archive.infolist()
    size, packed = sum(e.file_size for e in entries), sum(e.compress_size for e in entries)
    return len(entries) <= MOST_FILES and size <= min(
        MOST_BYTES, MOST_GROWTH * packed + SPARE_BYTES
    )


def _inside(archive: str, member: str) -> str:
    return f"{archive}/{printable(member.removeprefix('./')[-200:])}"


def _at_most(read: Callable[[int], bytes], left: int) -> Callable[[int], bytes]:
    def limited(size: int) -> bytes:
        nonlocal left
        data = read(min(size, left))
        if left and not data:
            raise EOFError
        left -= len(data)
        return data

    return limited
