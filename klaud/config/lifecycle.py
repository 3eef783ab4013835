"""How long klaud keeps trying, and how much it does at once."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from klaud.config.section import Count, Duration, Section


class Budgets(Section):
    retries: Count = 2
    """Reruns of one run's failed jobs. They cost no repair."""
    repairs: Count = 5
    """Repairs of one bump, smoke and sweep together."""
    preemptions: Count = 10
    """Reruns of one run that was cancelled with nothing failed."""


class Experiments(Section):
    control: bool = True
    """Whether klaud may run the old image to settle a doubt. `/klaud control` overrides this, but
    not `node-hours`."""
    bisect: bool = False
    """Whether klaud searches for the first bad image by itself. `/klaud bisect` overrides
    this, but not `node-hours`."""
    node_hours: Annotated[float, Field(ge=0)] = 250
    """Once a bump's confirming, control and probe runs have used this much, no more start."""


class Waits(Section):
    retry: Duration = timedelta(minutes=10)
    """Pause before the first retry. It doubles for each later one."""
    preemption: Duration = timedelta(minutes=30)
    """Pause before a pre-empted run is run again."""
    outage: Duration = timedelta(hours=6)
    """Pause before a last rerun, or another control, when the cluster may be at fault."""
    start: Duration = timedelta(minutes=30)
    """How long GitHub may take to list a run or its results."""
    capacity: Duration = timedelta(hours=48)
    """How long to wait for free nodes before ending `no-capacity`."""
    run: Duration = timedelta(days=5)
    """How long one run may last. The clock restarts after a wait for runners."""
    stall: Duration = timedelta(hours=6)
    """How long one GPU job may run before it is reported as stalled."""
    stall_limit: Duration | None = timedelta(hours=14)
    """How long one GPU job may run before it is cancelled and retried. `null` never cancels."""
    service: Duration = timedelta(hours=48)
    """How long a service may be down, before the first commit or during a repair."""
    poll: Duration = timedelta(minutes=2)
    """Pause between the passes of `run --watch`."""


class Holds(Section):
    code: Duration = timedelta(days=30)
    """How long an image that was shown to be at fault is not offered again."""
    infra: Duration = timedelta(days=1)
    """The same after any other failure. It doubles each time."""


class Limits(Section):
    open: Count = 5
    """Bumps in flight at once. Those that await a maintainer or a busy cluster do not count."""
    per_cluster: Annotated[int, Field(ge=1, strict=True)] | None = None
    """Bumps in flight at once on any one cluster."""
    node_hours_per_day: Annotated[float, Field(gt=0)] | None = None
    """Once a UTC day's runs have used this much, nothing more starts until the next."""
    syncs: Count = 10
    """Validated pull requests whose conflicts are resolved in one pass."""


class Labels(Section):
    adopt: str = "klaud"
    """Asks klaud to run, triage and report on someone's image-bump pull request."""
    triage: str = "klaud-triage"
    """Asks for the failure comment on any pull request."""
    handoff: str = "klaud-handoff"
    """Ends klaud's writes to a pull request. klaud never sets or clears it."""
    status: Annotated[str, Field(min_length=1, max_length=28)] | None = "klaud:"
    """Starts the name of the one label that shows the stage. `null` sets none."""
    status_starts_sweep: bool = True
    """Whether any label event can start the sweep while its label is on. If so, klaud takes its
    sweep label off before it changes the status label."""


class Capacity(Section):
    source: Literal["none", "status", "runners"] = "none"
    """Who says whether a cluster has room: nobody, a status service at `url`, or GitHub's list
    of idle self-hosted runners."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """The status service's route. It alone is sent the key in `KLAUD_CAPACITY_KEY`."""
    clusters: dict[str, list[str]] = {}
    """The source's names for a family's cluster, where they differ."""

    @model_validator(mode="after")
    def _has_url(self) -> Self:
        if self.source == "status" and not self.url:
            raise ValueError("`source: status` needs `url`")
        return self


class Claims(Section):
    """How another bot claims a family."""

    branches: list[str] = []
    """Globs. A branch of such a name is a claim."""
    pulls: list[str] = []
    """Globs. An open pull request from such a branch is a claim."""
    key: str = "{file}:{family}"
    """Globs may use `{family}`, and `{hash}`: the first 16 hex digits of the SHA-256 of this
    text as a JSON string."""
    lapse: Duration = timedelta(days=14)
    """How long a claim, or a pull request with no new commit, keeps klaud from a family."""


class Dashboard(Section):
    enabled: bool = True
    """Whether to keep the dashboard issue."""
    title: str = "klaud dashboard / klaud 看板"
    """Its title when it is created."""
