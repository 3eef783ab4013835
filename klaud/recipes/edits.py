"""Typed edits. A bump is a list of them, and its tree is the default branch plus that list."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from klaud.errors import EditRefused
from klaud.images.reference import Image
from klaud.recipes.family import Setting
from klaud.recipes.files import Files, text_or_empty
from klaud.recipes.formats import editor_of, patterns, pins_in, yamltext
from klaud.recipes.formats.pin import moved
from klaud.recipes.yamlread import KeyPath
from klaud.values import Value


class SetPin(Value):
    """Sets an image, or a version that moves with it."""

    kind: Literal["pin"] = "pin"
    file: str
    path: KeyPath
    value: str
    renamed: str | None = None
    """The key's new name, when the pin changes its form."""
    scope: KeyPath = ()
    """The family's own part of the file, if other families have the rest."""
    replaces: str | None = None
    """The old image, if `path` names a pin of `pins_in` and `value` is the whole new image."""
    pattern: str | None = None
    """The regular expression that finds the value. `path` then ends in the match's index."""


class SettingEdit(Value):
    setting: Setting

    @property
    def file(self) -> str:
        return self.setting.file

    @property
    def path(self) -> KeyPath:
        return self.setting.path


class SetSetting(SettingEdit):
    """Changes a flag or variable, or adds it."""

    kind: Literal["set"] = "set"
    value: str


class RenameSetting(SettingEdit):
    kind: Literal["rename"] = "rename"
    to: str


class DropSetting(SettingEdit):
    kind: Literal["drop"] = "drop"


class AppendEntry(Value):
    """Appends the changelog entry."""

    kind: Literal["changelog"] = "changelog"
    file: str
    text: str
    creates: bool = False
    """The file is this pull request's own, so it need not exist."""


Edit = Annotated[
    SetPin | SetSetting | RenameSetting | DropSetting | AppendEntry, Field(discriminator="kind")
]


def apply_edits(files: Files, edits: Iterable[Edit]) -> dict[str, str]:
    """The new text of each file that the edits change."""
    texts: dict[str, str] = {}
    for edit in edits:
        if edit.file not in texts:
            is_new = isinstance(edit, AppendEntry) and edit.creates and not files.exists(edit.file)
            texts[edit.file] = "" if is_new else files.read(edit.file)
        try:
            texts[edit.file] = _applied(texts[edit.file], edit)
        except EditRefused as refusal:
            raise EditRefused(f"{edit.file}: {refusal}") from None
    return {path: text for path, text in texts.items() if text != text_or_empty(files, path)}


def _applied(text: str, edit: Edit) -> str:
    match edit:
        case AppendEntry():
            return _appended(text, edit.text)
        case SetPin():
            return _with_pin(text, edit)
        case SetSetting():
            return editor_of(text, edit.setting).set_setting(text, edit.setting, edit.value)
        case RenameSetting():
            return editor_of(text, edit.setting).rename_setting(text, edit.setting, edit.to)
        case DropSetting():
            return editor_of(text, edit.setting).drop_setting(text, edit.setting)


def _with_pin(text: str, edit: SetPin) -> str:
    path = edit.path
    if edit.pattern:
        return patterns.set_version(text, edit.pattern, int(path[-1]), edit.value)
    if edit.replaces:
        old, new = Image.parse(edit.replaces), Image.parse(edit.value)
        # An edit is applied again to each newer default branch, where the place may hold another.
        for pin in pins_in(edit.file, text):
            if pin.path == path and (pin.image.same_name(old) or pin.image.same_name(new)):
                return moved(text, pin, new)
        raise EditRefused(f"{old.name} is no longer at {'.'.join(map(str, path))}")
    if edit.renamed:
        text = yamltext.rename_key(text, path, edit.renamed, scope=edit.scope)
        path = (*path[:-1], edit.renamed)
    return yamltext.set_value(text, path, edit.value, scope=edit.scope)


def _appended(text: str, entry: str) -> str:
    """The old bytes, one blank line, the entry and one final newline."""
    newline = "\r\n" if text.rpartition("\n")[0].endswith("\r") else "\n"
    if not text or text.endswith(newline * 2):
        gap = ""
    else:
        gap = newline if text.endswith(newline) else newline * 2
    return text + gap + entry.strip("\n").replace("\n", newline) + newline
