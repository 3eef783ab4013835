"""The one gate that every edit passes, whoever proposed it."""

import difflib
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from klaud.config.settings import Settings
from klaud.recipes.changelog import changelog_path
from klaud.recipes.edits import AppendEntry, Edit, RenameSetting, SetPin, apply_edits
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.layout import Layout
from klaud.recipes.protected import is_measured, loads_code
from klaud.recipes.yamltext import EditRefused


@dataclass(frozen=True)
class Checked:
    changes: dict[str, str]
    """The new text of each changed file."""
    diff_hash: str


def check_edits(
    edits: Sequence[Edit], family: Family, files: Files, layout: Layout, settings: Settings
) -> Checked:
    """What the edits change. Raises EditRefused if any of them is out of bounds."""
    for edit in edits:
        if isinstance(edit, AppendEntry):
            if edit.file != changelog_path(settings, layout):
                raise EditRefused(f"{edit.file} is not the changelog")
        elif edit.file not in (family.file, *family.recipes):
            raise EditRefused(f"{edit.file} does not belong to {family.name} alone")
        elif isinstance(edit, SetPin):
            if not layout.is_pin(family, edit.file, edit.path):
                raise EditRefused(f"{edit.file}: {'.'.join(map(str, edit.path))} is not a pin")
        else:
            names = [edit.setting.name, *([edit.to] if isinstance(edit, RenameSetting) else [])]
            for name in names:
                if is_measured(name, settings.repair.protected) or loads_code(name):
                    raise EditRefused(f"{edit.file}: {name} defines what is measured")
    changes = apply_edits(files, edits)
    return Checked(changes, _diff_hash(files, changes))


def _diff_hash(files: Files, changes: dict[str, str]) -> str:
    """Of the changed lines alone, so that it stays the same when the base moves."""
    digest = hashlib.sha256()
    for path, text in sorted(changes.items()):
        before, after = files.read(path).splitlines(), text.splitlines()
        for line in difflib.unified_diff(before, after, path, path, n=0):
            if not line.startswith("@@"):
                digest.update(f"{line}\n".encode())
    return digest.hexdigest()[:16]
