"""Reads a run's results from its artifacts."""

import io
import json
import zipfile
from collections.abc import Sequence
from typing import Any

from klaud.config.settings import Settings
from klaud.github.actions import Artifact, Job, Run
from klaud.github.client import GitHub
from klaud.results import rows
from klaud.results.measurements import Measurement, Results, Score

LARGEST_ARTIFACT = 64 << 20


async def collect(github: GitHub, run: Run, jobs: Sequence[Job], settings: Settings) -> Results:
    """Artifacts come oldest first, so after a rerun each point's newest result stands."""
    measurements: dict[str, Measurement] = {}
    scores: dict[str, Score] = {}
    for artifact in await github.actions.artifacts(run.id):
        if artifact.name.startswith("bmk_"):
            found = map(rows.measurement, await _rows(github, artifact))
            measurements |= {one.key: one for one in found}
        elif artifact.name == "eval_results_all":
            scores |= {one.key: one for one in map(rows.score, await _rows(github, artifact))}
    return Results(measurements=tuple(measurements.values()), scores=tuple(scores.values()))


async def _rows(github: GitHub, artifact: Artifact) -> list[dict[str, Any]]:
    content = io.BytesIO()
    if not await github.actions.download_artifact(artifact.id, content, LARGEST_ARTIFACT):
        return []
    with zipfile.ZipFile(content) as archive:
        documents = [json.loads(archive.read(name)) for name in archive.namelist()]
    return [row for one in documents for row in (one if isinstance(one, list) else [one])]
