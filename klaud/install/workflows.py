"""klaud's own workflows, filled in for one repository."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.errors import InputError
from klaud.github.actions import WAKE_WORKFLOW
from klaud.install.declared import Declared
from klaud.recipes.files import Files
from klaud.recipes.workflows import workflow_path

MAIN = workflow_path("klaud.yml")
WAKE = workflow_path(WAKE_WORKFLOW)
UNPUBLISHED = "OWNER/klaud@REF"
PUBLISHED = re.compile(
    r"(?P<repository>\w[\w.-]*/[\w.-]+)(?P<folder>(/[\w.-]+)*)@(?P<ref>[\w./-]+)"
)


def templates() -> dict[str, str]:
    """The text of each workflow template, by the path that it is written to."""
    folder = files("klaud.templates") / "workflows"
    found = {workflow_path(file.name): file.read_text("utf-8") for file in folder.iterdir()}
    return {MAIN: found[MAIN]} | dict(sorted(found.items()))


def checked_action(action: str) -> str:
    # A local action would be the target's own code, run with klaud's token.
    if not PUBLISHED.fullmatch(action):
        raise InputError(f"--action: expected OWNER/REPO@REF, such as my-org/klaud@v1: {action!r}")
    return action


def filled(template: str, action: str, sweeps: Iterable[str], settings: Settings) -> str:
    """A template with the action, the workflows to follow and the config's labels put in."""
    values = {
        UNPUBLISHED: action,
        "SWEEPS": ", ".join(json.dumps(as_pattern(name), ensure_ascii=False) for name in sweeps),
        '["LABELS"]': f"[{', '.join(map(in_expression, waking_labels(settings)))}]",
        "'ADOPT'": _literal(settings.labels.adopt),
        "'klaud/'": _literal(settings.branch_prefix),
    }
    return re.sub("|".join(map(re.escape, values)), lambda found: values[found[0]], template)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def as_pattern(name: str) -> str:
    """Escapes a workflow's name for `workflow_run`, where GitHub reads it as a glob."""
    return re.sub(r"[][*?+!\\]", r"\\\g<0>", name)


def in_expression(label: str) -> str:
    """A JSON string that may stand inside an expression's single quotes."""
    return json.dumps(label, ensure_ascii=False).replace("'", "''")


def benchmark_workflows(settings: Settings) -> dict[str, Dispatched]:
    """The workflows that klaud starts, by the name of their config section."""
    sections = {
        "build": settings.build,
        "smoke": settings.smoke if settings.smoke.enabled else None,
        "sweep": settings.sweep if settings.sweep.trigger != "checks" else None,
    }
    return {section: how for section, how in sections.items() if how}


def check_workflows(repository: Files) -> list[Declared]:
    """The repository's own workflows that run on a pull request or on a push to its branch."""
    found = []
    for path in sorted(set(repository.glob(workflow_path("*.y*ml"))) - templates().keys()):
        with suppress(InputError):
            found.append(Declared.read(repository, path))
    return [workflow for workflow in found if workflow.checks_pull_requests]


def sweep_names(settings: Settings, repository: Files) -> list[str]:
    """The names of the workflows whose ending is news to klaud, as `workflow_run` knows them."""
    paths = [workflow_path(how.workflow) for how in benchmark_workflows(settings).values()]
    names = [Declared.read(repository, p).name if repository.exists(p) else p for p in paths]
    if settings.sweep.trigger == "checks":
        names += [workflow.name for workflow in check_workflows(repository)]
    # GitHub refuses an empty list.
    return list(dict.fromkeys(names)) or [workflow_path(settings.sweep.workflow)]


def waking_labels(settings: Settings) -> list[str]:
    """The labels that people steer with. klaud's status labels are not among them."""
    labels, sweep = settings.labels, settings.sweep
    sweeps = [sweep.label, *sweep.other_labels] if sweep.trigger == "label" else []
    return [labels.adopt, labels.triage, labels.handoff, *sweeps]
