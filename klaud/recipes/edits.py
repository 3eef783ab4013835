"""Typed edits. A bump is a list of them, and its tree is the default branch plus that list."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from klaud.recipes import yamltext
from klaud.recipes.family import Setting
from klaud.recipes.files import Files
from klaud.recipes.yamltext import EditRefused, KeyPath
from klaud.values import Value


class SetPin(Value):
    """Sets an image, or a version that moves with it."""

    kind: Literal["pin"] = "pin"
    file: str
    path: KeyPath
    value: str


class SettingEdit(Value):
    setting: Setting

    @property
    def file(self) -> str:
        return self.setting.file

    @property
    def path(self) -> KeyPath:
        return (*self.setting.section, self.setting.name)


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


Edit = Annotated[
    SetPin | SetSetting | RenameSetting | DropSetting | AppendEntry, Field(discriminator="kind")
]


def apply_edits(files: Files, edits: Iterable[Edit]) -> dict[str, str]:
    """The new text of each file that the edits change."""
    texts: dict[str, str] = {}
    for edit in edits:
        text = texts[edit.file] if edit.file in texts else files.read(edit.file)
        try:
            texts[edit.file] = _applied(text, edit)
        except EditRefused as refusal:
            raise EditRefused(f"{edit.file}: {refusal}") from None
    return {path: text for path, text in texts.items() if text != files.read(path)}


def _applied(text: str, edit: Edit) -> str:
    match edit:
        case SetPin():
            return yamltext.set_value(text, edit.path, edit.value)
        case SetSetting():
            typed = edit.setting.kind == "flag"
            return yamltext.set_value(text, edit.path, edit.value, typed=typed)
        case RenameSetting():
            return yamltext.rename_key(text, edit.path, edit.to)
        case DropSetting():
            return yamltext.drop_key(text, edit.path)
        case AppendEntry():
            return _appended(text, edit.text)


def _appended(text: str, entry: str) -> str:
    """The old bytes, one blank line, the entry and one final newline."""
    newline = "\r\n" if text.endswith("\r\n") else "\n"
    if not text or text.endswith(newline * 2):
        gap = ""
    else:
        gap = newline if text.endswith(newline) else newline * 2
    return text + gap + entry.strip("\n").replace("\n", newline) + newline
