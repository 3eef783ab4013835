"""Turns a record into the JSON that is stored, and stored JSON of any format into a record."""

import json
import re
from typing import TypeVar

from pydantic import ValidationError

from klaud.errors import KlaudError
from klaud.records.bump import FORMAT
from klaud.records.ledger import Ledger
from klaud.records.state import BRANCH
from klaud.state import migrations
from klaud.values import Value

V = TypeVar("V", bound=Value)


class Unreadable(KlaudError):
    """The record is damaged, or a newer klaud wrote it. It is left as it is."""


def encode(record: Value) -> bytes:
    """Validate the record too, since `but` does not, and a bad one could never be opened again."""
    content = record.model_dump_json(indent=1, warnings=False).encode() + b"\n"
    type(record).model_validate_json(content)
    return content


def decode(model: type[V], path: str, content: bytes) -> V:
    try:
        raw = json.loads(content)
        if raw["format"] > FORMAT:
            raise Unreadable(f"{path} has format {raw['format']}, from a newer klaud. Upgrade.")
        migrations.migrate(raw, migrations.LEDGER if model is Ledger else migrations.BUMP)
        # A field that this klaud does not know would be lost when it next saved the record.
        return model.model_validate(raw, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
    except (ValueError, TypeError, KeyError):
        detail = "it is not a JSON record"
    raise Unreadable(f"{path} on {BRANCH} is damaged ({detail}). Restore it from the history.")


def is_old(content: bytes) -> bool:
    found = re.match(rb'\{\s*"format":\s*(\d+)', content)
    return found is not None and int(found[1]) < FORMAT
