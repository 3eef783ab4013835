"""The first .github/klaud.yml of a repository."""

from importlib.resources import files
from typing import Any

import jinja2
import yaml

from klaud.errors import InputError
from klaud.install.guesses import Guesses, guess
from klaud.install.workflows import PUBLISHED
from klaud.messages import Message
from klaud.recipes.files import Files
from klaud.recipes.layouts.inferencex import InferenceX

SCHEMA = "klaud.schema.json"


def starter_config(repository: Files, action: str | None) -> tuple[str, list[Message]]:
    """Return the config's text, and notes on what was found and what was guessed."""
    guesses = Guesses({}, []) if _is_inferencex(repository) else guess(repository)
    texts = {name: _yaml({name: keys}) for name, keys in guesses.sections.items()}
    source = (files("klaud.templates") / "config.yml.j2").read_text("utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    text = template.render(texts, guessed=guesses.sections, schema=_schema_url(action))
    return str(text), guesses.notes


def _is_inferencex(repository: Files) -> bool:
    try:
        InferenceX.detect(repository)
    except InputError:
        return False
    return True


def _yaml(section: dict[str, Any]) -> str:
    return yaml.safe_dump(section, sort_keys=False, allow_unicode=True).rstrip()


def _schema_url(action: str | None) -> str | None:
    if found := PUBLISHED.fullmatch(action or ""):
        where = f"{found['repository']}/{found['ref']}{found['folder']}"
        return f"https://raw.githubusercontent.com/{where}/{SCHEMA}"
    return None
