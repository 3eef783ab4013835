"""Reads results from a run's artifacts, or from files on disk."""

import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from klaud.config.settings import Settings
from klaud.errors import InputError
from klaud.github.actions import Run
from klaud.github.client import GitHub
from klaud.messages import say
from klaud.recipes.family import Point
from klaud.results.fields import clipped
from klaud.results.format import Format
from klaud.results.generic import Generic
from klaud.results.inferencex import InferenceX
from klaud.results.measurements import Reading, Results, Upload
from klaud.results.native.format import Native

LARGEST = 64 << 20
"""The size limit of a result file, and of all those in one artifact together."""
LARGEST_ARTIFACT = 1 << 30
"""An artifact may be larger, since it can hold media or every request that was sent."""


def format_for(settings: Settings, family: str | None, points: Sequence[Point]) -> Format:
    if settings.results.format == "inferencex":
        return InferenceX()
    return (Generic if settings.results.metrics else Native)(settings, family, points)


async def collect(github: GitHub, run: Run, form: Format, only: str = "") -> Results:
    """Reads the run's result artifacts, or those of them whose names start with `only`."""
    [results] = await collect_each(github, run, [form], only)
    return results


async def collect_each(
    github: GitHub, run: Run, forms: Sequence[Format], only: str = ""
) -> list[Results]:
    """Reads the artifacts for each family of a group, and downloads them once."""
    each, wanted = [Results(reran=run.attempt > 1) for _ in forms], forms[0].wants_artifact
    artifacts = await github.actions.artifacts(run.id)
    for order, artifact in enumerate(artifacts):
        if not (wanted(artifact.name) and artifact.name.startswith(only)):
            continue
        name, fits = clipped(artifact.name), artifact.size <= LARGEST_ARTIFACT
        with TemporaryFile() as content:
            is_there = (
                fits
                and not artifact.expired
                and await github.actions.download_artifact(artifact.id, content, LARGEST_ARTIFACT)
            )
            for form, results in zip(forms, each, strict=True):
                if not fits:
                    results.report(
                        say("results.too-large", file=name, limit=LARGEST_ARTIFACT >> 20)
                    )
                elif not is_there:
                    results.report(say("results.expired", file=name), "expired")
                else:
                    upload = Upload(order, form.is_aggregate(name), artifact=artifact.name)
                    _read_artifact(name, content, upload, form, results)
    for form, results in zip(forms, each, strict=True):
        if not any(wanted(artifact.name) for artifact in artifacts):
            results.unmatched = [clipped(artifact.name) for artifact in artifacts]
        _drop_others(results, form, forms)
        form.settle(results)
    return each


def _drop_others(results: Results, form: Format, forms: Sequence[Format]) -> None:
    """Drops the rows of files that are named after another family of the group."""

    def is_own(row: Reading) -> bool:
        own = len(form.name_in(row.upload.file))
        return all(len(other.name_in(row.upload.file)) <= own for other in forms)

    results.has_others |= not all(map(is_own, results.measurements))
    results.measurements = list(filter(is_own, results.measurements))
    results.scores = list(filter(is_own, results.scores))


def read_paths(paths: Iterable[Path], form: Format) -> Results:
    """Each path is a file of rows, a downloaded artifact, or a folder of either."""
    results = Results()
    folders: dict[Path, list[Path]] = {}
    for file in dict.fromkeys(file for path in paths for file in _files(path, form)):
        if file.suffix == ".zip":
            with file.open("rb") as content:
                upload = Upload(0, form.is_aggregate(file.stem))
                _read_artifact(str(file), content, upload, form, results)
        elif file.stat().st_size > LARGEST:
            raise InputError(f"{file}: larger than the limit of {LARGEST >> 20} MB")
        else:
            folders.setdefault(file.parent, []).append(file)
    for folder, files in folders.items():
        contents = {file.as_posix(): file.read_bytes() for file in files}
        form.read(contents, Upload(0, form.is_aggregate(folder.name)), results)
    form.settle(results)
    return results


def _files(path: Path, form: Format) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and (
            form.wants_artifact(file.stem)
            if file.suffix == ".zip"
            else form.wants_file(file.as_posix())
        )
    ]


def _read_artifact(
    name: str, content: IO[bytes], upload: Upload, form: Format, into: Results
) -> None:
    content.seek(0)
    start = content.read(1)
    content.seek(0)
    try:
        # upload-artifact can store one file as it is, and then names the artifact after it.
        if zipfile.is_zipfile(content) or not (form.wants_file(name) or start in (b"{", b"[")):
            files = _unzipped(name, content, upload, form, into)
        else:
            content.seek(0)
            files = {name: data} if len(data := content.read(LARGEST + 1)) <= LARGEST else None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        into.report(say("results.bad-file", file=name), "damaged")
        return
    if files is None:
        into.report(say("results.too-large", file=name, limit=LARGEST >> 20))
    else:
        form.read(files, upload, into)


def _unzipped(
    name: str, content: IO[bytes], upload: Upload, form: Format, into: Results
) -> dict[str, bytes] | None:
    """The result files in an archive. None if they are too large."""
    with zipfile.ZipFile(content) as archive:
        if any(one.endswith((".log", ".out", ".txt")) for one in archive.namelist()):
            into.with_logs.add(upload.artifact)
        paths = {f"{name}/{one.filename}": one for one in archive.infolist()}
        members = {path: one for path, one in paths.items() if form.wants_file(path)}
        if sum(member.file_size for member in members.values()) > LARGEST:
            return None
        return {path: archive.read(member) for path, member in members.items()}
