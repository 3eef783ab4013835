"""The first .github/klaud.yml of a repository."""

from importlib.resources import files
from pathlib import Path

import jinja2

from klaud.install.workflows import PUBLISHED
from klaud.recipes.files import Checkout
from klaud.recipes.inferencex import InferenceX

SCHEMA = "klaud.schema.json"


def starter_config(repo: Path, action: str | None) -> str:
    InferenceX.detect(Checkout(repo))
    source = (files("klaud.templates") / "config.yml.j2").read_text("utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return template.render(schema=_schema_url(action))


def _schema_url(action: str | None) -> str | None:
    if found := PUBLISHED.fullmatch(action or ""):
        where = f"{found['repository']}/{found['ref']}{found['folder']}"
        return f"https://raw.githubusercontent.com/{where}/{SCHEMA}"
    return None
