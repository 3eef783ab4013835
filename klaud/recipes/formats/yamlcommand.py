"""Flags and variables as Kubernetes and Compose keep them: in a list, or in a command's text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from klaud.errors import EditRefused
from klaud.recipes.family import Setting
from klaud.recipes.formats import scripttext, yamltext
from klaud.recipes.formats.script import OPTION, read_script, script_settings
from klaud.recipes.formats.yamlsettings import Kind, settings_at
from klaud.recipes.yamlread import KeyPath, at, load_all

# What an image's entry point puts before a command that is all arguments.
ENTRY_POINT = "vllm serve "
ITEM = {
    "flag": re.compile(r"--([A-Za-z][\w.-]*)(?:([= ])(.*))?", re.DOTALL),
    "variable": re.compile(r"([A-Za-z_]\w*)(?:(=)(.*))?", re.DOTALL),
}


@dataclass(frozen=True)
class _Item:
    """A flag or variable in a list."""

    index: int
    name: str
    value: str | None
    joint: str = ""
    """What stands between name and value, if they share one item."""
    more: int = 0
    """How many of the next items are its values."""


def is_listed(text: str, setting: Setting) -> bool:
    """Whether its place in the file is a list or a text, and so not a mapping."""
    given = _given(text, setting, setting.section)
    if setting.listed and given in (None, []) and setting.kind == "variable":
        # Kubernetes and Compose each refuse the other's form.
        raise EditRefused(f"the family has no variable to show how {setting.name} is written")
    return isinstance(given, list | str)


def settings_under(file: str, text: str, section: KeyPath, kind: Kind) -> Iterator[Setting]:
    """Yield the flags or variables at a path, which may hold a mapping, a list or a command."""
    if isinstance(at(load_all(text, file), section), dict):
        return settings_at(file, text, section, "agg", kind)
    return listed_settings(file, text, section, kind)


def listed_settings(file: str, text: str, section: KeyPath, kind: Kind) -> Iterator[Setting]:
    place = Setting(
        file=file, section=section, role="agg", kind=kind, name="", value=None, listed=True
    )
    if path := _command_path(text, place):
        line = yamltext.line_of(text, path)
        found = script_settings(file, _as_script(_given(text, place, path)))
        flags = (one for one in found if one.kind == "flag")
        yield from (one.but(section=section, line=line, listed=True) for one in flags)
        return
    for item in _items(text, place):
        is_inherited = kind == "variable" and item.value is None
        yield place.but(
            name=item.name,
            value=item.value,
            line=yamltext.line_of(text, (*section, item.index)),
            computed=is_inherited or "$" in (item.value or ""),
        )


def rename_setting(text: str, setting: Setting, name: str) -> str:
    if path := _command_path(text, setting):
        return _in_command(text, setting, path, scripttext.rename_setting, name)
    found, taken = _named(text, setting), _named(text, setting.but(name=name))
    if bool(found) == bool(taken):
        raise EditRefused(f"{name} is set already" if taken else f"{setting.name} is not there")
    for item in found:
        path = (*setting.section, item.index)
        path = (*path, "name") if isinstance(_given(text, setting, path), dict) else path
        renamed = _given(text, setting, path).replace(setting.name, name, 1)
        text = yamltext.set_value(text, path, renamed, scope=setting.scope)
    return text


def set_setting(text: str, setting: Setting, value: str) -> str:
    """Set a flag or variable. A flag set to `true` is written bare, and `false` removes it."""
    if path := _command_path(text, setting):
        return _in_command(text, setting, path, scripttext.set_setting, value)
    found = _named(text, setting)
    is_switch = setting.kind == "flag" and value.lower() in ("true", "false")
    if is_switch and all(item.value is None for item in found):
        if value.lower() == "false":
            return drop_setting(text, setting)
        return text if found else _added(text, setting, None)
    if not found:
        return _added(text, setting, value)
    # Of several, the last one counts.
    item = found[-1]
    path, scope = (*setting.section, item.index), setting.scope
    if isinstance(given := _given(text, setting, path), dict):
        if "valueFrom" in given:
            raise EditRefused(f"{setting.name} takes its value from elsewhere")
        return yamltext.set_value(text, (*path, "value"), value, scope=scope)
    if not item.more:
        head = "--" * (setting.kind == "flag") + item.name + (item.joint or "=")
        return yamltext.set_value(text, path, head + value, scope=scope)
    for index in range(item.index + item.more, item.index + 1, -1):
        text = yamltext.drop_item(text, (*setting.section, index), scope=scope)
    return yamltext.set_value(text, (*setting.section, item.index + 1), value, scope=scope)


def drop_setting(text: str, setting: Setting) -> str:
    if path := _command_path(text, setting):
        return _in_command(text, setting, path, scripttext.drop_setting)
    for item in reversed(_named(text, setting)):
        for index in range(item.index + item.more, item.index - 1, -1):
            text = yamltext.drop_item(text, (*setting.section, index), scope=setting.scope)
    return text


def _given(text: str, setting: Setting, path: KeyPath) -> Any:
    return at(load_all(text, setting.file), path)


def _items(text: str, setting: Setting) -> Iterator[_Item]:
    given = _given(text, setting, setting.section)
    for index, one in enumerate(given if isinstance(given, list) else ()):
        if isinstance(one, dict) and setting.kind == "variable" and "name" in one:
            yield _Item(index, str(one["name"]), str(one["value"]) if "value" in one else None)
        elif found := ITEM[setting.kind].fullmatch(str(one)):
            if found[2] or setting.kind == "variable":
                yield _Item(index, found[1], found[3], found[2] or "")
                continue
            rest = list(
                takewhile(lambda word: not OPTION.match(word), map(str, given[index + 1 :]))
            )
            yield _Item(index, found[1], " ".join(rest) if rest else None, more=len(rest))


def _named(text: str, setting: Setting) -> list[_Item]:
    return [item for item in _items(text, setting) if item.name == setting.name]


def _added(text: str, setting: Setting, value: str | None) -> str:
    new: str | dict[str, str] = setting.name if value is None else f"{setting.name}={value}"
    if setting.kind == "flag":
        new = f"--{new}"
    elif any(isinstance(one, dict) for one in _given(text, setting, setting.section) or ()):
        new = {"name": setting.name, "value": value or ""}
    return yamltext.append_item(text, setting.section, new, scope=setting.scope)


def _command_path(text: str, setting: Setting) -> KeyPath | None:
    """Where the flags are one text: the value itself, or the item that a shell's `-c` runs."""
    given = _given(text, setting, setting.section) if setting.kind == "flag" else None
    if isinstance(given, str):
        return setting.section
    for index, one in enumerate(given if isinstance(given, list) else ()):
        if isinstance(one, str) and " " in one and read_script(one).launches:
            return (*setting.section, index)
    return None


def _as_script(command: str) -> str:
    return command if read_script(command).launches else ENTRY_POINT + command.replace("\n", " ")


def _in_command(
    text: str, setting: Setting, path: KeyPath, edit: Callable[..., str], *args: str
) -> str:
    """Edits the command as it is written, and checks that YAML reads it as intended."""
    anywhere, command = setting.but(section=()), _given(text, setting, path)

    def rewrite(written: str, literal: bool) -> str:
        if literal and read_script(command).launches:
            return edit(written, anywhere, *args)
        # A line end is a blank here. A tab stands in for it, as YAML does not indent with tabs.
        line = written.replace("\r\n", "\n").replace("\n", "\t")
        changed = edit(_as_script(line), anywhere, *args)
        if not read_script(line).launches:
            changed = changed.removeprefix(ENTRY_POINT.strip()).removeprefix(" ")
        return changed.replace("\t", "\r\n" if "\r\n" in written else "\n")

    intended = edit(_as_script(command), anywhere, *args)
    text = yamltext.rewrite_text(text, path, rewrite, scope=setting.scope)
    if _as_script(_given(text, setting, path) or "").split() != intended.split():
        raise EditRefused(f"{setting.name} is in a command whose quoting klaud cannot keep")
    return text
