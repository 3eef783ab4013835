"""klaud's own workflows, filled in for one repository."""

import json
import re
from collections.abc import Iterable
from importlib.resources import files

from klaud.config.settings import Settings
from klaud.errors import InputError
from klaud.install.declared import Declared
from klaud.recipes.files import Files
from klaud.recipes.workflows import workflow_path

MAIN = workflow_path("klaud.yml")
UNPUBLISHED = "OWNER/klaud@REF"
PUBLISHED = re.compile(
    r"(?P<repository>\w[\w.-]*/[\w.-]+)(?P<folder>(/[\w.-]+)*)@(?P<ref>[\w./-]+)"
)


def templates() -> dict[str, str]:
    """By the path that each is written to."""
    folder = files("klaud.templates") / "workflows"
    found = {workflow_path(file.name): file.read_text("utf-8") for file in folder.iterdir()}
    return {MAIN: found[MAIN]} | dict(sorted(found.items()))


def checked_action(action: str) -> str:
    # A local action would be the target's own code, run with klaud's token.
    if not PUBLISHED.fullmatch(action):
        raise InputError(f"--action: expected OWNER/REPO@REF, such as my-org/klaud@v1: {action!r}")
    return action


def filled(template: str, action: str, sweeps: Iterable[str], settings: Settings) -> str:
    values = {
        UNPUBLISHED: action,
        "[SWEEPS]": json.dumps([as_pattern(name) for name in sweeps], ensure_ascii=False),
        '["LABELS"]': f"[{', '.join(map(in_expression, waking_labels(settings)))}]",
        "'ADOPT'": _literal(settings.labels.adopt),
        "'klaud/'": _literal(settings.branch_prefix),
    }
    return re.sub("|".join(map(re.escape, values)), lambda found: values[found[0]], template)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def as_pattern(name: str) -> str:
    """GitHub reads the names under `workflow_run` as globs."""
    return re.sub(r"[][*?+!\\]", r"\\\g<0>", name)


def in_expression(label: str) -> str:
    """A JSON string that may stand inside an expression's single quotes."""
    return json.dumps(label, ensure_ascii=False).replace("'", "''")


def sweep_names(settings: Settings, repository: Files) -> list[str]:
    """What `workflow_run` calls the smoke and sweep workflows."""
    paths = (workflow_path(how.workflow) for how in (settings.smoke, settings.sweep))
    names = (Declared.read(repository, p).name if repository.exists(p) else p for p in paths)
    return list(dict.fromkeys(names))


def waking_labels(settings: Settings) -> list[str]:
    """The labels that people steer with. klaud's status labels are not among them."""
    labels, sweep = settings.labels, settings.sweep
    sweeps = [sweep.label, *sweep.other_labels] if sweep.trigger == "label" else []
    return [labels.adopt, labels.triage, labels.handoff, *sweeps]
