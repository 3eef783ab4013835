"""Sums up edits as one change for each setting, and makes such a change again elsewhere."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from klaud.messages import Language, Message, say, translated
from klaud.recipes.edits import DropSetting, Edit, RenameSetting, SetPin, SetSetting, SettingEdit
from klaud.recipes.family import Setting
from klaud.recipes.protected import plain

MOST_SHOWN = 4


@dataclass(frozen=True)
class Change:
    before: Setting
    """It has no value if the edits add the setting."""
    after: Setting | None

    @property
    def revalues(self) -> bool:
        return self.after is not None and self.after.value != self.before.value

    def text(self, language: Language) -> str:
        before, after = self.before, self.after
        if not after:
            return say("repair.removed", name=display_name(before)).text(language)
        if not self.revalues:
            return f"{display_name(before)} → {display_name(after)}"
        if before.value is None:
            return f"{display_name(after)}={after.value}"
        renamed = f"{display_name(after)} " if after.name != before.name else ""
        return f"{display_name(before)} {before.value} → {renamed}{after.value}"


def display_name(setting: Setting) -> str:
    return f"--{setting.name}" if setting.kind == "flag" else setting.name


def identity(setting: Setting) -> tuple[object, ...]:
    """Return a key for the setting that does not depend on its value."""
    where = setting.file, setting.section, setting.role, setting.item
    return *where, setting.kind, plain(setting.name)


def net_changes(edits: Iterable[Edit]) -> list[Change]:
    """Return one change for each setting, however many edits it took."""
    changes: dict[tuple[object, ...], Change] = {}
    for edit in edits:
        if isinstance(edit, SettingEdit):
            so_far = changes.pop(identity(edit.setting), Change(edit.setting, edit.setting))
            after = outcome(edit, so_far.after or edit.setting)
            changes[identity(after or edit.setting)] = Change(so_far.before, after)
    return list(changes.values())


def outcome(edit: SettingEdit, setting: Setting) -> Setting | None:
    if isinstance(edit, SetSetting):
        return setting.but(value=edit.value)
    return setting.but(name=edit.to) if isinstance(edit, RenameSetting) else None


def describe(edits: Sequence[Edit]) -> Message:
    """Spell the edits briefly, as `decode: --mem-fraction-static 0.9 → 0.85`."""
    return translated({language: _spelled(edits, language) for language in get_args(Language)})


def _spelled(edits: Sequence[Edit], language: Language) -> str:
    texts = [
        f"{change.before.role}: ".removeprefix("agg: ") + change.text(language)
        for change in net_changes(edits)
    ]
    texts += [f"→ {edit.value}" for edit in edits if isinstance(edit, SetPin)]
    distinct = list(dict.fromkeys(texts))
    return "; ".join(distinct[:MOST_SHOWN]) + "; …" * (len(distinct) > MOST_SHOWN)


def named(settings: Iterable[Setting], kind: str, name: str) -> list[Setting]:
    return [s for s in settings if s.kind == kind and plain(s.name) == plain(name)]


def same_value(one: str | None, other: str | None) -> bool:
    """Compare two values so that `true` equals `True` and `0.90` equals `0.9`."""
    numbers = number(one), number(other)
    if None not in numbers:
        return numbers[0] == numbers[1]
    return (one or "true").lower() == (other or "true").lower()


def number(value: str | None) -> float | None:
    is_number = value and value.isascii() and value.replace(".", "", 1).isdecimal()
    return float(value) if value and is_number else None


def rename_edit(
    setting: Setting, to: str, others: Iterable[Setting]
) -> RenameSetting | DropSetting:
    """Rename the setting, or drop it if its worker has the new name already."""
    to = to.lstrip("-")
    if setting.kind == "flag" and "_" in setting.name:
        to = to.replace("-", "_")
    if any(identity(other) == identity(setting.but(name=to)) for other in others):
        return DropSetting(setting=setting)
    return RenameSetting(setting=setting, to=to)


def same_change(change: Change, setting: Setting, others: Iterable[Setting]) -> Iterator[Edit]:
    """Yield the edits that make the same change to `setting`."""
    if not change.after:
        yield DropSetting(setting=setting)
        return
    if plain(change.after.name) != plain(setting.name):
        yield (renamed := rename_edit(setting, change.after.name, others))
        if isinstance(renamed, DropSetting):
            return
        setting = setting.but(name=renamed.to)
    if change.revalues:
        yield SetSetting(setting=setting, value=change.after.value or "")
