"""How the repository runs its benchmarks."""

from typing import Literal

from klaud.config.section import Pattern, Section


class Dispatched(Section):
    workflow: str
    """File name in `.github/workflows/`."""
    ref: Literal["default", "branch"] = "branch"
    """Dispatch on the default branch (then pass `{sha}` as an input) or on the bump's branch."""
    inputs: dict[str, str] = {}
    """Inputs to send, if the workflow declares them. Values may use `{sha}`, `{base}`,
    `{branch}`, `{pr}`, `{family}`, `{file}`, `{image}`, `{concurrencies}`, `{selection}` (the
    layout's arguments for a smoke run) and `{token}`.
    The workflow's `run-name` must show the input that holds `{token}`."""


class Smoke(Dispatched):
    workflow: str = "smoke.yml"
    """File name in `.github/workflows/`."""


class Sweep(Dispatched):
    workflow: str = "sweep.yml"
    """File name in `.github/workflows/`."""
    trigger: Literal["label", "dispatch"] = "label"
    """What starts the full sweep."""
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


class Changelog(Section):
    file: str
    """The file to append to."""
    entry: str
    """The entry. It may use `{family}`, `{description}` and `{url}`."""
