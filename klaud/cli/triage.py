"""`klaud triage`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line, set_step_outputs, show_progress
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.config.settings import Settings
    from klaud.triage.failure import Failure

CONFIG = ".github/klaud.yml"
NAMED = 10


def triage(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="A log, a folder with job.log and artifacts/, a run's log archive or its folder, "
            "the output of `gh run view --log`, or - for standard input.",
            readable=False,
        ),
    ] = None,
    run: Annotated[
        int | None, typer.Option(metavar="ID", min=1, help="A workflow run on GitHub.")
    ] = None,
    comment: Annotated[
        bool, typer.Option("--comment", help="Post or update the comment on its pull request.")
    ] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Rerun it once, if that can cure every failure.")
    ] = False,
    repo: Repo = Path(),
    as_json: Json = False,
) -> None:
    """Say why jobs failed: infra, code or unknown. Needs no klaud.yml."""
    if bool(paths) == (run is not None):
        raise InputError("Give either the paths of logs or --run ID.")
    if paths and (comment or rerun):
        raise InputError("--comment and --rerun need --run ID.")
    if not repo.is_dir():
        raise InputError(
            f"{repo}: no such folder. --repo is a checkout; GITHUB_REPOSITORY is the owner/name."
        )
    facts: dict[str, Any] = {}
    if run is None:
        failures = _from_disk(paths or [], repo)
    else:
        failures, facts = _from_github(run, repo, comment=comment, rerun=rerun)
    set_step_outputs(verdicts=sorted({failure.verdict for failure in failures}))
    if as_json:
        from klaud.cli.tool_models import TriageOutput

        TriageOutput.model_validate({"failures": failures, **facts}).show()
        return
    _print_causes(failures)
    for name in ("comment", "rerun"):
        if name in facts:
            print_line(facts[name])


def _settings(repo: Path) -> "Settings":
    from klaud.config.load import load_settings
    from klaud.config.settings import Settings

    return load_settings(repo) if (repo / CONFIG).exists() else Settings()


def _from_disk(paths: list[Path], repo: Path) -> list["Failure"]:
    from klaud.triage.rules.book import rulebook

    # The rules come first because they compile in the background while the rest is imported.
    rules = rulebook(_settings(repo).triage.rules if (repo / CONFIG).exists() else ())
    from klaud.triage.paths import require_job, triage_path

    for path in paths:
        require_job(path)
    failures = []
    for number, path in enumerate(paths, 1):
        show_progress(f"Reading job {number} of {len(paths)}: {path}")
        failures += triage_path(path, rules)
    return failures


def _from_github(
    run_id: int, repo: Path, *, comment: bool, rerun: bool
) -> tuple[list["Failure"], dict[str, Any]]:
    import os

    from klaud.bot.failure_comment import Inquiry
    from klaud.cli.runtime import client_session, until_stopped
    from klaud.github.access import Access
    from klaud.github.client import GitHub
    from klaud.github.transport import Pace
    from klaud.messages import say

    settings, access = _settings(repo), Access.from_environment(os.environ)

    async def work() -> tuple[list["Failure"], dict[str, Any]]:
        async with client_session() as session:
            github = GitHub(session, access, Pace())
            if not (run := await github.actions.run(run_id)):
                raise InputError(
                    f"{access.repository} has no run {run_id} that this token can see."
                )
            inquiry = Inquiry(github, run, settings)
            facts: dict[str, Any] = {
                "run_id": run.id,
                "run_attempt": run.attempt,
                "head_sha": run.head,
            }
            pull = await inquiry.pull() if comment or rerun else None
            if comment:
                facts["pr"] = pull.number if pull else None
                facts["comment"] = str(
                    await inquiry.comment(pull) if pull else say("triage.no-pull")
                )
            if rerun:
                facts["rerun"] = str(await inquiry.rerun(pull))
            return list((await inquiry.triage()).failures), facts

    if not (result := until_stopped(work())):
        raise KlaudError("Stopped before the run was triaged.")
    return result


def _print_causes(failures: list["Failure"]) -> None:
    from klaud.messages import say
    from klaud.triage.failure import by_cause

    if not failures:
        print_line("No job failed.")
    for number, cause in enumerate(by_cause(failures)):
        first = cause[0]
        if number:
            print_line()
        outlook = "a rerun can help" if first.retry else "a rerun will not help"
        unsure = first.confidence == "tentative" and first.verdict != "unknown"
        print_line(f"{first.verdict} ({first.category}), {outlook}{' (tentative)' * unsure}")
        _print_some("job", [failure.job for failure in cause])
        if first.failed_step:
            print_line(f"  step: {first.failed_step}")
        _print_some("test", list(first.tests))
        if words := " ".join(
            filter(None, (first.explanation.get("en"), first.next_step.get("en")))
        ):
            print_line(f"  {words}")
        for key, link in (
            ("passed-at", first.passed_at),
            ("already-failing", first.already_failing),
        ):
            if link:
                print_line(f"  {say(f'triage.{key}')}: {link}")
        for file, lines in first.excerpt().items():
            print_line(f"  {file}")
            for line in lines:
                print_line(f"  {line.line:>7}  {line.text}")
        _print_some("note", list(dict.fromkeys(str(n) for one in cause for n in one.notes)))


def _print_some(label: str, items: list[str]) -> None:
    for item in items[:NAMED]:
        print_line(f"  {label}: {item}")
    if len(items) > NAMED:
        print_line(f"  and {len(items) - NAMED} more")
