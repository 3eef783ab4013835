"""Typed edits. A bump is a list of them, and its tree is the default branch plus that list."""

from collections.abc import Iterable
from typing import Annotated, Literal, Protocol

from pydantic import Field

from klaud.errors import EditRefused
from klaud.recipes.family import Setting, is_script
from klaud.recipes.files import Files, text_or_empty
from klaud.recipes.formats import scripttext, yamlcommand, yamltext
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


class SettingEdit(Value):
    setting: Setting

    @property
    def file(self) -> str:
        return self.setting.file

    @property
    def path(self) -> KeyPath:
        return (*self.setting.section, self.setting.dashes + self.setting.name)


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


class Editor(Protocol):
    """A module that edits the words of a command."""

    def set_setting(self, text: str, setting: Setting, value: str) -> str: ...

    def rename_setting(self, text: str, setting: Setting, name: str) -> str: ...

    def drop_setting(self, text: str, setting: Setting) -> str: ...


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
    if isinstance(edit, AppendEntry):
        return _appended(text, edit.text)
    if isinstance(edit, SetPin):
        path = edit.path
        if edit.renamed:
            text = yamltext.rename_key(text, path, edit.renamed, scope=edit.scope)
            path = (*path[:-1], edit.renamed)
        return yamltext.set_value(text, path, edit.value, scope=edit.scope)
    if is_script(edit.file):
        return _in_command(text, edit, scripttext)
    if yamlcommand.is_listed(text, edit.setting):
        return _in_command(text, edit, yamlcommand)
    return _in_yaml(text, edit)


def _in_command(text: str, edit: SetSetting | RenameSetting | DropSetting, editor: Editor) -> str:
    match edit:
        case SetSetting():
            return editor.set_setting(text, edit.setting, edit.value)
        case RenameSetting():
            return editor.rename_setting(text, edit.setting, edit.to)
        case DropSetting():
            return editor.drop_setting(text, edit.setting)


def _in_yaml(text: str, edit: SetSetting | RenameSetting | DropSetting) -> str:
    setting = edit.setting
    match edit:
        case SetSetting():
            path = edit.path if setting.item is None else (*edit.path, setting.item)
            typed = setting.kind == "flag"
            return yamltext.set_value(text, path, edit.value, typed=typed, scope=setting.scope)
        case RenameSetting():
            name = setting.dashes + edit.to
            return yamltext.rename_key(text, edit.path, name, scope=setting.scope)
        case DropSetting():
            return yamltext.drop_key(text, edit.path, scope=setting.scope)


def _appended(text: str, entry: str) -> str:
    """The old bytes, one blank line, the entry and one final newline."""
    newline = "\r\n" if text.rpartition("\n")[0].endswith("\r") else "\n"
    if not text or text.endswith(newline * 2):
        gap = ""
    else:
        gap = newline if text.endswith(newline) else newline * 2
    return text + gap + entry.strip("\n").replace("\n", newline) + newline
