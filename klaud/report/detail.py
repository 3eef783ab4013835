"""How much a post shows, so that it fits GitHub's limit with nothing that went wrong left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from klaud.results.comparison import Comparison, EvalRow, Row

# GitHub refuses more than 65,536 characters.
LIMIT = 62_000

R = TypeVar("R", Row, EvalRow)


@dataclass(frozen=True)
class Detail:
    rows: int | None = None
    """How many table rows are shown, besides those that regressed. None for all."""
    failures: int = 20
    """How many failed jobs come with their evidence. The others are named."""
    terse: bool = False
    """Whether regressed points are a list of names, rather than table rows."""
    width: int | None = None
    """The length to which names in lists are cut."""

    def pick(self, rows: Sequence[R]) -> list[R]:
        """The rows to show, in their order. Unmarked rows are the first to be left out."""
        if self.rows is None:
            return list(rows)
        ranked = sorted(range(len(rows)), key=lambda n: (rows[n].flag != "fail", not rows[n].flag))
        regressed = 0 if self.terse else sum(row.flag == "fail" for row in rows)
        return [rows[n] for n in sorted(ranked[: regressed + self.rows])]

    def unlisted(self, results: Comparison) -> list[str]:
        """The regressed points and evals that `pick` leaves out."""
        if not self.terse:
            return []
        points = [row.label for row in results.rows if row.flag == "fail"]
        return points + [f"{row.label} {row.task}" for row in results.evals if row.flag == "fail"]

    def names(self, names: Sequence[str]) -> list[str]:
        """The names as listed. Where room is short, the words that all share are dropped."""
        if not self.terse or len(names) < 2:
            return list(names)
        split = [name.split() for name in names]
        shared = set(split[0]).intersection(*split)
        short = [" ".join(word for word in words if word not in shared) for words in split]
        return [_clipped(own or name, self.width) for own, name in zip(short, names, strict=True)]


def _clipped(name: str, width: int | None) -> str:
    """Keep the end of a long name, which is where names differ most."""
    return f"…{name[1 - width :]}" if width and len(name) > width else name


FULL = Detail()
LEVELS = (
    FULL,
    Detail(rows=150, failures=5),
    Detail(rows=20, failures=3),
    *(Detail(rows=20, failures=1, terse=True, width=width) for width in (None, 40, 20)),
)


def fitted(write: Callable[[Detail], str]) -> str:
    """Write the post at each level of detail in turn, until it fits."""
    for detail in LEVELS:
        if len(text := write(detail)) <= LIMIT:
            return text
    return text[:LIMIT] + "…"
