"""What people have asked of klaud as a whole, and what it has answered."""

from datetime import date, datetime
from typing import Self

from klaud.messages import Message
from klaud.records.bisection import Culprit
from klaud.records.bump import Bump
from klaud.values import Value

DAYS_KEPT = 14


class Lease(Value):
    holder: str
    expires: datetime


class Reply(Value):
    """The answer to a comment. It is stored with the command's effect, so neither happens twice."""

    key: str
    number: int
    """The issue or pull request that it goes to."""
    at: datetime
    url: str | None = None
    """The comment that it answers."""
    lines: tuple[Message, ...] = ()
    help: bool = False
    sent: bool = False
    lease: Lease | None = None
    refused: str | None = None
    """Who was told that they lack write access."""


class Order(Value):
    """A command for one bump, which obeys it on its next turn."""

    key: str
    candidate: str
    verb: str
    by: str


class Request(Value):
    """A bump that a maintainer asked for. It lapses when the pin changes."""

    key: str
    pin: str
    target: str
    control: bool = False
    bisect: bool = False
    """With `control`: whether the command also asked for those runs."""


class LastBump(Value):
    pr: int
    pin: str
    target: str


class Footprint(Value):
    """The families that one head of someone else's pull request edits."""

    head: str
    families: tuple[str, ...]
    since: datetime | None = None
    """When that head was pushed, at the latest."""


class Explained(Value):
    """Which runs of one pull request the failure comments already describe."""

    runs: dict[int, int] = {}
    """The attempt of each ended run that they cover."""
    lease: Lease | None = None


class Desk(Value):
    cursor: datetime | None = None
    """Every command written before this has its reply on record."""
    replies: tuple[Reply, ...] = ()
    orders: tuple[Order, ...] = ()
    paused_by: str | None = None
    ignored: dict[str, str] = {}
    """Who asked, by family."""
    ignored_versions: dict[str, dict[str, str]] = {}
    """Who asked, by family and then by version or tag."""
    requests: dict[str, Request] = {}
    last: dict[str, LastBump] = {}
    """Each family's latest closed pull request, so that commands on it still work."""
    judged: dict[int, str] = {}
    """For each pull request with the adoption label, the last head that klaud finished with."""
    pushable: tuple[int, ...] = ()
    """Adopted pull requests that klaud may push to."""
    footprints: dict[int, Footprint] = {}
    claims: dict[str, datetime] = {}
    """When each claim branch of another bot was first seen."""
    explained: dict[int, Explained] = {}
    """By pull request that carries the triage label."""
    spent: dict[date, float] = {}
    """Node-hours of archived bumps, by UTC day."""
    dashboard: int | None = None
    opening: Lease | None = None
    """Held while the dashboard issue is created."""

    def is_new(self, comment: int, written: datetime) -> bool:
        behind = self.cursor is not None and written < self.cursor
        return not behind and all(reply.key != str(comment) for reply in self.replies)

    def read_up_to(self, moment: datetime) -> Self:
        """Move the cursor forward, and drop the sent replies that are now behind it."""
        cursor = max(moment, self.cursor or moment)
        replies = [reply for reply in self.replies if not reply.sent or reply.at >= cursor]
        return self.but(cursor=cursor, replies=tuple(replies))

    def offering(self, bump: Bump, culprit: Culprit) -> Self:
        """Request the good release that a bisection found, unless a person has made a request."""
        other = self.requests.get(bump.family.lead.name)
        if not culprit.offer or (other and other.key != bump.steering.request):
            return self
        offer = Request(key=f"bisect-{bump.id}", pin=bump.family.image, target=culprit.offer)
        return self.but(requests=self.requests | {bump.family.lead.name: offer})

    def closing(self, bump: Bump) -> Self:
        """Enter an ended bump's hours and pull request, and drop its orders. Call it once."""
        name, steering, pr = bump.family.lead.name, bump.steering, bump.pr
        spent = hours_by_day([bump], self.spent)
        desk = self.but(
            spent=dict(sorted(spent.items())[-DAYS_KEPT:]),
            orders=tuple(order for order in self.orders if order.candidate != bump.id),
            requests={f: r for f, r in self.requests.items() if r.key != steering.request},
        )
        if pr and not steering.adopted:
            last = LastBump(pr=pr, pin=bump.family.image, target=bump.target)
            return desk.but(last=self.last | {name: last})
        if pr and bump.pushed and steering.halt != "withdrawn":
            return desk.but(judged=self.judged | {pr: bump.pushed})
        return desk


def hours_by_day(bumps: list[Bump], before: dict[date, float]) -> dict[date, float]:
    """Add the bumps' node-hours to `before`. A run counts for the day it was last started."""
    days = dict(before)
    for attempt in (attempt for bump in bumps for attempt in (*bump.attempts, *bump.experiments)):
        if attempt.launched_at and attempt.node_hours:
            day = max([attempt.launched_at, *(rerun.at for rerun in attempt.reruns)]).date()
            days[day] = round(days.get(day, 0) + attempt.node_hours, 2)
    return days
