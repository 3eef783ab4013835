"""Whether GPUs may be spent on a bump right now."""

from collections.abc import Mapping

from klaud.bot.actions import Action, end, wait, wait_at_most
from klaud.evidence.snapshot import Snapshot
from klaud.images.details import TagState
from klaud.messages import Message, say
from klaud.records.bump import Bump
from klaud.records.stages import Awaits, Outcome
from klaud.records.state import State
from klaud.remedies.holds import cluster_pause
from klaud.steering.limits import Occupancy, next_day, overspent


def held_by_pause(
    bump: Bump, seen: Snapshot, state: State, running: Mapping[str, float]
) -> Action | None:
    """Wait while a person has paused klaud, the cluster keeps failing, or the day is spent."""
    settings, now = seen.settings, seen.now
    if login := state.ledger.desk.paused_by:
        return wait(bump, Awaits.PERSON, say("wait.paused", login=login), now)
    lessons = state.ledger.lessons.learning(*state.bumps)
    if pause := cluster_pause(bump.family, lessons, settings, now):
        return wait(bump, Awaits.CLUSTER, pause.reason, now, pause.until)
    if reason := overspent(state, running, settings, now):
        return wait(bump, Awaits.NEXT_DAY, reason, now, next_day(now))
    return None


def held_by_capacity(
    bump: Bump, seen: Snapshot, state: State, lack: Message | None
) -> Action | None:
    """Wait for free nodes, and for a place among the bumps in flight."""
    waits, now = seen.settings.waits, seen.now
    others = (other for other in state.bumps if other.id != bump.id)
    if why := lack:
        held = wait_at_most(
            bump, Awaits.CAPACITY, say("wait.capacity", why=why), now, waits.capacity
        )
    elif why := Occupancy(others, seen.settings, now).refusal(bump.family):
        held = wait_at_most(bump, Awaits.SLOT, say("wait.slot", why=why), now, waits.run)
    else:
        return None
    return held or end(bump, Outcome.NO_CAPACITY, say("end.no-capacity", why=why), now)


def image_changed(bump: Bump, seen: Snapshot, tag: TagState) -> Action | None:
    """End the bump if its tag no longer names the image that was pinned."""
    if tag == TagState.SAME:
        return None
    cause = say("end.tag-moved" if tag == TagState.MOVED else "end.tag-gone", image=bump.target)
    return end(bump, Outcome.BLOCKED, cause, seen.now)
