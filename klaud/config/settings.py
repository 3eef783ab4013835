"""The whole of .github/klaud.yml."""

from fnmatch import fnmatchcase
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from klaud.config.benchmarks import Benchmarks, Groups
from klaud.config.images import FamilyRules, Images
from klaud.config.lifecycle import (
    Budgets,
    Capacity,
    Claims,
    Dashboard,
    Experiments,
    Holds,
    Labels,
    Limits,
    Waits,
)
from klaud.config.preflight import Preflight
from klaud.config.repair import Repairs
from klaud.config.report import Report
from klaud.config.results import BaselineSource, Regression, ResultFormat
from klaud.config.schedule import Schedule
from klaud.config.section import Section
from klaud.config.triage import Triage
from klaud.config.workflows import Build, Changelog, Jobs, Smoke, Sweep


class Settings(Section):
    preset: Literal["inferencex"] | None = None
    """A set of defaults for a known repository. Your keys are merged over it."""
    layout: Literal["inferencex"] | None = None
    """How families, recipes and pins are found."""
    benchmarks: Benchmarks | None = None
    """Where the families are, for a repository that has no preset."""
    branch_prefix: str = "klaud/bump-"
    """Starts the name of each bump's branch."""
    families: dict[str, FamilyRules] = {}
    """Rules by family name or glob. Later entries override earlier ones."""
    groups: Groups = Field(default_factory=Groups)
    images: Images = Field(default_factory=Images)
    preflight: Preflight = Field(default_factory=Preflight)
    build: Build | None = None
    """A workflow that builds the repository's own image before smoke."""
    smoke: Smoke = Field(default_factory=Smoke)
    sweep: Sweep = Field(default_factory=Sweep)
    jobs: Jobs = Field(default_factory=Jobs)
    changelog: Changelog | None = None
    """The entry to append once smoke has passed."""
    baseline: BaselineSource = Field(default_factory=BaselineSource)
    results: ResultFormat = Field(default_factory=ResultFormat)
    regression: Regression = Field(default_factory=Regression)
    triage: Triage = Field(default_factory=Triage)
    repair: Repairs = Field(default_factory=Repairs)
    report: Report = Field(default_factory=Report)
    budgets: Budgets = Field(default_factory=Budgets)
    experiments: Experiments = Field(default_factory=Experiments)
    waits: Waits = Field(default_factory=Waits)
    holds: Holds = Field(default_factory=Holds)
    limits: Limits = Field(default_factory=Limits)
    schedule: Schedule = Field(default_factory=Schedule)
    labels: Labels = Field(default_factory=Labels)
    capacity: Capacity = Field(default_factory=Capacity)
    claims: Claims = Field(default_factory=Claims)
    dashboard: Dashboard = Field(default_factory=Dashboard)

    @field_validator("regression")
    @classmethod
    def _names_metrics(cls, regression: Regression, info: ValidationInfo) -> Regression:
        if results := info.data.get("results"):
            regression.require_fit(results)
        return regression

    def rules_for(self, family: str) -> FamilyRules:
        merged: dict[str, Any] = {}
        for glob, rules in self.families.items():
            if fnmatchcase(family, glob):
                merged |= {name: getattr(rules, name) for name in rules.model_fields_set}
        return FamilyRules().model_copy(update=merged)
