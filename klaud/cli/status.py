"""`klaud status`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line
from klaud.errors import KlaudError

if TYPE_CHECKING:
    from klaud.cli.models import StatusOutput
    from klaud.records.ledger import Summary


def status(repo: Repo = Path(), as_json: Json = False) -> None:
    """Show the open bumps, the latest outcomes and the holds.

    It reads the state branch and writes nothing. It needs the same variables as `run`.
    """
    from klaud.cli.models import BumpSummary, HoldOutput, StatusOutput
    from klaud.cli.runtime import connect, until_stopped
    from klaud.records.ledger import Summary
    from klaud.report.standing import hold_reason
    from klaud.steering.admission import Rules

    async def read() -> tuple[StatusOutput, list[str]]:
        async with connect(repo) as services:
            await services.github.repository()
            state = await services.store.load()
            rules = Rules(state, services.settings, services.github.now, running={})
        live = {bump.id: Summary.of(bump) for bump in state.bumps}
        summaries = [*live.values(), *(s for s in state.ledger.recent[::-1] if s.id not in live)]
        closed = rules.closed()
        found = StatusOutput(
            candidates=[BumpSummary.of(summary) for summary in summaries],
            holds=[HoldOutput.model_validate(hold) for hold in rules.holds],
            ignored=sorted(state.ledger.desk.ignored),
            closed=str(closed.reason) if closed else None,
            problems=list(state.unreadable.values()),
        )
        held = [f"{hold.family}, {hold.target}: {hold_reason(hold)}" for hold in rules.holds]
        return found, [*map(summary_line, summaries), *held]

    if not (result := until_stopped(read())):
        raise KlaudError("The records were not read.")
    if as_json:
        result[0].show()
        return
    for line in _lines(*result):
        print_line(line)


def _lines(found: "StatusOutput", bumps: list[str]) -> Iterator[str]:
    yield from filter(None, [found.closed, *found.problems])
    yield from bumps or ([] if found.problems else ["No bumps yet."])
    if found.ignored:
        yield f"Ignored: {', '.join(found.ignored)}"


def summary_line(summary: "Summary") -> str:
    counts = {"repair": summary.repairs, "retry": summary.retries}
    plurals = {"repair": "repairs", "retry": "retries"}
    facts = [f"PR {summary.pr}"] * bool(summary.pr)
    facts += [f"{n} {word if n == 1 else plurals[word]}" for word, n in counts.items() if n]
    aside = f" ({', '.join(facts)})" if facts else ""
    return f"{summary.family}: {summary.outcome or summary.stage}{aside}. {summary.reason or ''}"
