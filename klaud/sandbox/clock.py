"""Virtual time, and things that happen at a moment of it."""

import heapq
import itertools
from collections.abc import Callable
from datetime import datetime, timedelta


class Clock:
    def __init__(self, start: datetime) -> None:
        self.start = self.now = start
        self._due: list[tuple[datetime, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def after(self, minutes: float, event: Callable[[], object]) -> None:
        at = self.now + timedelta(minutes=minutes)
        heapq.heappush(self._due, (at, next(self._order), event))

    def advance(self, minutes: float) -> None:
        until = self.now + timedelta(minutes=minutes)
        while self._due and self._due[0][0] <= until:
            self.now, _, event = heapq.heappop(self._due)
            event()
        self.now = until
