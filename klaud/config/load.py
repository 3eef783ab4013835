"""Reads .github/klaud.yml, and explains its first mistake by file and line."""

import codecs
import reprlib
from collections.abc import Iterator, Sequence
from datetime import date
from difflib import get_close_matches
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from klaud.config import safeyaml
from klaud.config.settings import Settings
from klaud.errors import InputError

CONFIG_PATH = ".github/klaud.yml"
MAX_BYTES = 1_000_000
CONTAINERS = ("model_type", "dict_type", "list_type")


def load_settings(repo: Path) -> Settings:
    path = repo / CONFIG_PATH
    if not repo.is_dir():
        raise InputError(f"{repo}: no such folder")
    if not path.is_file():
        raise InputError(f"{path}: no such file. Run `klaud init`, or pass --repo.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    return parse_settings(path.read_bytes(), str(path))


@lru_cache(maxsize=8)
def parse_settings(source: bytes | str, name: str = CONFIG_PATH) -> Settings:
    with safeyaml.explained(name):
        text = source if isinstance(source, str) else _decoded(source)
        documents = safeyaml.compose(text)
        # From a second tree, since the first must stay as written for the line numbers.
        written = next(map(safeyaml.construct, safeyaml.compose(text)), None)
    for other in documents[1:]:
        raise InputError(f"{name}:{other.start_mark.line + 1}: expected one YAML document")
    if not isinstance(written, dict):
        raise InputError(f"{name}:1: expected keys and values, such as `preset: inferencex`")
    root = documents[0]
    for _, key in safeyaml.repeated_keys(root):
        raise InputError(f"{name}:{key.start_mark.line + 1}: `{key.value}` is set twice")
    try:
        return _validated(written)
    except ValidationError as error:
        # A misspelt key also makes its rightful key missing; the spelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise InputError(f"{name}:{_line(root, first['loc'])}: {_explain(first)}") from None


def _decoded(source: bytes) -> str:
    """Decode the config file, which Windows tools may have saved as UTF-16."""
    is_wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return source.decode("utf-16" if is_wide else "utf-8-sig")


def _validated(written: dict[str, Any]) -> Settings:
    """A section or list whose every line is commented out counts as left out."""
    defaults = preset(written.get("preset"))
    try:
        return Settings.model_validate(merged(defaults, written))
    except ValidationError as error:
        for found in error.errors():
            if found["input"] is None and found["type"] in CONTAINERS:
                _drop(written, found["loc"])
    return Settings.model_validate(merged(defaults, written))


def _drop(value: Any, location: Sequence[str | int]) -> None:
    """Remove the value at an error's location, skipping parts that only name a union's member."""
    for part in location[:-1]:
        if isinstance(value, dict):
            value = value.get(part, value)
        elif isinstance(value, list) and isinstance(part, int):
            value = value[part]
    if isinstance(value, dict):
        value.pop(location[-1], None)


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both else value
    return result


def preset_texts() -> dict[str, str]:
    folder = files("klaud.config") / "presets"
    return {file.name.removesuffix(".yml"): file.read_text("utf-8") for file in folder.iterdir()}


def preset(name: object) -> dict[str, Any]:
    return dict(yaml.load(preset_texts().get(str(name), "{}"), yaml.CSafeLoader))


def _line(node: yaml.Node, location: Sequence[str | int]) -> int:
    """The line of the deepest part of `location` that the file spells out."""
    line = node.start_mark.line
    for part in location:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(part):
                    line, node = key.start_mark.line, value
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = node.start_mark.line
    return int(line) + 1


def _explain(error: ErrorDetails) -> str:
    path = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        valid = _keys_at(error["loc"][:-1])
        nearest = get_close_matches(str(error["loc"][-1]), valid, n=1, cutoff=0)[0]
        return f"unknown key `{path}`. The nearest valid key is `{nearest}`."
    if error["type"] == "missing":
        return f"`{path}` is required"
    if error["type"] == "model_type":
        return f"`{path}`: expected keys such as `{_keys_at(error['loc'])[0]}`"
    problem = error["msg"].removeprefix("Value error, ")
    if error["type"] == "value_error" and isinstance(error["input"], dict):
        return f"`{path}`: {problem}" if path else problem
    if error["type"] == "int_type" and str(error["input"]).isdigit():
        return f"`{path}`: expected a number. Remove the quotes."
    if error["type"] == "string_type" and isinstance(error["input"], int | float | date):
        return f"`{path}`: expected text. Put the value in quotes."
    return f"`{path}`: {problem[0].lower()}{problem[1:]}; found {reprlib.repr(error['input'])}"


def _keys_at(location: Sequence[str | int]) -> list[str]:
    model: type[BaseModel] = Settings
    for part in location:
        # Parts that name no field are list positions and the user's own keys.
        for field in model.model_fields.values():
            if field.alias == part:
                model = next(_models_in(field.annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
