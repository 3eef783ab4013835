"""klaud's own share of the clusters: bumps in flight, and node-hours a day."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from klaud.config.settings import Settings
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.desk import hours_by_day
from klaud.records.stages import Awaits
from klaud.records.state import State

STANDING_ASIDE = frozenset({Awaits.CAPACITY, Awaits.SLOT, Awaits.CLUSTER})


def is_parked(bump: Bump) -> bool:
    """Whether it waits for a person or a cluster with nothing running, and so holds no place."""
    wait = bump.wait
    return wait is not None and (wait.deadline is None or wait.awaits in STANDING_ASIDE)


class Occupancy:
    """How many places the live bumps take, in all and on each cluster."""

    def __init__(self, live: Iterable[Bump], settings: Settings, now: datetime) -> None:
        self._limits = settings.limits
        self._total = 0
        self._by_cluster = Counter[str]()
        self._jammed = set[str]()
        stuck = 0
        for bump in live:
            wait, clusters = bump.wait, bump.family.clusters
            if bump.ending or is_parked(bump):
                continue
            self._by_cluster.update(clusters)
            long_ago = now - settings.waits.stall
            if wait and wait.awaits == Awaits.RUNNER and wait.since < long_ago:
                # Jobs that no runner takes hold up their own cluster, and no other.
                self._jammed.update(clusters)
            elif bump.error and bump.timeline[-1].began < long_ago:
                stuck += 1
            else:
                self._total += 1
        # A few bumps that keep meeting errors starve no others. Many mean that all would fail.
        self._total += max(stuck - settings.limits.open, 0)

    def refusal(self, family: Family) -> Message | None:
        """Why there is no place for one more bump of this family, if there is none."""
        if self._total >= self._limits.open:
            return say("capacity.open-limit", limit=self._limits.open)
        most = self._limits.per_cluster
        for cluster in family.clusters:
            if most and self._by_cluster[cluster] >= most:
                return say("capacity.cluster-limit", cluster=cluster, limit=most)
            if cluster in self._jammed:
                return say("capacity.jammed", cluster=cluster)
        return None


def overspent(
    state: State, running: Mapping[str, float], settings: Settings, now: datetime
) -> Message | None:
    """Why nothing more may start today, if nothing may."""
    limit = settings.limits.node_hours_per_day
    if limit is None:
        return None
    live = [c.with_current(node_hours=running[c.id]) if c.id in running else c for c in state.bumps]
    used = hours_by_day(live, state.ledger.desk.spent).get(now.date(), 0)
    return say("capacity.day-limit", limit=f"{limit:g}") if used >= limit else None


def next_day(now: datetime) -> datetime:
    return now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
