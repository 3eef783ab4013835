"""What each command does to one bump's record, and what klaud says to it."""

from collections.abc import Callable, Iterable
from datetime import datetime

from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.desk import Order
from klaud.records.stages import Outcome, Stage

Obeyed = tuple[Bump, Message]


def obeying(candidate: Bump, orders: Iterable[Order], now: datetime) -> Bump:
    """With each of its orders taken in once."""
    for order in orders:
        if order.candidate == candidate.id and order.key not in candidate.steering.obeyed:
            candidate, _ = VERBS[order.verb](candidate, order.by, now)
            candidate = candidate.steered(obeyed=(*candidate.steering.obeyed, order.key))
    return candidate


def _stop(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if candidate.ending or candidate.steering.halt:
        return candidate, say("steer.not-running")
    return candidate.steered(halt="command", idle=False), say("steer.stopping")


def _resume(candidate: Bump, by: str, now: datetime) -> Obeyed:
    halted = candidate.steering.halt and not candidate.ending
    if not halted and candidate.outcome != Outcome.HANDED_OFF:
        return candidate, say("steer.not-stopped")
    # A stop that is taken back before it has cancelled anything excuses no later cancellation.
    untouched = halted and not candidate.steering.idle and not candidate.cancelled
    excused = _launched(candidate) and (candidate.steering.resumed or not untouched)
    resumed = _reopened(candidate).steered(halt=None, idle=False, resumed=excused)
    afresh = excused and candidate.steering.rebase
    return resumed, say("steer.afresh") if afresh else say("steer.resuming")


def _retry(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if candidate.outcome == Outcome.REGRESSED:
        again = (
            _reopened(candidate)
            .entering(Stage.SWEEP, now)
            .attempting(Attempt(purpose=Purpose.SWEEP))
        )
        # A head that only synced with the default branch is marked to start no sweep.
        synced = candidate.head != candidate.attempt.head
        rebase = synced or candidate.steering.rebase
        return again.steered(relabel=True, rebase=rebase), say("steer.sweeping-again")
    if candidate.steering.halt or candidate.outcome == Outcome.HANDED_OFF:
        return _resume(candidate, by, now)
    if candidate.ending or not _launched(candidate):
        return candidate, say("steer.nothing-to-retry")
    line = say("steer.afresh") if candidate.steering.rebase else say("steer.retrying")
    return candidate.steered(retry=True), line


def _rebase(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if candidate.steering.adopted:
        return candidate, say("steer.their-branch")
    if candidate.outcome == Outcome.HANDED_OFF:
        return candidate, say("steer.handed-off")
    line = say("steer.rebase-later") if candidate.steering.halt else say("steer.rebasing")
    return candidate.steered(rebase=True), line


def _accept(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if candidate.outcome != Outcome.REGRESSED:
        return candidate, say("steer.nothing-to-accept")
    return _reopened(candidate).steered(accepted_by=by), say("steer.accepted")


def _ignore(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if candidate.outcome == Outcome.HANDED_OFF:
        return candidate, say("steer.handed-off")
    ended = candidate.ended(Outcome.CLOSED, say("end.ignored", login=by), now)
    return ended, say("steer.letting-go" if candidate.steering.adopted else "steer.closing")


def _allow_push(candidate: Bump, by: str, now: datetime) -> Obeyed:
    if not candidate.steering.adopted:
        return candidate, say("steer.own-branch")
    return candidate.steered(may_push=True), say("steer.may-push")


def _launched(candidate: Bump) -> bool:
    return bool(candidate.attempts and candidate.attempt.launched_at)


def _reopened(candidate: Bump) -> Bump:
    *past, visit = candidate.timeline
    return candidate.but(ending=None, wait=None, timeline=(*past, visit.but(ended=None)))


VERBS: dict[str, Callable[[Bump, str, datetime], Obeyed]] = {
    "retry": _retry,
    "rebase": _rebase,
    "stop": _stop,
    "resume": _resume,
    "accept": _accept,
    "ignore": _ignore,
    "allow-push": _allow_push,
}
