"""The edit check: what every edit must pass, whoever proposed it."""

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from klaud.config.settings import Settings
from klaud.errors import EditRefused
from klaud.recipes.changelog import is_changelog
from klaud.recipes.edits import (
    AppendEntry,
    DropSetting,
    Edit,
    RenameSetting,
    SetPin,
    SetSetting,
    SettingEdit,
    apply_edits,
)
from klaud.recipes.family import Family, Setting, is_script
from klaud.recipes.files import Edited, Files, text_or_empty
from klaud.recipes.formats.shellwords import commands
from klaud.recipes.layouts import Layout
from klaud.recipes.protected import (
    NAME,
    PIN,
    VALUE,
    is_measured,
    loads_code,
    require_inert,
    same_setting,
)

KEY = re.compile(r'"([\w.-]+)"\s*:')


@dataclass(frozen=True)
class Checked:
    changes: dict[str, str]
    """The new text of each changed file."""
    diff_hash: str


def check_edits(
    edits: Sequence[Edit], family: Family, files: Files, layout: Layout, settings: Settings
) -> Checked:
    """Return what the edits change. Raise EditRefused if any of them is out of bounds."""
    for edit in edits:
        _require_allowed(edit, family, files, layout, settings)
    changes = apply_edits(files, edits)
    if tuned := [edit.setting for edit in edits if isinstance(edit, SettingEdit)]:
        before, after = (layout.settings(family, side) for side in (files, Edited(files, changes)))
        _require_engine_settings(tuned, [*before, *after])
        _require_same_benchmark(before, after, settings)
    return Checked(changes, _diff_hash(files, changes))


def _require_allowed(
    edit: Edit, family: Family, files: Files, layout: Layout, settings: Settings
) -> None:
    own = {family.file, *family.recipes, *(member.file for member in family.members)}
    if isinstance(edit, AppendEntry):
        if not is_changelog(edit.file, settings, layout):
            raise EditRefused(f"{edit.file} is not the changelog")
    elif edit.file not in own:
        raise EditRefused(f"{edit.file} does not belong to {family.name} alone")
    elif isinstance(edit, SetPin):
        require_inert(edit.value, PIN)
        if not layout.is_pin(family, edit):
            raise EditRefused(f"{edit.file}: {'.'.join(map(str, edit.path))} is not a pin")
    else:
        check_setting(edit, settings)
        if is_script(edit.file) and edit.setting.kind == "variable":
            _require_unread(edit, files.read(edit.file))


def check_setting(edit: SettingEdit, settings: Settings) -> None:
    """Make the checks that need no files."""
    setting = edit.setting
    names = [setting.name]
    if isinstance(edit, RenameSetting):
        require_inert(edit.to, NAME[setting.kind])
        names = [] if same_setting(setting.name, edit.to) else [setting.name, edit.to]
    elif isinstance(edit, SetSetting):
        require_inert(setting.name, NAME[setting.kind])
        require_inert(edit.value, VALUE)
    if not isinstance(edit, RenameSetting):
        # A mapping goes with all its keys, and one may be the KV cache's `dtype`.
        names += KEY.findall(setting.value or "")
    for name in names:
        if is_measured(name, settings.repair.protected):
            raise EditRefused(f"{edit.file}: {name} defines what is measured")
        if loads_code(name) and not isinstance(edit, DropSetting):
            raise EditRefused(f"{edit.file}: {name} decides which code runs")


def _require_unread(edit: SettingEdit, script: str) -> None:
    """Refuse to edit a variable that the script reads, since it may change the benchmark."""
    name = edit.to if isinstance(edit, RenameSetting) else edit.setting.name
    read = re.compile(rf"\$(\{{[#!]?|\(\(.*?\b)?{re.escape(name)}\b")
    for words, _ in commands(script):
        if words[0].raw not in ("echo", "printf") and any(
            read.search(word.raw) for word in words if word.assigns != name
        ):
            raise EditRefused(f"{edit.file}: the script itself reads {name}")


def _require_engine_settings(tuned: Sequence[Setting], read: Sequence[Setting]) -> None:
    """Refuse an edit at a place from which the layout reads no flags or variables."""

    def place(setting: Setting) -> object:
        # In a script, edits reach nothing but the engine's launches.
        return setting.file, setting.kind, () if is_script(setting.file) else setting.section

    places = set(map(place, read))
    # A flag's value may be a mapping, as TensorRT-LLM's `kv_cache_config` is.
    places |= {place(s.but(section=(*s.section, s.name))) for s in read if not loads_code(s.name)}
    for setting in tuned:
        if place(setting) not in places:
            raise EditRefused(f"{setting.file}: {setting.name} is no {setting.kind} of the engine")


def _require_same_benchmark(
    before: Sequence[Setting], after: Sequence[Setting], settings: Settings
) -> None:
    """Refuse edits that change a protected value, as a variable that feeds a flag can."""

    def measured(read: Sequence[Setting]) -> Counter[tuple[str, str, str | None]]:
        more = settings.repair.protected
        return Counter((s.file, s.role, s.value) for s in read if is_measured(s.name, more))

    was, now = measured(before), measured(after)
    if changed := (was - now) + (now - was):
        raise EditRefused(f"{min(file for file, _, _ in changed)}: what is measured would change")


def _diff_hash(files: Files, changes: dict[str, str]) -> str:
    """Hash the changed lines alone, so that the hash stays the same when the base moves."""
    digest = hashlib.sha256()
    for path, text in sorted(changes.items()):
        before, after = _differing(text_or_empty(files, path).splitlines(), text.splitlines())
        for line in difflib.unified_diff(before, after, path, path, n=0):
            if not line.startswith("@@"):
                digest.update(f"{line}\n".encode())
    return digest.hexdigest()[:16]


def _differing(before: list[str], after: list[str]) -> tuple[list[str], list[str]]:
    """Drop the lines that both begin and end with, since difflib is slow on a long config."""
    for _ in range(2):
        same = sum(1 for _ in takewhile(bool, map(eq, before, after)))
        before, after = before[same:][::-1], after[same:][::-1]
    return before, after
