"""Builds what a job leaves behind, and triages it."""

import gzip
import io
import tarfile
import zipfile

from klaud.triage.job import Examination
from klaud.triage.rules.book import rulebook

EXIT = "##[error]Process completed with exit code 1."
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
DNS = "curl: (6) Could not resolve host: data.example.org"


def step(output, script="./ci.sh", *, failed=True, at="04:48:00"):
    lines = [f"##[group]Run {script.splitlines()[0]}", *script.splitlines()]
    lines += ["shell: /usr/bin/bash -e {0}", "##[endgroup]", *output.splitlines(), *[EXIT] * failed]
    return "".join(f"2026-09-11T{at}.0000000Z {line}\n" for line in lines)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def triage(log, files=None, *, rules=(), ended_at=None):
    job = Examination(rulebook(rules))
    job.read_log("job.log", io.BytesIO(as_bytes(log)))
    for name, content in (files or {}).items():
        job.read_artifact(name, io.BytesIO(as_bytes(content)))
    return job.failure("job", ended_at)


def quoted(failure):
    return "\n".join(line.text for line in failure.evidence)


def notes(failure):
    return [note.key.removeprefix("triage.") for note in failure.notes]


class _Pipe(io.BytesIO):
    def seek(self, *args):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, *, streamed=False):
    """Streamed, as upload-artifact writes it, each entry's size comes after its data."""
    content = _Pipe() if streamed else io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(as_bytes(data))
            tar.addfile(entry, io.BytesIO(as_bytes(data)))
    return gzip.compress(content.getvalue())
