"""`klaud init` and `klaud doctor`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line, set_step_outputs
from klaud.errors import KlaudError

if TYPE_CHECKING:
    from klaud.install.findings import Finding


def init(
    repo: Repo = Path(),
    action: Annotated[
        str | None,
        typer.Option(metavar="OWNER/REPO@REF", help="Where your copy of klaud is published."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a repository's klaud config and workflows.

    It detects the layout, asks nothing, needs no network and never overwrites a file. If
    .github/klaud.yml exists, the workflows are made to fit it.
    """
    from klaud.cli.models import InitOutput
    from klaud.install.scaffold import scaffold
    from klaud.install.workflows import UNPUBLISHED

    made = scaffold(repo, action)
    if as_json:
        InitOutput.model_validate(made).show()
        return
    print_line(f"Layout: {made.layout}. Families: {made.families}.")
    for note in made.notes:
        print_line(f"  {note}")
    for path in made.written:
        print_line(f"Wrote {path}")
    for path in made.kept:
        print_line(f"Kept  {path} (it exists)")
    print_line()
    if made.guessed:
        print_line("The config is a guess. Read it, and try it with `klaud plan`.")
    if made.unpublished:
        print_line(f"Say where klaud is published in this line, at {', '.join(made.unpublished)}:")
        print_line(f"      - uses: {action or UNPUBLISHED}")
    print_line("Next: give klaud an App or a token (docs/install.md), and run `klaud doctor`.")


def doctor(
    repo: Repo = Path(),
    run: Annotated[
        int | None,
        typer.Option(metavar="ID", min=1, help="Only replay this sweep, and list its jobs."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a check fails. Warnings do not count.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check an installation, and name the fix for each fault.

    It checks the config, the workflow files and their inputs, the token's login and permissions,
    the labels, and the registry, baseline and capacity sources. Then it replays the newest green
    sweep, to see whether klaud understands its jobs and results. It writes nothing, and needs the
    same variables as `run`. Without --strict it exits 0 whatever it finds.
    """
    import os

    from klaud.cli.models import DoctorOutput
    from klaud.cli.runtime import client_session, until_stopped
    from klaud.cli.summary import JobSummary
    from klaud.config.load import load_settings
    from klaud.github.transport import Pace
    from klaud.install.doctor import examine
    from klaud.messages import say

    settings = load_settings(repo)
    language = settings.report.languages[0]

    def worded(finding: "Finding") -> dict[str, str | None]:
        return {
            "status": finding.status,
            "check": finding.check,
            "message": finding.message.text(language),
            "fix": finding.fix.text(language) if finding.fix else None,
        }

    async def work() -> "list[Finding]":
        findings = []
        async with client_session() as session:
            async for found in examine(repo, settings, os.environ, session, Pace(), run):
                findings.append(found)
                if as_json:
                    continue
                status = "FAIL" if found.status == "fail" else found.status
                print_line(f"{status:6}{found.check:13}{found.message.text(language)}")
                if found.fix:
                    print_line(f"{'':19}{say('doctor.fix', fix=found.fix).text(language)}")
        return findings

    findings = until_stopped(work())
    if findings is None:
        raise KlaudError("The checks did not finish.")
    failures, warnings = (sum(f.status == status for f in findings) for status in ("fail", "warn"))
    verdict = say(
        f"doctor.{'failed' if failures else 'passed'}", failures=failures, warnings=warnings
    )
    rows = [worded(finding) for finding in findings]
    cells = [[value or "" for value in row.values()] for row in rows]
    JobSummary().write_table("klaud doctor", ["Result", "Check", "Finding", "Fix"], cells)
    set_step_outputs(passed=not failures)
    if as_json:
        DoctorOutput.model_validate({"passed": not failures, "checks": rows}).show()
    else:
        print_line()
        print_line(verdict.text(language))
    raise typer.Exit(1 if strict and failures else 0)
