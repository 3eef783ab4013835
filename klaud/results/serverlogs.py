"""Finds the engine's version in a run's results and server logs, one log for each recipe."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from klaud.config.settings import Settings
from klaud.github.actions import Artifact, Run
from klaud.github.client import GitHub
from klaud.known.description import Engine
from klaud.known.engines import ENGINES
from klaud.results.collect import format_for
from klaud.results.comparison import Comparison
from klaud.results.fields import MALFORMED, clipped
from klaud.results.measurements import Results
from klaud.results.versions import Stated, Target, with_versions
from klaud.triage.read.archives import NO_LOG, Unpacker

LARGEST = 256 << 20
"""A larger artifact of logs is not downloaded."""
START = 4 << 20
"""How much of each log is read. A server names its version as it starts."""
TRIES = 2
"""How many artifacts are opened for one recipe."""
# srt-slurm writes one for each worker, from inside its container.
FINGERPRINT = re.compile(r"/fingerprint_[^/]*\.json$")


async def check_versions(
    comparison: Comparison,
    target: Target,
    results: Results,
    github: GitHub,
    run: Run,
    settings: Settings,
) -> Comparison:
    """Adds the engine version that `run` really used to its comparison.

    Another version than the image's becomes a gap. So does no version beside an unmoved pin.
    """
    family = target.family
    if not settings.results.check_version or not comparison.found:
        return comparison
    form = format_for(settings, family.name, family.points)
    listed = defaultdict[str, list[str]](list)
    for point in family.points:
        listed[form.key(point.identity)].append(point.recipe or "")
    stated: dict[str, list[Stated]] = {}
    sources = defaultdict[str, set[str]](set)
    has_others = results.has_others
    for row in results.measurements:
        recipes = listed[form.key(row.identity)] if family.points else [""]
        has_others |= not recipes
        for recipe in recipes:
            found = [Stated(row.version, clipped(row.upload.file))] if row.version else []
            stated.setdefault(recipe, []).extend(found)
            sources[recipe].add(row.upload.artifact)
    if not stated:
        stated[""] = []
    if engine := ENGINES.get(family.engine):
        artifacts = await github.actions.artifacts(run.id)
        logs = _logs_by_recipe(artifacts, sources, results, settings, has_others)
        read: dict[int, list[Stated]] = {}
        for recipe, found in stated.items():
            for log in logs.get(recipe, [])[:TRIES]:
                if not found:
                    if log.id not in read:
                        read[log.id] = await _download(github, log, engine)
                    found += read[log.id]
    return with_versions(comparison, target, stated)


def _logs_by_recipe(
    artifacts: Sequence[Artifact],
    sources: Mapping[str, set[str]],
    results: Results,
    settings: Settings,
    has_others: bool,
) -> dict[str, list[Artifact]]:
    """The artifacts that hold each recipe's server logs, smallest first.

    Logs lie beside the results, or in an artifact whose name ends as the results' does. Any other
    log artifact may be another recipe's or family's, and serves only if the run has no other.
    """
    usable = [one for one in artifacts if not one.expired and one.size <= LARGEST]
    usable.sort(key=lambda one: one.size)
    endings = {
        one.id: _words(one.name[found.end() :].removeprefix("s"))
        for one in usable
        if (found := re.search(settings.triage.log_artifacts, one.name))
    }
    logs = {}
    for recipe, names in sources.items():
        own = {words[at:] for words in map(_words, names) for at in range(len(words))}
        logs[recipe] = [
            one
            for one in usable
            if (one.name in names and one.name in results.with_logs and not has_others)
            or endings.get(one.id) in own
        ]
    if len(sources) <= 1 and not has_others:
        only = next(iter(sources), "")
        logs[only] = logs.get(only) or [one for one in usable if one.id in endings]
    return logs


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name))


async def _download(github: GitHub, artifact: Artifact, engine: Engine) -> list[Stated]:
    with TemporaryFile() as file:
        if await github.actions.download_artifact(artifact.id, file, LARGEST) is None:
            return []
        file.seek(0)
        found = list(stated_in(artifact.name, file, engine))
    first = {(one.version, one.of_dynamo): one for one in reversed(found)}
    return list(first.values())


def stated_in(name: str, file: IO[bytes], engine: Engine) -> Iterator[Stated]:
    """The versions that the logs in an artifact state. A recipe's copy there is no evidence."""
    unpacker = Unpacker(lambda path: bool(FINGERPRINT.search(path)) or not NO_LOG.search(path))
    for path, log in unpacker.logs(name, file):
        text, where = log.read(START).decode(errors="replace"), clipped(path.rpartition("/")[2])
        if FINGERPRINT.search(path):
            with suppress(*MALFORMED):
                installed = json.loads(text)["frameworks"]
                yield Stated(clipped(installed[engine.module]), where)
                yield Stated(clipped(installed["dynamo"]), where, of_dynamo=True)
        else:
            yield from (Stated(clipped(one), where) for one in engine.stated_versions(text))
