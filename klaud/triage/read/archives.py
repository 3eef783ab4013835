"""Walks nested archives as streams. Nothing is extracted, and damage loses only what follows it."""

import bz2
import gzip
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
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
ZIP_ENTRY = struct.Struct("<4s2xHH8xIIHH")
ZIP_MAGIC = b"PK\x03\x04"


class Stream:
    """Bytes that can be looked at before they are read, and that end where they are damaged."""

    def __init__(self, read: Callable[[int], bytes], damaged: Callable[[], None]) -> None:
        self._read, self._damaged = read, damaged
        self._ahead = b""
        self._ended = False

    def read(self, size: int = BLOCK) -> bytes:
        data = self.peek(size)
        self._ahead = self._ahead[len(data) :]
        return data

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (data := self._more(size - len(self._ahead))):
            self._ahead += data
        return self._ahead[:size]

    def unread(self, data: bytes) -> None:
        self._ahead = data + self._ahead

    def _more(self, size: int) -> bytes:
        try:
            return b"" if self._ended else self._read(size)
        except BROKEN:
            self._ended = True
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
        if file.seekable() and (archive := _indexed_zip(file)):
            with archive:
                yield from self._indexed(name, archive)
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
            inner = self._zip_entries(name, stream)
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
            for entry in inner:
                yield from self._open(*entry, layers + 1)
        except BROKEN:
            self.note(say("triage.damaged", file=name))

    def _indexed(self, name: str, archive: zipfile.ZipFile) -> Iterator[tuple[str, Stream]]:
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
                    yield from self._open(path, self._stream(path, member.read1), 1)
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

    def _zip_entries(self, name: str, stream: Stream) -> Iterator[tuple[str, Stream]]:
        """From the front, for a zip whose index is cut off or out of reach in another archive."""
        while stream.peek(4) == ZIP_MAGIC and not self._spent:
            _, flags, method, size, _, name_size, extra_size = ZIP_ENTRY.unpack(stream.read(30))
            path = _inside(name, stream.read(name_size).decode(errors="replace"))
            stream.read(extra_size)
            if flags & 1 or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                self.note(say("triage.unsupported", file=path))
                return
            sized_after = flags & 8
            if method == zipfile.ZIP_DEFLATED:
                read = _inflating(stream)
            else:
                read = _until_descriptor(stream) if sized_after else _at_most(stream.read, size)
            member = self._stream(path, read)
            if self._wanted(path):
                yield path, member
            while member.read():
                pass
            if sized_after and (
                following := re.search(rb"PK(\x03\x04|\x01\x02)", stream.peek(28)[12:])
            ):
                stream.read(12 + following.start())
        if stream.peek(4) != b"PK\x01\x02":
            raise EOFError


def _indexed_zip(file: IO[bytes]) -> zipfile.ZipFile | None:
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


def _inflating(stream: Stream) -> Callable[[int], bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)

    def read(size: int) -> bytes:
        while not inflater.eof:
            packed = inflater.unconsumed_tail or stream.read(1 << 16)
            data = inflater.decompress(packed, size)
            stream.unread(inflater.unused_data)
            if data:
                return data
            if not packed:
                raise EOFError
        return b""

    return read


def _until_descriptor(stream: Stream) -> Callable[[int], bytes]:
    def read(size: int) -> bytes:
        end = stream.peek(size + 3).find(b"PK\x07\x08")
        return stream.read(size if end < 0 else end)

    return read
