"""The table of flags and variables by model that InferenceX's AMD harness reads."""

import re
from collections.abc import Iterator
from typing import Any

from klaud.recipes.family import Setting
from klaud.recipes.formats.yamlcommand import listed_settings
from klaud.recipes.formats.yamltext import line_of
from klaud.recipes.yamlread import at, children, load, matches

ALWAYS_USED = ("base_flags", "prefill_flags", "decode_flags", "env", "prefill_env", "decode_env")
"""The other keys apply only to some topologies, or only with speculation."""


def is_table(path: str) -> bool:
    return bool(re.search(r"/amd_utils/models\w*\.yaml$", path))


def settings(file: str, text: str, entry: Any) -> Iterator[Setting]:
    """Yield the flags and variables that the table gives the master entry's model."""
    table, model = load(text, file), str(at(entry, ["model"])).rpartition("/")[2]
    kinds = (path[1] for path, _ in matches(entry, ["scenarios", "*"]))
    variants = (model + ("-AgentX" if kind == "agentic-coding" else "-DI") for kind in kinds)
    for name in dict.fromkeys(one if at(table, [one]) else model for one in variants):
        for key, value in children(at(table, [name])):
            if isinstance(value, str):
                found = _settings_of(file, text, (name, str(key)), value)
                yield from (one.but(conditional=key not in ALWAYS_USED) for one in found)


def _settings_of(file: str, text: str, path: tuple[str, str], value: str) -> Iterator[Setting]:
    if path[1].endswith("flags"):
        yield from listed_settings(file, text, path, "flag")
    elif path[1].endswith("env"):
        place = {"file": file, "section": path, "role": "agg", "line": line_of(text, path)}
        for word in value.split():
            name, _, given = word.partition("=")
            yield Setting(**place, kind="variable", name=name, value=given, listed=True)
