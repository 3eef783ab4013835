"""`klaud run` and `klaud status`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_json, print_line
from klaud.errors import InputError

if TYPE_CHECKING:
    from klaud.bot.loop import Pass
    from klaud.records.ledger import Summary


def run(
    repo: Repo = Path(),
    watch: Annotated[bool, typer.Option("--watch", help="Repeat passes.")] = False,
    time_limit: Annotated[
        str, typer.Option(metavar="DURATION", help="With --watch, stop before this much time.")
    ] = "350m",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print each bump's next write instead of making it.")
    ] = False,
    family: Annotated[str | None, typer.Option(help="Work on this family alone.")] = None,
    as_json: Json = False,
) -> None:
    """Move every bump as far as it can go now, and open new ones."""
    from klaud.bot import loop
    from klaud.cli.runtime import connect, until_stopped
    from klaud.config.section import parse_duration

    try:
        limit = parse_duration(time_limit)
    except ValueError as error:
        raise InputError(f"--time-limit: {error}") from None
    latest = [loop.Pass()]

    def report(result: "Pass") -> None:
        if not as_json:
            before = set(_lines(latest[0], dry_run))
            for line in _lines(result, dry_run):
                if line not in before:
                    print_line(line)
        latest[0] = result

    async def work() -> None:
        async with connect(repo) as services:
            if watch:
                async for result in loop.watch(services, limit, family=family, dry_run=dry_run):
                    report(result)
            else:
                report(await loop.run_pass(services, family=family, dry_run=dry_run))

    until_stopped(work())
    if as_json:
        print_json(_pass_json(latest[0]))


def status(repo: Repo = Path(), as_json: Json = False) -> None:
    """Show the bumps in flight, the latest outcomes and the holds."""
    from klaud.cli.runtime import connect, until_stopped
    from klaud.records.ledger import Summary

    async def work() -> None:
        async with connect(repo) as services:
            await services.github.repository()
            state, now = await services.store.load(), services.github.now
        live = {candidate.id: Summary.of(candidate) for candidate in state.candidates}
        summaries = [*live.values(), *(s for s in state.ledger.recent[::-1] if s.id not in live)]
        holds = [hold for hold in state.ledger.holds if hold.active(now)]
        if as_json:
            print_json(
                {
                    "candidates": [summary_json(summary) for summary in summaries],
                    "holds": [h.model_dump(mode="json") | {"cause": str(h.cause)} for h in holds],
                    "problems": list(state.unreadable.values()),
                }
            )
            return
        for summary in summaries:
            print_line(summary_line(summary))
        for hold in holds:
            until = f"{hold.until:%Y-%m-%d %H:%M} UTC" if hold.until else "released"
            print_line(f"{hold.family}: {hold.target} is held until {until} ({hold.outcome})")
        for line in state.unreadable.values() or ([] if summaries else ["No bumps yet."]):
            print_line(line)

    until_stopped(work())


def summary_json(summary: "Summary") -> dict[str, Any]:
    return summary.model_dump(mode="json") | {"reason": summary.reason and str(summary.reason)}


def summary_line(summary: "Summary") -> str:
    pull = f"PR {summary.pr}, " if summary.pr else ""
    counts = f"{pull}repairs {summary.repairs}, retries {summary.retries}"
    return (
        f"{summary.family}: {summary.outcome or summary.stage} ({counts}). {summary.reason or ''}"
    )


def _lines(result: "Pass", dry_run: bool) -> list[str]:
    from collections import Counter

    lines = list(result.problems)
    for turn in result.turns:
        prefix = f"{'[dry run] ' * dry_run}{turn.record.family.name}"
        lines += [f"{prefix}: {step}" for step in turn.steps]
        lines += [f"{prefix}: error, to be tried again: {turn.error}"] if turn.error else []
    reasons = Counter(map(str, result.skipped.values()))
    return lines + [f"Not bumped ({count}): {reason}" for reason, count in reasons.most_common()]


def _pass_json(result: "Pass") -> dict[str, Any]:
    from klaud.records.ledger import Summary

    candidates = [
        summary_json(Summary.of(turn.record))
        | {"steps": [str(step) for step in turn.steps], "error": turn.record.error}
        for turn in result.turns
    ]
    skipped = {family: str(reason) for family, reason in result.skipped.items()}
    return {"candidates": candidates, "skipped": skipped, "problems": result.problems}
