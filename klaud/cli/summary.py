"""The job summary that GitHub shows on a workflow run's page."""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path

from klaud.records.ledger import Summary
from klaud.report.markdown import text

# GitHub drops a summary of over 1 MiB. Escaping can make a character five bytes.
MOST_ROWS = 200
LONGEST_CELL = 300


class JobSummary:
    """Writes the summary anew after each pass, so that it is complete wherever a watch stops."""

    def __init__(self) -> None:
        name = os.environ.get("GITHUB_STEP_SUMMARY")
        self._path = Path(name) if name else None
        self._before = self._path.read_bytes() if self._path and self._path.is_file() else b""
        self._news: deque[str] = deque(maxlen=MOST_ROWS)

    def write_pass(
        self, title: str, bumps: Sequence[Summary], news: Iterable[str], pulls_url: str
    ) -> None:
        self._news.extend(news)
        rows = [
            [
                _cell(bump.family),
                f"[#{bump.pr}]({pulls_url}/{bump.pr})" if bump.pr else "",
                _cell(bump.outcome or bump.stage),
                str(bump.repairs),
                str(bump.retries),
                _cell(bump.reason or ""),
            ]
            for bump in bumps[:MOST_ROWS]
        ]
        heads = ["Family", "PR", "State", "Repairs", "Retries", "Why"]
        table = _table(heads, rows) if rows else ["No bump is in flight."]
        self._write(title, [*table, "", *self._bullets()])

    def write_failure(self, error: Exception) -> None:
        self._write("klaud failed", [_cell(error), "", *self._bullets()])

    def write_table(self, title: str, heads: list[str], rows: Iterable[Iterable[str]]) -> None:
        self._write(title, _table(heads, [[_cell(value) for value in row] for row in rows]))

    def _bullets(self) -> list[str]:
        return [f"- {_cell(line)}" for line in self._news]

    def _write(self, title: str, lines: list[str]) -> None:
        if self._path:
            self._path.write_bytes(
                self._before + "\n".join([f"## {title}", "", *lines, ""]).encode()
            )


def _cell(value: object) -> str:
    return text(str(value)[:LONGEST_CELL])


def _table(heads: list[str], rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows]]
