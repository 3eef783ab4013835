"""Writes a repository's config and workflows, and never over a file."""

import os
from dataclasses import dataclass
from pathlib import Path

from klaud.config.load import CONFIG_PATH, load_settings, parse_settings
from klaud.errors import InputError
from klaud.install import workflows
from klaud.install.starter import starter_config
from klaud.messages import Message
from klaud.recipes.files import Checkout
from klaud.recipes.layouts import layout_for, require_matches


@dataclass(frozen=True)
class Scaffold:
    layout: str
    families: int
    guessed: bool
    """Whether the config was guessed, and so needs a look."""
    written: list[str]
    kept: list[str]
    unpublished: list[str]
    """Each `path:line` that must still say where the action is published."""
    notes: list[str]
    """What was found and what was guessed."""


def scaffold(repo: Path, action: str | None) -> Scaffold:
    """Write the files that are missing. Bad input is refused before anything is written."""
    if not repo.is_dir():
        raise InputError(f"{repo}: no such folder")
    published = workflows.checked_action(action) if action is not None else None
    files, texts, notes = Checkout(repo), {}, list[Message]()
    if os.path.lexists(repo / CONFIG_PATH):
        settings = load_settings(repo)
        require_matches(layout_for(settings, files), files)
    else:
        texts[CONFIG_PATH], notes = starter_config(files, published)
        settings = parse_settings(texts[CONFIG_PATH])
    families = layout_for(settings, files).families(files)
    uses, sweeps = published or workflows.UNPUBLISHED, workflows.sweep_names(settings, files)
    for path, template in workflows.templates().items():
        texts[path] = workflows.filled(template, uses, sweeps, settings)

    written = [path for path, text in texts.items() if _create(repo / path, text)]
    every = [CONFIG_PATH, *workflows.templates()]
    return Scaffold(
        layout="generic" if settings.benchmarks else str(settings.layout),
        families=len(families),
        guessed=CONFIG_PATH in written and not settings.preset,
        written=written,
        kept=[path for path in every if path not in written],
        unpublished=[
            f"{path}:{number}"
            for path in filter(files.exists, workflows.templates())
            for number, line in enumerate((repo / path).read_bytes().splitlines(), 1)
            if f"uses: {workflows.UNPUBLISHED}".encode() in line
        ],
        notes=list(map(str, notes)),
    )


def _create(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        return False
    return True
