"""What every section of the config shares."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

DURATION = r"^(\d{1,6}(?:\.\d+)?) ?([smhd])$"
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def parse_duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    if found := re.match(DURATION, str(value)):
        return timedelta(seconds=float(found[1]) * SECONDS[found[2]])
    raise ValueError("expected a duration such as 90s, 30m, 12h or 7d")


def spell_duration(duration: timedelta) -> str:
    """Write a duration in the largest unit that divides it."""
    seconds = duration.total_seconds()
    unit = next((unit for unit in "dhm" if seconds and seconds % SECONDS[unit] == 0), "s")
    return f"{seconds / SECONDS[unit]:g}{unit}"


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    WithJsonSchema({"type": "string", "pattern": DURATION}),
]
Pattern = Annotated[
    str, AfterValidator(_compiles), WithJsonSchema({"type": "string", "format": "regex"})
]
Count = Annotated[int, Field(ge=0, strict=True)]


class Section(BaseModel):
    """Keys are spelled with dashes, and each field's docstring is its documentation."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        defer_build=True,
    )
