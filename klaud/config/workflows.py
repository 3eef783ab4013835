"""How the repository runs its benchmarks."""

import re
from datetime import timedelta
from typing import Literal, Self

from pydantic import model_validator

from klaud.config.section import Duration, Pattern, Section


class Dispatched(Section):
    workflow: str
    """File name in `.github/workflows/`."""
    ref: Literal["default", "branch"] = "branch"
    """Dispatch on the default branch (then pass `{sha}` as an input) or on the bump's branch."""
    inputs: dict[str, str] = {}
    """Inputs to send, if the workflow declares them. Values may use the
    [placeholders](layouts.md#workflows). The workflow's `run-name` must show `{token}`."""


class Smoke(Dispatched):
    enabled: bool = True
    """Whether there is a smoke workflow. Confirming, control and probe runs use it too."""
    workflow: str = "smoke.yml"
    """File name in `.github/workflows/`."""
    points: Literal["each-deployment", "cheapest"] = "each-deployment"
    """Smoke runs the lowest concurrency of each deployment, or only the cheapest point of each
    kind of recipe."""


class Build(Dispatched):
    timeout: Duration = timedelta(hours=3)
    """How long the build may take, queueing included."""
    artifact: Pattern = "digest|metadata"
    """Matches the artifact that names the built image's digest. Without one, the log is read."""


class Sweep(Dispatched):
    workflow: str = "sweep.yml"
    """File name in `.github/workflows/`."""
    trigger: Literal["label", "dispatch", "checks"] = "label"
    """What starts the full sweep. With `checks` it is the pull request's ordinary checks."""
    label: str = "full-sweep"
    """The label that klaud adds to start it."""
    other_labels: list[str] = []
    """Other labels that start a sweep. Cleanup removes them too."""
    drafts: Literal["auto", "run", "skipped"] = "auto"
    """Whether the workflow runs on a draft. If not, klaud marks ready before labelling. `auto`
    reads it from the workflow's triggers and conditions."""
    skip_marker: str | None = None
    """Text in a commit message that keeps a push from starting a sweep."""

    @property
    def labels(self) -> frozenset[str]:
        return frozenset([self.label, *self.other_labels])


class Jobs(Section):
    benchmark: Pattern = "."
    """Matches the names of jobs that use GPUs."""
    evals: Pattern = r"\beval"
    """Matches the names of jobs that run an eval."""
    eval_only: Pattern | None = None
    """Matches those that run no benchmark besides. By default, all of them."""
    canary: Pattern | None = None
    """Matches a GPU job that must pass before the others start. klaud treats it like any other
    benchmark job."""
    concurrency: Pattern = r"\bc(\d+(?:x\d+)*)\b"
    """Its first group holds the concurrencies that a job runs."""
    fields: dict[str, dict[Pattern, str]] = {}
    """Tells apart points of one concurrency. For each field of a point, patterns and the value
    that each means. The first match counts. A value may use groups (`\\1`) and `*`."""

    @model_validator(mode="after")
    def _groups_exist(self) -> Self:
        for field, readings in self.fields.items():
            for pattern, value in readings.items():
                try:
                    re.sub(pattern, value, "")
                except (re.error, IndexError) as error:
                    raise ValueError(f"fields.{field}: {value} cannot be used: {error}") from None
        return self


class Changelog(Section):
    file: str
    """The file to append to. With `{pr}`, each pull request adds its own."""
    entry: str
    """The entry. It may use `{family}`, `{description}` and `{url}`."""
