"""What each command does to one bump's record, and what klaud says to it."""

from collections.abc import Callable, Iterable
from datetime import datetime

from klaud.messages import Message, say
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.desk import Order
from klaud.records.stages import Outcome, Stage

Obeyed = tuple[Bump, Message]


def obeying(bump: Bump, orders: Iterable[Order], now: datetime) -> Bump:
    """Return the bump with each of its orders applied. No order is applied twice."""
    for order in orders:
        if order.candidate == bump.id and order.key not in bump.steering.obeyed:
            bump, _ = VERBS[order.verb](bump, order.by, now)
            bump = bump.steered(obeyed=(*bump.steering.obeyed, order.key))
    return bump


def _stop(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.ending or bump.steering.halt:
        return bump, say("steer.not-running")
    return bump.steered(halt="command", idle=False), say("steer.stopping")


def _resume(bump: Bump, by: str, now: datetime) -> Obeyed:
    halted = bump.steering.halt and not bump.ending
    if not halted and bump.outcome != Outcome.HANDED_OFF:
        return bump, say("steer.not-stopped")
    # A stop that is taken back before it has cancelled anything excuses no later cancellation.
    untouched = halted and not bump.steering.idle and not bump.cancelled
    excused = _launched(bump) and (bump.steering.resumed or not untouched)
    resumed = _reopened(bump).steered(halt=None, idle=False, resumed=excused)
    afresh = excused and bump.steering.rebase
    return resumed, say("steer.afresh") if afresh else say("steer.resuming")


def _retry(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.outcome == Outcome.REGRESSED:
        again = (
            _reopened(bump).entering(Stage.SWEEP, now).attempting(Attempt(purpose=Purpose.SWEEP))
        )
        # A head that only synced with the default branch is marked to start no sweep.
        synced = bump.head != bump.attempt.head
        rebase = synced or bump.steering.rebase
        return again.steered(relabel=True, rebase=rebase), say("steer.sweeping-again")
    if bump.steering.halt or bump.outcome == Outcome.HANDED_OFF:
        return _resume(bump, by, now)
    if bump.ending or not _launched(bump):
        return bump, say("steer.nothing-to-retry")
    line = say("steer.afresh") if bump.steering.rebase else say("steer.retrying")
    return bump.steered(retry=True), line


def _rebase(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.steering.adopted:
        return bump, say("steer.their-branch")
    if bump.outcome == Outcome.HANDED_OFF:
        return bump, say("steer.handed-off")
    line = say("steer.rebase-later") if bump.steering.halt else say("steer.rebasing")
    return bump.steered(rebase=True), line


def _accept(bump: Bump, by: str, now: datetime) -> Obeyed:
    ending, line = bump.ending or bump.postponed, say("steer.accepted")
    if not ending or ending.outcome != Outcome.REGRESSED:
        return bump, say("steer.nothing-to-accept")
    if bump.postponed:
        # The bisection is given up, with the probe that it is running.
        bump = bump.with_current(evidence=(line,)) if bump.experimenting else bump
        bump = bump.but(postponed=None, bisection=None)
    return _reopened(bump).steered(accepted_by=by), line


def _ignore(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.outcome == Outcome.HANDED_OFF:
        return bump, say("steer.handed-off")
    ended = bump.ended(Outcome.CLOSED, say("end.ignored", login=by), now)
    return ended, say("steer.letting-go" if bump.steering.adopted else "steer.closing")


def _allow_push(bump: Bump, by: str, now: datetime) -> Obeyed:
    if not bump.steering.adopted:
        return bump, say("steer.own-branch")
    return bump.steered(may_push=True), say("steer.may-push")


def _control(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.outcome == Outcome.HANDED_OFF:
        return bump, say("steer.handed-off")
    if bump.outcome == Outcome.VALIDATED:
        return bump, say("steer.no-doubt")
    return bump.steered(control=True), say("steer.control", image=bump.family.image)


def _bisect(bump: Bump, by: str, now: datetime) -> Obeyed:
    if bump.outcome == Outcome.HANDED_OFF:
        return bump, say("steer.handed-off")
    if bump.outcome == Outcome.VALIDATED:
        return bump, say("steer.no-doubt")
    if bump.bisection:
        return bump, say("steer.bisected" if bump.ending else "steer.bisect-under-way")
    line = say("steer.bisect") if bump.ending else say("steer.bisect-if-bad")
    return bump.steered(bisect=True), line


def _launched(bump: Bump) -> bool:
    return bool(bump.attempts and bump.attempt.launched_at)


def _reopened(bump: Bump) -> Bump:
    *past, visit = bump.timeline
    return bump.but(ending=None, wait=None, timeline=(*past, visit.but(ended=None)))


VERBS: dict[str, Callable[[Bump, str, datetime], Obeyed]] = {
    "retry": _retry,
    "rebase": _rebase,
    "stop": _stop,
    "resume": _resume,
    "accept": _accept,
    "ignore": _ignore,
    "allow-push": _allow_push,
    "control": _control,
    "bisect": _bisect,
}
