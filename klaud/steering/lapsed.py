"""Finds what maintainers asked about pull requests that are closed, or pins that have changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from klaud.github.pulls import PullRequest
from klaud.recipes.family import Family
from klaud.records.desk import Desk
from klaud.records.ledger import Ledger


@dataclass(frozen=True)
class Lapsed:
    """The entries to drop. They are named, since a racing pass may have added others meanwhile."""

    judged: set[int]
    pushable: set[int]
    explained: set[int]
    requests: set[str]

    @classmethod
    def of(
        cls,
        desk: Desk,
        pulls: Mapping[int, PullRequest],
        families: Mapping[str, Family],
        adoption_label: str,
    ) -> Self:
        """`desk` must have been read before the open pull requests were listed."""
        labelled = {number for number, pull in pulls.items() if adoption_label in pull.labels}
        return cls(
            judged=desk.judged.keys() - labelled,
            pushable=set(desk.pushable) - pulls.keys(),
            explained=desk.explained.keys() - pulls.keys(),
            requests={
                request.key
                for name, request in desk.requests.items()
                if name not in families or families[name].image != request.pin
            },
        )

    def __bool__(self) -> bool:
        return bool(self.judged or self.pushable or self.explained or self.requests)

    def dropped_from(self, ledger: Ledger) -> Ledger:
        desk = ledger.desk
        return ledger.with_desk(
            judged={pr: head for pr, head in desk.judged.items() if pr not in self.judged},
            pushable=tuple(pr for pr in desk.pushable if pr not in self.pushable),
            explained={pr: one for pr, one in desk.explained.items() if pr not in self.explained},
            requests={n: one for n, one in desk.requests.items() if one.key not in self.requests},
        )
