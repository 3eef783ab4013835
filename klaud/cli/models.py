"""What `--json` prints. These fields are public: docs/reference.md lists them."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

from klaud.cli.output import print_json, set_step_outputs

if TYPE_CHECKING:
    from klaud.bot.loop import Pass
    from klaud.planning.choice import Admission
    from klaud.records.ledger import Summary


Text = Annotated[str, BeforeValidator(str)]
"""A message or another value, as its English text."""
MaybeText = Annotated[str | None, BeforeValidator(lambda value: value and str(value))]


class Output(BaseModel):
    """The base of every output model. Only the fields that a command sets are printed."""

    model_config = ConfigDict(extra="forbid", from_attributes=True, defer_build=True)

    def show(self) -> None:
        print_json(self.model_dump(mode="json", exclude_unset=True))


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
    group: str | None
    """Families with the same group move in one pull request."""

    @classmethod
    def of(cls, admission: "Admission", group: str | None) -> Self:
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
            group=group,
        )


class PlanOutput(Output):
    families: list[PlannedFamily]
    notes: list[str]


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
    reason: MaybeText
    """Why it ended, or what it waits for."""
    result: MaybeText
    trials: list[TrialOutput]
    culprit: CulpritOutput | None
    """The last good image and the first bad one."""

    @classmethod
    def of(cls, summary: "Summary", **more: Any) -> Self:
        copied = {name: getattr(summary, name) for name in BumpSummary.model_fields}
        return cls.model_validate(copied | more)


class HoldOutput(Output):
    family: str
    target: str
    outcome: str
    cause: Text
    until: datetime | None
    """Null until a maintainer releases it."""
    strikes: int
    pr: int | None
    branch: str | None
    head: str | None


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

    def tell_workflow(self) -> None:
        """Sets the action's outputs."""
        fields = {"family", "target", "pr", "stage", "outcome"}
        set_step_outputs(
            bumps=[bump.model_dump(include=fields) for bump in self.candidates],
            validated=[bump.pr for bump in self.candidates if bump.outcome == "validated"],
        )


class InitOutput(Output):
    layout: str
    families: int
    guessed: bool
    written: list[str]
    kept: list[str]
    unpublished: list[str]
    notes: list[str]


class CheckOutput(Output):
    status: str
    check: str
    message: str
    fix: str | None


class DoctorOutput(Output):
    passed: bool
    checks: list[CheckOutput]


class DemoBump(BumpSummary):
    title: str
    files: list[str]
    body: str
    comments: list[str]


class DemoEnding(Output):
    family: str
    target: str | None
    ending: str
    reason: Text


class DemoOutput(Output):
    simulated: bool
    candidates: list[DemoBump]
    scorecard: dict[str, Any] = {}
    endings: list[DemoEnding] = []
    stand_ins: list[str] = []
    doctor: list[Text] = []


class SandboxOutput(Output):
    environment: dict[str, str]
    checkout: str
