"""What one version of an engine does with one flag, key, variable or entry point."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from klaud.engines.findings import Item
from klaud.engines.surface import Flag, Notice, Schema, Surface

Problem = Literal["absent", "ambiguous", "refused", "choice", "needs-value", "takes-no-value"]
NULLS = ("null", "None", "~")


@dataclass(frozen=True)
class Reading:
    surface: Surface
    problem: Problem | None = None
    flag: Flag | None = None
    spelling: str = ""
    """The declared name that the item was taken for."""
    notice: Notice | None = None
    schema: Schema | None = None
    """If the reading is of a key and not of its flag, the schema in which it was looked up."""
    key: str = ""
    """That key, with the flag and the keys above it."""
    unchecked: bool = False
    """The engine takes it as far as klaud can see, which is not all the way."""

    @property
    def is_known(self) -> bool:
        return self.problem not in ("absent", "ambiguous")

    @property
    def is_negated(self) -> bool:
        return bool(self.flag and self.spelling not in self.flag.names)


def parse(surface: Surface, item: Item) -> Reading:
    if item.is_flag:
        return _parse_flag(surface, item)
    if item.is_module:
        problem: Problem | None = None if item.name in surface.entry_points else "absent"
        return Reading(surface, problem, notice=surface.entry_points.get(item.name))
    return _parse_variable(surface, item)


def _parse_flag(surface: Surface, item: Item) -> Reading:
    matches = surface.matches(item.name)
    if len(matches) != 1:
        return Reading(surface, "ambiguous" if matches else "absent")
    flag = surface.spellings[matches[0]]
    reading = Reading(surface, None, flag, matches[0], flag.notice)
    if flag.is_refused:
        return replace(reading, problem="refused")
    if "." in item.name:
        return _parse_keys(reading, item)
    if item.bare and flag.takes == "value" and not re.fullmatch(r"-[A-Z]\d", item.name):
        return replace(reading, problem="needs-value")
    if item.value is not None and flag.takes == "nothing":
        return replace(reading, problem="takes-no-value")
    return _parse_value(reading, flag, item.value)


def _parse_keys(reading: Reading, item: Item) -> Reading:
    """Follow `--flag.key.inner` down the schemas. A deprecated flag or outer key keeps its say."""
    surface, flag = reading.surface, reading.flag
    path, *keys = item.name.split(".")
    for name in keys:
        schema = surface.schemas.get(flag.schema_name or "") if flag else None
        if not schema:
            return replace(reading, unchecked=True, key=path)
        path, flag = f"{path}.{name}", schema.key(name)
        if not flag and (name in schema.handled or not schema.complete):
            return replace(reading, unchecked=True, key=path)
        if not flag:
            return Reading(surface, "absent", schema=schema, key=path)
        if not reading.notice:
            reading = Reading(surface, None, flag, flag.names[0], flag.notice, schema, path)
    return _parse_value(reading, flag, None if item.value in NULLS else item.value)


def _parse_value(reading: Reading, flag: Flag | None, value: str | None) -> Reading:
    if not flag or value is None:
        return reading
    if value in flag.removed_choices:
        return replace(reading, problem="choice", notice=flag.removed_choices[value])
    if not _is_choice(flag, value):
        return replace(reading, problem="choice", flag=flag, notice=None)
    return reading


def _is_choice(flag: Flag, value: str) -> bool:
    def spelled(word: str) -> str:
        return word.lower().replace("-", "_") if flag.folds else word

    if flag.choices is None:
        return True
    return set(map(spelled, value.split())) <= set(map(spelled, flag.choices))


def _parse_variable(surface: Surface, item: Item) -> Reading:
    if not surface.lists_variables:
        return Reading(surface, unchecked=True)
    notice = surface.variable_notice(item.name)
    if notice and notice.fatal:
        spared = notice.tolerated and item.value in (None, *notice.tolerated)
        return Reading(surface, "absent" if spared else "refused", notice=notice)
    # An engine copies a value to a variable's new name, but never to a flag.
    forwarded = notice and notice.replacement and not notice.replacement.startswith("-")
    read = item.name in surface.variables and not (notice and notice.inert)
    return Reading(surface, None if read or forwarded else "absent", notice=notice)
