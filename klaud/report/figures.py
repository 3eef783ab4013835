"""How numbers and times are written."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from os.path import commonprefix

from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.results.comparison import Comparison, Level, Row
from klaud.results.limits import signed

ABSENT = "N/A"
SHARED_WORDS = 4
SIGNS = {"note": "⚠️", "fail": "❌"}


def figure(value: float | None) -> str:
    """Four significant digits, and every digit before the point."""
    if not value:
        return ABSENT
    return f"{value:,.{max(0, 3 - math.floor(math.log10(value)))}f}"


def score(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.2%}"


def change(value: float | None, unit: str) -> str:
    return ABSENT if value is None else signed(value, unit)


def flagged(cell: str, flag: Level | None) -> str:
    return f"**{cell}** {SIGNS[flag]}" if flag else cell


def cell(row: Row, metric: str, with_change: bool = True) -> str:
    """A new value and its change. A table with no baseline at all leaves the changes out."""
    if metric not in row.new:
        return ABSENT
    if not with_change:
        return flagged(figure(row.new[metric]), row.flags.get(metric))
    both = f"{figure(row.new[metric])} ({change(row.percent(metric), '%')})"
    return flagged(both, row.flags.get(metric))


def tag(reference: str) -> str:
    """An image's tag, for where its repository is already known."""
    image = Image.find(reference)
    return image.tag if image else reference


def digest(reference: str) -> str:
    """The start of an image's digest, or its tag if it has none."""
    return reference.partition("@")[2][:19] or tag(reference)


def repeated(results: Comparison) -> list[Row]:
    """The points that were measured again, with either image."""
    return [
        row
        for row in results.rows
        if row.controls or any(sample.run == "confirm" for sample in row.repeats)
    ]


def distinct(names: Sequence[str]) -> list[str]:
    """Drop the words that all the names begin with. Matrix jobs differ only near their end."""
    words = [name.split() for name in names]
    shared = min(len(commonprefix(words)), *(len(one) - 1 for one in words))  # noqa: RUF071
    if len(names) < 2 or shared < SHARED_WORDS:
        return list(names)
    return [" ".join(["…", *one[shared:]]) for one in words]


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def day(at: datetime) -> Message:
    at = at.astimezone(UTC)
    return say("post.day", day=at.day, month=say(f"post.month-{at.month}"))


def day_and_time(at: datetime) -> Message:
    return say("post.day-and-time", day=day(at), time=f"{at.astimezone(UTC):%H:%M}")


def duration(span: timedelta) -> Message:
    hours, minutes = divmod(max(int(span.total_seconds()), 0) // 60, 60)
    if hours:
        return say("post.hours" if minutes else "post.whole-hours", hours=hours, minutes=minutes)
    return say("post.minutes", minutes=minutes) if minutes else say("post.instant")
