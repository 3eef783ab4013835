"""Flags and variables that YAML gives as a mapping."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from klaud.recipes.family import Setting
from klaud.recipes.formats.yamltext import drop_key, line_of, rename_key, set_value
from klaud.recipes.yamlread import KeyPath, at, load_all

Kind = Literal["flag", "variable"]


def settings_at(
    file: str, text: str, section: KeyPath, role: str, kind: Kind, *, zipped: bool = False
) -> Iterator[Setting]:
    """Yield a mapping's settings. If `zipped`, a list holds one value for each variant."""
    mapping = at(load_all(text, file), section)
    for name, given in mapping.items() if isinstance(mapping, dict) else ():
        values = enumerate(given) if zipped and isinstance(given, list) else [(None, given)]
        for item, value in values:
            yield Setting(
                file=file,
                section=section,
                role=role,
                kind=kind,
                name=str(name).lstrip("-"),
                dashes="--" if str(name).startswith("--") else "",
                value=_spelled(value),
                line=line_of(text, (*section, name)),
                item=item,
                omitted=kind == "flag" and (value is None or value is False),
            )


def set_setting(text: str, setting: Setting, value: str) -> str:
    path = setting.path if setting.item is None else (*setting.path, setting.item)
    return set_value(text, path, value, typed=setting.kind == "flag", scope=setting.scope)


def rename_setting(text: str, setting: Setting, name: str) -> str:
    return rename_key(text, setting.path, setting.dashes + name, scope=setting.scope)


def drop_setting(text: str, setting: Setting) -> str:
    return drop_key(text, setting.path, scope=setting.scope)


def _spelled(value: Any) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, default=str)
    return None if value is None else str(value)
