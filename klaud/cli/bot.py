"""`klaud run` and `klaud status`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_json, print_line, show_progress
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from datetime import datetime

    from klaud.bot.loop import Pass
    from klaud.bot.state.store import State
    from klaud.records.ledger import Summary


def run(
    repo: Repo = Path(),
    watch: Annotated[
        bool, typer.Option("--watch", help="Repeat passes until the time limit.")
    ] = False,
    time_limit: Annotated[
        str, typer.Option(metavar="DURATION", help="Stop after this long, such as 90s or 5h.")
    ] = "350m",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print each bump's next write instead of making it.")
    ] = False,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="Work on this family alone.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Move every bump as far as it can go, and open new ones.

    Needs GITHUB_REPOSITORY, and GITHUB_TOKEN or both KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY.
    It is safe to stop at any moment, and to run twice at once.
    """
    import asyncio

    from klaud.bot import loop
    from klaud.cli.runtime import connect, until_stopped
    from klaud.cli.summary import JobSummary
    from klaud.config.section import parse_duration
    from klaud.records.ledger import Summary

    try:
        limit = parse_duration(time_limit)
    except ValueError as error:
        raise InputError(f"--time-limit: {error}") from None
    latest, passes, page = loop.Pass(), 0, JobSummary()

    def report(result: "Pass", pulls_url: str) -> None:
        nonlocal latest, passes
        before = set(_lines(latest, dry_run))
        news = [line for line in _lines(result, dry_run) if line not in before]
        latest, passes = result, passes + 1
        title = f"klaud{f', pass {passes}' * watch}{' (dry run)' * dry_run}"
        page.write_pass(title, [Summary.of(turn.record) for turn in result.turns], news, pulls_url)
        for line in [] if as_json else news:
            print_line(line)

    async def work() -> None:
        async with connect(repo) as services:
            pulls_url = services.github.http.access.pulls_url
            if watch:
                async for result in loop.watch(services, limit, family=family, dry_run=dry_run):
                    report(result, pulls_url)
                    show_progress(f"Pass {passes} is done. Waiting for the next; Ctrl-C stops.")
                return
            try:
                async with asyncio.timeout(limit.total_seconds()):
                    result = await loop.run_pass(services, family=family, dry_run=dry_run)
            except TimeoutError:
                cut = f"Stopped at the time limit of {time_limit}. The next pass goes on from here."
                result = loop.Pass(problems=[cut])
            report(result, pulls_url)

    try:
        until_stopped(work())
    except KlaudError as error:
        page.write_failure(error)
        raise
    if as_json:
        print_json(_pass_json(latest))


def status(repo: Repo = Path(), as_json: Json = False) -> None:
    """Show the bumps in flight, the latest outcomes and the holds.

    It reads the state branch and writes nothing. It needs the same variables as `run`.
    """
    from klaud.cli.runtime import connect, until_stopped
    from klaud.records.ledger import Summary

    async def read() -> "tuple[State, datetime]":
        async with connect(repo) as services:
            await services.github.repository()
            return await services.store.load(), services.github.now

    if not (found := until_stopped(read())):
        raise KlaudError("The records were not read.")
    state, now = found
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


def summary_json(summary: "Summary") -> dict[str, Any]:
    return summary.model_dump(mode="json") | {"reason": summary.reason and str(summary.reason)}


def summary_line(summary: "Summary") -> str:
    pull = f"PR {summary.pr}, " if summary.pr else ""
    counts = f"{pull}repairs {summary.repairs}, retries {summary.retries}"
    return (
        f"{summary.family}: {summary.outcome or summary.stage} ({counts}). {summary.reason or ''}"
    )


def _lines(result: "Pass", dry_run: bool) -> list[str]:
    lines = [*result.problems, *(f"{'[dry run] ' * dry_run}{note}" for note in result.notes)]
    for turn in result.turns:
        prefix = f"{'[dry run] ' * dry_run}{turn.record.family.name}"
        lines += [f"{prefix}: {step}" for step in turn.steps]
        lines += [f"{prefix}: error, to be tried again: {turn.error}"] if turn.error else []
    by_reason: dict[str, list[str]] = {}
    for family, reason in result.skipped.items():
        by_reason.setdefault(f"{reason} {result.links.get(family, '')}".strip(), []).append(family)
    for why, families in sorted(by_reason.items(), key=lambda item: -len(item[1])):
        which = families[0] if len(families) == 1 else f"{len(families)} families"
        lines.append(f"Not bumped ({which}): {why}")
    return lines


def _pass_json(result: "Pass") -> dict[str, Any]:
    from klaud.records.ledger import Summary

    candidates = [
        summary_json(Summary.of(turn.record))
        | {"steps": [str(step) for step in turn.steps], "error": turn.record.error}
        for turn in result.turns
    ]
    skipped = {family: str(reason) for family, reason in result.skipped.items()}
    return {
        "candidates": candidates,
        "skipped": skipped,
        "links": result.links,
        "notes": result.notes,
        "problems": result.problems,
    }
