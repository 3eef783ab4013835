"""Triage of a job that is saved on disk."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import IO

from klaud.errors import InputError
from klaud.messages import say
from klaud.triage.failure import Failure
from klaud.triage.job import Examination
from klaud.triage.read.archives import NO_LOG
from klaud.triage.read.lines import printable
from klaud.triage.rules.book import Rulebook

LOG_NAMES = ("job.log", "job.log.gz")


def require_job(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir() and not any((path / name).exists() for name in (*LOG_NAMES, "artifacts")):
        raise InputError(f"{path}: a job's folder holds job.log, artifacts/ or both")


def triage_path(path: Path, rules: Rulebook) -> Failure:
    """`path` is a log, or a folder with `job.log` and `artifacts/`."""
    job = Examination(rules)

    def unreadable(name: str, error: OSError) -> None:
        job.note(say("triage.unreadable", file=printable(name), why=str(error.strerror)))

    def read(file: Path, name: str, reader: Callable[[str, IO[bytes]], None]) -> None:
        try:
            with file.open("rb") as opened:
                reader(name, opened)
        except OSError as error:
            unreadable(name, error)

    if not path.is_dir():
        read(path, path.name, job.read_log)
        return job.failure(printable(str(path)))
    if name := next((name for name in LOG_NAMES if (path / name).is_file()), None):
        read(path / name, name, job.read_log)
    else:
        job.note(say("triage.no-log"))
    found: list[Path] = []
    if (artifacts := path / "artifacts").exists():
        for folder, _, names in os.walk(artifacts, onerror=lambda e: unreadable(e.filename, e)):
            found += [Path(folder, one) for one in names]
    for file in sorted(found):
        # A link in an unpacked artifact could lead anywhere on this machine.
        if file.is_file() and not file.is_symlink() and not NO_LOG.search(file.name):
            read(file, file.relative_to(path).as_posix(), job.read_artifact)
    return job.failure(printable(str(path)))
