"""What a maintainer's template may rely on. docs/reports.md lists these fields."""

from dataclasses import dataclass
from typing import Self

from klaud.messages import Message
from klaud.records.bump import Bump
from klaud.report.standing import latest_results
from klaud.results import summary


@dataclass(frozen=True)
class TrialView:
    purpose: str
    image: str
    result: str
    url: str | None


@dataclass(frozen=True)
class BumpView:
    family: str
    old_image: str
    new_image: str
    pr: int | None
    stage: str
    outcome: str | None
    reason: Message | None
    result: Message | None
    repairs: int
    retries: int
    node_hours: float
    trials: tuple[TrialView, ...]

    @classmethod
    def of(cls, bump: Bump) -> Self:
        ending, wait = bump.ending, bump.wait
        results = latest_results(bump)
        return cls(
            family=bump.family.name,
            old_image=bump.family.image,
            new_image=bump.target,
            pr=bump.pr,
            stage=bump.stage.value,
            outcome=ending.outcome.value if ending else None,
            reason=ending.cause if ending else wait.reason if wait else None,
            result=summary.changes(results) if results else None,
            repairs=bump.repairs,
            retries=bump.retries,
            node_hours=round(bump.node_hours, 1),
            trials=tuple(
                TrialView(one.purpose.value, one.image, one.result, one.url) for one in bump.trials
            ),
        )
