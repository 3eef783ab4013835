"""The comment about a failed run, and what a later run reads back from it."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from klaud.config.settings import Settings
from klaud.github.actions import Job, Run
from klaud.report.causes import explain
from klaud.report.detail import LIMIT, Detail
from klaud.report.markdown import fenced
from klaud.report.render import render_with
from klaud.triage.failure import Failure, by_cause
from klaud.triage.flakes import Flakes
from klaud.triage.jobs import group_of, is_gate
from klaud.values import Value

# How many causes, jobs of a cause, tests of a job and jobs in the JSON block, from most to fewest.
SIZES = (
    (30, 20, 100, 200),
    (15, 8, 25, 60),
    (8, 4, 5, 25),
    (3, 2, 2, 10),
    (1, 1, 0, 1),
    (0, 0, 0, 0),
)
MOST_ROWS = 15
MOST_CURES = 20
MEMO = re.compile(r"<!-- klaud-run (\{.*\}) -->")


class Memo(Value):
    """What a comment describes. It is the only state that triage keeps."""

    run_id: int
    attempt: int
    finished: bool
    failures: tuple[Failure, ...] = ()
    """Without their evidence. They tell which failures a rerun cured."""
    flakes: Flakes = Flakes()


def marker(run: Run) -> str:
    """The comment's first line. Each workflow has its own, so a green one hides no red one."""
    return f"<!-- klaud:triage:{quote(run.workflow, safe='').replace('--', '-%2D')} -->"


def memo_in(body: str) -> Memo | None:
    found = MEMO.match(body.partition("\n")[2])
    try:
        return Memo.model_validate_json(found[1]) if found else None
    except ValidationError:
        return None


def log_command(failure: Failure, run: Run, jobs: Sequence[Job], repository: str) -> str:
    """The `gh` command that prints this job's log, and not that of a later rerun."""
    # A job that ran out of time counts as cancelled, and `--log-failed` prints nothing of it.
    failed = any(job.id == failure.job_id and job.failed for job in jobs)
    which = f"--attempt {run.attempt} --job {failure.job_id}"
    return f"gh run view --repo {repository} {which} {'--log-failed' if failed else '--log'}"


def comment(
    run: Run,
    jobs: Sequence[Job],
    failures: Sequence[Failure],
    flakes: Flakes,
    *,
    pull: int,
    repository: str,
    settings: Settings,
) -> str:
    """The comment, with as much detail as fits GitHub's size limit."""
    causes = by_cause(failures)
    command = partial(log_command, run=run, jobs=jobs, repository=repository)
    values = {
        "run": run,
        "workflow": run.name if run.name and run.name != run.title else run.workflow,
        "failures": failures,
        "causes": causes,
        "main_cause": explain(failures) if failures else None,
        "verdicts": Counter(cause[0].verdict for cause in causes),
        "gates": [job for job in jobs if is_gate(job, settings.triage)][:MOST_ROWS],
        "groups": _groups([job for job in jobs if not is_gate(job, settings.triage)]),
        "log_command": command,
    }
    for most_causes, most_jobs, most_tests, most_entries in SIZES:
        sizes = {"most_jobs": most_jobs, "most_tests": most_tests}
        detail = Detail(failures=most_causes)
        # A cause's first job goes before any cause's second.
        kept = sorted((at, one.job_id or 0) for cause in causes for at, one in enumerate(cause))
        listed = {job_id for _, job_id in kept[:most_entries]}
        entries = [failure for failure in failures if (failure.job_id or 0) in listed]
        block = {
            "pr": pull,
            "run_id": run.id,
            "run_attempt": run.attempt,
            "head_sha": run.head,
            "failed_jobs": len(failures),
            "failures": [_entry(failure, most_tests, command(failure)) for failure in entries],
        }
        parts = [
            f"{marker(run)}\n<!-- klaud-run {_memo(run, entries, flakes)} -->",
            render_with(detail, "triage.md.j2", settings.report, **values, **sizes),
            f"<details><summary>JSON</summary>\n\n{fenced(_json(block, 1), 'json')}\n\n</details>",
        ]
        if len((body := "\n\n".join(parts)).encode()) <= LIMIT:
            break
    return body


def _groups(jobs: Sequence[Job]) -> list[tuple[str, Counter[str]]]:
    """Count the jobs of each group by result. Groups with failures come first."""
    groups: dict[str, Counter[str]] = {}
    for job in jobs:
        outcome = "failed" if job.failed else "passed" if job.conclusion == "success" else "other"
        groups.setdefault(group_of(job.name)[:100], Counter())[outcome] += 1
    rows = sorted(groups.items(), key=lambda row: not row[1]["failed"])
    if len(rows) <= MOST_ROWS:
        return rows
    return [*rows[:MOST_ROWS], ("…", sum((counts for _, counts in rows[MOST_ROWS:]), Counter()))]


def _entry(failure: Failure, most_tests: int, command: str) -> dict[str, Any]:
    fields = ("job", "job_id", "failed_step", "verdict", "retry", "category", "signature")
    return {name: getattr(failure, name) for name in fields} | {
        "confidence": failure.confidence,
        "tests": failure.tests[:most_tests],
        "failed_tests": len(failure.tests),
        "log_cmd": command,
    }


def _memo(run: Run, failures: Sequence[Failure], flakes: Flakes) -> str:
    bare = {"job", "verdict", "retry", "category", "signature", "rule", "job_id", "runner"}
    memo = Memo(
        run_id=run.id,
        attempt=run.attempt,
        finished=run.completed,
        failures=tuple(Failure(**one.model_dump(include=bare)) for one in failures[:MOST_CURES]),
        flakes=Flakes(seen=flakes.seen[-MOST_CURES:]),
    )
    return _json(memo.model_dump(mode="json", exclude_defaults=True)).replace("--", "-\\u002d")


def _json(value: Any, indent: int | None = None) -> str:
    """JSON with no character that could open a marker or mention anyone."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return re.sub("[<>@]", lambda found: f"\\u{ord(found[0]):04x}", text)
