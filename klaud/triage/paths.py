"""Triages what is saved on disk: a job's log or folder, or the logs of a whole run."""

import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from klaud.errors import InputError
from klaud.messages import Message, say
from klaud.triage.failure import Failure
from klaud.triage.job import Examination
from klaud.triage.read.archives import (
    BLOCK,
    BROKEN,
    MOST_BYTES,
    NO_LOG,
    ZIP_MAGIC,
    Unpacker,
    indexed_zip,
    within_limits,
)
from klaud.triage.read.lines import printable
from klaud.triage.read.runs import Dump, Entry, copy_readable_logs, jobs_in_archive
from klaud.triage.rules.book import Rulebook

LOG_NAMES = ("job.log", "job.log.gz")
STANDARD_INPUT = Path("-")


def require_job(path: Path) -> None:
    if path == STANDARD_INPUT:
        return
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir() and not _is_one_job(path) and not jobs_in_archive(path):
        raise InputError(
            f"{path}: a job's folder holds job.log, artifacts/ or both, "
            "and a run's folder holds GitHub's log archive, unzipped"
        )


def triage_path(path: Path, rules: Rulebook) -> list[Failure]:
    """One failure for a job's log or folder, and one for each failed job in a run's logs."""
    name = printable(str(path))
    if path == STANDARD_INPUT:
        return _triage_pipe(name, "stdin", sys.stdin.buffer, rules)
    if path.is_dir():
        if _is_one_job(path):
            return [examine_folder(path, rules).failure(name)]
        return _triage_archive(name, path, rules)
    try:
        with path.open("rb") as file:
            triage = _triage_file if file.seekable() else _triage_pipe
            return triage(name, path.name, file, rules)
    except OSError as error:
        job = Examination(rules)
        _note_unreadable(job, path.name, error)
        return [job.failure(name)]


def examine_folder(path: Path, rules: Rulebook) -> Examination:
    """Reads a folder with `job.log` and `artifacts/`."""
    job = Examination(rules)
    if name := next((name for name in LOG_NAMES if (path / name).is_file()), None):
        _read(job, path / name, name, job.read_log)
    else:
        job.note(say("triage.no-log"))
    found: list[Path] = []
    if (artifacts := path / "artifacts").exists():
        walk = os.walk(artifacts, onerror=lambda e: _note_unreadable(job, e.filename, e))
        found = [Path(folder, one) for folder, _, names in walk for one in names]
    for file in sorted(found):
        # A link in an unpacked artifact could lead anywhere on this machine.
        if file.is_file() and not file.is_symlink() and not NO_LOG.search(file.name):
            _read(job, file, file.relative_to(path).as_posix(), job.read_artifact)
    return job


def _is_one_job(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*LOG_NAMES, "artifacts"))


def _triage_pipe(name: str, file_name: str, pipe: IO[bytes], rules: Rulebook) -> list[Failure]:
    """Triages a copy, since a zip's index is at its end. Past the size limit nothing is read."""
    with TemporaryFile() as copy:
        while copy.tell() <= MOST_BYTES and (data := pipe.read(BLOCK)):
            copy.write(data)
        copy.seek(0)
        return _triage_file(name, file_name, copy, rules)


def _triage_file(name: str, file_name: str, file: IO[bytes], rules: Rulebook) -> list[Failure]:
    archive = indexed_zip(file)
    if archive and within_limits(archive) and jobs_in_archive(zipfile.Path(archive)):
        return _triage_archive(name, zipfile.Path(archive), rules)
    if not archive and (failures := _triage_cut_archive(name, file_name, file, rules)):
        return failures
    file.seek(0)
    if failures := _triage_dump(name, file_name, file, rules):
        return failures
    file.seek(0)
    job = Examination(rules)
    job.read_log(file_name, file)
    return [job.failure(name)]


def _triage_cut_archive(
    name: str, file_name: str, file: IO[bytes], rules: Rulebook
) -> list[Failure]:
    """The failures in a run's archive that is cut off. Any other file gives none."""
    if file.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
        return []
    file.seek(0)
    with TemporaryFile() as copy:
        with zipfile.ZipFile(copy, "w") as whole:
            unread = copy_readable_logs(file_name, file, whole)
        folder = zipfile.Path(copy)
        return _triage_archive(name, folder, rules, unread) if jobs_in_archive(folder) else []


def _triage_dump(name: str, file_name: str, file: IO[bytes], rules: Rulebook) -> list[Failure]:
    """The failures in the output of `gh run view --log`. Any other file gives none."""
    files = Unpacker()
    logs = files.logs(file_name, file)
    if not (first := next(logs, None)) or first[0] != printable(file_name):
        return []
    found = []
    for job_name, first_line, log in Dump(first[1]).jobs():
        job = Examination(rules, files)
        job.read_steps(first[0], log, first_line)
        found.append((job.has_failed_step, job.failure(printable(job_name))))
        files.notes.clear()
    if len(found) == 1:
        return [found[0][1].but(job=name)]
    # A job that was not read to its end shows no failed step, although it may have one.
    passed_over = [note for failed, failure in found if not failed for note in failure.notes]
    unread = [note for note in passed_over if note.key != "triage.no-error"]
    return _failed(name, [one for failed, one in found if failed], rules, unread) if found else []


def _triage_archive(
    name: str, folder: Entry, rules: Rulebook, unread: Sequence[Message] = ()
) -> list[Failure]:
    found = []
    for job_name, logs in jobs_in_archive(folder).items():
        for log in logs:
            job = Examination(rules)
            _read(job, log, log.name if len(logs) == 1 else f"{job_name}/{log.name}", job.read_log)
            # A log that could not be read may be a failed job's.
            if job.has_failed_step or job.is_incomplete:
                found.append(job.failure(printable(job_name)))
                break
    return _failed(name, found, rules, unread)


def _failed(
    name: str, failures: list[Failure], rules: Rulebook, unread: Sequence[Message]
) -> list[Failure]:
    """The failures, or one `unknown` if there are none. Each says what of the run was not read."""
    if not failures:
        nothing = Examination(rules)
        nothing.note(say("triage.no-error", file=name))
        failures = [nothing.failure(name)]
    return [_with_notes(failure, unread) for failure in failures]


def _with_notes(failure: Failure, more: Iterable[Message]) -> Failure:
    notes = {str(note): note for note in (*failure.notes, *more)}
    return failure.but(notes=tuple(notes.values()))


def _read(job: Examination, file: Entry, name: str, read: Callable[[str, IO[bytes]], None]) -> None:
    try:
        with file.open("rb") as opened:
            read(name, opened)
    except BROKEN as error:
        _note_unreadable(job, name, error)


def _note_unreadable(job: Examination, name: str, error: Exception) -> None:
    why = error.strerror if isinstance(error, OSError) else error
    job.note(say("triage.unreadable", file=printable(name), why=printable(str(why))))
