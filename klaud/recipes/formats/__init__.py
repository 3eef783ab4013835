"""How each kind of file is read and edited, byte for byte. A new kind is one line of `FORMATS`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from posixpath import basename
from typing import Protocol

from klaud.errors import EditRefused
from klaud.recipes.family import Setting
from klaud.recipes.formats import scripttext, textpins, yamlcommand, yamlpins, yamlsettings
from klaud.recipes.formats.pin import Pin


class Editor(Protocol):
    """A module that edits flags and variables."""

    def set_setting(self, text: str, setting: Setting, value: str) -> str: ...

    def rename_setting(self, text: str, setting: Setting, name: str) -> str: ...

    def drop_setting(self, text: str, setting: Setting) -> str: ...


@dataclass(frozen=True)
class Format:
    names: str
    """A regular expression for the names of such files."""
    pins: Callable[[str, str], Iterable[Pin]]
    """Finds every image in a file, given its path and text. Moving one needs no further code."""
    editor: Callable[[str, Setting], Editor] | None = None
    """Picks the editor for a setting. None if klaud reads no flags from such files."""


def _yaml_editor(text: str, setting: Setting) -> Editor:
    return yamlcommand if yamlcommand.is_listed(text, setting) else yamlsettings


# JSON is left out: as a rule it holds results, which must go on naming the image that made them.
YAML = Format(r".*\.ya?ml", yamlpins.pins, _yaml_editor)
FORMATS = (
    YAML,
    Format(r".*\.(sh|bash|slurm|sbatch)", textpins.pins, lambda text, setting: scripttext),
    Format(r"(?i)(.*[._-])?(docker|container)file([._-](?!.*(\.md|ignore)$).*)?", textpins.pins),
    Format(r"(.*\.)?env|\.env\..*|(GNU)?[Mm]akefile|.*\.mk", textpins.pins),
    Format(r".*\.def", textpins.pins),
)


@lru_cache(maxsize=65_536)
def format_of(file: str) -> Format | None:
    name = basename(file)
    return next((one for one in FORMATS if re.fullmatch(one.names, name)), None)


@lru_cache(maxsize=4096)
def pins_in(file: str, text: str) -> tuple[Pin, ...]:
    """Return every pin in a file. Raises InputError if the file cannot be parsed."""
    # `benchmarks.files` may name a YAML file that has any suffix.
    return tuple((format_of(file) or YAML).pins(file, text))


def editor_of(text: str, setting: Setting) -> Editor:
    if not (pick := (format_of(setting.file) or YAML).editor):
        raise EditRefused("klaud edits no flags or variables in this kind of file")
    return pick(text, setting)
