"""Reads which image a build workflow made, from its artifacts or its log."""

import io
import re
import zipfile
from collections.abc import AsyncIterator, Sequence

from klaud.github.actions import Job, Run
from klaud.github.client import GitHub
from klaud.images.reference import Image, same_image

LARGEST_ARTIFACT = 1 << 20
LARGEST_LOG = 64 << 20
DIGEST = r"(?P<digest>sha256:[0-9a-f]{64})"
NAME = r"(?P<name>[a-z0-9][\w./:-]{0,255})"
# A log also names the digests of base images and layers, so only what announces a result counts.
ANNOUNCED = (
    rf"pushing manifest for {NAME}@{DIGEST}",
    rf'"containerimage\.digest": ?"{DIGEST}"',
    rf": digest: {DIGEST} size: \d+",
    rf"\bPushed {NAME}@{DIGEST}",
)
NAMED = (rf'"image\.name": ?"{NAME}', rf"The push refers to repository \[{NAME}\]")
ALONE = rf"(?m)^\W{{0,4}}(?:{NAME}@)?{DIGEST}\W{{0,4}}$"


def built_in(text: str, base: Image, *, is_log: bool) -> str | None:
    """Return the last image that `text` announces, as `name@digest` or else as a bare digest."""
    for pattern in ANNOUNCED if is_log else (*ANNOUNCED, ALONE):
        for found in reversed(list(re.finditer(pattern, text))):
            names = [found.groupdict().get("name"), *(_last(one, text) for one in NAMED)]
            name = next(filter(None, names), "")
            if not same_image(name, str(base)):
                return f"{re.sub(r':[^/]*$', '', name)}@{found['digest']}".removeprefix("@")
    return None


def _last(pattern: str, text: str) -> str | None:
    return next(reversed(re.findall(pattern, text)), None)


async def find_built(
    github: GitHub, run: Run, jobs: Sequence[Job], artifact: str, base: Image
) -> str | None:
    async for text in _artifact_texts(github, run, artifact):
        if built := built_in(text, base, is_log=False):
            return built
    # In a build for several platforms, the last job joins them under one digest.
    for job in sorted(jobs, key=lambda job: job.completed_at or run.created_at, reverse=True):
        log = io.BytesIO()
        if job.conclusion == "success":
            await github.actions.download_log(job.id, log, LARGEST_LOG)
        if built := built_in(log.getvalue().decode(errors="replace"), base, is_log=True):
            return built
    return None


async def _artifact_texts(github: GitHub, run: Run, pattern: str) -> AsyncIterator[str]:
    for artifact in reversed(await github.actions.artifacts(run.id)):
        content = io.BytesIO()
        if not re.search(pattern, artifact.name) or not await github.actions.download_artifact(
            artifact.id, content, LARGEST_ARTIFACT
        ):
            continue
        if not zipfile.is_zipfile(content):
            yield content.getvalue().decode(errors="replace")
            continue
        with zipfile.ZipFile(content) as archive:
            for member in archive.infolist()[:20]:
                yield archive.open(member).read(LARGEST_ARTIFACT).decode(errors="replace")
