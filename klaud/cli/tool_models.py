"""What `--json` prints for the commands that work without the bot. See `models.py`."""

from typing import Any

from klaud.cli.models import MaybeText, Output, Text


class LogLine(Output):
    file: str
    line: int
    text: str


class FailureOutput(Output):
    job: str
    verdict: str
    confidence: str
    retry: bool
    category: str
    signature: str
    evidence: list[LogLine]
    tests: list[str]
    rule: str
    explanation: dict[str, str]
    next_step: dict[str, str]
    notes: list[Text]
    job_id: int | None
    url: str | None
    failed_step: str | None
    runner: str | None
    passed_at: str | None
    already_failing: str | None
    cured_on: list[str]


class TriageOutput(Output):
    failures: list[FailureOutput]
    run_id: int | None = None
    run_attempt: int | None = None
    head_sha: str | None = None
    pr: int | None = None
    comment: str | None = None
    rerun: str | None = None


class FlagOutput(Output):
    item: str
    change: str
    replacement: str | None
    fatal: bool
    fix: list[Text] | None
    note: MaybeText
    quote: str
    link: str | None


class FlagsOutput(Output):
    findings: list[FlagOutput]
    notes: list[Text]


class MessageOutput(Output):
    """A message before it is worded, as `bump` has always printed those of preflight."""

    key: str
    args: dict[str, Any]


class SettingOutput(Output):
    name: str
    value: str | None
    bare: bool


class PreflightItem(Output):
    item: str
    change: str
    replacement: str | None
    fatal: bool
    fix: list[SettingOutput] | None
    note: MessageOutput | None
    quote: str
    link: str | None
    files: list[str]
    fixed: bool
    blocks: bool


class CompanionOutput(Output):
    name: str
    old: list[str]
    new: str | None
    note: MessageOutput
    warning: bool


class PreflightOutput(Output):
    engine: str
    old: str | None
    new: str | None
    source_url: str | None
    range_url: str | None
    checked: int
    items: list[PreflightItem]
    companion: CompanionOutput | None
    notes: list[MessageOutput]


class BumpOutput(Output):
    family: str
    families: list[str]
    """All that moved."""
    current: str
    target: str
    files: list[str]
    notes: list[Text]
    preflight: PreflightOutput | None


class PointOutput(Output):
    label: str
    new: dict[str, float]
    old: dict[str, float]
    percent: dict[str, float | None]
    flags: dict[str, str]
    errors: int
    remeasure: bool


class EvalOutput(Output):
    label: str
    task: str
    new: float
    old: float | None
    points: float | None
    stderr: float | None
    margin: float | None
    flag: str | None


class AbsentOutput(Output):
    label: str
    reason: Text


class CompareOutput(Output):
    verdict: str
    units: dict[str, str]
    points: list[PointOutput]
    evals: list[EvalOutput]
    not_available: list[AbsentOutput]
    dataset_assumed: bool
    gaps: list[Text]
    regressions: list[Text]
    notes: list[Text]
    footnotes: list[Text]
