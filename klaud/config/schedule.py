"""When new bumps may start."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, Field

from klaud.config.section import Section

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)
CLOCK = r"([01]?\d|2[0-3]):([0-5]\d)"


def _span(hours: str) -> tuple[time, time]:
    found = re.fullmatch(f"{CLOCK} ?[-–] ?{CLOCK}", hours.replace("24:00", "00:00"))
    if not found:
        raise ValueError("expected hours such as 20:00-06:00")
    start_hour, start_minute, end_hour, end_minute = map(int, found.groups())
    return time(start_hour, start_minute), time(end_hour, end_minute)


def _valid_hours(hours: str) -> str:
    _span(hours)
    return hours


def _valid_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("expected a time zone such as UTC or Asia/Shanghai") from None
    return name


class Schedule(Section):
    hours: Annotated[str, AfterValidator(_valid_hours)] = "00:00-24:00"
    """When new bumps may start, such as `20:00-06:00`."""
    days: Annotated[list[Day], Field(min_length=1)] = list(DAYS)
    """The days on which those hours begin."""
    timezone: Annotated[str, AfterValidator(_valid_zone)] | None = None
    """Such as `Asia/Shanghai`. Unset, UTC."""

    def next_start(self, now: datetime) -> datetime:
        """The first moment from `now` on at which a bump may start."""
        zone, (start, end) = ZoneInfo(self.timezone) if self.timezone else UTC, _span(self.hours)
        today, overnight = now.astimezone(zone).date(), timedelta(days=end <= start)
        return next(
            max(now, datetime.combine(day, start, zone)).astimezone(UTC)
            for day in (today + timedelta(days=ahead) for ahead in range(-1, 8))
            if DAYS[day.weekday()] in self.days
            if now < datetime.combine(day + overnight, end, zone)
        )
