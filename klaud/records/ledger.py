"""What outlives a bump: holds, and the latest outcomes."""

from datetime import datetime
from typing import Any, Self

from klaud.config.lifecycle import Holds
from klaud.images.facts import KnownImages
from klaud.images.reference import same_image
from klaud.messages import Message
from klaud.recipes.groups import target_of
from klaud.records.attempt import Trial
from klaud.records.bisection import Culprit
from klaud.records.bump import FORMAT, Bump, Ending
from klaud.records.desk import Desk
from klaud.records.lessons import Lessons
from klaud.records.stages import FAULT_OF_BUMP, FAULT_OF_INFRA, Outcome, Stage
from klaud.results.summary import headline
from klaud.triage.flakes import Flakes
from klaud.values import Value

RECENT = 50
MOST_DOUBLINGS = 5
MOST_CAUSES = 10


class Hold(Value):
    family: str
    target: str
    outcome: Outcome
    cause: Message
    until: datetime | None
    """None holds until a maintainer releases it."""
    blamed: bool = False
    """The evidence against the image is established."""
    strikes: int = 1
    signatures: tuple[str, ...] = ()
    """Of the failures that ended the bump."""
    since: datetime | None = None
    pr: int | None = None
    branch: str | None = None
    """Kept for a maintainer to look at until the hold ends."""
    head: str | None = None

    def active(self, now: datetime) -> bool:
        return self.until is None or now < self.until

    def covers(self, family: str, target: str) -> bool:
        return family == self.family and same_image(target, self.target)

    @property
    def doubles(self) -> bool:
        """Whether it is a short hold. Those stay on the ledger, so that the next can be longer."""
        return self.until is not None and not self.blamed


class Summary(Value):
    id: str
    family: str
    target: str
    stage: Stage
    outcome: Outcome | None
    pr: int | None
    repairs: int
    retries: int
    node_hours: float
    ended_at: datetime | None
    reason: Message | None
    """Why it ended, or what it waits for."""
    result: Message | None = None
    """How the full sweep's throughput changed."""
    trials: tuple[Trial, ...] = ()
    culprit: Culprit | None = None

    @classmethod
    def of(cls, bump: Bump) -> "Summary":
        ending, wait = bump.ending, bump.wait
        results = bump.attempt.comparison if bump.attempts else None
        return cls(
            id=bump.id,
            family=bump.family.name,
            target=bump.target,
            stage=bump.stage,
            outcome=bump.outcome,
            pr=bump.pr,
            repairs=bump.repairs,
            retries=bump.retries,
            node_hours=round(bump.node_hours, 1),
            ended_at=ending.at if ending else None,
            reason=ending.cause if ending else wait.reason if wait else None,
            result=headline(results) if results and results.full else None,
            trials=tuple(bump.trials),
            culprit=bump.culprit,
        )


class Ledger(Value):
    format: int = FORMAT
    holds: tuple[Hold, ...] = ()
    recent: tuple[Summary, ...] = ()
    flakes: Flakes = Flakes()
    lessons: Lessons = Lessons()
    desk: Desk = Desk()
    sightings: KnownImages = KnownImages()

    def hold_on(self, family: str, target: str, now: datetime) -> Hold | None:
        return next((h for h in self.holds if h.covers(family, target) and h.active(now)), None)

    def closing(self, bump: Bump, ending: Ending, lengths: Holds) -> Self:
        """Enter an ended bump in the ledger. Entering it twice changes nothing."""
        if any(summary.id == bump.id for summary in self.recent):
            return self
        return self.holding(bump, ending, lengths).but(
            recent=(*self.recent, Summary.of(bump))[-RECENT:],
            lessons=self.lessons.learning(bump),
            desk=self.desk.closing(bump),
        )

    def holding(self, bump: Bump, ending: Ending, lengths: Holds) -> Self:
        """Add the hold that this ending calls for, for each of the bump's families."""
        holds = list(self.holds)
        for index, family in enumerate(bump.family.members or [bump.family]):
            name, target = family.name, str(target_of(family, bump.family, bump.image))
            replaced = [
                hold
                for hold in holds
                if hold.covers(name, target)
                or (hold.family == name and hold.doubles and not hold.branch)
            ]
            strikes = 1 + max((hold.strikes for hold in replaced if hold.doubles), default=0)
            holds = [hold for hold in holds if hold not in replaced]
            # Only one hold may own the branch, which goes when that hold does.
            own = bump.but(family=family, target=target, commits=() if index else bump.commits)
            holds += filter(None, [_hold(own, ending, strikes, lengths)])
        return self.but(holds=tuple(holds))

    def with_desk(self, **changes: Any) -> Self:
        return self.but(desk=self.desk.but(**changes))

    def lapsing(self, hold: Hold) -> Self:
        """Remove a hold. A short one loses only its branch, so that the next can be longer."""
        if not hold.doubles:
            return self.without(hold)
        bare = hold.but(branch=None, head=None)
        return self.but(holds=tuple(bare if other == hold else other for other in self.holds))

    def without(self, hold: Hold) -> Self:
        return self.but(holds=tuple(other for other in self.holds if other != hold))


def _hold(bump: Bump, ending: Ending, strikes: int, lengths: Holds) -> Hold | None:
    hold = Hold(
        family=bump.family.name,
        target=bump.target,
        outcome=ending.outcome,
        cause=ending.cause,
        until=None,
        pr=bump.pr,
        signatures=tuple(sorted({failure.signature for failure in ending.failures})[:MOST_CAUSES]),
        since=ending.at,
    )
    if ending.outcome in FAULT_OF_BUMP and not bump.steering.adopted and bump.head:
        hold = hold.but(branch=bump.branch, head=bump.head)
    # The good release that a bisection offers replaces the regressed draft, which stays bad.
    bisected = ending.outcome == Outcome.SUPERSEDED and bump.culprit
    if bisected or (ending.outcome in (*FAULT_OF_BUMP, Outcome.REGRESSED) and ending.blamed):
        return hold.but(until=ending.at + lengths.code, blamed=True)
    if ending.outcome in (*FAULT_OF_BUMP, *FAULT_OF_INFRA, Outcome.REGRESSED):
        length = lengths.infra * 2 ** min(strikes - 1, MOST_DOUBLINGS)
        return hold.but(until=ending.at + length, strikes=strikes)
    taken_over = ending.outcome == Outcome.HANDED_OFF and not bump.steering.adopted
    return hold if taken_over or ending.outcome == Outcome.CLOSED else None
