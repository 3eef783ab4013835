"""Whether a family gets a bump now. The pass, `plan`, `status` and the dashboard all ask here."""

from collections.abc import Mapping
from datetime import datetime

from klaud.config.settings import Settings
from klaud.images.reference import same_image
from klaud.messages import say
from klaud.planning.choice import Admission, Choice, Obstacle, Status
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.stages import FAULT_OF_INFRA, Outcome
from klaud.records.state import State, path_of
from klaud.remedies.holds import reason_to_hold
from klaud.report.figures import day_and_time
from klaud.report.standing import hold_reason
from klaud.steering.limits import Occupancy, next_day, overspent
from klaud.steering.versions import is_version


class Rules:
    """The rules as of one moment. `running` has the node-hours of the runs under way."""

    def __init__(
        self, state: State, settings: Settings, now: datetime, running: Mapping[str, float]
    ) -> None:
        self._state, self._settings, self._now = state, settings, now
        self._desk, self._bumps = state.ledger.desk, state.bumps
        self._occupancy = Occupancy(self._bumps, settings, now)
        self._lessons = state.ledger.lessons.learning(*self._bumps)
        self._overspent = overspent(state, running, settings, now)
        self._start = settings.schedule.next_start(now)
        self.live = {name: bump for bump in self._bumps for name in bump.family.names}
        self.holds = [hold for hold in state.ledger.holds if hold.active(now)]

    def admit(self, choice: Choice, outside: Obstacle | None = None) -> Admission:
        """Decide whether the bump may start. `outside` is someone's claim or a busy cluster."""
        if barred := self.barred(choice) or self._held(choice):
            return barred
        if choice.target and (obstacle := self._obstacle(choice) or outside):
            return Admission(choice, Status.WAITING, obstacle.reason, obstacle.url, obstacle.until)
        return Admission.of(choice)

    def barred(self, choice: Choice) -> Admission | None:
        """Why the family gets no bump, whatever the image."""
        name = choice.family.name
        if (live := self.live.get(name)) and not (gives_way(live) and choice.supersedes):
            return Admission(choice, Status.IN_FLIGHT, say("plan.in-flight", image=live.target))
        if path_of(name) in self._state.unreadable:
            return Admission(choice, Status.HELD, say("plan.damaged"))
        if login := self._desk.ignored.get(name):
            return Admission(choice, Status.IGNORED, say("steer.ignored", login=login))
        return None

    def has_failed(self, choice: Choice) -> bool:
        """Whether an earlier bump of the family failed on this image, though its hold is over."""
        name, target = choice.family.name, str(choice.target)
        holds = self._state.ledger.holds
        return any(
            hold.covers(name, target) and hold.outcome not in FAULT_OF_INFRA for hold in holds
        )

    def closed(self, *, requested: bool = False) -> Obstacle | None:
        """Why no bump of any family may start now."""
        if login := self._desk.paused_by:
            return Obstacle(say("wait.paused", login=login))
        if self._overspent:
            return Obstacle(self._overspent, until=next_day(self._now))
        if self._start > self._now and not requested:
            return Obstacle(say("plan.off-hours", at=day_and_time(self._start)), until=self._start)
        return None

    def no_place(self, family: Family, *, requested: bool = False) -> Obstacle | None:
        refusal = self._occupancy.refusal(family)
        return self.closed(requested=requested) or (Obstacle(refusal) if refusal else None)

    def _held(self, choice: Choice) -> Admission | None:
        """Why this very image is not offered. A hold never concerns a newer one."""
        name, target = choice.family.name, choice.target
        if not target or choice.requested:
            return None
        for version, login in self._desk.ignored_versions.get(name, {}).items():
            if is_version(str(target), version):
                reason = say("plan.version-ignored", login=login, version=version)
                return Admission(choice, Status.IGNORED, reason)
        for hold in self.holds:
            if hold.family == name and same_image(hold.target, str(target)):
                return Admission(choice, Status.HELD, hold_reason(hold), until=hold.until)
        return None

    def _obstacle(self, choice: Choice) -> Obstacle | None:
        full = self.no_place(choice.family, requested=choice.requested)
        if full or choice.requested:
            return full
        reason = reason_to_hold(
            choice.family, str(choice.target), self._lessons, self._bumps, self._settings, self._now
        )
        return Obstacle(reason) if reason else None


def gives_way(bump: Bump) -> bool:
    """Whether this bump is a regressed draft of klaud's, which a newer image may replace."""
    return bump.outcome == Outcome.REGRESSED and not bump.steering.adopted
