"""Finds the old image's published numbers. klaud never runs the old image."""

from typing import Any

import aiohttp

from klaud.config.settings import Settings
from klaud.errors import ServiceError
from klaud.github.client import GitHub
from klaud.images.reference import same_image
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.results import rows
from klaud.results.measurements import Baseline, eval_key


async def find_baseline(
    family: Family, files: Files, settings: Settings, session: aiohttp.ClientSession, github: GitHub
) -> Baseline:
    """Raises ServiceError in an outage, which is a reason to wait."""
    source = settings.baseline
    model = source.models.get(family.points[0].identity.get("model", ""))
    if source.source == "none" or not model:
        return Baseline(image=family.image, note=say("results.no-source"))
    wanted = {point.key for point in family.points}
    published = [
        (row, found)
        for row in await _get(session, f"{source.url}/benchmarks", model=model)
        if (found := rows.measurement(row)).key in wanted
        and same_image(found.image or "", family.image)
    ]
    if not published:
        return Baseline(image=family.image, note=say("results.unpublished"))
    runs = sorted({row["run_url"].partition("/attempts/")[0] for row, _ in published})
    evals = {eval_key(point.identity) for point in family.points}
    scores = [
        rows.score(row)
        for row in await _get(session, f"{source.url}/evaluations")
        if row["run_url"] in runs
    ]
    return Baseline(
        image=family.image,
        date=max(row["date"] for row, _ in published),
        runs=tuple(runs),
        sources=(f"{source.url}/benchmarks?model={model}",),
        measurements=tuple(found for _, found in published),
        scores=tuple(score for score in scores if score.key in evals),
    )


async def _get(session: aiohttp.ClientSession, url: str, **query: str) -> Any:
    try:
        async with session.get(url, params=query, raise_for_status=True) as reply:
            return await reply.json()
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise ServiceError(f"The dashboard did not answer: {type(error).__name__}") from None
