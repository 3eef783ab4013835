"""What a story leaves behind, as GitHub saw it. Two stories that went alike leave equal traces."""

import re
from collections import Counter
from dataclasses import dataclass

from klaud.records.state import BRANCH
from klaud.sandbox.world import BOT


@dataclass(frozen=True)
class Trace:
    score: tuple
    attempts: int
    pulls: list
    """Of each: whether it is open, whether it is a draft, and its labels."""
    issues: int
    comments: int
    dispatches: int
    reruns: int
    results: int
    """GPU jobs that ran to a result, good or bad."""
    branches: int
    going: int
    holds: list

    @classmethod
    def of(cls, story):
        world, runs = story.world, story.world.runs.all.values()
        return cls(
            score=story.score,
            attempts=len(story.record.attempts),
            pulls=[(p.is_open, p.draft, sorted(p.labels)) for p in world.pulls.all.values()],
            issues=len(world.pulls.issues),
            comments=len(story.comments),
            dispatches=sum(run.event == "workflow_dispatch" for run in runs),
            reruns=sum(run.attempt - 1 for run in runs),
            results=sum(
                job.task.nodes > 0 and job.conclusion in ("success", "failure")
                for job in world.runs.jobs.values()
            ),
            branches=len(set(world.git.branches()) - {"main", BRANCH}),
            going=len(world.runs.going()),
            holds=[(hold.outcome, hold.strikes) for hold in story.ledger.holds],
        )


def repeated_comments(world):
    """The markers that klaud has posted more than once on one thread."""
    markers = Counter(
        (comment.number, marker[0])
        for comment in world.pulls.comments.values()
        if comment.author == BOT and (marker := re.match(r"<!--.*?-->", comment.body))
    )
    return [marker for marker, count in markers.items() if count > 1]
