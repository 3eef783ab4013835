"""Failures that a plain rerun cured, and the runners that they happened on."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Self

from klaud.triage.failure import Failure
from klaud.values import Value

REMEMBERED = 200


class Flake(Value):
    signature: str
    category: str
    runner: str | None
    """Where it failed."""
    job_id: int | None
    url: str | None
    at: datetime
    """When the rerun was seen to pass."""


class Tally(Value):
    runner: str | None
    signature: str
    category: str
    count: int
    latest: Flake


class Flakes(Value):
    seen: tuple[Flake, ...] = ()
    """Oldest first."""

    def with_cured(self, failures: Iterable[Failure], now: datetime) -> Self:
        """Adds failures that a rerun cured. A job that is already here is skipped."""
        entered = {flake.job_id for flake in self.seen}
        new = [
            Flake(
                signature=failure.signature,
                category=failure.category,
                runner=failure.runner,
                job_id=failure.job_id,
                url=failure.url,
                at=now,
            )
            for failure in failures
            if failure.job_id not in entered
        ]
        return self.but(seen=(*self.seen, *new)[-REMEMBERED:])

    def runners_of(self, signature: str) -> tuple[str, ...]:
        return tuple(flake.runner or "?" for flake in self.seen if flake.signature == signature)

    def by_runner(self) -> list[Tally]:
        """One row for each runner and signature, the most frequent first."""
        counts = Counter((flake.runner, flake.signature) for flake in self.seen)
        latest = {(flake.runner, flake.signature): flake for flake in self.seen}
        return [
            Tally(
                runner=key[0],
                signature=key[1],
                category=latest[key].category,
                count=count,
                latest=latest[key],
            )
            for key, count in counts.most_common()
        ]
