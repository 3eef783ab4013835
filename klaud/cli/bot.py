"""`klaud run`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line, show_progress
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.bot.loop import Pass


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
    from klaud.cli.models import RunOutput
    from klaud.cli.runtime import connect, hard_limit, until_stopped
    from klaud.cli.summary import JobSummary
    from klaud.config.section import parse_duration
    from klaud.records.ledger import Summary

    try:
        limit = parse_duration(time_limit)
    except ValueError as error:
        raise InputError(f"--time-limit: {error}") from None
    cut = f"Stopped at the time limit of {time_limit}. The next pass goes on from here."
    latest, passes, page = loop.Pass(), 0, JobSummary()

    mark, before = "[dry run] " * dry_run, set[str]()

    def show(line: str) -> None:
        """Print a line at once, unless the last pass said the same."""
        if line not in before:
            print_line(line, sys.stderr if as_json else sys.stdout)

    def report(result: "Pass", pulls_url: str) -> None:
        nonlocal latest, passes, before
        lines = [*_steps(result, mark), *_other_lines(result, mark)]
        news = [line for line in lines if line not in before]
        latest, passes = result, passes + 1
        title = f"klaud{f', pass {passes}' * watch}{' (dry run)' * dry_run}"
        page.write_pass(title, [Summary.of(turn.record) for turn in result.turns], news, pulls_url)
        for line in _other_lines(result, mark):
            show(line)
        before = set(lines)

    async def work() -> None:
        async with connect(repo) as services:
            pulls_url = services.github.http.access.pulls_url
            services.on_step = lambda name, step: show(f"{mark}{name}: {step}")
            if watch:
                async for result in loop.watch(services, limit, family=family, dry_run=dry_run):
                    report(result, pulls_url)
                    show_progress(f"Pass {passes} is done. Waiting for the next; Ctrl-C stops.")
                return
            try:
                async with asyncio.timeout(limit.total_seconds()):
                    result = await loop.run_pass(services, family=family, dry_run=dry_run)
            except TimeoutError:
                result = loop.Pass(problems=[cut])
            report(result, pulls_url)

    try:
        with hard_limit(limit, cut):
            until_stopped(work())
    except KlaudError as error:
        page.write_failure(error)
        raise
    RunOutput.of(latest).tell_workflow()
    if as_json:
        RunOutput.of(latest).show()


def _steps(result: "Pass", mark: str) -> list[str]:
    return [f"{mark}{t.record.family.name}: {step}" for t in result.turns for step in t.steps]


def _other_lines(result: "Pass", mark: str) -> list[str]:
    lines = [*result.problems, *(f"{mark}{note}" for note in result.notes)]
    for turn in result.turns:
        if turn.error:
            lines.append(f"{mark}{turn.record.family.name}: error, to be tried again: {turn.error}")
    by_reason: dict[str, list[str]] = {}
    for family, reason in result.skipped.items():
        by_reason.setdefault(f"{reason} {result.links.get(family, '')}".strip(), []).append(family)
    for why, families in sorted(by_reason.items(), key=lambda item: -len(item[1])):
        which = families[0] if len(families) == 1 else f"{len(families)} families"
        lines.append(f"Not bumped ({which}): {why}")
    return lines
