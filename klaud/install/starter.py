"""The first .github/klaud.yml of a repository."""

from importlib.resources import files
from typing import Any

import jinja2
import yaml

from klaud.config.load import CONFIG_PATH
from klaud.errors import InputError
from klaud.install.survey import survey
from klaud.install.wiring import wiring
from klaud.install.workflows import PUBLISHED
from klaud.recipes.files import Files
from klaud.recipes.layouts.inferencex import InferenceX

SCHEMA = "klaud.schema.json"


def starter_config(repository: Files, action: str | None) -> str:
    guesses = {name: _yaml({name: keys}) for name, keys in _guesses(repository).items()}
    source = (files("klaud.templates") / "config.yml.j2").read_text("utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return str(template.render(guesses, schema=_schema_url(action)))


def _guesses(repository: Files) -> dict[str, Any]:
    """Sections by name. InferenceX needs none."""
    try:
        InferenceX.detect(repository)
    except InputError:
        if benchmarks := survey(repository):
            return {"benchmarks": benchmarks, **wiring(repository)}
        raise InputError(
            "No YAML file here has an `image` key with a tagged container image. Run `klaud init` "
            f"at the root of your benchmark repository, or first write {CONFIG_PATH} as "
            "docs/layouts.md shows."
        ) from None
    return {}


def _yaml(section: dict[str, Any]) -> str:
    return yaml.safe_dump(section, sort_keys=False, allow_unicode=True).rstrip()


def _schema_url(action: str | None) -> str | None:
    if found := PUBLISHED.fullmatch(action or ""):
        where = f"{found['repository']}/{found['ref']}{found['folder']}"
        return f"https://raw.githubusercontent.com/{where}/{SCHEMA}"
    return None
