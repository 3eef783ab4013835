"""Decides whether a bump must wait because of what happened to other bumps."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from klaud.config.repair import Repairs
from klaud.config.settings import Settings
from klaud.images.reference import same_image
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.records.bump import Bump
from klaud.records.lessons import Lessons, Strike
from klaud.report.figures import day_and_time

MOST_DOUBLINGS = 10


@dataclass(frozen=True)
class Pause:
    reason: Message
    until: datetime


def reason_to_hold(
    family: Family,
    target: str,
    lessons: Lessons,
    live: Iterable[Bump],
    settings: Settings,
    now: datetime,
) -> Message | None:
    """Say why the family must not start on this image now. Each such hold ends by itself."""
    hold = crash_hold(family, target, lessons, settings, now) or cluster_pause(
        family, lessons, settings, now
    )
    if hold:
        return hold.reason
    if not settings.repair.canary or not family.hardware or lessons.proves(target, family.hardware):
        return None
    for other in (bump for bump in live if not bump.ending):
        sibling = other.family.hardware == family.hardware and other.family.name != family.name
        trying = now < other.timeline[0].began + settings.repair.canary_wait
        if sibling and trying and same_image(other.target, target):
            return say(
                "repair.held-canary",
                family=other.family.name,
                image=target,
                hardware=family.hardware,
            )
    return None


def crash_hold(
    family: Family, target: str, lessons: Lessons, settings: Settings, now: datetime
) -> Pause | None:
    """Return the hold on an image that crashed.

    One crash may be due to one model, so siblings wait briefly. Each further crash doubles that.
    """
    crashes = [
        crash
        for crash in lessons.crashes
        if crash.hardware == family.hardware and same_image(crash.image, target)
    ]
    ends = [(c.at + settings.holds.code, c) for c in crashes if c.family == family.name]
    spreading = [crash for crash in crashes if crash.spreads]
    if spreading and family.hardware and not lessons.proves(target, family.hardware):
        length = settings.repair.crash_hold * 2 ** min(len(spreading) - 1, MOST_DOUBLINGS)
        ends.append((spreading[-1].at + min(length, settings.holds.code), spreading[-1]))
    for until, crash in ends:
        if now < until and lessons.binds(crash, family.name):
            reason = say(
                "repair.held-crashed",
                image=crash.image,
                hardware=crash.hardware,
                family=crash.family,
                pr=crash.pr or 0,
                until=day_and_time(until),
                quote=crash.quote,
            )
            return Pause(reason, until)
    return None


def cluster_pause(
    family: Family, lessons: Lessons, settings: Settings, now: datetime
) -> Pause | None:
    """Return the pause that ends first, if every cluster of the family is paused."""
    strikes = [strike for strike in lessons.strikes if lessons.binds(strike, family.name)]
    pauses = [_pause(cluster, strikes, settings.repair) for cluster in family.clusters]
    active = [pause for pause in pauses if pause and now < pause.until]
    if len(active) < len(pauses):
        return None
    return min(active, key=lambda pause: pause.until, default=None)


def _pause(cluster: str, known: Iterable[Strike], rules: Repairs) -> Pause | None:
    """Return the cluster's latest pause, which may be over."""
    strikes = [strike for strike in known if strike.cluster == cluster]
    for last in reversed(strikes if rules.pause_after else []):
        count = sum(
            strike.signature == last.signature
            and last.at - rules.pause_window <= strike.at <= last.at
            for strike in strikes
        )
        if count >= rules.pause_after:
            until = last.at + rules.pause
            reason = say(
                "repair.held-paused",
                cluster=cluster,
                until=day_and_time(until),
                count=count,
                category=last.category,
                signature=last.signature,
            )
            return Pause(reason, until)
    return None
