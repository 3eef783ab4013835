"""What the names and times of a run's jobs say about them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from klaud.config.triage import Triage
from klaud.github.actions import Artifact, Job

MOST_WORDS = 8


def group_of(name: str) -> str:
    """The job of the workflow file: without a matrix's values, or a called workflow's job."""
    return re.split(r" / | \(", name, maxsplit=1)[0]


def point_of(name: str, settings: Triage) -> str:
    found = re.search(settings.point, name)
    return found[min(1, found.re.groups)] or name if found else name


def is_gate(job: Job, settings: Triage) -> bool:
    return bool(re.search(settings.gates, job.name))


def without_gates(failed: Sequence[Job], settings: Triage) -> list[Job]:
    """Drops each summary job that began after another job had failed, since it repeats that."""
    ends = (job.completed_at for job in failed if job.completed_at and not is_gate(job, settings))
    first = min(ends, default=None)
    return [
        job
        for job in failed
        if not (first and job.started_at and job.started_at >= first and is_gate(job, settings))
    ]


def spread(jobs: Iterable[Job]) -> list[Job]:
    """Orders jobs one from each group in turn, so that a huge matrix crowds out no other."""
    groups = defaultdict(list)
    for job in jobs:
        groups[group_of(job.name)].append(job)
    return [job for job in chain.from_iterable(zip_longest(*groups.values())) if job]


def uploads(jobs: Sequence[Job], artifacts: Sequence[Artifact]) -> dict[int, list[Artifact]]:
    """Each job's artifacts: those named after its runner and made while it ran there."""
    by_runner = defaultdict(list)
    for job in jobs:
        if job.runner and job.started_at and job.completed_at:
            by_runner[_words(job.runner)].append((job.started_at, job.completed_at, job.id))
    for spans in by_runner.values():
        spans.sort()
    found = defaultdict(list)
    for artifact in artifacts:
        for runner in {phrase for phrase in _phrases(artifact.name) if phrase in by_runner}:
            spans = by_runner[runner]
            at = bisect_right(spans, artifact.created_at, key=lambda span: span[0])
            if at and artifact.created_at <= spans[at - 1][1]:
                found[spans[at - 1][2]].append(artifact)
    return dict(found)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name))[-MOST_WORDS:]


def _phrases(name: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", name)
    for start in range(len(words)):
        for end in range(start, min(len(words), start + MOST_WORDS)):
            yield tuple(words[start : end + 1])
