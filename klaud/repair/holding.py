"""Why a bump must not start now, going by what other bumps have met."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from klaud.config.repair import Repairs
from klaud.config.settings import Settings
from klaud.images.reference import same_image
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.records.candidate import Candidate
from klaud.records.lessons import Lessons


@dataclass(frozen=True)
class Pause:
    reason: Message
    until: datetime


def held_by_lessons(
    family: Family,
    target: str,
    lessons: Lessons,
    live: Iterable[Candidate],
    settings: Settings,
    now: datetime,
) -> Message | None:
    proven = lessons.proves(target, family.hardware)
    for crash in lessons.crashes:
        # Where the image has passed too, the crash says more about one model than about the image.
        sibling = crash.spreads and crash.hardware == family.hardware and not proven
        active = not crash.released and now < crash.at + settings.holds.code
        if active and same_image(crash.image, target) and (sibling or crash.family == family.name):
            return say(
                "repair.held-crashed",
                image=crash.image,
                hardware=crash.hardware,
                family=crash.family,
                pr=crash.pr or 0,
                quote=crash.quote,
            )
    if pause := cluster_pause(family, lessons, settings, now):
        return pause.reason
    if proven or not settings.repair.canary or not family.hardware:
        return None
    for other in live:
        sibling = other.family.hardware == family.hardware and other.family.name != family.name
        # One that ends badly goes on holding until it is archived, with its crash on record.
        trying = not other.ending or not (other.ending.cleaned or other.outcome == "handed-off")
        if sibling and trying and same_image(other.target, target):
            return say(
                "repair.held-canary",
                family=other.family.name,
                image=target,
                hardware=family.hardware,
            )
    return None


def cluster_pause(
    family: Family, lessons: Lessons, settings: Settings, now: datetime
) -> Pause | None:
    """A family that can run on several clusters waits only while all of them are paused."""
    pauses = [_pause(cluster, lessons, settings.repair) for cluster in family.clusters]
    active = [pause for pause in pauses if pause and now < pause.until]
    if len(active) < len(pauses):
        return None
    return min(active, key=lambda pause: pause.until, default=None)


def _pause(cluster: str, lessons: Lessons, rules: Repairs) -> Pause | None:
    """The cluster's latest pause, which may be over."""
    strikes = [strike for strike in lessons.strikes if strike.cluster == cluster]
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
                until=f"{until:%Y-%m-%d %H:%M} UTC",
                count=count,
                category=last.category,
                signature=last.signature,
            )
            return Pause(reason, until)
    return None
