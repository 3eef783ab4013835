"""How long klaud keeps trying, and how much it does at once."""

from datetime import timedelta

from klaud.config.section import Count, Duration, Section


class Budgets(Section):
    retries: Count = 2
    """Reruns of failed jobs in one attempt. They cost no repair."""
    repairs: Count = 5
    """Repairs of one bump, smoke and sweep together."""
    preemptions: Count = 10
    """Reruns of one attempt after it was cancelled with nothing failed."""


class Waits(Section):
    retry: Duration = timedelta(minutes=10)
    """Pause before the first retry. It doubles for each later one."""
    preemption: Duration = timedelta(minutes=30)
    """Pause before a pre-empted run is run again."""
    start: Duration = timedelta(minutes=30)
    """How long GitHub may take to list a run or its results."""
    capacity: Duration = timedelta(hours=48)
    """How long to wait for free nodes before ending `no-capacity`."""
    run: Duration = timedelta(days=5)
    """How long one run may last, queueing included."""
    service: Duration = timedelta(hours=48)
    """How long a bump with no pull request waits for a service that is down."""
    poll: Duration = timedelta(minutes=2)
    """Pause between the passes of `run --watch`."""


class Holds(Section):
    code: Duration = timedelta(days=30)
    """How long a bump that failed on its own merits is not offered again."""
    infra: Duration = timedelta(days=1)
    """How long a family rests after an infrastructure ending. It doubles each time."""


class Limits(Section):
    open: Count = 5
    """Bumps in flight at once. Those that only await a maintainer do not count."""


class Labels(Section):
    handoff: str = "klaud-handoff"
    """Ends klaud's writes to a pull request. klaud never sets or clears it."""
