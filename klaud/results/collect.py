"""Reads results from a run's artifacts, or from files on disk."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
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
from klaud.results.measurements import Results, Upload

LARGEST = 64 << 20
"""Of an artifact, of the result files in it together, and of a file on disk."""


def format_for(settings: Settings, family: str | None, points: Sequence[Point]) -> Format:
    if settings.results.format == "inferencex":
        return InferenceX()
    return Generic(settings.results, family, points)


async def collect(github: GitHub, run: Run, form: Format, only: str = "") -> Results:
    """Of the artifacts that hold results, those whose names start with `only`."""
    results = Results(reran=run.attempt > 1)
    for order, artifact in enumerate(await github.actions.artifacts(run.id)):
        if not (form.wants_artifact(artifact.name) and artifact.name.startswith(only)):
            continue
        name, content = clipped(artifact.name), io.BytesIO()
        if artifact.size > LARGEST:
            results.report(say("results.too-large", file=name, limit=LARGEST >> 20))
        elif artifact.expired or not await github.actions.download_artifact(
            artifact.id, content, LARGEST
        ):
            results.report(say("results.expired", file=name), "expired")
        else:
            upload = Upload(order, form.is_aggregate(name), artifact=artifact.name)
            _read_zip(name, content, upload, form, results)
    return results


def read_paths(paths: Iterable[Path], form: Format) -> Results:
    """Each path is a file of rows, a downloaded artifact, or a folder of either."""
    results = Results()
    folders: dict[Path, dict[str, bytes]] = {}
    for file in dict.fromkeys(file for path in paths for file in _files(path, form)):
        if file.stat().st_size > LARGEST:
            raise InputError(f"{file}: larger than the limit of {LARGEST >> 20} MB")
        if file.suffix == ".zip":
            with file.open("rb") as content:
                _read_zip(
                    str(file), content, Upload(0, form.is_aggregate(file.stem)), form, results
                )
        else:
            folders.setdefault(file.parent, {})[file.as_posix()] = file.read_bytes()
    for folder, files in folders.items():
        form.read(files, Upload(0, form.is_aggregate(folder.name)), results)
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
            form.wants_artifact(file.stem) if file.suffix == ".zip" else form.wants_file(file.name)
        )
    ]


def _read_zip(name: str, content: IO[bytes], upload: Upload, form: Format, into: Results) -> None:
    try:
        with zipfile.ZipFile(content) as archive:
            if any(one.endswith((".log", ".out", ".txt")) for one in archive.namelist()):
                into.with_logs.add(upload.artifact)
            members = [one for one in archive.infolist() if form.wants_file(one.filename)]
            if sum(member.file_size for member in members) > LARGEST:
                into.report(say("results.too-large", file=name, limit=LARGEST >> 20))
                return
            files = {str(Path(name, one.filename)): archive.read(one) for one in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        into.report(say("results.bad-file", file=name), "damaged")
        return
    form.read(files, upload, into)
