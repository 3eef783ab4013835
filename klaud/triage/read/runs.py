"""Splits the logs of a whole run, as GitHub's archive or `gh run view --log` has them, by job."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from klaud.messages import Message
from klaud.triage.read.archives import BLOCK, Stream, Unpacker
from klaud.triage.read.lines import printable

NUMBERED = re.compile(r"(-?\d+)_(.+)\.txt")
FIRST_STEP = "1_Set up job.txt"
GH_LINE = rb"([^\t\n]{1,300})\t[^\t\n]{1,300}\t(?:\xef\xbb\xbf)?\d{4}-\d\d-\d\dT"
LONGEST_PREFIX = 1024

Entry = Path | zipfile.Path


def jobs_in_archive(folder: Entry) -> dict[str, list[Entry]]:
    """Each job's log by the job's name, or its steps' logs in order where that is all there is.

    GitHub's archive has `0_JOB.txt` for each job, and often a folder `JOB/1_STEP.txt` too.
    """
    folders = [entry for entry in folder.iterdir() if entry.is_dir()]
    jobs: dict[str, list[Entry]] = {}
    for name, log in _numbered(folder):
        jobs[f"{name} ({log.name})" if name in jobs else name] = [log]
    # An archive that was unpacked and packed again has gained a folder.
    if not jobs and len(folders) == 1 and not (folders[0] / FIRST_STEP).exists():
        return jobs_in_archive(folders[0]) if _numbered(folders[0]) else {}
    for job in sorted(folders, key=lambda entry: entry.name):
        if job.name not in jobs and (steps := _numbered(job)):
            jobs[job.name] = [log for _, log in steps]
    return jobs


def copy_readable_logs(name: str, damaged: IO[bytes], copy: zipfile.ZipFile) -> list[Message]:
    """Copies the jobs' logs out of a zip that has lost its index, and says what was not read."""
    files = Unpacker(lambda path: bool(NUMBERED.fullmatch(path.rpartition("/")[2])))
    for path, log in files.logs(name, damaged):
        if (inner := path.removeprefix(f"{printable(name)}/")) not in copy.NameToInfo:
            with copy.open(inner, "w", force_zip64=True) as entry:
                shutil.copyfileobj(log, entry)
    return files.notes


def _numbered(folder: Entry) -> list[tuple[str, Entry]]:
    found = [
        (int(match[1]), match[2], entry)
        for entry in folder.iterdir()
        if (match := NUMBERED.fullmatch(entry.name)) and entry.is_file()
        if not (isinstance(entry, Path) and entry.is_symlink())
    ]
    return [(name, entry) for _, name, entry in sorted(found, key=lambda one: one[:2])]


class Dump:
    """The output of `gh run view --log`, in which each line begins with its job and step."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._line = 1

    def next_job(self) -> bytes | None:
        """The job of the next line, or None if it is no line of a dump."""
        head = self._stream.peek(LONGEST_PREFIX).removeprefix(b"\xef\xbb\xbf")
        found = re.match(GH_LINE, head)
        return found[1] if found else None

    def jobs(self) -> Iterator[tuple[str, int, Stream]]:
        """Each job's name, first line number and log. Read each before asking for the next."""
        while job := self.next_job():
            log = self._log_of(job)
            yield job.decode(errors="replace"), self._line, log
            while log.read():
                pass

    def _log_of(self, job: bytes) -> Stream:
        other_job = re.compile(rb"\n(?!" + re.escape(job) + rb"\t)" + GH_LINE)
        ended = False

        def read(size: int) -> bytes:
            nonlocal ended
            if ended:
                return b""
            size = min(size, BLOCK)
            found = other_job.search(self._stream.peek(size + LONGEST_PREFIX))
            if found and found.start() < size:
                size, ended = found.start() + 1, True
            data = self._stream.read(size)
            self._line += data.count(b"\n")
            return data

        return Stream(read)
