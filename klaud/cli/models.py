"""What `--json` prints. These fields are public: docs/reference.md is generated from them."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict

from klaud.cli.output import print_json

if TYPE_CHECKING:
    from klaud.bot.loop import Pass
    from klaud.planning.choice import Admission
    from klaud.records.ledger import Hold, Summary


class Output(BaseModel):
    """The base of every output model. A field's docstring is its documentation."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    def show(self) -> None:
        print_json(self.model_dump(mode="json"))


class PlannedFamily(Output):
    family: str
    current: str
    target: str | None
    status: str
    """`ready`, `waiting`, `in-flight`, `held`, `ignored`, `stranded` or `current`."""
    reason: str
    held: bool
    """klaud will not open `target` by itself."""
    stranded: bool
    notes: list[str]
    points: int
    clusters: list[str]

    @classmethod
    def of(cls, admission: "Admission") -> Self:
        from klaud.planning.planner import caveats

        choice, family = admission.choice, admission.choice.family
        picked = choice.target or choice.barred
        return cls(
            family=family.name,
            current=family.image,
            target=str(picked) if picked else None,
            status=admission.status,
            reason=str(admission.reason),
            held=bool(picked) and not admission.is_due,
            stranded=choice.stranded,
            notes=[str(note) for note in caveats(family)],
            points=len(family.points),
            clusters=list(family.clusters),
        )


class PlanOutput(Output):
    families: list[PlannedFamily]


class TrialOutput(Output):
    purpose: str
    """`build`, `smoke`, `sweep`, `confirm`, `control` or `probe`."""
    image: str
    result: str
    """`running`, `passed`, `failed` or `stopped`."""


class CulpritOutput(Output):
    good: str
    bad: str


class BumpSummary(Output):
    id: str
    family: str
    target: str
    stage: str
    outcome: str | None
    pr: int | None
    repairs: int
    retries: int
    node_hours: float
    ended_at: datetime | None
    reason: str | None
    """Why it ended, or what it waits for."""
    trials: list[TrialOutput]
    culprit: CulpritOutput | None
    """The last good image and the first bad one."""

    @classmethod
    def of(cls, summary: "Summary", **more: Any) -> Self:
        copied = {name: getattr(summary, name) for name in BumpSummary.model_fields}
        copied["reason"] = str(summary.reason) if summary.reason else None
        return cls.model_validate(copied | more, from_attributes=True)


class HoldOutput(Output):
    family: str
    target: str
    outcome: str
    cause: str
    until: datetime | None
    """Null until a maintainer releases it."""
    strikes: int
    pr: int | None
    branch: str | None
    head: str | None

    @classmethod
    def of(cls, hold: "Hold") -> Self:
        copied = {name: getattr(hold, name) for name in cls.model_fields}
        return cls(**copied | {"cause": str(hold.cause)})


class StatusOutput(Output):
    candidates: list[BumpSummary]
    """Open bumps, then the latest ended ones."""
    holds: list[HoldOutput]
    ignored: list[str]
    """Families that a maintainer told klaud to ignore."""
    closed: str | None
    """Why no bump may start now."""
    problems: list[str]


class BumpTurn(BumpSummary):
    steps: list[str]
    error: str | None


class RunOutput(Output):
    candidates: list[BumpTurn]
    skipped: dict[str, str]
    """Why each other family got no bump."""
    links: dict[str, str]
    """Where someone else works on such a family."""
    notes: list[str]
    problems: list[str]

    @classmethod
    def of(cls, result: "Pass") -> Self:
        from klaud.records.ledger import Summary

        turns = [
            BumpTurn.of(
                Summary.of(turn.record),
                steps=[str(step) for step in turn.steps],
                error=turn.record.error,
            )
            for turn in result.turns
        ]
        skipped = {family: str(reason) for family, reason in result.skipped.items()}
        return cls(
            candidates=turns,
            skipped=skipped,
            links=result.links,
            notes=result.notes,
            problems=result.problems,
        )


class BumpOutput(Output):
    family: str
    current: str
    target: str
    files: list[str]
    notes: list[str]
    preflight: dict[str, Any] | None
