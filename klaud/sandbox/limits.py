"""GitHub's secondary rate limits."""

import math
from collections import deque
from datetime import datetime, timedelta

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
WRITE_POINTS = 5


class Window:
    """Allows so many units in any span of time."""

    def __init__(self, most: int, span: timedelta) -> None:
        self._span = span
        self._spent = deque[datetime](maxlen=most)

    def seconds_left(self, now: datetime) -> int:
        full = len(self._spent) == self._spent.maxlen
        return max(0, math.ceil((self._spent[0] + self._span - now).total_seconds())) if full else 0

    def spend(self, now: datetime, units: int = 1) -> None:
        self._spent.extend([now] * units)


class Limits:
    """Counts requests. GitHub does not say which writes create content, so here all do."""

    def __init__(self) -> None:
        self._points = Window(900, MINUTE)
        self._writes = [Window(80, MINUTE), Window(500, HOUR)]

    def seconds_left(self, now: datetime, is_write: bool) -> int:
        windows = [self._points, *(self._writes if is_write else ())]
        return max(window.seconds_left(now) for window in windows)

    def spend(self, now: datetime, is_write: bool) -> None:
        self._points.spend(now, WRITE_POINTS if is_write else 1)
        for window in self._writes if is_write else ():
            window.spend(now)
