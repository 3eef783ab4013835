"""The config's JSON Schema and its reference page, both from the models."""

import ast
import inspect
import json
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from klaud.config.load import preset, preset_texts
from klaud.config.section import DURATION, Section, spell_duration
from klaud.config.settings import Settings

Json = dict[str, Any]

INTRODUCTION = """\
<!-- Generated from klaud/config/ by `make generate`. -->
# Configuration

klaud reads `.github/klaud.yml`. `klaud init` writes a first one, and `klaud doctor` checks it. An
unknown key or a wrong value is refused with its line. [klaud.schema.json](../klaud.schema.json)
gives editors completion. Credentials are never set here: see [install.md](install.md).

```yaml
preset: inferencex
limits:
  open: 2
waits:
  capacity: 12h
```

A dotted key below is nested in the file: `limits.open` is `open` under `limits`. `NAME` is a key
that you choose, and `[]` is each item of a list. A duration is a number and a unit: `90s`, `30m`,
`12h`, `7d`. A preset changes defaults. Your mappings are merged over its mappings, and your lists
replace its lists.
"""
TYPES = {
    "string": "text",
    "integer": "integer",
    "number": "number",
    "boolean": "boolean",
}


class _AsWritten(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        return spell_duration(dft) if isinstance(dft, timedelta) else super().encode_default(dft)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Json:
        found, model = super().model_schema(schema), schema["cls"]
        for name, text in _docstrings(model):
            found["properties"][model.model_fields[name].alias]["description"] = text
        return found


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    """The name and docstring of each field that has one.

    Pydantic can read these too, but only on import, where every command would wait for it.
    """
    for section in reversed(model.__mro__):
        if issubclass(section, Section):
            [definition] = ast.parse(inspect.getsource(section)).body
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        yield name, inspect.cleandoc(text)


def schema() -> Json:
    found = Settings.model_json_schema(schema_generator=_AsWritten)
    # A file is checked before it is merged over its preset, which may hold the required keys.
    for key in {key for name in preset_texts() for key in preset(name)}:
        for section in _choices(found["properties"][key], found):
            section.pop("required", None)
    return {"$schema": _AsWritten.schema_dialect, **found, "title": ".github/klaud.yml"}


def page() -> str:
    root = Settings.model_json_schema(schema_generator=_AsWritten)
    general: list[str] = []
    sections: list[str] = []
    for key, field in root["properties"].items():
        own, *nested = _rows(key, field, root, required=False)
        if nested:
            about = [_flat(field["description"]), ""] if "description" in field else []
            sections += [f"## {key}", "", *about, *_table(nested)]
        else:
            general.append(own)
    for name, source in preset_texts().items():
        sections += [f"## Preset `{name}`", "", "```yaml", source.rstrip(), "```", ""]
    return "\n".join([INTRODUCTION, "## Top level", "", *_table(general), *sections])


def _table(rows: list[str]) -> list[str]:
    return ["| Key | Type | Default | Meaning |", "|---|---|---|---|", *rows, ""]


def _rows(path: str, field: Json, root: Json, required: bool) -> Iterator[str]:
    default = "required" if required else ""
    if field.get("default") not in (None, "", [], {}):
        value = field["default"]
        default = f"`{value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}`"
    cells = [f"`{path}`", _type(field, root), default, _flat(field.get("description", ""))]
    yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
    for prefix, section in _sections(path, field, root):
        for key, child in section["properties"].items():
            yield from _rows(f"{prefix}.{key}", child, root, key in section.get("required", ()))


def _sections(path: str, field: Json, root: Json) -> Iterator[tuple[str, Json]]:
    for choice in _choices(field, root):
        if "properties" in choice:
            yield path, choice
        elif "items" in choice:
            yield from _sections(f"{path}[]", choice["items"], root)
        elif isinstance(values := choice.get("additionalProperties"), dict):
            yield from _sections(f"{path}.NAME", values, root)


def _choices(field: Json, root: Json) -> Iterator[Json]:
    if "$ref" in field:
        yield from _choices(root["$defs"][field["$ref"].rpartition("/")[2]], root)
    elif "anyOf" in field:
        for choice in field["anyOf"]:
            yield from _choices(choice, root)
    else:
        yield field


def _type(field: Json, root: Json) -> str:
    def name(choice: Json) -> str:
        if "enum" in choice or "const" in choice:
            return ", ".join(f"`{value}`" for value in choice.get("enum") or [choice["const"]])
        if choice.get("pattern") == DURATION:
            return "duration"
        if choice.get("format") == "regex":
            return "regular expression"
        if "properties" in choice:
            return "keys"
        if "items" in choice:
            return f"list of {_type(choice['items'], root)}"
        if isinstance(values := choice.get("additionalProperties"), dict):
            return f"mapping to {_type(values, root)}"
        return TYPES.get(choice.get("type", ""), "any")

    return " or ".join(name(c) for c in _choices(field, root) if c.get("type") != "null")


def _flat(text: str) -> str:
    return " ".join(text.split())
